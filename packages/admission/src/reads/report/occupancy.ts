import { eachInSlices, type Slices } from "@turngate/scheduler";
import { heldBy, type Interval, type Run } from "./evidence.ts";

/** A span of time in which no run started or ended. */
export interface Span {
  startMs: number;
  endMs: number;
  level: number;
  /** Completions a millisecond, with each spread evenly over its run: work is done throughout, not at the end. */
  rate: number;
  /** How many runs ended with it. */
  endings: number;
  /** The sum of level × time over all the spans before. */
  areaBefore: number;
}

const lengthOf = (intervals: Interval[]): number =>
  intervals.reduce((ms, { startMs, endMs }) => ms + endMs - startMs, 0);

/** How many ran at once, at every moment. */
export class Occupancy {
  readonly spans: Span[] = [];

  /** The level in the last instant before `atMs`. */
  levelBefore(atMs: number): number {
    const span = this.spans[this.indexEndingAt(atMs)];
    return span === undefined || span.startMs >= atMs ? 0 : span.level;
  }

  /** Over the time since `fromMs` in which the run had its slot. */
  meanLevel(run: Run, fromMs: number): number {
    const held = heldBy(run)
      .filter(({ endMs }) => endMs > fromMs)
      .map(({ startMs, endMs }) => ({ startMs: Math.max(startMs, fromMs), endMs }));
    if (held.length === 0) return this.lastLevel(run);
    return (
      held.reduce((area, { startMs, endMs }) => area + this.areaAt(endMs) - this.areaAt(startMs), 0) / lengthOf(held)
    );
  }

  /** In the last instant in which the run had its slot. */
  lastLevel(run: Run): number {
    return this.levelBefore((heldBy(run).at(-1) as Interval).endMs);
  }

  /** The first span that ends at `atMs` or later. */
  indexEndingAt(atMs: number): number {
    let [low, high] = [0, this.spans.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.spans[middle] as Span).endMs < atMs) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private areaAt(atMs: number): number {
    const span = this.spans[this.indexEndingAt(atMs)] as Span;
    return span.areaBefore + span.level * (atMs - span.startMs);
  }
}

export function* occupancyOf(runs: readonly Run[]): Slices<Occupancy> {
  const intervals: Interval[] = [];
  yield* eachInSlices(runs, (run) => void intervals.push(...heldBy(run)));
  const times = new Float64Array(intervals.length * 2);
  yield* eachInSlices(intervals.entries(), ([index, { startMs, endMs }]) => {
    times[2 * index] = startMs;
    times[2 * index + 1] = endMs;
  });
  times.sort();

  const occupancy = new Occupancy();
  const { spans } = occupancy;
  yield* eachInSlices(times.subarray(1).keys(), (index) => {
    const [startMs, endMs] = [times[index] as number, times[index + 1] as number];
    if (endMs > startMs) spans.push({ startMs, endMs, level: 0, rate: 0, endings: 0, areaBefore: 0 });
  });

  // First each span's difference from the one before, then the running totals.
  const change = (index: number, step: number, rate: number): void => {
    const span = spans[index];
    if (span === undefined) return;
    span.level += step;
    span.rate += step * rate;
  };
  yield* eachInSlices(runs, (run) => {
    const held = heldBy(run);
    const rate = run.result === "completed" ? 1 / lengthOf(held) : 0;
    let last = 0;
    for (const { startMs, endMs } of held) {
      last = occupancy.indexEndingAt(endMs);
      change(startMs === times[0] ? 0 : occupancy.indexEndingAt(startMs) + 1, 1, rate);
      change(last + 1, -1, rate);
    }
    if (run.result !== "running") (spans[last] as Span).endings++;
  });
  yield* eachInSlices(spans.entries(), ([index, span]) => {
    const before = spans[index - 1];
    if (before === undefined) return;
    span.level += before.level;
    span.rate = span.level === 0 ? 0 : Math.max(0, span.rate + before.rate);
    span.areaBefore = before.areaBefore + before.level * (before.endMs - before.startMs);
  });
  return occupancy;
}
