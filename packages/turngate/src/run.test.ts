import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished, vi } from "vitest";
import type { WaitingOn } from "./index.ts";
import { begin, describeBothGates, untilAborted, untilWaiting } from "./testing/harness.ts";

describeBothGates("run", (open) => {
  it("refuses a maxAttempts below one, and stores nothing", async () => {
    const gate = await open();
    await expect(gate.run({ maxAttempts: 0 }, () => 1)).rejects.toMatchObject({ field: "maxAttempts" });
    expect((await gate.list()).turns).toEqual([]);
  });

  it("gives the work's result or error, and records the outcome", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const result = await gate.run({ id: "good", payload: { n: 1 } }, (turn) => [
      turn.state,
      turn.attempt,
      turn.payload,
    ]);
    expect(result).toEqual(["running", 1, { n: 1 }]);
    const error = new Error("broke");
    await expect(gate.run({ id: "bad" }, () => Promise.reject(error))).rejects.toBe(error);
    expect([(await gate.get("good")).outcome, (await gate.get("bad")).outcome]).toEqual(["completed", "failed"]);
  });

  it("expires a turn whose wait timeout passes, and never starts it", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const blocker = await gate.submit();
    const work = vi.fn();
    await expect(gate.run({ id: "late", waitTimeoutMs: 50 }, work)).rejects.toMatchObject({ code: "expired" });
    await gate.finish(blocker.id);
    expect(await gate.get("late")).toMatchObject({ outcome: "expired", attempt: 0, startedAt: null });
    expect(work).not.toHaveBeenCalled();
  });

  it("reports each new reason and position, then null", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const blocker = await gate.submit();
    const ahead = await gate.submit();
    const seen: (WaitingOn | null)[] = [];
    const run = begin(gate, { onWait: (waitingOn) => seen.push(waitingOn) });
    await expect.poll(() => seen.at(-1)).toMatchObject({ reason: "capacity", position: 2 });
    await gate.cancel(ahead.id);
    await expect.poll(() => seen.at(-1)).toMatchObject({ reason: "capacity", position: 1 });
    await gate.updateSettings({ paused: true });
    await expect.poll(() => seen.at(-1)).toMatchObject({ reason: "paused" });
    await gate.finish(blocker.id);
    await gate.updateSettings({ paused: false });
    await run.finish();
    expect(seen.indexOf(null)).toBe(seen.length - 1);
  });

  it.each([true, false])("leaks no slot when onWait throws (paused: %s)", async (paused) => {
    const gate = await open({ paused });
    const error = new Error("broke");
    const onWait = () => {
      throw error;
    };
    await expect(gate.run({ onWait }, vi.fn())).rejects.toBe(error);
    expect(await gate.status()).toMatchObject({ running: 0, waiting: 0 });
  });

  it.each([{}, { payload: null }])("gives the work each of the turn's fields, for %j", async (more) => {
    const gate = await open();
    const spec = { threadId: "t", label: "l", provider: "p", model: "m", pools: ["a"], profile: "f", ...more };
    const sizes = { estimatedTokens: 1, memoryBytes: 2, waitTimeoutMs: 600_000, leaseMs: 700_000 };
    const [given, read] = await gate.run({ ...spec, ...sizes }, async (turn) => [{ ...turn }, await gate.get(turn.id)]);
    expect(given).toStrictEqual(read);
  });

  it("gives up its place on an abort", async () => {
    const gate = await open({ paused: true });
    const controller = new AbortController();
    const onWait = vi.fn();
    const run = begin(gate, { id: "t", signal: controller.signal, onWait });
    await untilWaiting(gate, 1);
    controller.abort("enough");
    await expect(run.done).rejects.toBe("enough");
    expect((await gate.get("t")).outcome).toBe("cancelled");
    expect(onWait).toHaveBeenLastCalledWith(null);
  });

  it.each(["before", "after"])("gives up an unwatched place on an abort %s its submit lands", async (when) => {
    const gate = await open({ paused: true });
    const controller = new AbortController();
    const done = gate.run({ id: "t", signal: controller.signal }, vi.fn());
    if (when === "after") await untilWaiting(gate, 1);
    controller.abort("enough");
    await expect(done).rejects.toBe("enough");
    expect((await gate.get("t")).outcome).toBe("cancelled");
  });

  it("frees a slot that was won while the abort raced with the submit", async () => {
    const gate = await open();
    const controller = new AbortController();
    const work = vi.fn();
    const done = gate.run({ id: "t", signal: controller.signal }, work);
    controller.abort("enough");
    await expect(done).rejects.toBe("enough");
    expect((await gate.get("t")).outcome).toBe("cancelled");
    expect(work).not.toHaveBeenCalled();
  });

  it("submits nothing when already aborted", async () => {
    const gate = await open();
    await expect(gate.run({ signal: AbortSignal.abort("no") }, vi.fn())).rejects.toBe("no");
    expect((await gate.list()).turns).toEqual([]);
  });

  it("rejects when someone cancels it while it waits", async () => {
    const gate = await open({ paused: true });
    const run = begin(gate, { id: "t" });
    await untilWaiting(gate, 1);
    await gate.cancel("t");
    await expect(run.done).rejects.toMatchObject({ name: "TurngateError", code: "cancelled" });
  });

  it("passes a requested stop to the work", async () => {
    const gate = await open();
    const done = gate.run({ id: "t", leaseMs: 600_000 }, ({ id, signal }) =>
      Promise.all([gate.cancel(id), untilAborted(signal)]),
    );
    await expect(done).rejects.toMatchObject({ code: "cancelled" });
    expect(await gate.get("t")).toMatchObject({ outcome: "cancelled", stop: "requested" });
  });

  it("tells the work when its turn was ended under it", async () => {
    const gate = await open();
    const done = gate.run({}, ({ id, signal }) => Promise.all([gate.finish(id), untilAborted(signal)]));
    await expect(done).rejects.toMatchObject({ code: "lost" });
  });

  it("outlives its lease, where an untended ticket is lost", async () => {
    const gate = await open();
    await gate.run({ id: "kept", leaseMs: 1500 }, async () => {
      await gate.wait((await gate.submit({ id: "untended", leaseMs: 2000 })).id);
      await expect.poll(async () => (await gate.get("untended")).outcome).toBe("lost");
    });
    expect((await gate.get("kept")).outcome).toBe("completed");
  });

  it("registers a process that forceStop then kills", async () => {
    const gate = await open();
    const child = spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"], { stdio: "ignore" });
    onTestFinished(() => void child.kill());
    const exited = once(child, "exit");
    await gate.run({}, async ({ id, registerProcess }) => {
      await registerProcess(child.pid as number);
      expect((await gate.forceStop(id)).stop).toBe("forced");
      expect(await exited).toEqual([null, "SIGKILL"]);
    });
  });

  it("refuses an id that has started or ended, and leaves that turn alone", async () => {
    const gate = await open();
    const work = vi.fn();
    await gate.submit({ id: "t" });
    await expect(gate.run({ id: "t" }, work)).rejects.toMatchObject({ code: "wrong_state" });
    await expect(gate.run({ id: "t", label: "other" }, work)).rejects.toMatchObject({ code: "id_conflict" });
    expect((await gate.finish("t")).outcome).toBe("completed");
    await expect(gate.run({ id: "t" }, work)).rejects.toMatchObject({ code: "wrong_state" });
    expect(work).not.toHaveBeenCalled();
  });

  it("on close, cancels waiting runs, aborts running ones, and refuses further calls", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const running = gate.run({}, (turn) => untilAborted(turn.signal)).catch((error) => error);
    await expect.poll(async () => (await gate.status()).running).toBe(1);
    const waiting = begin(gate);
    await untilWaiting(gate, 1);
    await Promise.all([gate.close(), gate.close()]);
    expect(await running).toMatchObject({ code: "shutting_down" });
    await expect(waiting.done).rejects.toMatchObject({ code: "shutting_down" });
    await expect(gate.status()).rejects.toMatchObject({ code: "shutting_down" });
    await expect(gate.run({}, vi.fn())).rejects.toMatchObject({ code: "shutting_down" });
  });
});
