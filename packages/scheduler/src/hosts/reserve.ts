import type { Lesson } from "../state.ts";

// The shared reserve.
//
// A turn is promised what its profile usually takes. What it takes beyond that is its *excess*, and one reserve covers
// the excess of all. It is statistical multiplexing, with a reserve that is the largest of three guesses:
//
// - the largest excess seen, since any one turn may repeat it;
// - the deviation of the excess × √n, since among many turns two peaks may meet;
// - the mean + 3 deviations of the sum of the *lasting* excess. A size lasts if it is common, or if the turn held it
//   on average. So the reserve grows in step with n where many turns are large, or where large ones stay so.
//
// It is never more than every turn's largest excess at once.

const COMMON_QUANTILE = 0.95;
const DEVIATIONS = 3;

/** Of one turn's excess, or of the sum of several turns'. */
export interface Risk {
  largest: number;
  worst: number;
  variance: number;
  lastingMean: number;
  lastingVariance: number;
}

export const NO_RISK: Risk = { largest: 0, worst: 0, variance: 0, lastingMean: 0, lastingVariance: 0 };

export function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function varianceOf(values: readonly number[]): number {
  const mean = meanOf(values);
  return meanOf(values.map((value) => (value - mean) ** 2));
}

/**
 * What a profile usually takes, and the risk that one turn takes more. There must be a lesson. `doubt` is a size that
 * has not been seen and cannot be ruled out yet: it counts as one more turn toward the risk, and not toward the usual.
 */
export function summarize(lessons: readonly Lesson[], headroom: number, doubt = 0): { usual: number; risk: Risk } {
  const sizes = new Float64Array(lessons.map(([size]) => size)).sort();
  const at = (index: number): number => sizes[Math.floor(index)] as number;
  const usual = Math.max(at(sizes.length / 2), Math.floor(at(0) * headroom));
  const largest = Math.max(at(sizes.length - 1), doubt) - usual;
  if (largest <= 0) return { usual, risk: NO_RISK };
  const all: readonly Lesson[] = doubt > usual ? [...lessons, [doubt, 0, doubt]] : lessons;
  const common = at((sizes.length - 1) * COMMON_QUANTILE);
  const lasting = all.map(([size, , mean]) => Math.max(Math.min(size, common), mean) - usual);
  const variance = varianceOf(all.map(([size]) => Math.max(0, size - usual)));
  const lastingMean = Math.max(0, meanOf(lasting));
  return { usual, risk: { largest, worst: largest, variance, lastingMean, lastingVariance: varianceOf(lasting) } };
}

/** Adds an excess that one turn may show, without making it common. */
export function atLeastOnce(risk: Risk, excess: number): Risk {
  return { ...risk, largest: Math.max(risk.largest, excess), worst: Math.max(risk.worst, excess) };
}

export function together(a: Risk, b: Risk): Risk {
  return {
    largest: Math.max(a.largest, b.largest),
    worst: a.worst + b.worst,
    variance: a.variance + b.variance,
    lastingMean: a.lastingMean + b.lastingMean,
    lastingVariance: a.lastingVariance + b.lastingVariance,
  };
}

export function reserveFor({ largest, worst, variance, lastingMean, lastingVariance }: Risk): number {
  return Math.min(worst, Math.max(largest, Math.sqrt(variance), lastingMean + DEVIATIONS * Math.sqrt(lastingVariance)));
}
