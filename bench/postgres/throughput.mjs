import { startPostgres } from "../../packages/store/src/testing/postgres.mjs";
import { startMember } from "./fleet.mjs";
import { startBoss } from "./pg-boss.mjs";

const THREADS = 1000;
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

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Each caller runs one turn after another. The clock stops when the last turn has finished. */
async function round({ queue, leader }, durationMs) {
  const cpuBeforeMs = await leader?.cpuMs();
  const startedAt = performance.now();
  let turns = 0;
  const call = async () => {
    while (performance.now() - startedAt < durationMs) await queue.runTurn(`thread-${turns++ % THREADS}`);
  };
  await Promise.all(Array.from({ length: CALLERS }, call));
  const rate = Math.round((turns * 1000) / (performance.now() - startedAt));
  return { rate, cpuMs: leader && ((await leader.cpuMs()) - cpuBeforeMs) / turns };
}

async function compare(ways) {
  for (const way of ways) await round(way, WARM_UP_MS);
  const rounds = ways.map(() => []);
  for (let count = 0; count < ROUNDS; count++) {
    for (const [index, way] of ways.entries()) rounds[index].push(await round(way, ROUND_MS));
  }
  const rates = rounds.map((results) => results.map(({ rate }) => rate));
  const bestBoss = Math.max(...rates.filter((_, index) => !ways[index].leader).map(median));
  return ways.map(({ name, leader }, index) => ({
    way: name,
    "turns/s": median(rates[index]),
    slowest: Math.min(...rates[index]),
    fastest: Math.max(...rates[index]),
    "of best pg-boss": Number((median(rates[index]) / bestBoss).toFixed(2)),
    ...(leader && { "leader CPU ms/turn": Number(median(rounds[index].map(({ cpuMs }) => cpuMs)).toFixed(2)) }),
  }));
}

export async function run() {
  const opened = [];
  const keep = (part) => {
    opened.unshift(part);
    return part;
  };
  try {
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
    return await compare(ways);
  } finally {
    for (const part of opened) await part.close();
  }
}
