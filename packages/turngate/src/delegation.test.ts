import { expect, it, vi } from "vitest";
import type { Gate, RunningTurn, WaitingOn } from "./index.ts";
import { begin, deferred, describeBothGates, untilAborted, untilWaiting } from "./testing/harness.ts";

function untilReason(gate: Gate, id: string, reason: string) {
  return expect.poll(async () => (await gate.get(id)).waitingOn?.reason).toBe(reason);
}

function reasons() {
  const heard: (string | null)[] = [];
  const onWait = (waitingOn: WaitingOn | null) => {
    if (heard.at(-1) !== (waitingOn?.reason ?? null)) heard.push(waitingOn?.reason ?? null);
  };
  return { heard, onWait };
}

describeBothGates("delegation", (open) => {
  it("runs a parent, its child and its grandchild in one slot", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const seen: number[][] = [];
    const descend = async (turn: RunningTurn, depth: number): Promise<string> => {
      const look = () => gate.status().then(({ running, suspended }) => seen.push([running, suspended]));
      await look();
      if (depth === 0) return "answer";
      return turn.delegate({}, (child) => descend(child, depth - 1)).finally(look);
    };
    expect(await gate.run({}, (turn) => descend(turn, 2))).toBe("answer");
    expect(seen).toEqual([0, 1, 2, 1, 0].map((suspended) => [1, suspended]));
    expect((await gate.list()).turns.map((turn) => turn.outcome)).toEqual(Array(3).fill("completed"));
  });

  it.each(["here", "by a worker"])("keeps at most 4 of 100 parents alive, with children run %s", async (where) => {
    const gate = await open({ maxRunningTurns: 4, paused: true });
    await gate.work("helper", () => undefined);
    let alive = 0;
    let most = 0;
    const parent = async (turn: RunningTurn) => {
      most = Math.max(most, ++alive);
      await (where === "here" ? turn.delegate({}, () => undefined) : turn.delegate({ worker: "helper" }));
      alive--;
    };
    const parents = Promise.all(Array.from({ length: 100 }, () => gate.run({}, parent)));
    await untilWaiting(gate, 100);
    await gate.updateSettings({ paused: false });
    await parents;
    expect(most).toBe(4);
    expect((await gate.list({ limit: 1000 })).turns.map((turn) => turn.outcome)).toEqual(Array(200).fill("completed"));
  });

  it("refuses a wait that could never end, and leaves the parent running", async () => {
    const gate = await open();
    const never = vi.fn();
    await gate.run({ threadId: "chat" }, async (turn) => {
      const refusal = { code: "would_deadlock" };
      await expect(turn.delegate({ threadId: "chat" }, never)).rejects.toMatchObject(refusal);
      await expect(turn.delegate({ threadId: "chat", worker: "helper" })).rejects.toMatchObject(refusal);
      const indirect = turn.delegate({}, (child) => child.delegate({ threadId: "chat" }, never));
      await expect(indirect).rejects.toMatchObject(refusal);
      const behind = await gate.submit({ threadId: "chat" });
      await expect(turn.suspend({ on: behind.id }, never)).rejects.toMatchObject(refusal);
      expect((await gate.get(turn.id)).state).toBe("running");
    });
    expect(never).not.toHaveBeenCalled();
  });

  const lenders: Record<string, (gate: Gate, turn: RunningTurn, wait: () => Promise<void>) => Promise<unknown>> = {
    delegate: (_gate, turn, wait) => turn.delegate({}, wait),
    suspend: (_gate, turn, wait) => turn.suspend({}, wait),
    "a nested run": (gate, turn, wait) => gate.run({ parentId: turn.id, blocksParent: true }, wait),
  };
  it.each(Object.entries(lenders))("returns from %s only once the quota slot is back", async (_name, lend) => {
    const gate = await open({ providers: { gpu: { maxConcurrent: 1 } } });
    const parent = await begin(gate, { id: "parent", provider: "gpu" }).started;
    const other = begin(gate, { id: "other", provider: "gpu" });
    const returned = vi.fn();
    const lent = lend(gate, parent, () => other.started.then(() => undefined)).then(returned);
    await untilReason(gate, "parent", "provider_limit");
    // A whole turn's round trips give a wrong return the time to show.
    await gate.run({}, () => gate.status());
    expect(returned).not.toHaveBeenCalled();
    await other.finish();
    await lent;
    expect((await gate.get("parent")).state).toBe("running");
  });

  it("resumes when the wait throws, and keeps overlapping waits apart", async () => {
    const gate = await open();
    await gate.run({}, async (turn) => {
      const [entered, over] = [deferred(), deferred()];
      const long = turn.suspend({}, () => {
        entered.resolve();
        return over.promise;
      });
      await entered.promise;
      await expect(turn.suspend({}, () => Promise.reject(new Error("mine")))).rejects.toThrow("mine");
      expect((await gate.get(turn.id)).state).toBe("suspended");
      over.resolve();
      await long;
      expect((await gate.get(turn.id)).state).toBe("running");
    });
  });

  it("suspends and resumes by key", async () => {
    const gate = await open();
    const { id } = await gate.submit();
    for (const key of ["a", "a", "b"]) await gate.suspend(id, { key });
    expect((await gate.resume(id, { key: "a" })).state).toBe("suspended");
    expect((await gate.resume(id, { key: "b" })).state).toBe("running");
  });

  it("tells the parent's onWait why a child waits, and stops the child with the parent", async () => {
    const gate = await open();
    const { heard, onWait } = reasons();
    const done = gate.run({ id: "parent", onWait }, (turn) => turn.delegate({ id: "child", held: true }, vi.fn()));
    const refused = expect(done).rejects.toMatchObject({ code: "cancelled" });
    await expect.poll(() => heard).toEqual([null, "held"]);
    await gate.cancel("parent");
    await refused;
    expect(heard).toEqual([null, "held", null]);
    expect((await gate.list()).turns.map((turn) => turn.outcome)).toEqual(["cancelled", "cancelled"]);
  });

  it("follows a worker's child through its reasons to its end", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const { heard, onWait } = reasons();
    const child = { id: "child", worker: "helper", payload: { task: 1 }, held: true };
    const done = gate.run({ onWait }, (turn) => turn.delegate(child));
    await expect.poll(() => heard).toEqual([null, "held"]);
    await gate.unhold("child");
    await expect.poll(() => heard).toEqual([null, "held", "holder_away"]);
    await gate.work("helper", () => Promise.reject(new Error("no")));
    expect(await done).toMatchObject({ id: "child", state: "ended", outcome: "failed" });
    expect(heard.at(-1)).toBeNull();
  });

  it("cancels a worker's child on an abort, and has the slot back before it rejects", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const controller = new AbortController();
    await gate.work("helper", (turn) => {
      controller.abort(new Error("enough"));
      return untilAborted(turn.signal);
    });
    await gate.run({}, async (turn) => {
      await expect(turn.delegate({ worker: "helper", signal: controller.signal })).rejects.toThrow("enough");
      expect((await gate.list()).turns).toMatchObject([{ state: "running" }, { outcome: "cancelled" }]);
    });
  });

  it("names the field of a bad call", async () => {
    const gate = await open();
    await gate.run({}, async (turn) => {
      await expect(turn.delegate({} as never)).rejects.toMatchObject({ field: "work" });
      await expect(turn.delegate({ worker: "w" } as never, vi.fn())).rejects.toMatchObject({ field: "worker" });
      await expect(turn.delegate({ parentId: "p" } as never, vi.fn())).rejects.toMatchObject({ field: "parentId" });
      await expect(turn.suspend({ keys: "k" } as never, vi.fn())).rejects.toMatchObject({ field: "keys" });
    });
    expect((await gate.list()).turns).toHaveLength(1);
  });
});
