import { setTimeout as pause } from "node:timers/promises";
import { scaled } from "../load.mjs";
import { closingAfter, interleave, median, microseconds, quantile, ratio } from "./measure.mjs";
import { openWays } from "./ways.mjs";

const WAITING = 100;
const SETTLE_MS = 20;
const WARM_UP_ROUNDS = scaled(20);
const ROUNDS = scaled(20);

export const method = `from the end of one turn's work to the start of the next one's, under a cap of 1.
${ROUNDS} interleaved rounds after a warm-up, each a line of ${WAITING} behind a running turn.`;

/** The first turn holds its slot while the line is stored, so that no gap includes a submit. */
async function gapsMs(way) {
  const gaps = [];
  let endedAt;
  const work = async () => {
    if (endedAt === undefined) await pause(SETTLE_MS);
    else gaps.push(performance.now() - endedAt);
    endedAt = performance.now();
  };
  await Promise.all(Array.from({ length: WAITING + 1 }, (_, index) => way.run(`thread-${index}`, work)));
  return gaps;
}

export const run = () =>
  closingAfter(async (keep) => {
    const ways = await openWays(keep, 1);
    await interleave(ways, WARM_UP_ROUNDS, gapsMs);
    const gaps = (await interleave(ways, ROUNDS, gapsMs)).map((rounds) => rounds.flat());
    const bestRival = Math.min(...gaps.filter((_, index) => ways[index].rival).map(median));
    return ways.map(({ name }, index) => ({
      way: name,
      "p50 µs": microseconds(median(gaps[index])),
      "p99 µs": microseconds(quantile(gaps[index], 0.99)),
      "p50 over the faster job queue's": ratio(median(gaps[index]), bestRival),
    }));
  });
