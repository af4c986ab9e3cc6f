/** The same draws on every run, so that a failure can be replayed. */
export function seeded(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <T>(choices: readonly T[]) => choices[below(choices.length)] as T;
  const text = (pieces: readonly string[], most: number) =>
    Array.from({ length: 1 + below(most) }, () => pick(pieces)).join("");
  return { below, pick, text };
}
