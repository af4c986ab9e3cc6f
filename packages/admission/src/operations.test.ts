import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { openService, startProcess } from "./testing/harness.ts";

describe("repeated calls", () => {
  it("knows a submit again while live, in history and after a restart", async () => {
    const gate = await openService();
    const first = { id: "a", label: "x", payload: { one: 1, two: 2 } };
    const pair = await Promise.all([gate.call("submit", first), gate.call("submit", first)]);
    expect(pair.map(({ created }) => created)).toEqual([true, false]);
    for (const step of [async () => {}, () => gate.call("finish", { id: "a" }), () => gate.open()]) {
      await step();
      const again = await gate.call("submit", { ...first, held: false, payload: { two: 2, one: 1 } });
      expect(again).toMatchObject({ created: false, turn: { attempt: 1, payload: first.payload } });
      await expect(gate.call("submit", { ...first, payload: 3 })).rejects.toMatchObject({
        code: "id_conflict",
        field: "payload",
      });
    }
  });

  it("keeps the first outcome of two finishes, and frees one slot", async () => {
    const gate = await openService({ settings: { maxRunningTurns: 1 } });
    for (const id of ["a", "b", "c"]) await gate.submit(id);
    await Promise.all([gate.call("finish", { id: "a", outcome: "failed" }), gate.call("finish", { id: "a" })]);
    await gate.call("finish", { id: "a", attempt: 1 });
    expect(await gate.states("a", "b", "c")).toEqual(["failed", "running", "capacity"]);
  });

  it.each(["finish", "renew"] as const)("refuses a %s that names another attempt", async (name) => {
    const gate = await openService();
    await gate.submit("a");
    await expect(gate.call(name, { id: "a", attempt: 2 })).rejects.toMatchObject({ code: "stale_attempt" });
    expect(await gate.states("a")).toEqual(["running"]);
    await gate.call("finish", { id: "a" });
    await expect(gate.call(name, { id: "a", attempt: 2 })).rejects.toMatchObject({ code: "stale_attempt" });
  });
});

it("kills the registered process of a force-stopped turn", async () => {
  const gate = await openService();
  const child = startProcess();
  await gate.submit("a");
  await gate.call("renew", { id: "a", pid: child.pid });
  expect(await gate.call("forceStop", { id: "a" })).toMatchObject({ stop: "forced" });
  expect(await child.exited).toEqual([null, "SIGKILL"]);
});

it.each(["forceStop", "shutdown"])("holds back a %s, but no other call, until a slow kill is certain", async (held) => {
  const gate = await openService();
  const child = startProcess();
  let goOn = () => {};
  gate.beforeKill = () => new Promise((resolve) => (goOn = resolve));
  await gate.submit("a");
  await gate.call("renew", { id: "a", pid: child.pid });
  const forced = gate.call("forceStop", { id: "a" });
  expect(await gate.get("a")).toMatchObject({ stop: "forced" });
  const heldBack = held === "forceStop" ? forced : gate.close();
  const stateThen = heldBack.then(() => String(spawnSync("ps", ["-o", "stat=", "-p", `${child.pid}`]).stdout));
  // An answer that comes too soon needs time to come.
  await Promise.race([stateThen, sleep(200)]);
  goOn();
  expect(await stateThen).not.toMatch(/^[RS]/);
  expect(await child.exited).toEqual([null, "SIGKILL"]);
});

it("kills a process that is registered on a turn already forced", async () => {
  const gate = await openService();
  const child = startProcess();
  await gate.submit("a");
  await gate.call("forceStop", { id: "a" });
  await gate.call("renew", { id: "a", pid: child.pid });
  await gate.advance(1000);
  expect(await child.exited).toEqual([null, "SIGKILL"]);
});

it("finds a force-stopped tree before its holder can end the root and orphan the rest", async () => {
  const gate = await openService();
  // The inner process keeps the pipe open for as long as it lives.
  const root = spawn("sh", ["-c", "sleep 20 & echo started; wait"], { stdio: ["ignore", "pipe", "ignore"] });
  await once(root.stdout, "data");
  await gate.submit("a");
  await gate.call("renew", { id: "a", pid: root.pid });
  const holder = gate.call("wait", { id: "a", until: "stop" }).then(() => root.kill("SIGTERM"));
  await gate.call("status", {});
  await Promise.all([holder, gate.call("forceStop", { id: "a" })]);
  expect(await once(root, "close")).toEqual([null, "SIGKILL"]);
});

describe("settings", () => {
  it("apply at once, are stored, and lie under those given at opening", async () => {
    const gate = await openService({ settings: { maxRunningTurns: 1 } });
    for (const id of ["a", "b", "c"]) await gate.submit(id);
    await gate.call("updateSettings", { maxRunningTurns: 2, maxWaiting: 7 });
    expect(await gate.states("b", "c")).toEqual(["running", "capacity"]);
    await gate.open({ settings: { maxWaiting: 8 } });
    expect(await gate.call("settings", {})).toMatchObject({ maxRunningTurns: 2, maxWaiting: 8 });
    await gate.call("updateSettings", { maxRunningTurns: null });
    expect(await gate.states("c")).toEqual(["running"]);
  });

  it("are refused whole", async () => {
    const gate = await openService();
    await expect(gate.call("updateSettings", { paused: true, maxRunningTurns: 0 })).rejects.toMatchObject({
      field: "maxRunningTurns",
    });
    expect(await gate.call("settings", {})).toMatchObject({ paused: false });
  });
});

describe("history", () => {
  it("is pruned by age, which frees the id and spares live turns", async () => {
    const gate = await openService({ settings: { historyMs: 10_000 } });
    await gate.submit("live");
    await gate.submit("a");
    await gate.call("finish", { id: "a" });
    await gate.advance(10_000);
    expect(await gate.states("a")).toEqual(["completed"]);
    await gate.advance(2000);
    await expect(gate.get("a")).rejects.toMatchObject({ code: "not_found" });
    expect(await gate.call("submit", { id: "a", label: "another" })).toMatchObject({ created: true });
    expect(await gate.states("live")).toEqual(["running"]);
  });

  it("case 114: requests and tools push out each other, and never a turn's id", async () => {
    const gate = await openService({ settings: { maxHistory: 2 } });
    for (const [id, kind] of Object.entries({
      nightly: "turn",
      a: "request",
      b: "tool",
      c: "request",
      d: "tool",
    } as const)) {
      await gate.submit(id, { kind });
      await gate.call("finish", { id });
      await gate.advance(2000);
    }
    expect((await gate.call("list", {})).turns.map(({ id }) => id)).toEqual(["nightly", "c", "d"]);
    expect(await gate.call("submit", { id: "nightly" })).toMatchObject({ created: false });
  });

  it("is pruned by count, oldest first", async () => {
    const gate = await openService({ settings: { maxHistory: 2 } });
    for (const id of ["a", "b", "c", "d"]) {
      await gate.submit(id);
      await gate.call("finish", { id });
    }
    await gate.advance(2000);
    const page = await gate.call("list", { limit: 1 });
    expect(page.turns).toMatchObject([{ id: "c" }]);
    expect(await gate.call("list", { after: String(page.next) })).toMatchObject({ turns: [{ id: "d" }], next: null });
  });
});

it("a request that a lowered limit has deadlocked is cancelled, and no other", async () => {
  const service = await openService({ settings: { providers: { p: { maxConcurrent: 2 }, q: { maxConcurrent: 1 } } } });
  for (const [id, provider] of Object.entries({ a: "p", b: "q", c: "p" })) await service.submit(id, { provider });
  await service.submit("ra", { kind: "request", parentId: "a", provider: "q" });
  await service.submit("rb", { kind: "request", parentId: "b", provider: "p" });
  await service.advance(2000);
  expect(await service.states("ra", "rb")).toEqual(["provider_limit", "provider_limit"]);
  await service.call("updateSettings", { providers: { p: { maxConcurrent: 1 } } });
  await service.advance(3000);
  expect(await service.states("ra", "rb")).toEqual(["provider_limit", "cancelled"]);
});

it("a list pages newest first under a filter, and finds a turn by its updated label", async () => {
  const gate = await openService({ settings: { paused: true } });
  for (const id of ["a", "b", "c", "d"]) await gate.submit(id, { tenant: id === "c" ? "y" : "x", payload: 1 });
  const query = { tenant: "x", order: "newest", limit: 2 } as const;
  const page = await gate.call("list", query);
  expect(page.turns).toMatchObject([{ id: "d" }, { id: "b" }]);
  await gate.submit("e", { tenant: "x" });
  expect(await gate.call("list", { ...query, after: String(page.next) })).toMatchObject({
    turns: [{ id: "a" }],
    next: null,
  });
  await gate.call("update", { id: "b", label: "Renamed", payload: 2, priority: "background" });
  expect((await gate.call("list", { search: "NAME", priority: "background" })).turns).toMatchObject([{ id: "b" }]);
  expect((await gate.call("get", { id: "b" })).payload).toBe(2);
});

it("case 115: a preview counts what a return to the default would delete, and changes nothing", async () => {
  const gate = await openService({ defaults: { maxHistory: 1 }, settings: { maxHistory: 9 } });
  for (const id of ["a", "b", "c"]) {
    await gate.submit(id);
    await gate.call("finish", { id });
  }
  expect(await gate.call("previewSettings", { maxHistory: null })).toEqual({ turns: 2, requestsAndTools: 0 });
  await expect(gate.call("previewSettings", { maxHistory: -1 })).rejects.toMatchObject({ field: "maxHistory" });
  await gate.advance(2000);
  expect((await gate.call("list", {})).turns).toHaveLength(3);
});
