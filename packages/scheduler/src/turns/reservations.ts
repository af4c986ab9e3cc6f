import type { Reservation } from "@turngate/contracts";
import { type LiveTurn, Quota, type Scope } from "../state/model.ts";
import type { State } from "../state/state.ts";

// An overdue turn's reservation, as it is stored and indexed. line/overdue.ts says when one is made and when it lapses.

function scopesOf(state: State, { progress }: LiveTurn): Scope[] {
  const keys = progress.reservation?.scopes ?? [];
  return keys.flatMap<Scope>(
    (key) => state.quotas.get(key) ?? [...state.hosts.values()].filter((host) => host.key === key),
  );
}

export function indexReservation(state: State, turn: LiveTurn): void {
  const { reservation } = turn.progress;
  if (!reservation?.scopes.length) return;
  for (const scope of scopesOf(state, turn))
    if (!scope.reservers.includes(turn)) scope.reservers = [...scope.reservers, turn].sort((a, b) => a.seq - b.seq);
  state.reservations.set(turn, reservation.untilMs);
}

/** Replaces a turn's reservation, and wakes whoever may use what it gives up. */
export function setReservation(state: State, turn: LiveTurn, reservation: Reservation | undefined): void {
  if (turn.progress.reservation === reservation) return;
  for (const scope of scopesOf(state, turn)) {
    scope.reservers = scope.reservers.filter((each) => each !== turn);
    if (scope instanceof Quota) state.lanes.wake(scope.waitlist);
  }
  state.reservations.set(turn, undefined);
  turn.progress.reservation = reservation;
  indexReservation(state, turn);
  state.journal.store(turn);
}

/** Gives up the room, and remembers the lapses. */
export function release(state: State, turn: LiveTurn): void {
  const held = turn.progress.reservation;
  if (held?.scopes.length) setReservation(state, turn, { ...held, scopes: [] });
}

/** Nothing is kept through a pause or a cooldown, which may last for days. */
export function releaseWhere(state: State, isHeldUp: (turn: LiveTurn) => boolean): void {
  for (const turn of [...state.reservations.keys()].filter(isHeldUp)) release(state, turn);
}
