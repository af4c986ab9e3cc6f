import { expect, test } from "vitest";
import { openService } from "../../testing/harness.ts";
import { seeded } from "../../testing/seeded.ts";

const leaseMs = 3_600_000;
const ids = (prefix: string, count: number) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

test("jobs that share four slots, run under caps from 1 to 8, flatten at 4", async () => {
  const gate = await openService();
  const random = seeded(1);
  for (let cap = 1; cap <= 8; cap++) {
    await gate.call("updateSettings", { maxRunningTurns: cap });
    await Promise.all(ids(`${cap}-`, 80).map((id) => gate.submit(id, { provider: "p", leaseMs })));
    const slots = new Map<string, number>();
    for (;;) {
      const { turns } = await gate.call("list", { state: "running" });
      if (turns.length === 0) break;
      for (const { id } of turns.slice(0, 4)) {
        if (!slots.has(id)) slots.set(id, gate.clock.wallMs() + 80 + Math.round(40 * random()));
      }
      const [id, doneAtMs] = [...slots].reduce((first, each) => (each[1] < first[1] ? each : first));
      await gate.advance(doneAtMs - gate.clock.wallMs());
      slots.delete(id);
      await gate.call("finish", { id });
    }
  }
  const report = await gate.call("report", {});
  expect(report).toMatchObject({
    turns: 640,
    narrowest: { reason: "capacity", name: report.sections[0]?.name, share: 1 },
    sections: [
      { kind: "host", flattensAt: 4, errorsRiseAt: null },
      { kind: "provider", name: "p", flattensAt: 4 },
    ],
  });
  await gate.advance(5000);
  expect((await gate.call("report", { sinceMs: 1000 })).turns).toBe(0);
}, 120_000);

test("the narrowest limit counts time in line, and not time held", async () => {
  const gate = await openService({ settings: { maxRunningTurns: 2, pools: { db: { maxConcurrent: 1 } } } });
  await gate.submit("a", { pools: ["db"], leaseMs });
  await gate.submit("b", { pools: ["db"], leaseMs });
  await gate.submit("c", { leaseMs });
  await gate.submit("d", { held: true, leaseMs });
  await gate.advance(2000);
  await gate.call("unhold", { id: "d" });
  await gate.advance(1000);
  for (const id of ["a", "b", "c", "d"]) await gate.call("finish", { id });
  expect((await gate.call("report", {})).narrowest).toMatchObject({
    reason: "pool_limit",
    name: "db",
    waitedMs: 3000,
    share: 0.75,
  });
});

test("a backoff counts on the provider that was left, at the level that it had, however many there were (case 109)", async () => {
  const gate = await openService();
  for (const id of ["a", "b", "c"]) await gate.submit(id, { provider: "p", leaseMs });
  await gate.advance(100);
  await gate.call("backoff", { id: "c", retryAfterMs: 0, provider: "q" });
  await gate.call("backoff", { id: "b", retryAfterMs: 0, scope: "turn", provider: "r" });
  for (let count = 0; count < 12; count++) {
    await gate.advance(100);
    await gate.call("backoff", { id: "b", retryAfterMs: 0 });
  }
  for (const id of ["a", "b", "c"]) await gate.call("finish", { id });
  const { sections } = await gate.call("report", {});
  const limited = (name: string) =>
    sections
      .find((section) => section.name === name)
      ?.levels.flatMap(({ concurrency, rateLimited }) => (rateLimited > 0 ? [[concurrency, rateLimited]] : []));
  expect(["p", "q", "r"].map(limited)).toEqual([[[3, 1]], [], [[1, 12]]]);
});

test("a bad period is refused, and so is a report after a shutdown", async () => {
  const gate = await openService();
  await expect(gate.call("report", { sinceMs: -1 })).rejects.toMatchObject({ code: "invalid_request" });
  await gate.close();
  await expect(gate.call("report", {})).rejects.toMatchObject({ code: "shutting_down" });
});

test("time paused goes to the pause, and each limit gets its own time", async () => {
  const gate = await openService({ settings: { maxRunningTurns: 1, paused: true } });
  for (const id of ["a", "b"]) await gate.submit(id, { leaseMs });
  await gate.advance(60_000);
  await gate.call("updateSettings", { paused: false });
  await gate.advance(1000);
  for (const id of ["a", "b"]) await gate.call("finish", { id });
  const report = await gate.call("report", {});
  expect(report.narrowest).toMatchObject({ reason: "capacity", waitedMs: 1000 });
  expect(report.waitsByPriority).toMatchObject([{ name: "normal", waitedMs: { paused: 120_000, capacity: 1000 } }]);
  expect(Math.max(...(report.sections[0]?.levels ?? []).map(({ waitMs }) => waitMs?.p99 ?? 0))).toBe(1000);

  await gate.call("updateSettings", { maxRunningTurns: 2, providers: { p: { models: { m: { maxConcurrent: 1 } } } } });
  for (const id of ["c", "d"]) await gate.submit(id, { provider: "p", model: "m", leaseMs });
  await gate.submit("e", { leaseMs });
  await gate.advance(8000);
  await gate.call("updateSettings", { maxRunningTurns: 1 });
  await gate.call("finish", { id: "c" });
  await gate.advance(1000);
  for (const id of ["e", "d"]) await gate.call("finish", { id });
  expect((await gate.call("report", {})).narrowest).toMatchObject({ reason: "model_limit", name: "p/m", share: 0.8 });
});

test("waits are given by priority and by tenant, with those that never started", async () => {
  const gate = await openService({ settings: { maxRunningTurns: 1 } });
  await gate.submit("a", { leaseMs });
  await gate.submit("b", { tenant: "x", priority: "interactive", leaseMs });
  await gate.submit("c", { tenant: "y", priority: "background", leaseMs });
  await gate.advance(1000);
  await gate.call("finish", { id: "a" });
  await gate.advance(2000);
  await gate.call("cancel", { id: "c" });
  await gate.submit("child", { parentId: "b", blocksParent: true, leaseMs });
  await gate.advance(5000);
  for (const id of ["child", "b"]) await gate.call("finish", { id });
  const { waitsByPriority, waitsByTenant } = await gate.call("report", {});
  const brief = (rows: typeof waitsByTenant) => rows.map((row) => [row.name, row.count, row.waitMs?.p99, row.waitedMs]);
  expect(brief(waitsByPriority)).toEqual([
    ["interactive", 2, 1000, { capacity: 1000 }],
    ["normal", 1, 0, {}],
    ["background", 1, 3000, { capacity: 3000 }],
  ]);
  expect(waitsByTenant.map(({ name }) => name)).toEqual(["y", "x", null]);
});

test("tokens count once, for their tenant, at the price of their model or else their provider", async () => {
  const p = { inputPricePerMillion: 1, outputPricePerMillion: 2, models: { big: { outputPricePerMillion: 10 } } };
  const gate = await openService({ settings: { providers: { p } } });
  const finish = (id: string, inputTokens: number, outputTokens: number) =>
    gate.call("finish", { id, usage: { inputTokens, outputTokens } });
  const request = { kind: "request", provider: "p", model: "big", leaseMs } as const;
  for (const tenant of ["silent", "echo"]) {
    await gate.submit(tenant, { tenant, provider: "p", leaseMs });
    await gate.submit(`${tenant}-child`, { ...request, parentId: tenant });
    await gate.submit(`${tenant}-call`, { ...request, callerId: tenant });
    for (const id of [`${tenant}-child`, `${tenant}-call`]) await finish(id, 500_000, 50_000);
  }
  await gate.call("finish", { id: "silent" });
  await finish("echo", 1_000_000, 600_000);
  await gate.submit("other", { provider: "constructor", leaseMs });
  await finish("other", 5, 1);
  const uncached = { cachedInputTokens: 0, cacheWriteTokens: 0 };
  expect((await gate.call("report", {})).tokensByTenant).toEqual([
    { name: "echo", inputTokens: 1_000_000, outputTokens: 600_000, cost: 3, unpricedTokens: 0, ...uncached },
    { name: "silent", inputTokens: 1_000_000, outputTokens: 100_000, cost: 2, unpricedTokens: 0, ...uncached },
    { name: null, inputTokens: 5, outputTokens: 1, cost: null, unpricedTokens: 6, ...uncached },
  ]);
  await expect(gate.call("updateSettings", { providers: { p: { inputPricePerMillion: -1 } } })).rejects.toMatchObject({
    field: "providers.p.inputPricePerMillion",
  });
});

test.each([1, 64, 80])("a parent that is suspended for %i children is not counted beside them", async (children) => {
  const gate = await openService({ settings: { maxRunningTurns: 1 } });
  await gate.submit("parent", { leaseMs });
  for (let index = 0; index < children; index++) {
    await gate.advance(100);
    await gate.submit(`c${index}`, { parentId: "parent", blocksParent: true, leaseMs });
    await gate.advance(900);
    await gate.call("finish", { id: `c${index}` });
  }
  await gate.call("finish", { id: "parent" });
  const { levels = [] } = (await gate.call("report", {})).sections[0] ?? {};
  // Past 64 suspensions, the oldest are kept by their total length alone.
  const heldMs = levels.reduce((total, { concurrency, observedMs }) => total + concurrency * observedMs, 0);
  expect(heldMs).toBe(1000 * children);
  if (children <= 64) expect(levels).toMatchObject([{ concurrency: 1, completed: children + 1 }]);
});

test("case 109: the refusals of a turn that still waits are in the report, and an attempt counts once", async () => {
  const gate = await openService();
  for (const id of ["a", "b"]) await gate.submit(id, { provider: "p", leaseMs });
  await gate.call("finish", { id: "a" });
  await gate.call("noteRefusal", { id: "b" });
  expect(await gate.call("backoff", { id: "b", retryAfterMs: 9000 })).toMatchObject({
    state: "waiting",
    rateLimited: 1,
  });
  await expect(gate.call("noteRefusal", { id: "b" })).rejects.toMatchObject({ code: "wrong_state" });
  const { levels = [] } = (await gate.call("report", {})).sections.find(({ name }) => name === "p") ?? {};
  expect(levels.reduce((total, { rateLimited }) => total + rateLimited, 0)).toBe(1);
});

test("the tokens of an attempt that backed off are in the report, once", async () => {
  const gate = await openService();
  const usage = { inputTokens: 100 };
  for (const [id, retryAfterMs] of [
    ["tried again", 0],
    ["gave up", 9000],
  ] as const) {
    await gate.submit(id, { kind: "request", provider: id, tenant: id, leaseMs });
    await gate.call("backoff", { id, usage, retryAfterMs });
    await gate.call("finish", { id, usage });
  }
  expect((await gate.call("report", {})).tokensByTenant).toMatchObject([
    { name: "tried again", inputTokens: 200 },
    { name: "gave up", inputTokens: 100 },
  ]);
});
