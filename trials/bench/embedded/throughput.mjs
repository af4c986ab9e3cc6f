import { tmpdir } from "node:os";
import { scaled } from "../load.mjs";
import { callFor, closingAfter, interleave, median, ratio, THREADS } from "./measure.mjs";
import { openWays } from "./ways.mjs";

const CAP = 64;
const ROUNDS = scaled(5);
/** The second load finds the code already compiled by the first. */
const LOADS = [
  { callers: 256, warmUpMs: 1500, roundMs: 400 },
  { callers: 1, warmUpMs: 300, roundMs: 150 },
];

export const method = `empty turns, submit to start to finish, on ${THREADS} threads under a cap of ${CAP}.
The median of ${ROUNDS} interleaved rounds after a warm-up, with the databases in ${tmpdir()}.`;

const nothing = async () => {};

async function compare(ways, { callers, warmUpMs, roundMs }) {
  const rateOver = (durationMs) => async (way) => {
    const { rate } = await callFor(scaled(durationMs), callers, (threadId) => way.run(threadId, nothing));
    return rate;
  };
  await interleave(ways, 1, rateOver(warmUpMs));
  const rates = await interleave(ways, ROUNDS, rateOver(roundMs));
  const bestRival = Math.max(...rates.filter((_, index) => ways[index].rival).map(median));
  const plainjob = median(rates[ways.findIndex(({ name }) => name === "plainjob")]);
  return ways.map(({ name }, index) => ({
    callers,
    way: name,
    "turns/s": median(rates[index]),
    slowest: Math.min(...rates[index]),
    fastest: Math.max(...rates[index]),
    "of the faster job queue": ratio(median(rates[index]), bestRival),
    "of plainjob": ratio(median(rates[index]), plainjob),
  }));
}

export const run = () =>
  closingAfter(async (keep) => {
    const ways = await openWays(keep, CAP);
    const rows = [];
    for (const load of LOADS) rows.push(...(await compare(ways, load)));
    return rows;
  });
