import { TurngateError } from "@turngate/contracts";
import { byAge, type LiveTurn } from "./live-turn.ts";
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

function waitingDependents(turn: LiveTurn): LiveTurn[] {
  return [...(turn.dependents ?? [])].filter((dependent) => !dependent.isStarted);
}

/**
 * Tells whether a quota's slots are all held by turns that can never end, each waiting for a request that needs
 * such a quota. `extra` is a request that has not been submitted yet.
 */
function lockTest(
  suspects: Iterable<LiveTurn>,
  extra?: { parent: LiveTurn; wanted: Quota[] },
): (quota: Quota) => boolean {
  const extraOf = (turn: LiveTurn): Quota[] => (turn === extra?.parent ? extra.wanted : []);
  const wantedBy = (turn: LiveTurn): Quota[] => [
    ...extraOf(turn),
    ...waitingDependents(turn).flatMap(({ quotas }) => quotas),
  ];
  // Begin with every turn that might be stuck, and let go of those that are not until none is left to.
  const stuck = new Set(suspects);
  for (const turn of stuck) {
    for (const quota of new Set(wantedBy(turn))) {
      if (quota.holders.size < (quota.maxConcurrent ?? Infinity)) continue;
      for (const holder of quota.holders) if (holder.dependents?.size) stuck.add(holder);
    }
  }
  const isLocked = (quota: Quota): boolean => {
    const limit = quota.maxConcurrent ?? Infinity;
    if (quota.holders.size < limit) return false;
    return [...quota.holders].filter((turn) => stuck.has(turn) && !extraOf(turn).includes(quota)).length >= limit;
  };
  for (let size = 0; size !== stuck.size; ) {
    size = stuck.size;
    for (const turn of stuck) if (![...new Set(wantedBy(turn))].some(isLocked)) stuck.delete(turn);
  }
  return isLocked;
}

/** A slot that is in use cannot be lent without breaking its limit, so a request that would close a circle has to fail. */
export function checkRequestCanStart(state: State, parent: LiveTurn, keys: readonly string[]): void {
  if (!parent.holding.some((quota) => quota.maxConcurrent !== undefined && !keys.includes(quota.key))) return;
  const wanted = keys.flatMap((key) => state.quotas.get(key) ?? []);
  const locked = wanted.find(lockTest([parent], { parent, wanted }));
  if (locked === undefined) return;
  const message = `parentId: ${locked.label} is held by turns whose requests wait for what turn ${parent.id} holds; name both on the turn, or raise a limit`;
  throw new TurngateError("would_deadlock", message, { field: "parentId" });
}

/** A lowered limit or a resumption can close a circle of requests that were accepted. Gives the youngest in one. */
export function deadlockedRequest(state: State): LiveTurn | undefined {
  if (state.numberedRequests.size === 0) return undefined;
  const suspects: LiveTurn[] = [];
  for (const quota of state.quotas.values()) {
    if (quota.holders.size < (quota.maxConcurrent ?? Infinity)) continue;
    for (const holder of quota.holders) if (holder.dependents?.size) suspects.push(holder);
  }
  const isLocked = lockTest(suspects);
  const locked = suspects.filter(({ holding }) => holding.some(isLocked)).flatMap(waitingDependents);
  return locked
    .filter(({ quotas }) => quotas.some(isLocked))
    .sort(byAge)
    .at(-1);
}
