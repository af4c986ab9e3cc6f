import { startPostgres } from "../../../packages/store/src/testing/postgres.mjs";
import { callFor, closingAfter, interleave, median, ratio, THREADS } from "../embedded/measure.mjs";
import { startMember } from "./fleet.mjs";
import { startBoss } from "./pg-boss.mjs";

const CAP = 64;
const CALLERS = 256;
const WARM_UP_MS = 2000;
const ROUND_MS = 1000;
const ROUNDS = 5;
/** Which is fastest depends on the machine, so each is run and the best is the one to match. */
const BOSS_SHAPES = [
  { loops: 1, connections: 10 },
  { loops: 1, connections: 40 },
  { loops: 2, connections: 20 },
];

export const method = `empty turns, submit to start to finish, from ${CALLERS} callers on ${THREADS} threads under a cap of ${CAP}.
turngate is called over HTTP; pg-boss runs in the callers' process. One PostgreSQL, with its default durability.
The median of ${ROUNDS} interleaved rounds of ${ROUND_MS} ms after a warm-up.`;

async function round({ queue, leader }, durationMs) {
  const cpuBeforeMs = await leader?.cpuMs();
  const { turns, rate } = await callFor(durationMs, CALLERS, (threadId) => queue.runTurn(threadId));
  return { rate, cpuMs: leader && ((await leader.cpuMs()) - cpuBeforeMs) / turns };
}

async function compare(ways) {
  await interleave(ways, 1, (way) => round(way, WARM_UP_MS));
  const rounds = await interleave(ways, ROUNDS, (way) => round(way, ROUND_MS));
  const rates = rounds.map((results) => results.map(({ rate }) => rate));
  const bestBoss = Math.max(...rates.filter((_, index) => !ways[index].leader).map(median));
  return ways.map(({ name, leader }, index) => ({
    way: name,
    "turns/s": median(rates[index]),
    slowest: Math.min(...rates[index]),
    fastest: Math.max(...rates[index]),
    "of best pg-boss": ratio(median(rates[index]), bestBoss),
    ...(leader && { "leader CPU ms/turn": Number(median(rounds[index].map(({ cpuMs }) => cpuMs)).toFixed(2)) }),
  }));
}

export const run = () =>
  closingAfter(async (keep) => {
    const postgres = keep(await startPostgres());
    const store = await postgres.newDatabase();
    const leader = keep(await startMember(store, "leader", CAP));
    const follower = keep(await startMember(store, "follower", CAP));
    const ways = [
      { name: "turngate, through the leader", queue: leader, leader },
      { name: "turngate, through a follower", queue: follower, leader },
    ];
    for (const shape of BOSS_SHAPES) {
      const queue = keep(await startBoss(await postgres.newDatabase(), CAP, shape));
      ways.push({ name: `pg-boss, ${shape.loops} x ${CAP / shape.loops}, ${shape.connections} senders`, queue });
    }
    return compare(ways);
  });
