import { expect, it } from "vitest";
import { isQueued } from "./index.ts";
import { begin, describeBothGates, untilWaiting } from "./testing/harness.ts";

describeBothGates("order", (open) => {
  it("starts one of fifty that race for one slot", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const turns = await Promise.all(Array.from({ length: 50 }, () => gate.submit()));
    expect(turns.filter(isQueued)).toHaveLength(49);
    expect(await gate.status()).toMatchObject({ running: 1, waiting: 49 });
  });

  it("never runs more work than the cap", async () => {
    const gate = await open({ maxRunningTurns: 3 });
    let running = 0;
    let most = 0;
    const work = async ({ id }: { id: string }) => {
      most = Math.max(most, ++running);
      await gate.get(id);
      running--;
    };
    await Promise.all(Array.from({ length: 50 }, () => gate.run({}, work)));
    expect(most).toBeLessThanOrEqual(3);
    const { turns } = await gate.list({ state: "ended" });
    expect(turns.map((turn) => turn.outcome)).toEqual(Array(50).fill("completed"));
  });

  it("does not let a busy thread starve the rest", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const first = begin(gate, { threadId: "a" });
    await first.started;
    const order: string[] = [];
    const other = gate.run({ threadId: "b" }, () => order.push("b"));
    await untilWaiting(gate, 1);
    const second = gate.run({ threadId: "a" }, () => order.push("a"));
    await untilWaiting(gate, 2);
    await Promise.all([first.finish(), other, second]);
    expect(order).toEqual(["b", "a"]);
  });

  it("runs a launch that was preparing before its follow-up", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const blocker = await gate.submit();
    const launch = await gate.submit({ threadId: "t", preparing: true });
    const followUp = await gate.submit({ threadId: "t" });
    expect([launch.waitingOn?.reason, followUp.waitingOn?.reason]).toEqual(["preparing", "thread_order"]);
    expect((await gate.ready(launch.id)).waitingOn?.reason).toBe("capacity");
    await gate.finish(blocker.id);
    expect((await gate.wait(launch.id)).state).toBe("running");
    expect((await gate.get(followUp.id)).state).toBe("waiting");
    await gate.finish(launch.id);
    expect((await gate.wait(followUp.id)).state).toBe("running");
  });

  it("makes a turn behind a held one wait only for a slot", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const blocker = await gate.submit();
    const held = await gate.hold((await gate.submit({ threadId: "t" })).id);
    const later = await gate.submit({ threadId: "t" });
    expect([held.waitingOn?.reason, later.waitingOn?.reason]).toEqual(["held", "capacity"]);
    await gate.finish(blocker.id);
    expect((await gate.wait(later.id)).state).toBe("running");
    await gate.finish(later.id);
    await gate.unhold(held.id);
    expect((await gate.wait(held.id)).state).toBe("running");
  });

  it("starts a turn past the cap for the operator, and counts it", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    await gate.submit();
    const urgent = await gate.submit();
    expect(urgent.canStartNow).toBe(true);
    expect((await gate.startNow(urgent.id)).state).toBe("running");
    expect((await gate.status()).running).toBe(2);
  });

  it("starts those that wait when the cap is lifted", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    await gate.submit();
    const waiting = await gate.submit();
    await gate.updateSettings({ maxRunningTurns: null });
    expect((await gate.wait(waiting.id)).state).toBe("running");
    expect((await gate.settings()).maxRunningTurns).toBeNull();
  });
});
