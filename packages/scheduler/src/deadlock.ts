import { TurngateError } from "@turngate/contracts";
import type { LiveTurn } from "./live-turn.ts";
import type { Quota } from "./quota.ts";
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

/**
 * Refuses a request when every slot that it needs is held by turns whose own requests need what its parent holds.
 * A slot that is in use cannot be lent without breaking its limit, so one of the requests has to fail.
 */
export function checkRequestCanStart(state: State, parent: LiveTurn, keys: readonly string[]): void {
  if (!parent.holding.some((quota) => quota.maxConcurrent !== undefined && !keys.includes(quota.key))) return;
  const wanted = keys.flatMap((key) => state.quotas.get(key) ?? []);
  const wantedBy = (turn: LiveTurn): Quota[] => [
    ...(turn === parent ? wanted : []),
    ...[...(turn.dependents ?? [])].flatMap((request) => (request.isStarted ? [] : request.quotas)),
  ];
  // Begin with every turn that might be stuck, and let go of those that are not until none is left to.
  const stuck = new Set([parent]);
  for (const turn of stuck) {
    for (const quota of wantedBy(turn)) {
      if (quota.holders.size < (quota.maxConcurrent ?? Infinity)) continue;
      for (const holder of quota.holders) if (holder.dependents?.size) stuck.add(holder);
    }
  }
  const isLocked = (quota: Quota): boolean => {
    const stuckHolders = [...quota.holders].filter(
      (turn) => stuck.has(turn) && !(turn === parent && wanted.includes(quota)),
    );
    return stuckHolders.length >= (quota.maxConcurrent ?? Infinity);
  };
  for (let size = 0; size !== stuck.size; ) {
    size = stuck.size;
    for (const turn of stuck) if (!wantedBy(turn).some(isLocked)) stuck.delete(turn);
  }
  const locked = wanted.find(isLocked);
  if (locked === undefined) return;
  const message = `parentId: ${locked.label} is held by turns whose requests wait for what turn ${parent.id} holds; name both on the turn, or raise a limit`;
  throw new TurngateError("would_deadlock", message, { field: "parentId" });
}
