import type { Host, LiveTurn } from "./model.ts";
import type { WorkerInstance } from "./presence.ts";
import type { State } from "./state.ts";

export interface Placement {
  host: Host;
  instance?: WorkerInstance;
}

/**
 * Where a waiting turn could start. None while its worker is away. A draining instance takes only what a drain waits
 * for, and only if no other instance can.
 */
export function placementsOf(state: State, turn: LiveTurn): Placement[] {
  const { worker, host: wanted } = turn.spec;
  if (worker === undefined) return [{ host: state.host(turn.progress.host) }];
  const placements: Placement[] = [];
  let lastResorts: Placement[] | undefined;
  for (const instance of state.presence.workers.get(worker)?.values() ?? []) {
    const host = state.host(instance.host);
    if (instance.closing || (wanted !== undefined && state.host(wanted) !== host)) continue;
    if (!instance.draining) placements.push({ host, instance });
    else if (state.awaitedByDrains.has(turn)) lastResorts = [...(lastResorts ?? []), { host, instance }];
  }
  return placements.length > 0 ? placements : (lastResorts ?? placements);
}

/** Equal for turns that meet the same host limits. */
export function placementKey(turn: LiveTurn): string {
  const { worker, host } = turn.spec;
  const where = worker === undefined ? (turn.progress.host ?? "") : `${host ?? ""}\t${worker}`;
  return `${standingKey(turn)}\t${where}`;
}

/** Equal for turns that would meet the same limits on one host. */
export function standingKey(turn: LiveTurn): string {
  const role = turn.progress.startNow ? "now" : turn.hasBegun;
  const kind = turn.isNestedTool ? "nested" : turn.kind;
  return `${kind}\t${role}\t${turn.overdue}\t${turn.hasLongWaited}\t${turn.level}\t${turn.isInteractive}`;
}

/** The host with the fewest turns; of a worker's instances there, the one that has gone longest without a turn. */
export function leastBusy(placements: Placement[]): Placement {
  return placements.reduce((best, each) => (each.host.holders.size < best.host.holders.size ? each : best));
}
