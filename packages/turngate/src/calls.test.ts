import { expect, it } from "vitest";
import { type GateEvent, TurngateError } from "./index.ts";
import { describeBothGates } from "./testing/harness.ts";

const cycle: Record<string, unknown> = {};
cycle.self = cycle;

describeBothGates("calls", (open) => {
  it("refuses an empty filter rather than list every thread", async () => {
    const gate = await open();
    await expect(gate.list({ threadId: "" })).rejects.toMatchObject({ code: "invalid_request", field: "threadId" });
  });

  it("repeats a submit and a finish harmlessly", async () => {
    const gate = await open();
    const spec = { id: "a/b c?é#%", threadId: "x&y=z +", payload: { text: "héllo 👋" } };
    const turn = await gate.submit(spec);
    expect(await gate.submit(spec)).toEqual(turn);
    await expect(gate.finish(spec.id, { attempt: 7 })).rejects.toMatchObject({ code: "stale_attempt", status: 409 });
    await gate.finish(spec.id, { outcome: "failed", attempt: 1 });
    expect((await gate.finish(spec.id)).outcome).toBe("failed");
    expect(await gate.get(spec.id)).toMatchObject(spec);
    expect((await gate.list({ threadId: spec.threadId })).turns).toHaveLength(1);
  });

  it("pages through turns, oldest first", async () => {
    const gate = await open();
    for (const id of ["c", "b", "a"]) await gate.submit({ id });
    const first = await gate.list({ limit: 2 });
    const second = await gate.list({ limit: 2, after: first.next as string });
    expect([...first.turns, ...second.turns].map((turn) => turn.id)).toEqual(["c", "b", "a"]);
    expect(second.next).toBeNull();
  });

  it("gives the turn as it is when a wait times out", async () => {
    const gate = await open({ paused: true });
    expect((await gate.wait((await gate.submit()).id, { timeoutMs: 10 })).state).toBe("waiting");
  });

  it("refuses bad input by its field, and changes nothing", async () => {
    const gate = await open();
    const refusals: [string, () => Promise<unknown>][] = [
      ["thread", () => gate.submit({ thread: "t" } as never)],
      ["leaseMs", () => gate.submit({ leaseMs: Number.NaN })],
      ["payload", () => gate.submit({ payload: { n: Number.NaN } })],
      ["payload", () => gate.submit({ payload: [1n] })],
      ["payload", () => gate.submit({ payload: cycle })],
      ["payload", () => gate.submit({ payload: new Map() })],
      ["id", () => gate.get("")],
      ["id", () => gate.submit({ id: ".." })],
      ["worker", () => gate.run({ worker: "w" } as never, () => 1)],
      ["work", () => gate.run({}, undefined as never)],
      ["signal", () => gate.run({ signal: {} as never }, () => 1)],
      ["maxRunningTurns", () => gate.updateSettings({ paused: true, maxRunningTurns: 0 })],
      ["maxRunningTurns", () => gate.updateSettings({ maxRunningTurns: Number.NaN })],
    ];
    for (const [field, call] of refusals) {
      const error = await call().catch((caught) => caught);
      expect(error, String(call)).toBeInstanceOf(TurngateError);
      expect(error, String(call)).toMatchObject({ code: "invalid_request", field: expect.stringContaining(field) });
    }
    await expect(gate.submit({ payload: "x".repeat(2_000_000) })).rejects.toMatchObject({ code: "too_large" });
    await expect(gate.get("nobody")).rejects.toMatchObject({ code: "not_found" });
    expect((await gate.list()).turns).toEqual([]);
    expect((await gate.settings()).paused).toBe(false);
  });

  it("streams a snapshot, then changes, until the gate closes", async () => {
    const gate = await open();
    await gate.submit({ id: "before" });
    const seen: GateEvent[] = [];
    const reading = (async () => {
      for await (const event of gate.events()) seen.push(event);
    })();
    await expect.poll(() => seen[0]).toMatchObject({ type: "snapshot", turns: [{ id: "before" }] });
    await gate.finish("before");
    await expect.poll(() => seen.find((event) => event.type === "turn")).toMatchObject({ turn: { state: "ended" } });
    await gate.close();
    await reading;
  });

  it("gives a whole turn when only its place has changed", async () => {
    const gate = await open();
    await gate.updateSettings({ paused: true });
    for (const id of ["first", "second"]) await gate.submit({ id, label: id });
    for await (const event of gate.events()) {
      if (event.type === "snapshot") await gate.cancel("first");
      if (event.type !== "turn" || event.turn.id !== "second") continue;
      expect(event.turn).toMatchObject({ label: "second", waitingOn: { reason: "paused", position: 1 } });
      return;
    }
    expect.unreachable();
  });

  it("ends a quiet stream when its reader returns", async () => {
    const gate = await open();
    const events = gate.events({ threadId: "quiet" })[Symbol.asyncIterator]();
    await events.next();
    const pending = events.next();
    expect(await events.return?.()).toMatchObject({ done: true });
    await pending;
  });
});
