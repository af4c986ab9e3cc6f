import { scaled } from "../load.mjs";
import { closingAfter, interleave, median, microseconds, ratio } from "./measure.mjs";
import { scratchGate } from "./scratch.mjs";

const WAITING = scaled(100_000);
const TENANTS = [1, 10_000];
const SUBMITS_AT_ONCE = 1000;
const SAMPLES = scaled(2000);
/** Nothing renews these turns. */
const LEASE_MS = 3_600_000;

export const method = `embedded gates with ${WAITING} waiting, at durability "process". The time of a finish that starts the next turn:
the median of ${SAMPLES}, alternating between the gates, after a warm-up.`;

const LIMITS = [
  { name: "the host's cap", settings: { maxRunningTurns: 1 } },
  { name: "a provider's limit", settings: { providers: { p: { maxConcurrent: 1 } } }, provider: "p" },
];

/** Gives a function that times one handoff, and keeps the line's length. */
async function openLine(keep, { settings, provider }, tenants) {
  const gate = await scratchGate(keep, "process", { ...settings, maxWaiting: 2 * WAITING });
  const submit = (tenant) => gate.submit({ tenant, provider, leaseMs: LEASE_MS });
  let running;
  for (let count = 0; count <= WAITING; count += SUBMITS_AT_ONCE) {
    const turns = Array.from({ length: SUBMITS_AT_ONCE }, (_, offset) =>
      submit(`tenant-${(count + offset) % tenants}`),
    );
    const [first] = await Promise.all(turns);
    running ??= first;
  }
  return async () => {
    const startedAt = performance.now();
    await gate.finish(running.id);
    const ms = performance.now() - startedAt;
    // A new turn is told which one is in its way.
    const { waitingOn } = await submit(running.tenant);
    running = await gate.get(waitingOn.blockedBy[0]);
    return ms;
  };
}

async function compare(keep, limit) {
  const lines = [];
  for (const tenants of TENANTS) lines.push(await openLine(keep, limit, tenants));
  await interleave(lines, SAMPLES, (handoff) => handoff());
  const [one, many] = (await interleave(lines, SAMPLES, (handoff) => handoff())).map(median);
  return {
    limit: limit.name,
    "µs, 1 tenant": microseconds(one),
    [`µs, ${TENANTS[1]} tenants`]: microseconds(many),
    ratio: ratio(many, one),
  };
}

export async function run() {
  const rows = [];
  for (const limit of LIMITS) rows.push(await closingAfter((keep) => compare(keep, limit)));
  return rows;
}
