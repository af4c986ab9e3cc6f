import * as fc from "effect/FastCheck";

/** Evenly spread numbers from 0 to 1 that are the same for the same seed. */
export function seeded(seed: number): () => number {
  const draws = fc.noBias(fc.infiniteStream(fc.noBias(fc.nat(2 ** 24 - 1))));
  const [stream] = fc.sample(draws, { seed, numRuns: 1 });
  return () => stream.next().value / 2 ** 24;
}

/** A property test that names no seed then tries the same inputs in every run. */
export function seedProperties(): void {
  fc.configureGlobal({ seed: 1 });
}
