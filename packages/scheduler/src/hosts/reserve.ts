import type { UsageSample } from "../state/state.ts";

// The shared reserve.
//
// A turn is promised what its profile usually takes. What it takes beyond that is its *excess*, and one reserve covers
// the excess of all. It is statistical multiplexing, with a reserve that is the larger of two figures:
//
// - the largest excess seen, since any one turn may repeat it;
// - the mean + 3 deviations of the sum of the *lasting* excess. A size lasts if it is common, or if the turn held it
//   on average. So the reserve grows in step with n where many turns are large, or where large ones stay so.
//
// The guard makes commands take turns, so with it they count only toward the largest excess.

const COMMON_QUANTILE = 0.95;
const DEVIATIONS = 3;
const RECENT_RUNS = 31;
const FAR_LARGER = 3;
/** The share of the room that is kept for one peak at most, so that an outlier leaves room for several turns. */
const MOST_FOR_ONE_PEAK = 3 / 4;

/** Of one turn's excess, or of the sum of several turns'. */
export interface Risk {
  largest: number;
  lastingMean: number;
  lastingVariance: number;
}

export const NO_RISK: Risk = { largest: 0, lastingMean: 0, lastingVariance: 0 };

export function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

const medianOf = (values: readonly number[]): number => new Float64Array(values).sort()[values.length >> 1] as number;

function varianceOf(values: readonly number[]): number {
  const mean = meanOf(values);
  return meanOf(values.map((value) => (value - mean) ** 2));
}

/**
 * What a profile usually takes, and the risk that one turn takes more. There must be a sample. `doubt` is a size that
 * has not been seen and cannot be ruled out yet: it counts as one more turn toward the risk, and not toward the usual.
 */
export function summarize(
  samples: readonly UsageSample[],
  headroom: number,
  doubt = 0,
  isGuarded = false,
): { usual: number; risk: Risk } {
  const usual = usualOf(samples, headroom);
  const largest = Math.max(doubt, ...samples.map(([size, , , withCommands = size]) => withCommands)) - usual;
  if (largest <= 0) return { usual, risk: NO_RISK };
  const peakOf = ([size, , , withCommands = size]: UsageSample): number => (isGuarded ? size : withCommands);
  const peaks = new Float64Array(samples.map(peakOf)).sort();
  const common = peaks[Math.floor((peaks.length - 1) * COMMON_QUANTILE)] as number;
  // Among many runs the one largest is no pattern, or one of 9 GiB would leave room for few of 300 MiB.
  const most = peaks.length > RECENT_RUNS ? (peaks.at(-2) as number) : Infinity;
  const sizes = samples.map((sample) => Math.max(Math.min(peakOf(sample), common), Math.min(sample[2], most)));
  const lasting = [...sizes, ...(doubt > usual ? [doubt] : [])].map((size) => size - usual);
  return { usual, risk: { largest, lastingMean: Math.max(0, meanOf(lasting)), lastingVariance: varianceOf(lasting) } };
}

/** The median of the last runs. A last run that was far larger is believed at once, until the next is not. */
function usualOf(samples: readonly UsageSample[], headroom: number): number {
  const sizes = samples.slice(-RECENT_RUNS).map(([size]) => size);
  const median = Math.max(medianOf(sizes), Math.floor(Math.min(...sizes) * headroom));
  const [last = 0] = samples.findLast(([, atMs]) => atMs > 0) ?? [];
  return last > FAR_LARGER * median ? last : median;
}

export function together(a: Risk, b: Risk): Risk {
  return {
    largest: Math.max(a.largest, b.largest),
    lastingMean: a.lastingMean + b.lastingMean,
    lastingVariance: a.lastingVariance + b.lastingVariance,
  };
}

/** `room` is what turns have in all, and `freed` is what a rare peak can wait for. */
export function reserveFor({ largest, lastingMean, lastingVariance }: Risk, room: number, freed: number): number {
  const rare = Math.min(room * MOST_FOR_ONE_PEAK, largest - freed);
  return Math.max(rare, lastingMean + DEVIATIONS * Math.sqrt(lastingVariance));
}

/**
 * How much of a rare peak need not be kept, since its command can wait for it, paused. About a third of the turns end meanwhile, but among
 * few that is chance, so only the rest is counted on.
 */
export function caughtByGuard(usedBytes: number, turns: number): number {
  return (usedBytes * Math.max(0, 1 - 3 / Math.sqrt(turns))) / 3;
}
