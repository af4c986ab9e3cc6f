import { awaitedBy } from "../limits/deadlock.ts";
import type { LiveTurn } from "../state/model.ts";
import { instanceKey } from "../state/presence.ts";
import type { State } from "../state/state.ts";
import { reconsider } from "../turns/indexes.ts";

function startedOnDraining({ presence, startedOnInstance }: State): LiveTurn[] {
  let turns: LiveTurn[] = [];
  for (const instances of presence.workers.values()) {
    for (const { worker, name, draining, closing } of instances.values())
      if (draining && !closing) turns = [...turns, ...(startedOnInstance.get(instanceKey(worker, name)) ?? [])];
  }
  return turns;
}

/**
 * Finds what must end before the drains can: the instances' turns, their children, what they are suspended on, and the
 * turns ahead of those on their threads. It is worked out afresh for each pump, so no change has to keep it up to date.
 */
export function reviewDrains(state: State): void {
  const before = state.awaitedByDrains;
  const started = startedOnDraining(state);
  if (started.length === 0 && before.size === 0) return;
  const awaited = new Set(started);
  for (const turn of awaited) {
    const blocker = turn.isStarted ? undefined : turn.thread?.blockerOf(turn);
    if (blocker !== undefined) awaited.add(blocker);
    for (const next of awaitedBy(state, turn, turn.dependents)) awaited.add(next);
  }
  state.awaitedByDrains = awaited;
  for (const turn of before) if (!awaited.has(turn)) reconsider(state, turn);
  for (const turn of awaited) if (!before.has(turn)) reconsider(state, turn);
}
