import { expect, it, vi } from "vitest";
import { connectGate, type Gate, type RunningTurn, type Turn } from "./index.ts";
import { closing, deferred, describeBothGates, serve, tempDir, untilAborted } from "./testing/harness.ts";

const ended = (gate: Gate, id: string) => gate.wait(id, { until: "end" });

/** A handler that ignores its signal, and works until `finish` is called. */
function lasting() {
  const started = deferred<RunningTurn>();
  const over = deferred();
  const handler = vi.fn((turn: RunningTurn) => {
    started.resolve(turn);
    return over.promise;
  });
  return { handler, started: started.promise, finish: over.resolve };
}

/** Leaves a turn started, as a worker that died would. */
async function orphan(gate: Gate, id: string, ifLost?: Turn["ifLost"]) {
  const { handler, started, finish } = lasting();
  const worker = await gate.work("chat", handler);
  await gate.submit({ id, worker: "chat", ifLost });
  const { signal } = await started;
  await worker.close();
  expect(signal.reason).toMatchObject({ code: "shutting_down" });
  return finish;
}

describeBothGates("workers", (open) => {
  it("ends a turn failed when its handler's attempts run out", async () => {
    const gate = await open();
    const errors: unknown[] = [];
    const attempts: number[] = [];
    await gate.work(
      "chat",
      (turn) => {
        attempts.push(turn.attempt);
        throw turn.retry({ retryAfterMs: 1 });
      },
      { maxAttempts: 2, onError: (error) => errors.push(error) },
    );
    await gate.submit({ id: "turn", worker: "chat", provider: "p" });
    expect((await gate.wait("turn", { until: "end" })).outcome).toBe("failed");
    await expect.poll(() => errors).toMatchObject([{ code: "attempts_exhausted" }]);
    expect(attempts).toEqual([1, 2]);
  });

  it("records how each handler ended, and reports what it threw", async () => {
    const gate = await open();
    const onError = vi.fn();
    await gate.work("chat", ({ payload }) => (payload ? "fine" : Promise.reject(new Error("mine"))), { onError });
    await gate.submit({ id: "good", worker: "chat", payload: true });
    await gate.submit({ id: "bad", worker: "chat" });
    expect([(await ended(gate, "good")).outcome, (await ended(gate, "bad")).outcome]).toEqual(["completed", "failed"]);
    await expect.poll(() => onError.mock.calls).toMatchObject([[{ message: "mine" }, { id: "bad" }]]);
  });

  it("warns of what went wrong when there is no onError", async ({ onTestFinished }) => {
    const gate = await open();
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => undefined);
    onTestFinished(() => warn.mockRestore());
    await gate.work("chat", () => Promise.reject(new Error("mine")));
    await gate.submit({ worker: "chat" });
    await expect.poll(() => warn.mock.calls).toContainEqual(["Worker chat: mine", "TurngateWarning"]);
  });

  it("drains: finishes what it has, and takes nothing more", async () => {
    const gate = await open();
    const { handler, started, finish } = lasting();
    const worker = await gate.work("chat", handler);
    await gate.submit({ id: "first", worker: "chat" });
    const { signal } = await started;
    const drained = worker.drain();
    await gate.submit({ id: "second", worker: "chat" });
    await expect.poll(async () => (await gate.get("second")).waitingOn?.reason).toBe("holder_away");
    finish();
    await drained;
    expect((await gate.get("first")).outcome).toBe("completed");
    expect([signal.aborted, handler.mock.calls.length]).toEqual([false, 1]);
    await gate.work("chat", vi.fn());
    expect(await ended(gate, "second")).toMatchObject({ outcome: "completed", attempt: 1 });
  });

  it("aborts the signal on a stop", async () => {
    const gate = await open();
    const started = deferred<RunningTurn>();
    await gate.work("chat", (turn) => {
      started.resolve(turn);
      return untilAborted(turn.signal);
    });
    await gate.submit({ id: "turn", worker: "chat" });
    const { signal } = await started.promise;
    await gate.cancel("turn");
    expect((await ended(gate, "turn")).outcome).toBe("cancelled");
    expect(signal.reason).toMatchObject({ code: "cancelled" });
  });

  it("reports a lost turn before any handler runs, and skips a start that was stopped meanwhile", async () => {
    const gate = await open();
    const release = await orphan(gate, "old");
    for (const id of ["stopped", "new"]) await gate.submit({ id, worker: "chat" });
    const log: string[] = [];
    const worker = await gate.work("chat", ({ id }) => log.push(`ran ${id}`), {
      async onLost({ id }) {
        await gate.cancel("stopped");
        log.push(`lost ${id}`);
      },
    });
    expect(worker.lost).toMatchObject([{ id: "old", outcome: "lost" }]);
    expect((await ended(gate, "stopped")).outcome).toBe("cancelled");
    await ended(gate, "new");
    expect(log).toEqual(["lost old", "ran new"]);
    release();
  });

  it("runs a lost turn again if it asked for that", async () => {
    const gate = await open();
    const release = await orphan(gate, "old", "requeue");
    expect((await gate.work("chat", vi.fn())).lost).toEqual([]);
    expect(await ended(gate, "old")).toMatchObject({ outcome: "completed", attempt: 2 });
    release();
  });

  it("leaves alone what is still running", async () => {
    const gate = await open();
    const finish = await orphan(gate, "old");
    const handler = vi.fn();
    expect((await gate.work("chat", handler, { stillRunning: ["old"] })).lost).toEqual([]);
    expect((await gate.get("old")).state).toBe("running");
    finish();
    expect(await ended(gate, "old")).toMatchObject({ outcome: "completed", attempt: 1 });
    expect(handler).not.toHaveBeenCalled();
  });

  it("starts, while it drains, what its started work waits for, and nothing else", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const [started, draining] = [deferred(), deferred()];
    const ran: string[] = [];
    const worker = await gate.work("chat", async (turn) => {
      ran.push(turn.id);
      if (turn.id === "child") await turn.delegate({}, (own) => own.delegate({ id: "grandchild", worker: "chat" }));
      if (turn.id !== "parent") return;
      started.resolve();
      await draining.promise;
      await turn.delegate({ id: "child", threadId: "busy", worker: "chat" });
      await turn.suspend({ on: "awaited" }, () => ended(gate, "awaited"));
    });
    await gate.submit({ id: "parent", worker: "chat" });
    await started.promise;
    for (const id of ["stranger", "awaited"]) await gate.submit({ id, worker: "chat" });
    await gate.submit({ id: "ahead", threadId: "busy", worker: "chat" });
    const drained = worker.drain();
    await expect.poll(async () => (await gate.get("stranger")).waitingOn?.reason).toBe("holder_away");
    draining.resolve();
    await drained;
    expect(ran).toEqual(["parent", "ahead", "child", "grandchild", "awaited"]);
    expect([(await gate.get("parent")).outcome, (await gate.get("stranger")).state]).toEqual(["completed", "waiting"]);
  });

  it("keeps an idle worker for the children of one that drains with it", async () => {
    const gate = await open();
    const { handler, started, finish } = lasting();
    const coder = await gate.work("coder", vi.fn());
    const planner = await gate.work("planner", async (turn) => {
      await handler(turn);
      await turn.delegate({ id: "child", worker: "coder" });
    });
    await gate.submit({ id: "parent", worker: "planner" });
    await started;
    const drained = Promise.all([coder.drain(), planner.drain()]);
    finish();
    await drained;
    expect((await gate.list()).turns.map(({ outcome }) => outcome)).toEqual(["completed", "completed"]);
  });

  it("leaves a child to an instance that does not drain", async () => {
    const gate = await open();
    const { handler, started, finish } = lasting();
    const old = await gate.work("chat", (turn) => handler(turn).then(() => turn.delegate({ worker: "chat" })));
    await gate.submit({ worker: "chat" });
    await started;
    const successor = vi.fn();
    await gate.work("chat", successor, { instance: "new" });
    const drained = old.drain();
    await gate.status();
    finish();
    await drained;
    expect([handler.mock.calls.length, successor.mock.calls.length]).toEqual([1, 1]);
  });

  it("refuses a second attach of a live instance, and bad options", async () => {
    const gate = await open();
    const first = await gate.work("chat", vi.fn(), { instance: "a" });
    await expect(gate.work("chat", vi.fn(), { instance: "a" })).rejects.toMatchObject({ code: "wrong_state" });
    await expect(gate.work("chat", vi.fn(), { leaseMs: 1 })).rejects.toMatchObject({ field: "leaseMs" });
    await expect(gate.work("chat", vi.fn(), { lease: 1 } as never)).rejects.toMatchObject({ field: "lease" });
    await expect(gate.work("", vi.fn())).rejects.toMatchObject({ field: "worker" });
    expect((await gate.work("chat", vi.fn(), { instance: "b" })).instance).toBe("b");
    await first.close();
    expect((await gate.work("chat", vi.fn(), { instance: "a" })).instance).toBe("a");
  });

  it("holds what waits on a thread now, and nothing later", async () => {
    const gate = await open();
    const submit = (id: string) => gate.submit({ id, threadId: "t", worker: "chat" });
    for (const id of ["a", "b"]) await submit(id);
    expect(await gate.holdThread("t")).toEqual({ threadId: "t", changed: 2 });
    const order: string[] = [];
    await gate.work("chat", ({ id }) => order.push(id));
    await ended(gate, (await submit("c")).id);
    expect(await gate.unholdThread("t")).toEqual({ threadId: "t", changed: 2 });
    await ended(gate, "b");
    expect(order).toEqual(["c", "a", "b"]);
  });
});

describeBothGates("a worker's turns across a restart", (open, restart) => {
  it("delivers a payload that waited, unchanged", async () => {
    const dataDir = tempDir();
    const payload = { fork: { from: "t-1", at: [1, 2.5, null] }, text: 'é\u0000\n"🙂"', "": {} };
    const before = await open({}, dataDir);
    await before.submit({ worker: "chat", payload });
    const { handler, started, finish } = lasting();
    await (await restart(before, dataDir)).work("chat", handler);
    expect((await started).payload).toEqual(payload);
    finish();
  });

  it("cancels what closing the gate interrupts, or runs it again if it asked for that", async () => {
    const dataDir = tempDir();
    const before = await open({}, dataDir);
    const handler = vi.fn((turn: RunningTurn) => untilAborted(turn.signal));
    await before.work("chat", handler);
    for (const ifLost of ["end", "requeue"] as const) await before.submit({ id: ifLost, worker: "chat", ifLost });
    await expect.poll(() => handler.mock.calls.length).toBe(2);
    const gate = await restart(before, dataDir);
    await gate.work("chat", vi.fn());
    expect((await gate.get("end")).outcome).toBe("cancelled");
    expect(await ended(gate, "requeue")).toMatchObject({ outcome: "completed", attempt: 2 });
  });
});

it("keeps handlers running through a restart of the server, and lands a finish from the outage", async () => {
  const dataDir = tempDir();
  const server = await serve(dataDir);
  const gate = await closing(connectGate({ dataDir, reconnectMs: 0 }));
  const [long, short] = [lasting(), lasting()];
  const connection: boolean[] = [];
  const onLost = vi.fn();
  const handler = (turn: RunningTurn) => (turn.id === "long" ? long : short).handler(turn);
  await gate.work("chat", handler, { onLost, onConnection: (up) => connection.push(up) });
  for (const id of ["long", "short"]) await gate.submit({ id, worker: "chat" });
  const [{ signal }] = await Promise.all([long.started, short.started]);
  await server.close();
  short.finish();
  await expect.poll(() => connection).toEqual([false]);
  await serve(dataDir);
  await expect.poll(() => connection).toEqual([false, true]);
  expect(await ended(gate, "short")).toMatchObject({ outcome: "completed", attempt: 1 });
  expect([signal.aborted, (await gate.get("long")).state]).toEqual([false, "running"]);
  await gate.cancel("long");
  await expect(untilAborted(signal)).rejects.toMatchObject({ code: "cancelled" });
  long.finish();
  await ended(gate, "long");
  expect([long.handler, short.handler, onLost].map(({ mock }) => mock.calls.length)).toEqual([1, 1, 0]);
});
