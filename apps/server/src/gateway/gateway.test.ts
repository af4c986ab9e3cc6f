import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { serve } from "../testing/harness.ts";
import { answer, CHAT, eventually, serveGateway, USAGE } from "../testing/provider.ts";

const ok = (response) => answer(response, 200, USAGE);
const hang = () => undefined;
const SSE = { "content-type": "text/event-stream" };
const ONE = { provider: { maxConcurrent: 1 } };

test("a call is a request, settled from its usage, whose key and prompt reach only the provider", async () => {
  const gate = await serveGateway(ok);
  const body = '{ "model": "m", "max_tokens": 100, "input": "secret-prompt-16" }';
  const headers = {
    authorization: "Bearer secret-key",
    "x-turngate-pools": "a, b,a",
    connection: "x-hop",
    "x-hop": "1",
  };
  expect((await gate.call(`${CHAT}?beta=true`, body, headers)).json()).toEqual(USAGE);
  expect(gate.seen[0]).toMatchObject({ url: `${CHAT}?beta=true`, headers: { authorization: "Bearer secret-key" } });
  expect(gate.seen[0].body.toString()).toBe(body);
  expect(Object.keys(gate.seen[0].headers).filter((name) => name.startsWith("x-"))).toEqual([]);
  expect(await gate.reach("ended", 1)).toMatchObject([
    {
      kind: "request",
      provider: "p",
      model: "m",
      pools: ["a", "b"],
      estimatedTokens: 104,
      outcome: "completed",
      usage: { inputTokens: 7, outputTokens: 5 },
    },
  ]);
  await gate.close();
  for (const file of await readdir(gate.dataDir)) {
    expect(await readFile(join(gate.dataDir, file), "latin1")).not.toContain("secret-");
  }
});

test("other paths pass ungated, redirects come back, and connections are reused", async () => {
  const gate = await serveGateway((response) => answer(response, 307, {}, { location: "/elsewhere" }), ONE);
  await gate.operator("PATCH", "/v1/settings", { paused: true });
  expect(await gate.call("/v1/models", "", {}, "GET")).toMatchObject({
    status: 307,
    headers: { location: "/elsewhere" },
  });
  await gate.call("/v1/messages/count_tokens", "text");
  expect(gate.seen.map(({ url, body }) => url + body)).toEqual(["/v1/models", "/v1/messages/count_tokenstext"]);
  expect(gate.seen[1].port).toBe(gate.seen[0].port);
  expect(await gate.turns("ended")).toEqual([]);
});

test("no spelling of a path gets past the gate or out of the base path", async () => {
  const gate = await serveGateway(ok, { basePath: "/base/v1/" });
  const gated = [
    CHAT,
    "/chat/completions",
    `/base${CHAT}`,
    "//v1//chat/completions/",
    "/Chat/COMPLETIONS",
    "/chat%2fcompletion%73",
    "/chat/completion%2573",
    "/chat\\completions;x",
    "/messages%20",
    "/api/embed",
  ];
  for (const path of gated) expect((await gate.call(path)).status, path).toBe(200);
  await gate.reach("ended", gated.length);
  expect(gate.seen.slice(0, 3).map(({ url }) => url)).toEqual(Array(3).fill(`/base${CHAT}`));
  for (const path of [
    "/../x",
    "/%2e%2E/x",
    "/a/..%2f..%2fx",
    "/..;/x",
    "/%252e%252e/x",
    "/..\\x",
    "/messages/.",
    "/messages#x",
    "/messages%00",
  ]) {
    expect((await gate.call(path)).status, path).toBe(400);
  }
  expect(gate.seen).toHaveLength(gated.length);
});

test("an agent that holds the only slot can call, and a turn that is gone is left out", async () => {
  const gate = await serveGateway(ok, ONE);
  await gate.client("POST", "/v1/turns", { id: "a/b", provider: "p" });
  await gate.call(`/turns/a%2Fb${CHAT}`);
  await gate.call(CHAT, {}, { "x-turngate-turn": "a/b" });
  await gate.client("POST", "/v1/turns/a%2Fb/finish", {});
  await gate.call(`/turns/a%2Fb${CHAT}`);
  await gate.call(`/turns/unknown${CHAT}`);
  expect((await gate.reach("ended", 5)).map((turn) => turn.parentId)).toEqual([null, "a/b", "a/b", null, null]);
});

test("a caller that leaves frees its place, or its slot and the upstream call", async () => {
  const gate = await serveGateway(hang, ONE);
  const first = gate.open(CHAT);
  await eventually(() => expect(gate.seen).toHaveLength(1));
  const second = gate.open(CHAT);
  await gate.reach("waiting", 1);
  second.destroy();
  await gate.reach("waiting", 0);
  first.destroy();
  await once(gate.seen[0].response, "close");
  expect(await gate.reach("ended", 2)).toMatchObject([{ outcome: "cancelled" }, { outcome: "cancelled" }]);
  expect(gate.seen).toHaveLength(1);
});

test("cancelling a running request ends its call", async () => {
  const gate = await serveGateway(hang);
  const reply = gate.call(CHAT);
  const [{ id }] = await gate.reach("running", 1);
  await gate.client("POST", `/v1/turns/${id}/cancel`, {});
  expect(await reply).toMatchObject({ status: 409, headers: { "x-should-retry": "false" } });
  await gate.reach("ended", 1);
});

test("a stream keeps its slot beyond the lease", async () => {
  const gate = await serveGateway((response) => response.writeHead(200, SSE).flushHeaders());
  await once(gate.open(CHAT), "response");
  const [{ id, leaseMs }] = await gate.reach("running", 1);
  const { body } = await gate.client("POST", `/v1/turns/${id}/wait`, { until: "end", timeoutMs: leaseMs + 1500 });
  expect(body.state).toBe("running");
});

test("a reader that stalls holds the provider back, and then gets every byte", async () => {
  const chunk = Buffer.alloc(2 ** 20, "x");
  let written = 0;
  const gate = await serveGateway(async (response) => {
    for (; written < 64; written++) if (!response.write(chunk)) await once(response, "drain");
    response.end();
  });
  const [reply] = await once(gate.open(CHAT), "response");
  const [{ id }] = await gate.reach("running", 1);
  await gate.client("POST", `/v1/turns/${id}/wait`, { until: "end", timeoutMs: 500 });
  expect(written).toBeLessThan(48);
  expect((await buffer(reply)).length).toBe(64 * chunk.length);
});

test("a compressed reply passes unchanged and is still read; a broken one never looks whole", async () => {
  const bytes = gzipSync(JSON.stringify(USAGE));
  const gate = await serveGateway((response, _, number) => {
    if (number === 1) response.writeHead(200, { "content-encoding": "gzip" }).end(bytes);
    else response.writeHead(200, SSE).write("data: {}\n\n", () => response.destroy());
  });
  expect((await gate.call(CHAT)).bytes).toEqual(bytes);
  await expect(gate.call(CHAT)).rejects.toThrow();
  expect(await gate.reach("ended", 2)).toMatchObject([{ usage: { inputTokens: 7 } }, { outcome: "failed" }]);
});

test("a burst at a provider with unknown limits has no failure", async () => {
  let inFlight = 0;
  const gate = await serveGateway((response) => {
    if (inFlight >= 8) return answer(response, 429, {}, { "retry-after-ms": "10" });
    inFlight++;
    setTimeout(() => {
      inFlight--;
      ok(response);
    }, 20);
  });
  const replies = await Promise.all(Array.from({ length: 200 }, () => gate.call(CHAT)));
  expect(replies.filter((reply) => reply.status !== 200)).toEqual([]);
});

test("giving up relays the provider's last error", async () => {
  const gate = await serveGateway(
    (response, _, number) => answer(response, 503, { error: `busy ${number}` }, { "retry-after-ms": "1" }),
    { gateway: { patienceMs: 300 } },
  );
  const reply = await gate.call("/api/chat");
  expect([reply.status, reply.headers["x-should-retry"]]).toEqual([503, undefined]);
  expect(reply.json()).toEqual({ error: `busy ${gate.seen.length}` });
  expect(await gate.reach("ended", 1)).toMatchObject([{ outcome: "failed" }]);
});

test.each([
  [429, "m"],
  [529, "m"],
])("a %i holds no slot while its scope cools down", async (status, model) => {
  const gate = await serveGateway((response) => answer(response, status, {}, { "retry-after": "60" }));
  gate.open(CHAT);
  expect(await gate.reach("waiting", 1)).toMatchObject([{ waitingOn: { reason: "cooldown" } }]);
  expect(await gate.cooldowns()).toMatchObject([{ provider: "p", model }]);
});

test.each([
  { error: { code: "insufficient_quota" } },
  { error: { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } } },
])("a spend refusal goes straight on", async (body) => {
  const gate = await serveGateway((response) => answer(response, 429, body));
  expect((await gate.call(CHAT)).json()).toEqual(body);
  expect(gate.seen).toHaveLength(1);
  expect(await gate.cooldowns()).toEqual([]);
});

test.each([[429, { "retry-after": "9999999" }]])(
  "a %i that asks for days cools the model down for minutes",
  async (status, headers) => {
    const gate = await serveGateway((response) => answer(response, status, {}, headers));
    expect((await gate.call(CHAT)).status).toBe(status);
    await gate.reach("ended", 1);
    gate.open(CHAT);
    const [{ waitingOn }] = await gate.reach("waiting", 1);
    expect(waitingOn.reason).toBe("cooldown");
    expect(Date.parse(waitingOn.estimatedStartAt) - Date.now()).toBeLessThan(610_000);
  },
);

test.each([
  [200, "requests", 10, 60],
  [200, "tokens", 1000, 120],
  [429, "requests", 10, 600],
])(
  "a %i with no %s left, of %s that take 600 s to refill, holds the next call for %i s",
  async (status, name, limit, seconds) => {
    const headers = {
      [`x-ratelimit-limit-${name}`]: limit,
      [`x-ratelimit-remaining-${name}`]: "0",
      [`x-ratelimit-reset-${name}`]: "600s",
    };
    const gate = await serveGateway((response) => answer(response, status, {}, headers));
    const sentAtMs = Date.now();
    if (status === 200) await gate.call(CHAT);
    gate.open(CHAT, { model: "m", max_tokens: 200 });
    await eventually(() => expect(gate.seen).toHaveLength(1));
    const [{ waitingOn }] = await gate.reach("waiting", 1);
    expect(waitingOn.reason).toBe(status === 200 ? "rate_limit" : "cooldown");
    const beganAtMs = Date.parse(waitingOn.estimatedStartAt) - seconds * 1000;
    expect(beganAtMs).toBeGreaterThan(sentAtMs - 1000);
    expect(beganAtMs).toBeLessThan(Date.now() + 1000);
  },
);

test.each([
  [429, true],
  [529, false],
])("a %i keeps its charge of tokens: %s", async (status, isKept) => {
  const refuse = (response) => answer(response, status, {}, { "retry-after": "9999999" });
  const gate = await serveGateway(refuse, { provider: { tokensPerMinute: 1000 } });
  await gate.call(CHAT, { model: "m", max_tokens: 900 });
  await gate.reach("ended", 1);
  const [{ tokensAvailable }] = (await gate.client("GET", "/v1/status")).body.quotas;
  expect(tokensAvailable < 900).toBe(isKept);
});

test("an overload inside a stream is passed on, and cools the model down", async () => {
  const event = 'event: error\ndata: {"type":"error","error":{"type":"overloaded_error"}}\n\n';
  const gate = await serveGateway((response) => response.writeHead(200, SSE).end(event));
  expect((await gate.call("/v1/messages")).bytes.toString()).toBe(event);
  await eventually(async () => expect(await gate.cooldowns()).toMatchObject([{ provider: "p", model: "m" }]));
  expect(await gate.reach("ended", 1)).toMatchObject([{ outcome: "failed" }]);
  expect(gate.seen).toHaveLength(1);
});

test("an estimate is cut to the smallest bucket, by the settings of the moment", async () => {
  const gate = await serveGateway(ok, {
    provider: { tokensPerMinute: 9000 },
    pools: { "t:*": { tokensPerMinute: 500 } },
  });
  await gate.call(CHAT, { max_tokens: 1e6 }, { "x-turngate-pools": "t:1" });
  await gate.operator("PATCH", "/v1/settings", { providers: { p: { models: { m: { tokensPerMinute: 70 } } } } });
  await gate.call(CHAT, { model: "m:latest", max_tokens: 1e6 });
  expect(await gate.reach("ended", 2)).toMatchObject([{ estimatedTokens: 500 }, { estimatedTokens: 70, model: "m" }]);
});

test("a long wait is kept alive with 102", async () => {
  const gate = await serveGateway(ok, { gateway: { processingEveryMs: 20 } });
  await gate.operator("PATCH", "/v1/settings", { providers: { p: { maxConcurrent: 1 } } });
  await gate.client("POST", "/v1/turns", { id: "holder", provider: "p" });
  const sent = gate.open(CHAT);
  for (const _ of [1, 2]) expect((await once(sent, "information"))[0].statusCode).toBe(102);
  const reply = gate.read(sent);
  await gate.client("POST", "/v1/turns/holder/finish", {});
  expect((await reply).status).toBe(200);
});

test("bodies are bounded singly and in total, and their room comes back", async () => {
  const gate = await serveGateway((response, _, number) => number > 1 && ok(response), {
    gateway: { heldBytes: 1000 },
  });
  expect(
    (await gate.call("/v1/messages", Buffer.alloc(32 * 2 ** 20 + 1), { connection: "keep-alive" })).json().error.type,
  ).toBe("request_too_large");
  const first = gate.open(CHAT, "x".repeat(600));
  await eventually(() => expect(gate.seen).toHaveLength(1));
  expect(await gate.call(CHAT, "x".repeat(600))).toMatchObject({ status: 429, headers: { "x-should-retry": "true" } });
  first.destroy();
  await gate.reach("ended", 1);
  expect((await gate.call(CHAT, "x".repeat(600))).status).toBe(200);
});

test("foreign pages, forwarded callers without the token, and WebSockets are refused", async () => {
  const gate = await serveGateway(ok);
  const status = async (headers) => (await gate.call(CHAT, {}, headers)).status;
  expect(await status({ origin: "https://other.example" })).toBe(403);
  expect(await status({ "sec-fetch-site": "cross-site" })).toBe(403);
  expect(await status({ "x-forwarded-for": "192.0.2.1", "x-turngate-token": "wrong" })).toBe(401);
  expect((await gate.call("/v1/responses", "", { connection: "upgrade", upgrade: "websocket" }, "GET")).status).toBe(
    426,
  );
  expect(gate.seen).toEqual([]);
  expect(await status({ "x-forwarded-for": "192.0.2.1", "x-turngate-token": gate.tokens.client })).toBe(200);
  expect(gate.seen[0].headers).not.toHaveProperty("x-turngate-token");
});

test("turngate's own errors are in the caller's dialect", async () => {
  const gate = await serveGateway(ok);
  gate.stopUpstream();
  const message = expect.stringContaining("ECONNREFUSED");
  expect((await gate.call(CHAT)).json()).toMatchObject({ error: { message, code: "unreachable" } });
  expect((await gate.call("/v1/messages")).json()).toEqual({ type: "error", error: { type: "api_error", message } });
  expect((await gate.call("/api/chat")).json()).toEqual({ error: message });
  await gate.operator("PATCH", "/v1/settings", { providers: { p: null } });
  expect((await gate.call(CHAT)).status).toBe(404);
});

test("closing the server answers its calls and leaves no slot taken", async () => {
  const gate = await serveGateway(hang, ONE);
  const replies = [gate.call(CHAT), gate.call(CHAT)];
  await gate.reach("waiting", 1);
  await gate.close();
  expect(await Promise.all(replies)).toMatchObject([{ status: 503 }, { status: 503 }]);
  const { body } = await (await serve({ dataDir: gate.dataDir })).client("GET", "/v1/turns?state=ended");
  expect(body.turns).toHaveLength(2);
});

test("a call has its turn's tenant and priority, even after the turn's end, and is charged to the tenant", async () => {
  const gate = await serveGateway((response) => answer(response, 200, { usage: { prompt_tokens: 4500 } }));
  await gate.operator("PATCH", "/v1/settings", { tenants: { "*": { tokensPerMinute: 1000 } } });
  const owner = { tenant: "acme", priority: "interactive" };
  await gate.client("POST", "/v1/turns", { id: "a", ...owner });
  const large = { model: "m", max_tokens: 5000 };
  expect((await gate.call(`/turns/a${CHAT}`, large)).status).toBe(200);
  expect(await gate.reach("ended", 1)).toMatchObject([{ ...owner, parentId: "a", estimatedTokens: 1000 }]);
  await gate.client("POST", "/v1/turns/a/finish");
  gate.open(`/turns/a${CHAT}`, large);
  expect(await gate.reach("waiting", 1)).toMatchObject([
    { ...owner, parentId: null, waitingOn: { message: expect.stringContaining("acme") } },
  ]);
  expect((await gate.call(CHAT, large)).status).toBe(200);
});

test("a call that need not wait is committed once before it goes upstream", async () => {
  const gate = await serveGateway(hang);
  const commits = async () => {
    const metrics = await (await fetch(`${gate.url}/metrics`, { headers: gate.headers })).text();
    return Number(/^turngate_commit_duration\w*_count\S* (\d+)/m.exec(metrics)[1]);
  };
  const before = await commits();
  gate.open(CHAT);
  await eventually(() => expect(gate.seen).toHaveLength(1));
  expect(await commits()).toBe(before + 1);
});
