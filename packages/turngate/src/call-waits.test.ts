import { expect, onTestFinished, test } from "vitest";
import { openTestGate } from "./test-gate.ts";
import { begin, untilWaiting } from "./testing/harness.ts";

/** A test gate, and the last that a reader of the thread `chat` has heard of the wait of turn `t`. */
async function followChat(settings?) {
  const { gate, advance } = await openTestGate({ settings });
  onTestFinished(gate.close);
  const heard = { waitingOn: undefined };
  void (async () => {
    for await (const event of gate.events({ threadId: "chat" }))
      if (event.type === "turn" && event.turn.id === "t") heard.waitingOn = event.turn.waitingOn;
  })();
  await advance(0);
  return { gate, advance, heard };
}

const backOffOnce = (scope) => (call) => {
  if (call.attempt === 1) throw call.retry({ retryAfterMs: 12_000, scope });
};

function fetchRefusedOnce(gate) {
  const replies = [new Response("{}", { status: 429, headers: { "retry-after": "12" } }), new Response("{}")];
  const fetch = gate.fetch({ provider: "p", fetch: async () => replies.shift() });
  return fetch("http://p.invalid/v1/messages", { method: "POST", body: "{}" }).then((reply) => reply.text());
}

test.each([
  ["turn.request", "cooldown", (_gate, turn) => turn.request({ provider: "p" }, backOffOnce("provider"))],
  ["turn.request", "backoff", (_gate, turn) => turn.request({ provider: "p" }, backOffOnce("turn"))],
  ["gate.request", "cooldown", (gate) => gate.request({ provider: "p" }, backOffOnce("provider"))],
  ["turn.tool", "backoff", (_gate, turn) => turn.tool({}, backOffOnce("turn"))],
  ["gate.fetch", "cooldown", fetchRefusedOnce],
])("a turn whose %s is in a %s shows the wait, which counts down", async (_way, reason, call) => {
  const { gate, advance, heard } = await followChat();
  let after: unknown;
  const done = gate.run({ id: "t", threadId: "chat" }, async (turn) => {
    await call(gate, turn);
    after = [(await gate.get("t")).waitingOn, heard.waitingOn];
  });
  await untilWaiting(gate, 1);
  const { state, startedAt, waitingOn } = await gate.get("t");
  expect([state, waitingOn.reason]).toEqual(["running", reason]);
  const retryInMs = Date.parse(waitingOn.estimatedStartAt) - Date.parse(startedAt);
  expect(Math.floor(retryInMs / 1000)).toBe(12);
  expect(heard.waitingOn).toEqual(waitingOn);
  await advance(5000);
  expect(heard.waitingOn.message).toMatch(/retrying in [78]/);
  await advance(10_000);
  await done;
  expect(after).toEqual([null, null]);
});

test.each(["parentId", "callerId"])("a turn's wait goes when the request with its %s is cancelled", async (field) => {
  const { gate, advance, heard } = await followChat({ providers: { p: { maxConcurrent: 1 } } });
  await begin(gate, { kind: "request", provider: "p" }).started;
  await begin(gate, { id: "t", threadId: "chat" }).started;
  const { id } = await gate.submit({ kind: "request", provider: "p", [field]: "t" });
  await advance(0);
  expect(heard.waitingOn).toMatchObject({ reason: "provider_limit", position: null });
  await gate.cancel(id);
  await advance(0);
  expect(heard.waitingOn).toBeNull();
});
