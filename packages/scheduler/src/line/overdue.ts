import { pauseOf } from "../limits/pause.ts";
import { windowShortage } from "../limits/windows.ts";
import { spentBudgetOf } from "../quotas/budgets.ts";
import { isCoolingDown } from "../quotas/cooldown.ts";
import type { Lane, LiveTurn } from "../state/model.ts";
import { leastBusy } from "../state/placement.ts";
import type { State } from "../state/state.ts";
import { update } from "../turns/indexes.ts";
import { release, setReservation } from "../turns/reservations.ts";
import { hostVerdict } from "./verdict.ts";

// Rule 4: a turn that has been passed too often is overdue. It goes first, and reserves what it needs.
//
// A reservation lapses, since it could be what the turn in the way needs. For example, an overdue turn keeps the only
// slot while it waits for a pool, and the pool's holder waits for a child. Each term is twice as long as the last, so
// that one of them outlasts the longest turn in the way.

export const MAX_PASSES = 8;
const FIRST_TERM_INTERVALS = 4;
const LEAST_TERM_MS = 1000;
/** A bucket of tokens takes a minute to fill, whatever the pacing interval. */
const LEAST_TERM_FOR_TOKENS_MS = 120_000;

/**
 * How often a lane's head may be passed. One that is only too large for the room that is free is not passed at first, or
 * a tenant with large requests would get one start in nine, whatever its weight. But it may not fit for hours, so after
 * each lapse twice as many may pass it.
 */
export function passesAllowed({ head }: Lane, isTooLarge: boolean, mayReserveAtOnce: boolean): number {
  if (!isTooLarge) return MAX_PASSES;
  const lapses = head.progress.reservation?.lapses ?? 0;
  return lapses === 0 && mayReserveAtOnce ? 0 : MAX_PASSES * 2 ** Math.max(0, lapses - 1);
}

export function makeOverdue(state: State, turn: LiveTurn): void {
  update(state, turn, (progress) => {
    progress.overdue = true;
  });
}

/** It waits for something that no turn's end will bring nearer, and so is neither passed nor has anything kept. */
export function isHeldUp(state: State, turn: LiveTurn): boolean {
  if (turn.resuming) return false;
  const hold = pauseOf(state, turn) ?? windowShortage(state, turn);
  return (
    hold !== undefined ||
    turn.quotas.some((quota) => isCoolingDown(quota, state.time.nowMs) || spentBudgetOf(state, quota))
  );
}

/**
 * Call for an overdue turn that has been refused. It reserves the host first, and its quotas once it has room there:
 * running turns take quotas for their requests, and may have to before the host can have room.
 */
export function reserve(state: State, turn: LiveTurn): void {
  if (isHeldUp(state, turn)) return release(state, turn);
  const { scopes: held = [], lapses = 0, untilMs = 0 } = turn.progress.reservation ?? {};
  const verdict = hostVerdict(state, turn);
  const hasRoom = Array.isArray(verdict);
  const hosts = !hasRoom ? verdict.scopes : turn.needsHost ? [leastBusy(verdict).host] : [];
  const quotas = turn.quotas.filter(({ key }) => hasRoom || held.includes(key));
  const scopes = [...hosts, ...quotas].map(({ key }) => key);
  if (scopes.length === held.length && scopes.every((key) => held.includes(key))) return;
  const leastMs = turn.quotas.some(({ tokenRate }) => tokenRate) ? LEAST_TERM_FOR_TOKENS_MS : LEAST_TERM_MS;
  const termMs = Math.max(leastMs, state.settings.pacing.intervalMs * FIRST_TERM_INTERVALS) * 2 ** lapses;
  setReservation(state, turn, { scopes, untilMs: held.length > 0 ? untilMs : state.time.nowMs + termMs, lapses });
}

export function lapseReservations(state: State): void {
  for (const turn of state.reservations.takeDue(state.time.nowMs)) {
    update(state, turn, (progress) => {
      progress.overdue = undefined;
      setReservation(state, turn, { scopes: [], untilMs: 0, lapses: (progress.reservation?.lapses ?? 0) + 1 });
    });
  }
}
