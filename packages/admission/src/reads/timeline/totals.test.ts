import { expect, it } from "vitest";
import { openService } from "../../testing/harness.ts";

const LONG = { leaseMs: 600_000 };

it("keeps each second's reasons, and a short pause in the longer steps", async () => {
  const gate = await openService({ settings: { maxRunningTurns: 1 } });
  for (const id of ["a", "b", "c"]) await gate.submit(id, { ...LONG, threadId: id === "b" ? "other" : "t" });
  await gate.advance(2000);
  await gate.call("updateSettings", { paused: true });
  await gate.advance(1000);
  await gate.call("updateSettings", { paused: false });
  await gate.advance(320_000);
  const minutes = await gate.call("timeline", {});
  expect([minutes.stepMs, minutes.points.length]).toEqual([1000, 300]);
  expect(minutes.points.at(-1)).toMatchObject({
    running: 1,
    waiting: { capacity: 1, thread_order: 1 },
    hosts: [{ started: 1, pressure: "calm", memory: { usedBytes: (67_108_864 - 60_000_000) * 1024 } }],
  });
  expect((await gate.call("timeline", { sinceMs: 2000 })).points).toHaveLength(3);
  const hour = await gate.call("timeline", { sinceMs: 3_600_000 });
  expect([hour.stepMs, hour.points.filter(({ paused }) => paused).length]).toEqual([10_000, 1]);
});

it("counts all that wait, on more limits than it looks at", async () => {
  const gate = await openService({ settings: { maxRunningTurns: 1, pools: { "user:*": { maxConcurrent: 1 } } } });
  await Promise.all(Array.from({ length: 701 }, (_, n) => gate.submit(`t${n}`, { ...LONG, pools: [`user:${n}`] })));
  await gate.advance(1000);
  expect((await gate.call("timeline", {})).points.at(-1)?.waiting).toEqual({ capacity: 700 });
});
