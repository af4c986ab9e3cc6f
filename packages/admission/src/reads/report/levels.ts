import type { ReportLevel } from "@turngate/contracts";
import { eachInSlices, type Slices } from "@turngate/scheduler";
import type { Run, Subject } from "./evidence.ts";
import { percentiles } from "./figures.ts";
import { occupancyOf } from "./occupancy.ts";

/** A stretch lasts until each slot has turned over twice, and at least this many runs have ended. */
const STRETCH_ENDINGS = 4;
/** In a steady stretch the level's standard deviation is at most this share of its mean, or half a turn. */
const STEADY_SPREAD = 0.2;
/** A level is thin without this many steady stretches, this many endings in them, and a standard error this small. */
const ENOUGH_STRETCHES = 3;
const ENOUGH_ENDINGS = 20;
const WORST_RELATIVE_ERROR = 0.12;
/** Neighbouring stretches share runs, so they differ less than independent samples would. */
const OVERLAP_ALLOWANCE = 1.25;

/** A row of the report, with what conclusions need beyond it. */
export interface Level extends ReportLevel {
  /** The standard error of `completedPerMinute`. */
  uncertainty: number;
  /** Attempts that ended at this very level, and the failures and backoffs among them. */
  endings: number;
  errors: number;
}

/** Busy time that is judged as one sample of throughput. */
class Stretch {
  ms = 0;
  work = 0;
  endings = 0;
  area = 0;
  squares = 0;

  get level(): number {
    return this.area / this.ms;
  }

  get isSteady(): boolean {
    return this.squares / this.ms - this.level ** 2 <= Math.max(0.5, STEADY_SPREAD * this.level) ** 2;
  }
}

class Totals {
  observedMs = 0;
  work = 0;
  failed = 0;
  rateLimited = 0;
  endings = 0;
  errors = 0;
  readonly completed: Run[] = [];
  readonly steady: Stretch[] = [];
}

function sum<Item>(items: readonly Item[], figure: (item: Item) => number): number {
  return items.reduce((total, item) => total + figure(item), 0);
}

function mean(values: readonly (number | undefined)[]): number | null {
  const known = values.filter((value) => value !== undefined);
  return known.length === 0 ? null : Math.round(sum(known, (value) => value) / known.length);
}

function* summarize(concurrency: number, totals: Totals): Slices<Level> {
  const { steady, completed, observedMs, failed, rateLimited, endings, errors } = totals;
  const steadyMs = sum(steady, ({ ms }) => ms);
  const rate = steadyMs > 0 ? sum(steady, ({ work }) => work) / steadyMs : totals.work / Math.max(1, observedMs);
  const scatter = sum(steady, ({ work, ms }) => (work - rate * ms) ** 2);
  const isEnough = steady.length >= ENOUGH_STRETCHES && sum(steady, (one) => one.endings) >= ENOUGH_ENDINGS;
  const error = isEnough
    ? (OVERLAP_ALLOWANCE * Math.sqrt((scatter * steady.length) / (steady.length - 1))) / steadyMs
    : Infinity;
  const waitMs = percentiles(completed.map((run) => run.waitMs ?? 0));
  if (completed.length > 1000) yield;
  return {
    concurrency,
    observedMs: Math.round(observedMs),
    completed: completed.length,
    failed,
    rateLimited,
    completedPerMinute: Number((rate * 60_000).toPrecision(4)),
    waitMs,
    runMs: percentiles(completed.map((run) => run.endMs - run.startMs)),
    tokensPerCompleted: mean(completed.map((run) => run.tokens)),
    peakBytesPerCompleted: mean(completed.map((run) => run.peakBytes)),
    thin: error > WORST_RELATIVE_ERROR * rate,
    uncertainty: error * 60_000,
    endings,
    errors,
  };
}

/** Every level seen since `fromMs`, lowest first. */
export function* levelsOf({ runs, throttles }: Subject, fromMs: number): Slices<Level[]> {
  const occupancy = yield* occupancyOf(runs);
  const byLevel = new Map<number, Totals>();
  const at = (level: number): Totals => {
    const rounded = Math.max(1, Math.round(level));
    const totals = byLevel.get(rounded) ?? new Totals();
    byLevel.set(rounded, totals);
    return totals;
  };

  let stretch = new Stretch();
  yield* eachInSlices(occupancy.spans, ({ startMs, endMs, level, rate, endings }) => {
    const ms = endMs - Math.max(startMs, fromMs);
    if (level === 0 || ms <= 0) return;
    const totals = at(level);
    totals.observedMs += ms;
    totals.work += rate * ms;
    stretch.ms += ms;
    stretch.work += rate * ms;
    stretch.area += level * ms;
    stretch.squares += level * level * ms;
    stretch.endings += endings;
    if (stretch.endings < Math.max(STRETCH_ENDINGS, 2 * Math.round(stretch.level))) return;
    if (stretch.isSteady) at(stretch.level).steady.push(stretch);
    stretch = new Stretch();
  });

  yield* eachInSlices(runs, (run) => {
    if (run.result !== "completed" && run.result !== "failed") return;
    const typical = at(occupancy.meanLevel(run, fromMs));
    if (run.result === "completed") typical.completed.push(run);
    else typical.failed++;
    // Errors come quickly and successes slowly, so only a moment's level compares them fairly.
    const last = at(occupancy.lastLevel(run));
    last.endings++;
    if (run.result === "failed") last.errors++;
  });
  yield* eachInSlices(throttles, ({ atMs, count, isLast, concurrency = occupancy.levelBefore(atMs) }) => {
    if (concurrency === 0) return;
    const totals = at(concurrency);
    totals.rateLimited += count;
    totals.endings += isLast ? count - 1 : count;
    totals.errors += isLast ? count - 1 : count;
  });

  const levels: Level[] = [];
  for (const [concurrency, totals] of [...byLevel].sort(([a], [b]) => a - b)) {
    levels.push(yield* summarize(concurrency, totals));
    if (totals.completed.length > 100 || levels.length % 100 === 0) yield;
  }
  return levels;
}
