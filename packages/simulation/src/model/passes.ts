import { nth, Violation } from "../scenario.ts";
import { isLentTo, isPaused, lackAt, NOBODY } from "./room.ts";
import { isSameFlow, type Row, tenantOf } from "./rows.ts";
import { type Host, hostsOf, type World } from "./world.ts";

// A turn in line is passed when each of its limits has had room for it, at one moment or another, and yet a later
// arrival, a retry, or another priority or tenant takes one of them. A quota that is reserved for a turn ahead has no room,
// but for a start that takes it. The manual says how often its own priority and tenant may pass a turn:
//
//   (1 + earlier) × (MAX_PASSES + 1) × (1 + log2(1 + waited ÷ first term))
//
// `earlier` counts the earlier arrivals that have been in line with it. Others pass it at most that many times a round:
//
//   2 × (the priorities' weights ÷ its own) × (the weights of its priority's tenants ÷ its own)
//
// No term comes from the scheduler. Passes are not stored, so the count begins anew at a restart or a failed commit.

export const MAX_PASSES = 8;

export const firstTermMs = ({ settings }: World): number => Math.max(1000, 4 * settings.pacing.intervalMs);

export const PRIORITY_WEIGHTS = [64, 8, 1];

export const needsHost = ({ spec, progress }: Row): boolean => spec.kind !== "request" && !progress.nested;

interface Tally {
  /** By its own priority and tenant, and by others. */
  passes: [own: number, others: number];
  /** The priorities that have passed it, and the greatest weight of each tenant that has at its own. */
  levels: Set<number>;
  tenants: Map<string | undefined, number>;
  leastWeight: number;
  sinceMs: number;
  shortestTermMs: number;
  /** Its limits that have had room for it since it was last passed. All hosts count as one. */
  offered: Set<string>;
  /** The earlier arrivals that have been in line with it. */
  earlier: Set<string>;
}

const newTally = (sinceMs: number): Tally => ({
  sinceMs,
  shortestTermMs: Infinity,
  passes: [0, 0],
  levels: new Set(),
  tenants: new Map(),
  leastWeight: Infinity,
  offered: new Set(),
  earlier: new Set(),
});

/** How many starts of others there may be before each start of the row's own priority and tenant. */
function roundOf({ settings }: World, tally: Tally, row: Row, starter: Row): number {
  const { levels, tenants } = tally;
  const weightOf = ({ progress }: Row): number => tenantOf(settings, progress.tenant).weight ?? 1;
  const sum = (weights: number[]): number => weights.reduce((a, b) => a + b);
  for (const each of [row, starter]) {
    const { tenant } = each.progress;
    levels.add(each.level);
    if (each.level === row.level) tenants.set(tenant, Math.max(weightOf(each), tenants.get(tenant) ?? 0));
  }
  tally.leastWeight = Math.min(tally.leastWeight, weightOf(row));
  const ofPriority = sum([...levels].map((level) => nth(PRIORITY_WEIGHTS, level))) / nth(PRIORITY_WEIGHTS, row.level);
  return (2 * ofPriority * sum([...tenants.values()])) / tally.leastWeight;
}

/** Counts how often each turn in line is passed, and holds that to the bound above. */
export class Passes {
  private tallies = new Map<string, Tally>();

  /** Call just before a start. */
  count(world: World, line: readonly Row[], starter: Row, host: Host): void {
    const before = this.tallies;
    this.tallies = new Map();
    const lender = isLentTo(world, starter) ? starter.parent : undefined;
    const isLent = (scope: string | Host): boolean =>
      typeof scope === "string"
        ? !!lender?.quotas.includes(scope)
        : !!lender?.takesHost && lender.progress.host === scope.name;
    for (const row of line) {
      if (row === starter || !row.isWaiting || isPaused(world, row)) continue;
      const tally = before.get(row.id) ?? newTally(world.ledger.nowMs);
      this.tallies.set(row.id, tally);
      tally.shortestTermMs = Math.min(tally.shortestTermMs, firstTermMs(world));
      // A started turn's tool is work that has begun, and on the host it passes only other tools.
      const takesHost = needsHost(starter) && (row.isTool || !(starter.isTool && starter.parent));
      const taken = [...starter.quotas, ...(takesHost ? [host] : [])].filter((scope) => !isLent(scope));
      const needs = [...row.quotas, ...(needsHost(row) ? hostsOf(world, row) : [])];
      if (starter.progress.startNow || !needs.some((scope) => taken.includes(scope))) continue;
      for (const each of line)
        if (each.seq < row.seq || (row.progress.returned && tally.passes[0] === 0)) tally.earlier.add(each.id);
      for (const scope of needs) {
        const ahead = typeof scope === "string" && !taken.includes(scope) ? line.slice(0, line.indexOf(row)) : NOBODY;
        if (!isLent(scope) && !lackAt(world, row, ahead, scope))
          tally.offered.add(typeof scope === "string" ? scope : "");
      }
      const limits = row.quotas.length + Number(needsHost(row));
      const isOwn = isSameFlow(row, starter);
      if (tally.offered.size < limits || (isOwn && starter.seq < row.seq && !starter.progress.returned)) continue;
      tally.offered.clear();
      const terms = 1 + Math.floor(Math.log2(1 + (world.ledger.nowMs - tally.sinceMs) / tally.shortestTermMs));
      const goes = (1 + tally.earlier.size) * (MAX_PASSES + 1) * terms;
      const bound = isOwn ? goes : goes * roundOf(world, tally, row, starter);
      if (++tally.passes[isOwn ? 0 : 1] > bound)
        throw new Violation("passes", `${row.id} was passed more than ${bound} times`);
    }
  }
}
