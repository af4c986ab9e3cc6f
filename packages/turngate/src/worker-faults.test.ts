import { createRemoteGate, type Send } from "@turngate/gate";
import { expect, it, vi } from "vitest";
import { connectGate, type RunningTurn } from "./index.ts";
import { closing, deferred, serve, tempDir, untilAborted } from "./testing/harness.ts";

/** A real server, a sound gate, and a gate whose calls can be delayed or broken by the last part of their path. */
async function connect() {
  const dataDir = tempDir();
  await serve(dataDir);
  const faults: Record<string, ((pass: () => ReturnType<Send>) => ReturnType<Send>) | undefined> = {};
  const counts: Record<string, number> = {};
  let stream = new AbortController();
  const send: Send = ({ url, signal, ...init }) => {
    const action = url.split("/").at(-1) ?? "";
    counts[action] = (counts[action] ?? 0) + 1;
    if (action === "attach") stream = new AbortController();
    const either = action === "attach" ? AbortSignal.any([signal, stream.signal]) : signal;
    const pass = async () => {
      const { status, body } = await fetch(url, { ...init, signal: either });
      return { status, body: body as AsyncIterable<Uint8Array> };
    };
    return faults[action]?.(pass) ?? pass();
  };
  const flaky = await closing(createRemoteGate({ dataDir }, send));
  return { gate: await closing(connectGate({ dataDir })), flaky, faults, counts, cut: () => stream.abort() };
}

const refuse = () => Promise.reject(new Error("down"));

it("calls the handler once when a start is offered again while its acknowledgement retries", async () => {
  const { gate, flaky, faults, counts, cut } = await connect();
  const over = deferred();
  const handler = vi.fn(() => over.promise);
  await flaky.work("chat", handler);
  faults.acknowledge = refuse;
  await gate.submit({ id: "turn", worker: "chat" });
  await expect.poll(() => counts.acknowledge).toBeGreaterThan(0);
  cut();
  await expect.poll(() => counts.attach).toBe(2);
  await gate.wait("turn");
  faults.acknowledge = undefined;
  await expect.poll(() => handler.mock.calls.length).toBe(1);
  await gate.status();
  over.resolve();
  expect(await gate.wait("turn", { until: "end" })).toMatchObject({ outcome: "completed", attempt: 1 });
  expect(handler).toHaveBeenCalledOnce();
});

it.each(["run", "worker"])("calls a %s's work once an attempt when the reply to a backoff is lost", async (kind) => {
  const { gate, flaky, faults, counts } = await connect();
  faults.backoff = (pass) => {
    faults.backoff = undefined;
    return pass().then(refuse);
  };
  const attempts: number[] = [];
  const work = (turn: RunningTurn) => {
    if (attempts.push(turn.attempt) === 1) throw turn.retry({ retryAfterMs: 0 });
  };
  if (kind === "run") await flaky.run({ id: "turn" }, work);
  else await Promise.all([flaky.work("chat", work), gate.submit({ id: "turn", worker: "chat" })]);
  expect((await gate.wait("turn", { until: "end" })).outcome).toBe("completed");
  expect([attempts, counts.backoff]).toEqual([[1, 2], 2]);
});

it("queues a batch in the order of its inputs, though the first submit is slow", async () => {
  const { gate, flaky, faults } = await connect();
  faults.turns = async (pass) => {
    faults.turns = undefined;
    for (let trip = 0; trip < 5; trip++) await gate.status();
    return pass();
  };
  await flaky.batch(["a", "b", "c"], { spec: (id) => ({ id }) }, vi.fn());
  expect((await gate.list()).turns.map(({ id }) => id)).toEqual(["a", "b", "c"]);
});

it("submits a batch in few calls, in order, and lets each bad item fail alone", async () => {
  const { gate, flaky, counts } = await connect();
  const ids = Array.from({ length: 100 }, (_, index) => `t${index}`);
  await flaky.batch(ids, { spec: (id) => ({ id }) }, vi.fn());
  expect((await gate.list()).turns.map(({ id }) => id)).toEqual(ids);
  expect([counts.turns, counts.batches]).toEqual([1, 1]);

  const large = { payload: "x".repeat(150_000) };
  const bad = [{ id: "t1", label: "other" }, { host: "nowhere" }, { leaseMs: 1 }, { payload: 1n }];
  const specs = bad.flatMap((spec) => [{}, {}, spec, large, large, large, { startNow: true }]);
  const results = await flaky.batch(specs, { spec: (spec) => spec as never }, (_spec, turn) => turn.seq);
  const fields = results.flatMap((result) => (result.status === "rejected" ? result.reason.field : []));
  const order = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  expect([fields, order]).toEqual([["label", "host", "leaseMs", "payload"], order.toSorted((a, b) => a - b)]);
});

it("runs each item of a batch once when the reply to its submits is lost", async () => {
  const { flaky, faults, counts } = await connect();
  faults.batches = (pass) => {
    faults.batches = undefined;
    return pass().then(refuse);
  };
  const results = await flaky.batch([1, 2, 3], {}, (_item, turn) => turn.attempt);
  expect([results, counts.batches]).toMatchObject([[{ value: 1 }, { value: 1 }, { value: 1 }], 2]);
});

it("attaches again after it is evicted for silence", async () => {
  const { gate, flaky, faults, counts } = await connect();
  faults.renew = refuse;
  await flaky.work("chat", vi.fn(), { leaseMs: 200 });
  await expect.poll(() => counts.attach).toBeGreaterThan(1);
  faults.renew = undefined;
  await gate.submit({ id: "turn", worker: "chat" });
  expect((await gate.wait("turn", { until: "end" })).outcome).toBe("completed");
});

it.each(["end", "requeue"] as const)("aborts a handler whose turn was lost while away (ifLost %s)", async (ifLost) => {
  const { gate, flaky, faults, cut } = await connect();
  const started = deferred<RunningTurn>();
  const onLost = vi.fn();
  const handler = (turn: RunningTurn) => {
    started.resolve(turn);
    return turn.attempt === 1 ? untilAborted(turn.signal) : undefined;
  };
  await flaky.work("chat", handler, { onLost });
  await gate.submit({ id: "turn", worker: "chat", ifLost, leaseMs: 200 });
  const { signal } = await started.promise;
  faults.attach = refuse;
  cut();
  await expect.poll(async () => (await gate.get("turn")).state, { timeout: 20_000 }).not.toBe("running");
  faults.attach = undefined;
  await expect(untilAborted(signal)).rejects.toMatchObject({ code: "lost" });
  const expected = ifLost === "end" ? { outcome: "lost", attempt: 1 } : { outcome: "completed", attempt: 2 };
  expect(await gate.wait("turn", { until: "end" })).toMatchObject(expected);
  await expect.poll(() => onLost.mock.calls.length).toBe(ifLost === "end" ? 1 : 0);
});

it("does not begin a run's work while its turn is suspended", async () => {
  const { gate, flaky, faults, counts } = await connect();
  const suspended = deferred();
  faults.wait = (pass) => suspended.promise.then(pass);
  const onWait = vi.fn();
  const done = flaky.run({ id: "turn", held: true, onWait }, (turn) => turn.state);
  await expect.poll(() => counts.wait).toBe(1);
  await gate.unhold("turn");
  await gate.suspend("turn");
  suspended.resolve();
  await expect.poll(() => onWait.mock.lastCall).toMatchObject([{ reason: "delegated" }]);
  await gate.resume("turn");
  expect(await done).toBe("running");
});

it.each(["kept", "pruned"])("aborts a handler whose turn was ended while away, its history %s", async (history) => {
  const { gate, flaky, faults, counts, cut } = await connect();
  const started = deferred<RunningTurn>();
  await flaky.work("chat", (turn) => {
    started.resolve(turn);
    return untilAborted(turn.signal);
  });
  await gate.submit({ id: "turn", worker: "chat" });
  const { signal } = await started.promise;
  faults.attach = refuse;
  cut();
  await gate.finish("turn");
  if (history === "pruned") {
    await gate.updateSettings({ maxHistory: 0 });
    await expect.poll(async () => (await gate.list()).turns, { timeout: 20_000 }).toEqual([]);
  }
  faults.attach = undefined;
  await expect(untilAborted(signal)).rejects.toMatchObject({ code: "lost" });
  expect(counts.turn).toBeUndefined();
});
