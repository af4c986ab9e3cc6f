import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serve } from "../../testing/harness.ts";
import { answer, CHAT, eventually, serveGateway, USAGE } from "../../testing/provider.ts";

const ok = (response) => answer(response, 200, USAGE);
const A = { authorization: "Bearer secret-a" };
const B = { "x-api-key": "secret-b" };
const M = { model: "m" };
const ODD = { model: "m", input: "odd" };
const isOdd = ({ body }) => body.includes("odd");
const LIMITED = { type: "error", error: { type: "rate_limit_error", message: "Limited" } };
const spentFor = (seconds) => ({
  "anthropic-ratelimit-unified-status": "rejected",
  "anthropic-ratelimit-unified-representative-claim": "five_hour",
  "anthropic-ratelimit-unified-reset": String(Math.ceil(Date.now() / 1000) + seconds),
});

test.each([
  ["Request too large for m on tokens per min (TPM): Limit 30000, Requested 31000.", {}],
  ["Extra usage is required for long context requests.", {}],
  ["No.", { "x-should-retry": "false" }],
])("a refusal that no wait fixes goes straight on, and holds nobody: %s", async (message, headers) => {
  const gate = await serveGateway((response) => answer(response, 429, { error: { message } }, headers));
  expect((await gate.call(CHAT, M, A)).json()).toEqual({ error: { message } });
  expect([gate.seen.length, await gate.cooldowns()]).toEqual([1, []]);
});

test("calls that alone are refused, in unknown words, stop cooling others and halving their limit", async () => {
  const gate = await serveGateway(
    (response, call) => (isOdd(call) ? answer(response, 429, {}, { "retry-after-ms": "20" }) : ok(response)),
    { provider: { maxConcurrent: { min: 1, max: 4 } } },
  );
  for (const _ of [1, 2, 3]) gate.open(CHAT, ODD, A);
  await eventually(() => expect(gate.seen.length).toBeGreaterThan(15));
  const replies = await Promise.all(Array.from({ length: 30 }, () => gate.call(CHAT, M, A)));
  expect(replies.filter(({ status }) => status !== 200)).toEqual([]);
  const seen = gate.seen.length;
  await eventually(() => expect(gate.seen.length).toBeGreaterThan(seen + 3));
  expect(await gate.cooldowns()).toEqual([]);
  expect((await gate.client("GET", "/v1/status")).body.quotas[0].maxConcurrent).toBeGreaterThan(1);
});

test("a refused call that its client sends again does not cool others again", async () => {
  const gate = await serveGateway((response) => answer(response, 429, {}, { "retry-after": "3600" }));
  await gate.call(CHAT, ODD, A);
  expect(await gate.cooldowns()).toHaveLength(1);
  await gate.operator("DELETE", "/v1/cooldowns/p");
  await gate.call(CHAT, ODD, A);
  expect(await gate.cooldowns()).toEqual([]);
});

test("a limited key holds no other, and neither a key nor its hash is stored", async () => {
  const gate = await serveGateway((response, { headers }) =>
    headers.authorization ? answer(response, 429, LIMITED, { "retry-after": "300" }) : ok(response),
  );
  gate.open(CHAT, M, A);
  await gate.reach("waiting", 1);
  expect((await gate.call(CHAT, M, B)).status).toBe(200);
  gate.open(CHAT, M, A);
  const [{ account }, second] = await gate.reach("waiting", 2);
  expect([second.account, gate.seen.length]).toEqual([account, 2]);
  expect(await gate.cooldowns()).toMatchObject([{ provider: "p", model: "m", account }]);
  await gate.close();
  const hashes = ["hex", "base64"].map((form) => createHash("sha256").update("secret-a").digest(form).slice(0, 8));
  for (const file of await readdir(gate.dataDir)) {
    const text = await readFile(join(gate.dataDir, file), "latin1");
    for (const secret of ["secret-", ...hashes]) expect(text).not.toContain(secret);
  }
});

test("an overloaded model does not hold its sibling", async () => {
  const gate = await serveGateway((response, call) =>
    isOdd(call) ? answer(response, 529, {}, { "retry-after": "300" }) : ok(response),
  );
  gate.open(CHAT, { model: "odd" }, A);
  await gate.reach("waiting", 1);
  expect((await gate.call(CHAT, M, A)).status).toBe(200);
});

test("a call outlasts fifteen refusals and a reset", async () => {
  const gate = await serveGateway((response, _, number) => {
    if (number === 1) response.destroy();
    else if (number <= 16) answer(response, 429, LIMITED, { "retry-after-ms": "2" });
    else ok(response);
  });
  expect([(await gate.call(CHAT, M, A)).status, gate.seen.length]).toEqual([200, 17]);
});

test("twenty turns wait for a spent window through a restart, while its calls are refused at once", async () => {
  const headers = spentFor(4 * 3600);
  const gate = await serveGateway((response) => answer(response, 429, LIMITED, headers));
  for (const _ of [1, 2, 3]) {
    const reply = await gate.call("/v1/messages", M, A);
    expect([reply.status, reply.json(), reply.headers]).toMatchObject([429, LIMITED, headers]);
  }
  expect(gate.seen).toHaveLength(1);
  for (let at = 0; at < 20; at++) await gate.client("POST", "/v1/turns", { provider: "p" });
  await gate.close();
  const server = await serve({ dataDir: gate.dataDir });
  const { turns } = (await server.client("GET", "/v1/turns?state=waiting")).body;
  expect(turns.map((turn) => [turn.attempt, turn.waitingOn.reason])).toEqual(Array(20).fill([0, "usage_window"]));
  const [window] = (await server.client("GET", "/v1/status")).body.accounts[0].windows;
  expect(window).toMatchObject({ name: "5h", usedPercent: 100, spent: true });
  const resetMs = Number(headers["anthropic-ratelimit-unified-reset"]) * 1000;
  for (const time of [window.holdsTurnsUntil, turns[19].waitingOn.estimatedStartAt])
    expect(Math.abs(Date.parse(time) - resetMs)).toBeLessThan(5000);
});

test("a key that was served before a restart is not taken for another account once it is spent", async () => {
  const gate = await serveGateway((response, _, number) =>
    number === 1 ? ok(response) : answer(response, 429, LIMITED, spentFor(3600)),
  );
  await gate.call("/v1/messages", M, A);
  await gate.reach("ended", 1);
  await gate.close();
  const server = await serve({ dataDir: gate.dataDir });
  const call = { method: "POST", headers: A, body: JSON.stringify(M) };
  expect((await fetch(`${server.url}/gateway/p/v1/messages`, call)).status).toBe(429);
  const { body: turn } = await server.client("POST", "/v1/turns", { provider: "p" });
  expect(turn).toMatchObject({ state: "waiting", waitingOn: { reason: "usage_window" } });
});

test("a key that is served lets turns start, though another is spent", async () => {
  const gate = await serveGateway((response, { headers }) =>
    headers.authorization ? answer(response, 429, LIMITED, spentFor(3600)) : ok(response),
  );
  await gate.call("/v1/messages", M, B);
  await gate.reach("ended", 1);
  await gate.call("/v1/messages", M, A);
  expect((await gate.client("POST", "/v1/turns", { provider: "p" })).body.state).toBe("running");
});

test("a probe that is served starts the held turns early", async () => {
  const body = { error: { type: "usage_limit_reached", resets_at: Math.ceil(Date.now() / 1000) + 6 * 86_400 } };
  const gate = await serveGateway(
    (response, _, number) => (number === 1 ? answer(response, 429, body) : ok(response)),
    {
      gateway: { probeEveryMs: 100 },
    },
  );
  expect((await gate.call("/v1/responses", M, A)).json()).toEqual(body);
  expect((await gate.client("POST", "/v1/turns", { provider: "p" })).body.state).toBe("waiting");
  await eventually(async () => expect((await gate.call("/v1/responses", M, A)).status).toBe(200));
  await gate.reach("waiting", 0);
});

test.each(["removed", "moved"])(
  "waiting calls go by the settings at their start: the provider is %s",
  async (change) => {
    const gate = await serveGateway((response, { url }) => url.startsWith("/new") && ok(response), {
      provider: { maxConcurrent: 1 },
    });
    gate.open(CHAT);
    await eventually(() => expect(gate.seen).toHaveLength(1));
    const replies = Array.from({ length: 12 }, () => gate.call(CHAT));
    await gate.reach("waiting", 12);
    const p = change === "removed" ? null : { upstream: `${gate.upstreamUrl}/new`, maxConcurrent: null };
    await gate.operator("PATCH", "/v1/settings", { providers: { p } });
    expect((await Promise.all(replies)).map(({ status }) => status)).toEqual(Array(12).fill(p ? 200 : 404));
    expect(gate.seen.filter(({ url }) => url === CHAT)).toHaveLength(1);
  },
);

test("a call shows its thread, its wait shows on its turn, and a forced stop ends it", async () => {
  const gate = await serveGateway(() => undefined, { provider: { maxConcurrent: 1 } });
  await gate.client("POST", "/v1/turns", { id: "t", threadId: "chat" });
  const replies = [1, 2].map(() => gate.call(`/turns/t${CHAT}`));
  expect(await gate.reach("waiting", 1)).toMatchObject([{ threadId: "chat" }]);
  expect((await gate.client("GET", "/v1/turns/t")).body.waitingOn).toMatchObject({ reason: "provider_limit" });
  await gate.operator("POST", "/v1/turns/t/force-stop", {});
  expect(await Promise.all(replies)).toMatchObject([{ status: 409 }, { status: 409 }]);
  expect((await gate.client("GET", "/v1/status")).body.quotas[0].running).toBe(0);
});
