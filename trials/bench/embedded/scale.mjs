import { scaled } from "../load.mjs";
import { closingAfter, interleave, median, microseconds, quantile, ratio } from "./measure.mjs";
import { scratchGate } from "./scratch.mjs";

const SHORT = 100;
const LONG = Math.max(SHORT, scaled(100_000));
const POOLS = 10_000;
/** The turns that can move, behind all those that wait for the full provider. */
const UNBLOCKED = 10;
const SUBMITS_AT_ONCE = 1000;
const WARM_UP_SAMPLES = scaled(300);
const SAMPLES = scaled(1000);
/** Nothing renews these turns. */
const LEASE_MS = 3_600_000;

export const method = `an embedded gate with ${SHORT} waiting beside one with ${LONG}, at durability "process".
${SAMPLES} samples of each call, alternating between the gates, after a warm-up. The ratio is of the medians.`;

const pools = Object.fromEntries(Array.from({ length: POOLS }, (_, index) => [`pool-${index}`, { maxConcurrent: 1 }]));

/** In each, one slot passes from turn to turn. `blocked` is the spec of the turns that never start. */
const SHAPES = [
  { name: "plain", settings: { maxRunningTurns: 1 } },
  {
    name: "one full provider",
    settings: { maxRunningTurns: 2, providers: { full: { maxConcurrent: 1 } } },
    blocked: { provider: "full" },
  },
  {
    name: `${POOLS} pools`,
    settings: { maxRunningTurns: 1, pools },
    spec: (index) => ({ pools: [`pool-${index % POOLS}`] }),
  },
];

async function timeMs(call) {
  const startedAt = performance.now();
  await call();
  return performance.now() - startedAt;
}

/** A gate that keeps `waiting` turns in line, and the calls to time on it. */
async function openLine(keep, { settings, blocked, spec }, waiting) {
  const gate = await scratchGate(keep, "process", { ...settings, maxWaiting: 2 * LONG });
  const ids = [];
  async function submit(count, specOf) {
    for (let left = count; left > 0; left -= SUBMITS_AT_ONCE) {
      const indexes = Array.from({ length: Math.min(left, SUBMITS_AT_ONCE) }, (_, offset) => ids.length + offset);
      const turns = await Promise.all(
        indexes.map((index) => gate.submit({ threadId: `thread-${index}`, leaseMs: LEASE_MS, ...specOf?.(index) })),
      );
      ids.push(...turns.map(({ id }) => id));
    }
  }

  // The first of each group starts, and so fills the provider or the cap.
  const stuck = blocked ? waiting - UNBLOCKED : 0;
  if (blocked) await submit(1 + stuck, () => blocked);
  let running = ids.length;
  await submit(1 + waiting - stuck, spec);

  return {
    async handoff() {
      const started = gate.wait(ids[running + 1]);
      await submit(1, spec);
      const finishedAt = performance.now();
      const finished = gate.finish(ids[running++]);
      const { state } = await started;
      const gapMs = performance.now() - finishedAt;
      await finished;
      if (state !== "running") throw new Error(`The next turn is ${state}, not running.`);
      return gapMs;
    },
    status: () => timeMs(() => gate.status()),
    get() {
      const [first, count] = blocked ? [1, stuck] : [running + 1, waiting];
      const id = ids[first + Math.floor(Math.random() * count)];
      return timeMs(() => gate.get(id));
    },
    async check() {
      const status = await gate.status();
      if (status.waiting !== waiting) throw new Error(`${status.waiting} turns wait, not ${waiting}.`);
    },
  };
}

async function compare(keep, shape) {
  const lines = [await openLine(keep, shape, SHORT), await openLine(keep, shape, LONG)];
  const rows = [];
  for (const call of ["handoff", "status", "get"]) {
    await interleave(lines, WARM_UP_SAMPLES, (line) => line[call]());
    const [short, long] = await interleave(lines, SAMPLES, (line) => line[call]());
    rows.push({
      line: shape.name,
      call,
      [`p50 µs, ${SHORT}`]: microseconds(median(short)),
      [`p50 µs, ${LONG}`]: microseconds(median(long)),
      ratio: ratio(median(long), median(short)),
      [`p99 µs, ${SHORT}`]: microseconds(quantile(short, 0.99)),
      [`p99 µs, ${LONG}`]: microseconds(quantile(long, 0.99)),
    });
  }
  for (const line of lines) await line.check();
  return rows;
}

export async function run() {
  const rows = [];
  for (const shape of SHAPES) rows.push(...(await closingAfter((keep) => compare(keep, shape))));
  return rows;
}
