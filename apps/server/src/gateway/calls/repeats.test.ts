import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { answer, CHAT, serveGateway, USAGE } from "../../testing/provider.ts";

const FAULTS = {
  drop: (response) => response.destroy(),
  502: (response) => answer(response, 502, {}),
  envoy: (response) => response.writeHead(503).end("reset before headers. reset reason: connection termination"),
  429: (response) => answer(response, 429, {}, { "retry-after-ms": "1" }),
  200: (response) => answer(response, 200, USAGE),
};

test.each([
  [["drop", "drop"], 502],
  [[502, 502], 502],
  [["drop", 502], 502],
  [["envoy", "envoy"], 503],
  [[429, "drop", 429, "drop"], 502],
  [[502, 200], 200],
])("case 110: a call that meets %j is sent no more, on a new connection or a kept one", async (replies, status) => {
  for (const script of [replies, [200, ...replies]]) {
    const gate = await serveGateway((response, _, number) => FAULTS[script[number - 1] ?? 200](response));
    if (script !== replies) await gate.call(CHAT);
    const reply = await gate.call(CHAT);
    expect([reply.status, gate.seen.length]).toEqual([status, script.length]);
    if (replies.at(-1) === "drop") expect(reply.headers["x-should-retry"]).toBe("false");
    const [{ rateLimited }] = (await gate.reach("ended", script === replies ? 1 : 2)).slice(-1);
    expect(rateLimited).toBe(replies.filter((each) => each === 429).length);
  }
});

test("case 110: a call that never left is tried more than twice", async () => {
  let tries = 0;
  const upstream = createServer((socket) => {
    socket.once("data", () => socket.resetAndDestroy());
    if (++tries === 3) upstream.close();
  });
  await once(upstream.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void upstream.close());
  const gate = await serveGateway(FAULTS[200], {
    provider: { upstream: `https://127.0.0.1:${upstream.address().port}` },
  });
  expect(await gate.call(CHAT)).toMatchObject({ status: 502, headers: { "x-should-retry": "true" } });
  expect(tries).toBe(3);
});

test.each([
  { code: "insufficient_quota" },
  { code: "context_length_exceeded" },
  { code: "model_not_found" },
  { type: "authentication_error" },
  { type: "usage_limit_reached" },
  { code: 503, message: "The daily quota is used up" },
  { details: [{ quotaId: "GenerateRequestsPerDayPerProject" }] },
])("case 111: %j goes to the caller at once, whatever its status", async (error) => {
  const statuses = [500, 502, 503, 529];
  const gate = await serveGateway((response, _, number) => answer(response, statuses[number - 1] ?? 200, { error }));
  for (const status of statuses) {
    const reply = await gate.call(CHAT);
    expect([reply.status, reply.json()]).toEqual([status, { error }]);
  }
  expect(await gate.cooldowns()).toEqual([]);
});
