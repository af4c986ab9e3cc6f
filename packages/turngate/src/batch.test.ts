import { expect, it, vi } from "vitest";
import { deferred, describeBothGates, untilAborted, untilWaiting } from "./testing/harness.ts";

function endless() {
  const seen = { pulled: 0, closed: false };
  function* numbers() {
    try {
      for (;;) yield seen.pulled++;
    } finally {
      seen.closed = true;
    }
  }
  return { seen, inputs: numbers() };
}

describeBothGates("batch", (open) => {
  it("applies maxAttempts to each item", async () => {
    const gate = await open();
    const results = await gate.batch([1], { maxAttempts: 1 }, (_item, turn) => Promise.reject(turn.retry()));
    expect(results).toMatchObject([{ status: "rejected", reason: { code: "attempts_exhausted" } }]);
  });

  it("gives results in input order, and goes on after a failure", async () => {
    const gate = await open();
    const last = deferred();
    const results = await gate.batch(
      ["a", "b", "c"],
      { onResult: ({ index }) => index === 2 && last.resolve() },
      async (item, _turn, index) => {
        if (item === "a") await last.promise;
        if (item === "b") throw "broke";
        return item + index;
      },
    );
    expect(results).toEqual([
      { status: "fulfilled", value: "a0", index: 0, input: "a" },
      { status: "rejected", reason: "broke", index: 1, input: "b" },
      { status: "fulfilled", value: "c2", index: 2, input: "c" },
    ]);
  });

  it("expects no memory unless told, and takes fields for each item", async () => {
    const gate = await open();
    const specs = [{ label: undefined }, { memoryBytes: 5, label: "own" }, { profile: "big" }];
    const results = await gate.batch(specs, { label: "shared", spec: (item) => item }, (_item, turn) => [
      turn.label,
      turn.memoryBytes,
    ]);
    expect(results).toMatchObject([{ value: ["shared", 0] }, { value: ["own", 5] }, { value: ["shared", null] }]);
  });

  it("keeps to its concurrency, and need not collect", async () => {
    const gate = await open();
    const onResult = vi.fn();
    const loads: number[] = [];
    const results = await gate.batch(Array(8).keys(), { concurrency: 2, collect: false, onResult }, async () => {
      loads.push((await gate.status()).running);
    });
    expect([results, Math.max(...loads), onResult.mock.calls.length]).toEqual([[], 2, 8]);
  });

  it("pulls only a window of an endless list, and cleans up on an abort", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const { seen, inputs } = endless();
    const controller = new AbortController();
    const onWait = vi.fn();
    const started = deferred();
    const done = gate.batch(inputs, { window: 3, signal: controller.signal, onWait }, (_item, turn) => {
      started.resolve();
      return untilAborted(turn.signal);
    });
    await started.promise;
    await untilWaiting(gate, 2);
    await expect.poll(() => onWait.mock.calls.some(([on]) => on?.reason === "capacity")).toBe(true);
    controller.abort("enough");
    await expect(done).rejects.toBe("enough");
    expect(seen).toEqual({ pulled: 3, closed: true });
    expect(await gate.status()).toMatchObject({ running: 0, waiting: 0 });
  });

  it("starts nothing after a failure with stopOnError", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const { seen, inputs } = endless();
    const work = vi.fn(() => untilWaiting(gate, 2).then(() => Promise.reject("broke")));
    const results = await gate.batch(inputs, { window: 3, stopOnError: true }, work);
    expect(results.map((result) => result.status)).toEqual(Array(3).fill("rejected"));
    expect([work.mock.calls.length, seen.closed]).toEqual([1, true]);
  });

  it("takes a retry for a failure only on the last attempt, with stopOnError", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const options = { window: 2, stopOnError: true, maxAttempts: 2 };
    const retriedOnce = await gate.batch([1, 2, 3], options, (_, turn) => {
      if (turn.attempt === 1) throw turn.retry({ retryAfterMs: 0 });
    });
    expect(retriedOnce.map((result) => result.status)).toEqual(Array(3).fill("fulfilled"));

    const work = vi.fn(async (_, turn) => {
      await untilWaiting(gate, 1);
      throw turn.retry({ retryAfterMs: 0 });
    });
    expect(await gate.batch([1, 2, 3], { ...options, maxAttempts: 1 }, work)).toMatchObject([
      { reason: { code: "attempts_exhausted" } },
      { reason: { code: "cancelled" } },
    ]);
    expect(work).toHaveBeenCalledOnce();
  });

  it("cancels the waiting and awaits the running when the iterator throws", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const started = deferred();
    const cancelled = deferred();
    async function* inputs() {
      yield 1;
      await started.promise;
      yield 2;
      await untilWaiting(gate, 1);
      throw "unreadable";
    }
    const done = gate.batch(inputs(), { onResult: () => cancelled.resolve() }, () => {
      started.resolve();
      return cancelled.promise;
    });
    await expect(done).rejects.toBe("unreadable");
    expect((await gate.list()).turns.map((turn) => turn.outcome)).toEqual(["completed", "cancelled"]);
  });

  it("ends when the gate closes, though its source is silent", async () => {
    const gate = await open();
    const silent = { [Symbol.asyncIterator]: () => ({ next: () => new Promise<never>(() => undefined) }) };
    const done = expect(gate.batch(silent, {}, vi.fn())).rejects.toMatchObject({ code: "shutting_down" });
    await gate.close();
    await done;
  });

  it("refuses bad options by name", async () => {
    const gate = await open();
    await expect(gate.batch([1], { window: 0 }, vi.fn())).rejects.toMatchObject({ field: "window" });
    await expect(gate.batch([1], { id: "x" } as never, vi.fn())).rejects.toMatchObject({ field: "id" });
    await expect(gate.batch("abc", {}, vi.fn())).rejects.toMatchObject({ field: "inputs" });
  });
});

describeBothGates("a turn's batch", (open) => {
  it("finishes at a cap of one, in order, as the turn's blocking children", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const order: number[] = [];
    const onWait = vi.fn();
    await gate.run({ id: "parent", tenant: "acme", onWait }, async (turn) => {
      const results = await turn.batch([0, 1, 2, 3], {}, async (item, child) => {
        order.push(item);
        if (item === 0) await untilWaiting(gate, 3);
        if (item === 2) throw "broke";
        return child.batch([item], {}, () => [child.parentId, child.blocksParent, child.tenant]);
      });
      const child = { value: [{ value: ["parent", true, "acme"] }] };
      expect(results).toMatchObject([child, child, { reason: "broke" }, child]);
      expect((await gate.get("parent")).state).toBe("running");
    });
    expect(order).toEqual([0, 1, 2, 3]);
    expect([onWait.mock.calls[1], onWait.mock.lastCall]).toMatchObject([[{ reason: "capacity" }], [null]]);
  });

  it("stops its items when the turn is stopped", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const { seen, inputs } = endless();
    const done = gate.run({ id: "parent" }, (turn) =>
      turn.batch(inputs, { window: 3 }, (_item, child) => untilAborted(child.signal)),
    );
    const rejected = expect(done).rejects.toMatchObject({ code: "cancelled" });
    await untilWaiting(gate, 2);
    await gate.cancel("parent");
    await rejected;
    expect(seen.closed).toBe(true);
    expect(await gate.status()).toMatchObject({ running: 0, suspended: 0, waiting: 0 });
  });

  it("refuses another parent, and an item that would wait for the turn", async () => {
    const gate = await open();
    await gate.run({ threadId: "t" }, async (turn) => {
      await expect(turn.batch([1], { parentId: "x" } as never, vi.fn())).rejects.toMatchObject({ field: "parentId" });
      const specs = [{ blocksParent: false }, { threadId: "t" }, {}];
      expect(await turn.batch(specs, { spec: (item) => item }, vi.fn())).toMatchObject([
        { reason: { field: "blocksParent" } },
        { reason: { code: "would_deadlock" } },
        { status: "fulfilled" },
      ]);
    });
  });
});
