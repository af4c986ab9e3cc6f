import type { GateEvent, ServiceEvent } from "@turngate/contracts";
import { Scheduler } from "@turngate/scheduler";
import { expect, it, onTestFinished, vi } from "vitest";
import { openService } from "../testing/harness.ts";
import { seeded } from "../testing/seeded.ts";

const oneSlot = { settings: { maxRunningTurns: 1 } };

const turnsIn = (events: GateEvent[]) =>
  events.flatMap((event) =>
    event.type === "turn" ? `${event.turn.id} ${event.turn.waitingOn?.reason ?? event.turn.state}` : [],
  );

it("sends a snapshot, then changes of state and of position", async () => {
  const gate = await openService(oneSlot);
  for (const id of ["a", "b", "c"]) await gate.submit(id);
  const events = await gate.follow();
  expect(events).toMatchObject([{ type: "snapshot", turns: [{ id: "a" }, { id: "b" }, { id: "c" }] }]);
  await gate.call("finish", { id: "a" });
  await gate.advance(2000);
  expect(turnsIn(events)).toEqual(["a ended", "b running", "c capacity"]);
  expect(events).toContainEqual({ type: "counts", running: 1, suspended: 0, waiting: 1 });
});

/** What a page that keeps each turn's last event shows. */
function pageOf(events: GateEvent[]) {
  const turns = events.flatMap((event) => ("turns" in event ? event.turns : "turn" in event ? event.turn : []));
  return Object.fromEntries(turns.map(({ id, waitingOn }) => [id, waitingOn]));
}

const LONG = { leaseMs: 600_000 };

it("brings a waiting turn's place, message and estimate up to date within two seconds, and then rests", async () => {
  const gate = await openService(oneSlot);
  for (const id of ["a", "b", "c", "d", "e"]) await gate.submit(id, LONG);
  const events = await gate.follow();
  await gate.call("cancel", { id: "b" });
  await gate.call("updateSettings", { maxRunningTurns: 2 });
  await gate.advance(2000);
  expect(pageOf(events).e).toMatchObject({ position: 2, message: expect.stringContaining("2 of 2 running") });
  const sent = turnsIn(events).length;
  await gate.advance(5000);
  expect(turnsIn(events)).toHaveLength(sent);

  await gate.call("setCooldown", { provider: "p", durationMs: 3_600_000 });
  const before = (await gate.submit("f", { ...LONG, provider: "p" })).waitingOn?.estimatedStartAt;
  await gate.call("setCooldown", { provider: "p", durationMs: 600_000 });
  await gate.advance(2000);
  expect(pageOf(events).f).toEqual((await gate.get("f")).waitingOn);
  expect(pageOf(events).f?.estimatedStartAt).not.toBe(before);
});

it("in a long queue, follows the front and a watched thread at once, and the rest at a bounded rate", async () => {
  const gate = await openService(oneSlot);
  await Promise.all(Array.from({ length: 3000 }, (_, n) => gate.submit(`t${n}`, LONG)));
  await gate.submit("mine", { ...LONG, threadId: "chat" });
  for (const id of ["first", "second"]) await gate.submit(id, { ...LONG, priority: "interactive", tenant: id });
  const [all, thread] = [await gate.follow(), await gate.follow({ threadId: "chat" })];
  await expect.poll(() => all.length).toBeGreaterThan(0);
  for (const id of ["first", "t1"]) await gate.call("cancel", { id });
  await gate.advance(2000);
  expect([pageOf(all).second?.position, pageOf(thread).mine?.position]).toEqual([1, 3000]);
  expect(turnsIn(all).length).toBeLessThan(1300);
  await gate.advance(6000);
  expect(pageOf(all).t2999?.position).toBe(2999);
});

it("tells a thousand waiting turns' new places, messages and estimates in a few bytes each", async () => {
  const gate = await openService(oneSlot);
  await Promise.all(Array.from({ length: 1002 }, (_, n) => gate.submit(`t${n}`, LONG)));
  const sent: ServiceEvent[] = [];
  const events = await gate.follow({}, sent);
  const bytesFor = async (change: () => Promise<unknown>): Promise<number> => {
    await gate.advance(3000);
    sent.length = 0;
    await change();
    await gate.advance(3000);
    expect(pageOf(events).t1001).toMatchObject({
      ...(await gate.get("t1001")).waitingOn,
      estimatedStartAt: expect.toBeOneOf([null, expect.any(String)]),
    });
    return JSON.stringify(sent.filter(({ type }) => type === "turn" || type === "waits")).length;
  };
  await expect.poll(() => events.length).toBeGreaterThan(0);
  expect(await bytesFor(() => gate.call("cancel", { id: "t1" }))).toBeLessThan(2000);
  expect(pageOf(events).t1001?.position).toBe(1000);
  // The first finish gives every turn another in its way, and its first estimate.
  expect(await bytesFor(() => gate.call("finish", { id: "t0" }))).toBeLessThan(40_000);
  expect(pageOf(events).t1001).toMatchObject({
    position: 999,
    blockedBy: ["t2"],
    estimatedStartAt: expect.any(String),
  });
});

it.each([1, 2, 3])("leaves every reader with each wait as it is, whenever it joined (seed %i)", async (seed) => {
  const random = seeded(seed);
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)];
  const gate = await openService({ settings: { maxRunningTurns: 2, providers: { p: { maxConcurrent: 1 } } } });
  const ids: string[] = [];
  const readers: [threadId: string | undefined, events: GateEvent[]][] = [];
  for (let step = 0; step < 120; step++) {
    const threadId = pick([undefined, undefined, "x", "y"]);
    if (step % 15 === 0) readers.push([threadId, await gate.follow({ threadId })]);
    if (step < 20 || random() < 0.4) {
      ids.push(`t${step}`);
      const more = {
        tenant: pick(["a", "b"]),
        provider: pick([undefined, "p"]),
        priority: pick(["normal", "background"]),
      };
      await gate.submit(`t${step}`, { ...LONG, threadId, ...more });
    } else {
      const call = gate.call(pick(["cancel", "finish", "hold", "unhold"]), { id: pick(ids) });
      await call.catch((error) => expect(error.code).toBe("wrong_state"));
    }
    if (random() < 0.3) await gate.advance(400);
  }
  await gate.advance(2000);
  const waiting = (await Promise.all(ids.map(gate.get))).filter(({ state }) => state === "waiting");
  expect(waiting.length).toBeGreaterThan(10);
  const waitOf = ({ canStartNow, waitingOn: { estimatedStartAt, ...rest } }) => ({
    ...rest,
    canStartNow,
    isEstimated: !!estimatedStartAt,
  });
  for (const [threadId, events] of readers) {
    const seen = events.flatMap((event) => ("turns" in event ? event.turns : "turn" in event ? event.turn : []));
    const own = waiting.filter((turn) => threadId === undefined || turn.threadId === threadId);
    expect(own.map(({ id }) => waitOf(seen.findLast((turn) => turn.id === id)))).toEqual(own.map(waitOf));
  }
});

it("corrects a snapshot that was taken between two looks", async () => {
  const gate = await openService(oneSlot);
  for (const id of ["a", "b", "c"]) await gate.submit(id, LONG);
  await gate.follow();
  await gate.advance(1000);
  await gate.call("hold", { id: "b" });
  const events = await gate.follow();
  await gate.call("unhold", { id: "b" });
  await gate.advance(2000);
  expect(pageOf(events).c?.position).toBe(2);
});

it("tells of tenants", async () => {
  const gate = await openService(oneSlot);
  const events = await gate.follow();
  for (const id of ["a", "b"]) await gate.submit(id, { tenant: "acme" });
  await gate.advance(2000);
  expect(events.findLast(({ type }) => type === "tenants")).toMatchObject({ tenants: [{ name: "acme", waiting: 1 }] });
});

it("tells readers and waits of a new reason", async () => {
  const gate = await openService(oneSlot);
  for (const id of ["a", "b"]) await gate.submit(id);
  const wait = gate.call("wait", { id: "b", knownReason: "capacity" });
  const events = await gate.follow();
  await gate.call("updateSettings", { paused: true });
  expect((await wait).waitingOn?.reason).toBe("paused");
  await gate.advance(2000);
  expect(turnsIn(events)).toEqual(["b paused"]);
  expect(events).toContainEqual({ type: "settings", settings: expect.objectContaining({ paused: true }) });
});

it("shows a thread's reader only that thread's turns", async () => {
  const gate = await openService();
  await gate.submit("a", { threadId: "mine" });
  await gate.submit("b", { threadId: "other" });
  const events = await gate.follow({ threadId: "mine" });
  await gate.submit("c", { threadId: "mine" });
  await gate.submit("d");
  await gate.settle();
  expect(events[0]).toMatchObject({ turns: [{ id: "a" }] });
  expect(turnsIn(events)).toEqual(["c thread_order"]);
});

it("gives a reader that falls behind a new snapshot", async () => {
  const gate = await openService(oneSlot);
  const reader = gate.service.transport.stream("events", {})[Symbol.asyncIterator]();
  await reader.next();
  await Promise.all(Array.from({ length: 4200 }, (_, n) => gate.submit(`t${n}`)));
  const { value } = await reader.next();
  expect([value.type, value.turns.length]).toEqual(["snapshot", 4200]);
});

it("sends a new snapshot after a failed commit", async () => {
  const gate = await openService();
  const events = await gate.follow();
  gate.store.fault = "after";
  await expect(gate.submit("a")).rejects.toMatchObject({ code: "storage_failed" });
  await gate.settle();
  expect(events).toMatchObject([{ turns: [] }, { type: "snapshot", turns: [{ id: "a" }] }]);
});

it("corrects a snapshot that was taken between two equal samples", async () => {
  const gate = await openService();
  await gate.follow();
  await gate.advance(2000);
  await gate.submit("a");
  const events = await gate.follow();
  await gate.call("finish", { id: "a" });
  await gate.advance(1000);
  expect(events[0]).toMatchObject({ status: { hosts: [{ running: 1 }] } });
  expect(events).toContainEqual({ type: "host", host: expect.objectContaining({ running: 0 }) });
});

it.each(["abort", "return", "shutdown"])("ends a pending read on %s", async (how) => {
  const gate = await openService();
  const caller = new AbortController();
  const reader = gate.service.transport.stream("events", {}, caller.signal)[Symbol.asyncIterator]();
  await reader.next();
  const pending = reader.next();
  if (how === "abort") caller.abort();
  else if (how === "return") void reader.return?.();
  else await gate.close();
  await expect.poll(() => Promise.race([pending, "open"]), { timeout: 5000 }).toMatchObject({ done: true });
});

it("starts turns while a large snapshot is being taken, and tells of them after it", async () => {
  const gate = await openService(oneSlot);
  await Promise.all(Array.from({ length: 2000 }, (_, n) => gate.submit(`t${n}`)));
  const reader = gate.service.transport.stream("events", {})[Symbol.asyncIterator]();
  const snapshot = reader.next();
  await gate.call("status", {});
  expect(await Promise.race([snapshot, gate.call("finish", { id: "t0" })])).toMatchObject({ outcome: "completed" });
  const events = [await snapshot, await reader.next(), await reader.next()].map(({ value }) => value);
  expect([events[0].turns.length, turnsIn(events)]).toEqual([2000, ["t0 ended", "t1 running"]]);
});

it("tells of those that left the line before a newcomer whose position counts on it", async () => {
  const gate = await openService(oneSlot);
  for (const id of ["a", "b", "c"]) await gate.submit(id);
  const events = await gate.follow();
  await Promise.all([gate.submit("d"), gate.call("finish", { id: "a" })]);
  await gate.settle();
  expect(turnsIn(events)).toEqual(["a ended", "b running", "d capacity"]);
  expect(events.findLast(({ type }) => type === "turn")).toMatchObject({ turn: { waitingOn: { position: 2 } } });
});

it("gives the order that positions count, and then only what has changed in it", async () => {
  const gate = await openService({ settings: { paused: true, tenants: { n1: { weight: 2 }, n2: { weight: 3 } } } });
  const ids = Array.from({ length: 90 }, (_, n) => `t${n}`);
  const priorityOf = (n: number) => (n % 7 === 0 ? "interactive" : "normal");
  await Promise.all(ids.map((id, n) => gate.submit(id, { ...LONG, tenant: `n${n % 4}`, priority: priorityOf(n) })));
  const [events, plain] = [await gate.follow({ order: true, clock: true }), await gate.follow()];
  const orders = () => events.flatMap((event) => (event.type === "order" ? [event.turn] : []));
  const turns = await Promise.all((orders()[0] as string[]).map(gate.get));
  expect(turns.map(({ waitingOn }) => waitingOn?.position)).toEqual(ids.map((_, n) => n + 1));
  await gate.submit("last", { ...LONG, priority: "background" });
  await gate.advance(3000);
  expect(orders().slice(1)).toEqual([[[0, 21], "last", [21, 69]]]);
  expect(events.slice(0, 2).map(({ type }) => type)).toEqual(["clock", "snapshot"]);
  expect(events.filter(({ type }) => type === "clock")).toHaveLength(4);
  expect(plain.filter(({ type }) => type === "clock" || type === "order")).toEqual([]);
});

it("tells of accounts' windows", async () => {
  const gate = await openService();
  const events = await gate.follow();
  const windows = [{ name: "five_hour", usedPercent: 40, resetsInMs: 60_000 }];
  await gate.call("reportWindows", { provider: "p", account: "me", windows });
  await gate.advance(1000);
  expect(events.findLast(({ type }) => type === "accounts")).toMatchObject({ accounts: [{ account: "me" }] });
});

it("takes one snapshot for all the readers that ask together", async () => {
  const gate = await openService(oneSlot);
  for (const id of ["a", "b"]) await gate.submit(id, { threadId: id });
  await gate.submit("call", { kind: "request", threadId: "b" });
  const read = async (query = {}) =>
    (await gate.service.transport.stream("events", query)[Symbol.asyncIterator]().next()).value;
  const [one, ofThread, other] = await Promise.all([read(), read({ threadId: "b" }), read()]);
  expect(other).toBe(one);
  expect(ofThread.turns).toMatchObject([{ id: "call" }, { id: "b" }]);
  await gate.call("finish", { id: "call" });
  expect((await read({ threadId: "b" })).turns).toMatchObject([{ id: "b" }]);
});

it("builds no events of a change that is too large to read, but for a thread's reader", async () => {
  const gate = await openService(oneSlot);
  await Promise.all(Array.from({ length: 4200 }, (_, n) => gate.submit(`t${n}`, { ...LONG, threadId: `n${n}` })));
  const reader = gate.service.transport.stream("events", {})[Symbol.asyncIterator]();
  await reader.next();
  const ofThread = await gate.follow({ threadId: "n7" });
  await gate.advance(1000);
  const view = vi.spyOn(Scheduler.prototype, "view");
  onTestFinished(() => view.mockRestore());
  await gate.call("updateSettings", { paused: true });
  await gate.settle();
  expect(view.mock.calls.length).toBeLessThan(1000);
  expect(turnsIn(ofThread)).toEqual(["t7 paused"]);
  expect((await reader.next()).value.type).toBe("snapshot");
});
