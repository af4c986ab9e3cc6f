export function randomOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const pick = (items) => items[below(items.length)];
  const mix = (items, most) => Array.from({ length: below(most) }, () => pick(items)).join("");
  return { below, pick, mix };
}

/** Runs a property for each seed, and names the seed that fails. */
export async function forSeeds(count, property) {
  for (let seed = 1; seed <= count; seed++) {
    try {
      await property(randomOf(seed));
    } catch (cause) {
      throw new Error(`Seed ${seed} fails`, { cause });
    }
  }
}
