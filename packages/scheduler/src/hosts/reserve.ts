import type { Lesson } from "../state.ts";

// The shared reserve.
//
// A turn is promised what its profile usually takes. What it takes beyond that is its *excess*, and one reserve covers
// the excess of all. It is statistical multiplexing, with a reserve that is the largest of three guesses:
//
// - the largest excess seen, since any one turn may repeat it, on top of every turn's usual commands;
// - the deviation of the excess × √n, likewise, since among many turns two peaks may meet;
// - the mean + 3 deviations of the sum of the *lasting* excess. A size lasts if it is common, or if the turn held it
//   on average. So the reserve grows in step with n where many turns are large, or where large ones stay so.
//
// It is never more than every turn's largest excess at once. The guard makes commands take turns, so with it they count
// only as the largest excess.

const COMMON_QUANTILE = 0.95;
const DEVIATIONS = 3;
const RECENT_RUNS = 31;
const FAR_LARGER = 3;
/** The share of the room that is kept for one peak at most, so that an outlier leaves room for several turns. */
const MOST_FOR_ONE_PEAK = 3 / 4;

/** Of one turn's excess, or of the sum of several turns'. */
export interface Risk {
  /** What commands usually add to a turn's peak. */
  commands: number;
  largest: number;
  worst: number;
  variance: number;
  lastingMean: number;
  lastingVariance: number;
}

export const NO_RISK: Risk = { commands: 0, largest: 0, worst: 0, variance: 0, lastingMean: 0, lastingVariance: 0 };

export function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

const medianOf = (values: readonly number[]): number => new Float64Array(values).sort()[values.length >> 1] as number;

function varianceOf(values: readonly number[]): number {
  const mean = meanOf(values);
  return meanOf(values.map((value) => (value - mean) ** 2));
}

/**
 * What a profile usually takes, and the risk that one turn takes more. There must be a lesson. `doubt` is a size that
 * has not been seen and cannot be ruled out yet: it counts as one more turn toward the risk, and not toward the usual.
 */
export function summarize(
  lessons: readonly Lesson[],
  headroom: number,
  doubt = 0,
  isGuarded = false,
): { usual: number; risk: Risk } {
  const usual = usualOf(lessons, headroom);
  const peaks = lessons.map(([size, , mean, withCommands = size]) => ({
    peak: isGuarded ? size : withCommands,
    withCommands,
    mean,
  }));
  const sorted = new Float64Array(peaks.map(({ peak }) => peak)).sort();
  const largest = Math.max(doubt, ...peaks.map(({ withCommands }) => withCommands)) - usual;
  if (largest <= 0) return { usual, risk: NO_RISK };
  const common = sorted[Math.floor((sorted.length - 1) * COMMON_QUANTILE)] as number;
  // Among many runs, the one largest is no pattern. It is covered once, as `largest`.
  const most = sorted.length > RECENT_RUNS ? (sorted.at(-2) as number) : Infinity;
  const doubts = doubt > usual ? [doubt] : [];
  const lasting = [
    ...peaks.map(({ peak, mean }) => Math.max(Math.min(peak, common), Math.min(mean, most))),
    ...doubts,
  ].map((size) => size - usual);
  const variance = varianceOf(
    [...sorted.map((peak) => Math.min(peak, most)), ...doubts].map((peak) => Math.max(0, peak - usual)),
  );
  const commands = Math.max(0, medianOf(peaks.map(({ peak }) => peak)) - medianOf(lessons.map(([size]) => size)));
  const lastingMean = Math.max(0, meanOf(lasting));
  return {
    usual,
    risk: {
      commands,
      largest: largest - commands,
      worst: largest,
      variance,
      lastingMean,
      lastingVariance: varianceOf(lasting),
    },
  };
}

/** The median of the last runs. A last run that was far larger is believed at once, until the next is not. */
export function usualOf(lessons: readonly Lesson[], headroom: number): number {
  const sizes = lessons.slice(-RECENT_RUNS).map(([size]) => size);
  const median = Math.max(medianOf(sizes), Math.floor(Math.min(...sizes) * headroom));
  const [last = 0] = lessons.findLast(([, atMs]) => atMs > 0) ?? [];
  return last > FAR_LARGER * median ? last : median;
}

/** Adds an excess that one turn may show, without making it common. */
export function atLeastOnce(risk: Risk, excess: number): Risk {
  return { ...risk, largest: Math.max(risk.largest, excess), worst: Math.max(risk.worst, excess) };
}

export function together(a: Risk, b: Risk): Risk {
  return {
    commands: a.commands + b.commands,
    largest: Math.max(a.largest, b.largest),
    worst: a.worst + b.worst,
    variance: a.variance + b.variance,
    lastingMean: a.lastingMean + b.lastingMean,
    lastingVariance: a.lastingVariance + b.lastingVariance,
  };
}

/** `room` is what turns have in all, and `freed` is what a rare peak can wait for. */
export function reserveFor(risk: Risk, room: number, freed: number): number {
  const { commands, largest, worst, variance, lastingMean, lastingVariance } = risk;
  const rare = commands + Math.max(Math.min(room * MOST_FOR_ONE_PEAK, largest - freed), Math.sqrt(variance));
  return Math.min(worst, Math.max(rare, lastingMean + DEVIATIONS * Math.sqrt(lastingVariance)));
}

/**
 * How much of a rare peak need not be kept, since its command can wait for it, paused. About a third of the turns end meanwhile, but among
 * few that is chance, so only the rest is counted on.
 */
export function caughtByGuard(usedBytes: number, turns: number): number {
  return (usedBytes * Math.max(0, 1 - 3 / Math.sqrt(turns))) / 3;
}
