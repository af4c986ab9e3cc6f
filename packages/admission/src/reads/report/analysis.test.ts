import type { Progress, ReportSection, StoredSpec, TurnRecord } from "@turngate/contracts";
import { expect, test } from "vitest";
import { seeded } from "../../testing/seeded.ts";
import { analyse } from "./analysis.ts";
import { Evidence } from "./evidence.ts";

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);
const CAPS = [1, 2, 3, 4, 5, 6, 7, 8];

class History {
  readonly records: TurnRecord[] = [];
  readonly random: () => number;
  nowMs = 0;

  constructor(seed = 1) {
    this.random = seeded(seed);
  }

  add(startedWallMs: number, endedWallMs: number | undefined, more: Partial<Progress> = {}, spec: StoredSpec = {}) {
    const seq = this.records.length + 1;
    const ending =
      endedWallMs === undefined ? ({ state: "running" } as const) : ({ state: "ended", outcome: "completed" } as const);
    const times = { submittedWallMs: startedWallMs, startedWallMs, endedWallMs };
    this.records.push({
      seq,
      id: `t${seq}`,
      spec,
      progress: { age: seq, attempt: 1, host: "h", ...ending, ...times, ...more },
    });
  }

  /** Jobs of 0.5 to 1.5 s of work drain under a cap. Those that run share `speed(level)` evenly. */
  batch(cap: number, jobs: number, speed = (level: number) => Math.min(level, 4), failing = 0) {
    let running: { startMs: number; leftMs: number }[] = [];
    for (let left = jobs; left > 0 || running.length > 0; ) {
      for (; left > 0 && running.length < cap; left--) {
        running.push({ startMs: this.nowMs, leftMs: 500 + 1000 * this.random() });
        this.nowMs += 5 * this.random();
      }
      const doneMs = Math.min(...running.map((job) => job.leftMs));
      this.nowMs += (doneMs * running.length) / speed(running.length);
      for (const job of running) job.leftMs -= doneMs;
      for (const job of running.filter(({ leftMs }) => leftMs <= 0)) {
        this.add(job.startMs, this.nowMs, this.random() < failing ? { outcome: "failed" } : {});
      }
      running = running.filter(({ leftMs }) => leftMs > 0);
      this.nowMs += 5 * this.random();
    }
    this.nowMs += 10_000;
    return this;
  }

  report(fromMs = -Infinity) {
    const evidence = new Evidence(fromMs, this.nowMs);
    for (const record of this.records.toReversed()) evidence.add(record);
    const steps = analyse(evidence);
    for (let pauses = 0; ; pauses++) {
      const step = steps.next();
      if (step.done) return { ...step.value, pauses };
    }
  }

  get host() {
    return this.report().sections[0] as ReportSection;
  }
}

function sweep(seed: number, speed?: (level: number) => number, failing = (_cap: number) => 0.03, jobs = 150) {
  const history = new History(seed);
  for (const cap of CAPS) history.batch(cap, jobs, speed, failing(cap));
  return history;
}

// Neighbouring levels differ less higher up, so telling them apart takes more turns.
test.each([
  [1, 150],
  [2, 150],
  [4, 150],
  [6, 500],
])("flattening at %i is found from %i turns a level, with no false rise in errors", (knee, jobs) => {
  const found = SEEDS.map((seed) => sweep(seed, (level) => Math.min(level, knee), undefined, jobs).host);
  expect(found.map((host) => [host.flattensAt, host.errorsRiseAt])).toEqual(SEEDS.map(() => [knee, null]));
});

test("throughput that falls again flattens at its peak", () => {
  const thrashing = (level: number) => (level <= 4 ? level : 4 - 0.6 * (level - 4));
  for (const seed of SEEDS) expect(sweep(seed, thrashing).host.flattensAt).toBe(4);
});

test("throughput that keeps rising is never called flat", () => {
  for (const seed of SEEDS) expect(sweep(seed, (level) => level).host.flattensAt).toBeNull();
  const { host } = new History().batch(1, 60).batch(2, 60).batch(3, 60);
  expect(host.finding).toContain("still rising at 3");
});

test("the ramps and tails of many batches are no evidence about low levels", () => {
  for (const seed of SEEDS) {
    const history = new History(seed);
    for (let count = 0; count < 40; count++) history.batch(8, 30 + count);
    const { levels, flattensAt, finding } = history.host;
    expect(levels.filter((level) => level.concurrency <= 5).map((level) => level.thin)).toEqual(Array(5).fill(true));
    expect(flattensAt).toBeNull();
    expect(finding).toMatch(/too thin|already flat/);
  }
});

test("a short, lucky stay at a level does not move the conclusion", () => {
  const { host } = sweep(1).batch(12, 30, (level) => 3 * level);
  expect(host.flattensAt).toBe(4);
  expect(host.levels.at(-1)).toMatchObject({ concurrency: 12, thin: true });
});

test("it says what the evidence cannot tell", () => {
  expect(new History().batch(2, 6).batch(4, 6).host.finding).toContain("too thin");
  expect(new History().batch(5, 200).batch(8, 200).host.finding).toContain("already flat at 5");
  expect(new History().batch(1, 200).batch(6, 200).batch(12, 200).host.finding).toContain("between 1 and 6");
  expect(new History().report()).toMatchObject({ turns: 0, from: null, narrowest: null, sections: [] });
});

test("a rise in failures is placed where it begins", () => {
  for (const seed of SEEDS) {
    expect(sweep(seed, undefined, (cap) => (cap >= 6 ? 0.35 : 0.02)).host.errorsRiseAt).toBe(6);
  }
});

test("a turn whose requests stood in for it counts on its host, and they on the provider", () => {
  const history = new History();
  const request = { kind: "request", provider: "p", parentId: "t1" } as const;
  history.add(
    0,
    3000,
    { yielded: ["provider\np"], peakBytes: 500, requestUsage: { inputTokens: 10, outputTokens: 90 } },
    { provider: "p" },
  );
  history.add(0, 1000, { usage: { inputTokens: 10, outputTokens: 20 } }, request);
  history.add(1000, 3000, { usage: { outputTokens: 70 } }, request);
  expect(history.report().sections).toMatchObject([
    { kind: "host", levels: [{ concurrency: 1, completed: 1, tokensPerCompleted: 100, peakBytesPerCompleted: 500 }] },
    { name: "p", levels: [{ concurrency: 1, completed: 2, tokensPerCompleted: 50, runMs: { p50: 1000, p99: 2000 } }] },
  ]);
});

test("a turn that still runs takes up a slot, and time before the period is left out", () => {
  const history = new History();
  history.add(0, undefined);
  history.add(0, 1000);
  history.add(1000, 4000);
  history.nowMs = 4000;
  expect(history.report(2000)).toMatchObject({
    turns: 1,
    sections: [{ levels: [{ concurrency: 2, observedMs: 2000, completed: 1 }] }],
  });
});

test("a large history is analysed in many steps", () => {
  expect(new History().batch(8, 20_000).report().pauses).toBeGreaterThan(50);
});

test("CPU and memory are given by profile, which defaults to the provider, in a bounded table", () => {
  const history = new History();
  for (const size of [1, 2, 3]) history.add(0, 1, { cpuMs: size * 1000, peakBytes: size }, { profile: "build" });
  history.add(0, 1, { cpuMs: 500 }, { provider: "p" });
  history.add(0, 1, {}, { profile: "unmeasured" });
  expect(history.report().profiles).toMatchObject([
    { name: "build", count: 3, totalCpuMs: 6000, cpuMs: { p50: 2000 }, peakBytes: { p50: 2, p99: 3 } },
    { name: "p", count: 1, totalCpuMs: 500, peakBytes: null },
  ]);
  for (let index = 0; index < 200; index++) history.add(0, 1, { cpuMs: 1 }, { profile: `p${index}` });
  expect(history.report().profiles).toHaveLength(100);
});
