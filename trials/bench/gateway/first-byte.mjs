import { quantile } from "../embedded/measure.mjs";
import { withRig } from "./rig.mjs";

const WARM_UP_ROUNDS = 1500;
const ROUNDS = 1500;
const QUOTA = { maxConcurrent: 8, requestsPerMinute: 1_000_000, tokensPerMinute: 1_000_000_000 };

export const method = `time to the first byte of a streamed reply from a mock that answers at once, one call at a time.
${ROUNDS} rounds after ${WARM_UP_ROUNDS} to warm up; each round calls all three ways, in a shuffled order. Durability "process".`;

const rounded = (value) => Math.round(value * 1000) / 1000;

/** So that the work that one way leaves behind falls equally on the others. */
function shuffled(items) {
  const left = [...items];
  return items.map(() => left.splice(Math.floor(Math.random() * left.length), 1)[0]);
}

export function run() {
  return withRig(async (rig) => {
    const mock = await rig.mock({});
    const ways = [
      { way: "direct", url: mock.url, times: [] },
      { way: "bare proxy", url: (await rig.proxy(mock.url)).url, times: [] },
      { way: "gateway", url: (await rig.gateway(mock.url, QUOTA)).url, times: [] },
    ];
    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (const { way, url, times } of shuffled(ways)) {
        const { ok, firstByteMs } = await rig.call(url);
        if (!ok) throw new Error(`A call failed: ${way}.`);
        if (round >= 0) times.push(firstByteMs);
      }
    }
    const [direct, proxy] = ways.map(({ times }) => quantile(times, 0.5));
    return ways.map(({ way, times }) => {
      const median = quantile(times, 0.5);
      return {
        way,
        "median ms": rounded(median),
        "p99 ms": rounded(quantile(times, 0.99)),
        "added ms": rounded(median - direct),
        "times the proxy's": rounded((median - direct) / (proxy - direct)),
      };
    });
  });
}
