import type { Host } from "./host.ts";
import type { LiveTurn } from "./live-turn.ts";
import type { State } from "./state.ts";

export interface Placement {
  host: Host;
  instance?: string;
}

/** Where a waiting turn could start. None while its worker is away or draining. */
export function placementsOf(state: State, turn: LiveTurn): Placement[] {
  const { worker, host: wanted } = turn.spec;
  if (worker === undefined) return [{ host: state.host(turn.progress.host) }];
  const placements: Placement[] = [];
  for (const instance of state.surroundings.workers.get(worker)?.values() ?? []) {
    const host = state.host(instance.host);
    if (instance.draining || (wanted !== undefined && state.host(wanted) !== host)) continue;
    placements.push({ host, instance: instance.name });
  }
  return placements;
}

/** Equal for turns that meet the same host limits. */
export function placementKey(turn: LiveTurn): string {
  const { worker, host } = turn.spec;
  const where = worker === undefined ? (turn.progress.host ?? "") : `${host ?? ""}\t${worker}`;
  if (turn.progress.startNow) return `now\t${where}`;
  return turn.isBlockingChild ? `child\t${where}` : `turn\t${where}`;
}
