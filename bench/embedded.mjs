import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { importBuilt } from "./built-package.mjs";

const THREADS = 1000;
const CAP = 64;
const WARM_UP_MS = 1000;
const ROUND_MS = 1000;
const ROUNDS = 3;

export const method = `empty turns through gate.run, submit to start to finish, on ${THREADS} threads under a cap of ${CAP}.
The median of ${ROUNDS} rounds of ${ROUND_MS} ms after a warm-up, with the database in ${tmpdir()}.`;

/** Each caller runs one turn after another. The clock stops when the last turn has finished. */
async function turnsPerSecond(gate, callers, durationMs) {
  const startedAt = performance.now();
  let turns = 0;
  const call = async () => {
    while (performance.now() - startedAt < durationMs) {
      await gate.run({ threadId: `thread-${turns++ % THREADS}` }, async () => {});
    }
  };
  await Promise.all(Array.from({ length: callers }, call));
  return Math.round((turns * 1000) / (performance.now() - startedAt));
}

async function measure(durability, callers) {
  const { openGate } = await importBuilt("turngate");
  const dataDir = await mkdtemp(join(tmpdir(), "turngate-bench-"));
  let gate;
  try {
    gate = await openGate({ dataDir, durability, settings: { maxRunningTurns: CAP } });
    await turnsPerSecond(gate, callers, WARM_UP_MS);
    const rates = [];
    for (let round = 0; round < ROUNDS; round++) rates.push(await turnsPerSecond(gate, callers, ROUND_MS));
    rates.sort((a, b) => a - b);
    return { durability, callers, "turns/s": rates[Math.floor(ROUNDS / 2)], slowest: rates[0], fastest: rates.at(-1) };
  } finally {
    await gate?.close();
    await rm(dataDir, { recursive: true, force: true });
  }
}

export async function run() {
  const rows = [];
  for (const callers of [256, 1]) {
    for (const durability of ["process", "full"]) rows.push(await measure(durability, callers));
  }
  return rows;
}
