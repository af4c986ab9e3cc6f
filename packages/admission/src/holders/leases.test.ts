import { expect, it } from "vitest";
import { openService, startProcess } from "../testing/harness.ts";

const lease = { leaseMs: 2000 };
const paused = { settings: { paused: true } };

it("marks a silent waiter away, lets others pass, and gives its place back", async () => {
  const gate = await openService({ settings: { maxRunningTurns: 1 } });
  await gate.submit("a");
  await gate.submit("silent", lease);
  for (const id of ["b", "c"]) await gate.submit(id);
  await gate.advance(1999);
  expect(await gate.states("silent")).toEqual(["capacity"]);
  await gate.advance(1);
  await gate.call("finish", { id: "a" });
  expect(await gate.states("silent", "b")).toEqual(["holder_away", "running"]);
  await gate.call("renew", { id: "silent" });
  await gate.call("finish", { id: "b" });
  expect(await gate.states("silent", "c")).toEqual(["running", "capacity"]);
});

it("loses a waiter after ten leases", async () => {
  const gate = await openService(paused);
  await gate.submit("a", lease);
  await gate.advance(19_999);
  expect(await gate.states("a")).toEqual(["holder_away"]);
  await gate.advance(1);
  expect(await gate.states("a")).toEqual(["lost"]);
});

it("frees only a silent holder's slot, and writes nothing for renewals", async () => {
  const gate = await openService({ settings: { maxRunningTurns: 2 } });
  await gate.submit("silent", lease);
  await gate.submit("alive", lease);
  for (const id of ["next", "last"]) await gate.submit(id, { leaseMs: 600_000 });
  gate.store.calls = [];
  for (let second = 0; second < 30; second++) {
    await gate.advance(1000);
    await gate.call("renew", { id: "alive" });
  }
  expect(gate.store.calls).toEqual(["commit"]);
  expect(await gate.states("silent", "alive", "next", "last")).toEqual(["lost", "running", "running", "capacity"]);
});

it("keeps a silent turn for as long as its registered process lives, through a restart", async () => {
  const gate = await openService();
  const child = startProcess();
  await gate.submit("a", lease);
  await gate.call("renew", { id: "a", pid: child.pid });
  await gate.open();
  await gate.advance(30_000);
  expect(await gate.states("a")).toEqual(["running"]);
  await child.kill();
  await gate.advance(1000);
  expect(await gate.states("a")).toEqual(["lost"]);
});

it("undoes and refunds a start that the holder was never told of", async () => {
  const gate = await openService({ settings: { paused: true, providers: { p: { requestsPerMinute: 1 } } } });
  await gate.submit("a", { ...lease, provider: "p" });
  await gate.call("updateSettings", { paused: false });
  expect(await gate.states("a")).toEqual(["running"]);
  await gate.advance(2000);
  expect(await gate.get("a")).toMatchObject({ attempt: 0, startedAt: null, waitingOn: { reason: "holder_away" } });
  expect(await gate.call("wait", { id: "a" })).toMatchObject({ state: "running", attempt: 1 });
  await gate.advance(2000);
  expect(await gate.states("a")).toEqual(["lost"]);
});

it("undoes a start whose wait was dropped during the commit", async () => {
  const gate = await openService(paused);
  await gate.submit("a", lease);
  const caller = new AbortController();
  const wait = gate.call("wait", { id: "a" }, { signal: caller.signal }).catch((reason) => reason);
  await gate.settle();
  const held = gate.store.holdNext("commit");
  const unpaused = gate.call("updateSettings", { paused: false });
  const release = await held;
  caller.abort("gone");
  release();
  await unpaused;
  expect(await wait).toBe("gone");
  await gate.advance(2000);
  expect(await gate.states("a")).toEqual(["holder_away"]);
});

it("is held by the holder's open wait, not by an onlooker's", async () => {
  const gate = await openService(paused);
  await gate.submit("held", lease);
  await gate.submit("watched", lease);
  const waits = [gate.call("wait", { id: "held" }), gate.call("wait", { id: "watched", until: "end" })];
  await gate.advance(30_000);
  expect(await Promise.all(waits)).toMatchObject([{ waitingOn: { reason: "paused" } }, { outcome: "lost" }]);
  await gate.advance(2000);
  expect(await gate.states("held")).toEqual(["holder_away"]);
});

it("keeps a place through twenty minutes of waits and a reconnection, and starts once", async () => {
  const gate = await openService({ settings: { maxRunningTurns: 1 } });
  for (const id of ["a", "patient", "younger"]) await gate.submit(id, id === "patient" ? {} : { leaseMs: 3_600_000 });
  gate.store.calls = [];
  for (let minute = 0; minute < 20; minute++) {
    const caller = new AbortController();
    const wait = gate.call("wait", { id: "patient", timeoutMs: 60_000 }, { signal: caller.signal });
    if (minute === 5) {
      await gate.advance(50_000);
      caller.abort("reset");
      await expect(wait).rejects.toBe("reset");
      await gate.advance(10_000);
    } else {
      await gate.advance(60_000);
      expect((await wait).waitingOn).toMatchObject({ reason: "capacity", position: 1 });
    }
  }
  expect(gate.store.calls).toEqual([]);
  const wait = gate.call("wait", { id: "patient" });
  await gate.call("finish", { id: "a" });
  expect(await wait).toMatchObject({ state: "running", attempt: 1 });
});

it.each([undefined, "before", "after"] as const)(
  "lets one call submit a turn, keep its place and tell of its start (a commit fails: %s)",
  async (fault) => {
    const gate = await openService({ settings: { maxRunningTurns: 1 } });
    const waited: string[] = [];
    const submit = (id: string, spec = {}) =>
      gate.call("submit", { id, ...spec }, { onWaiting: () => waited.push(id) });
    expect(await submit("a")).toMatchObject({ created: true, turn: { state: "running" } });
    const held = submit("b", { ...lease, payload: [1] });
    await gate.advance(5000);
    expect(waited).toEqual(["b"]);
    expect(await submit("b", { ...lease, payload: [1] })).toMatchObject({ created: false, turn: { state: "waiting" } });
    await gate.advance(5000);
    expect(await gate.states("b")).toEqual(["capacity"]);

    gate.store.fault = fault;
    await gate.call("finish", { id: "a" }).catch(() => (gate.store.fault = undefined));
    await gate.call("finish", { id: "a" });
    await gate.advance(500);
    expect(await held).toMatchObject({ created: true, turn: { state: "running", attempt: 1, payload: [1] } });
    await gate.advance(2000);
    expect(await gate.states("b")).toEqual(["lost"]);
  },
);
