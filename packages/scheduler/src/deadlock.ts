import { TurngateError } from "@turngate/contracts";
import type { LiveTurn } from "./live-turn.ts";
import type { State } from "./state.ts";

/** The turns that a started turn waits for: its blocking children and requests, and those that it is suspended on. */
export function* awaitedBy(state: State, turn: LiveTurn): IterableIterator<LiveTurn> {
  if (turn.dependents !== null) yield* turn.dependents;
  for (const [, on] of turn.progress.suspensions ?? []) {
    const awaited = on === null ? undefined : state.turns.get(on);
    if (awaited !== undefined) yield awaited;
  }
}

/** Refuses to let `caller` wait for `target` when that, through other waits and their threads, waits for `caller`. */
export function checkWaitCanEnd(
  state: State,
  caller: LiveTurn,
  target: LiveTurn | null | undefined,
  field: string,
): void {
  if (!target) return;
  const reached = new Set([target]);
  for (const turn of reached) {
    if (turn.isStarted) for (const awaited of awaitedBy(state, turn)) reached.add(awaited);
    else if (turn.thread?.occupant) reached.add(turn.thread.occupant);
  }
  if (!reached.has(caller)) return;
  const cause =
    target === caller
      ? `turn ${caller.id} would wait for itself`
      : `turn ${target.id} cannot end before turn ${caller.id} does`;
  throw new TurngateError("would_deadlock", `${field}: ${cause}; use another thread, or do not wait`, { field });
}
