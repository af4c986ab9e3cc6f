import type { Reservation } from "@turngate/contracts";
import { isAhead } from "../order/rank.ts";
import { Host, type Lane, type LiveTurn, Quota, type Scope } from "../state/model.ts";
import type { State } from "../state/state.ts";

// Reservation with backfilling.
//
// A turn takes all its limits at once, and later turns may use what it cannot. So it could starve: its limits may
// never have room at the same moment, or small turns may never leave enough for it. Room is therefore reserved:
//
// - A turn *misses* when what it waited for comes free and something else is short. That room is then kept for it.
//   A host's is kept at the first miss. A quota's is kept from the third, and only from a miss that involves a pool or a tenant:
//   running turns need quotas in order to finish, and a provider and its model come free together.
// - A turn that is too large for a host has the room kept as it comes free.
// - A tool needs no reservation on a host, where the first in line always has its room kept (kept.ts).
//
// Each scope keeps room for one turn, the first in order that asks, and only from the turns behind it. A turn that is
// stuck on one limit never misses, so it keeps nothing and hides nobody.
//
// Kept for good, the room could be what the turn in the way needs. So a reservation lapses after a term, and the next
// lasts twice as long. After a lapse, small turns have a host to themselves for as long as it was kept from them.
//
// The bound: if each limit comes free within H, a term outlasts them all after log2(limits × H ÷ first term) lapses.
// The turn misses each limit at most once in a term, besides two misses of grace.

const MISSES_OF_GRACE = 2;
const FIRST_TERM_INTERVALS = 4;

function termMs({ settings }: State, lapses: number): number {
  return Math.max(1000, settings.pacing.intervalMs * FIRST_TERM_INTERVALS) * 2 ** lapses;
}

function scopesOf(state: State, { progress }: LiveTurn): Scope[] {
  const keys = progress.reservation?.scopes ?? [];
  return keys.flatMap<Scope>(
    (key) => state.quotas.get(key) ?? [...state.hosts.values()].filter((host) => host.key === key),
  );
}

export function indexReservation(state: State, turn: LiveTurn): void {
  const { reservation } = turn.progress;
  if (!reservation?.scopes.length) return;
  for (const scope of scopesOf(state, turn)) scope.reservedFor = turn;
  state.reservations.set(turn, reservation.untilMs);
}

/** Replaces a turn's reservation, and wakes whoever may use what it gives up. */
export function setReservation(state: State, turn: LiveTurn, reservation: Reservation | undefined): void {
  if (turn.progress.reservation === reservation) return;
  for (const scope of scopesOf(state, turn)) {
    scope.reservedFor = null;
    if (scope instanceof Quota) state.line.wake(scope.waitlist);
    else state.hostsChanged = true;
  }
  state.reservations.set(turn, undefined);
  turn.progress.reservation = reservation;
  indexReservation(state, turn);
  state.journal.store(turn);
}

/** Gives up the room, or one scope's, and remembers the lapses. */
export function release(state: State, turn: LiveTurn, only?: Scope): void {
  const held = turn.progress.reservation;
  if (!held?.scopes.length) return;
  setReservation(state, turn, { ...held, scopes: held.scopes.filter((key) => only && key !== only.key) });
}

function reserve(state: State, turn: LiveTurn, scope: Scope, isTooLarge?: true): void {
  const rival = scope.reservedFor;
  if (rival !== null && !isAhead(turn, rival)) return;
  if (rival !== null) release(state, rival, scope);
  // A tool that loses this quota keeps no room on its host.
  if (scope instanceof Quota && state.numbered.tool.size > 0) state.hostsChanged = true;
  const { scopes = [], lapses = 0 } = turn.progress.reservation ?? {};
  const term = scopes.length > 0 ? turn.progress.reservation : undefined;
  const untilMs = term?.untilMs ?? state.time.nowMs + termMs(state, lapses);
  setReservation(state, turn, {
    scopes: [...scopes, scope.key],
    untilMs,
    lapses,
    tooLarge: term?.tooLarge ?? isTooLarge,
  });
}

/** The lane's head has room at `freed`, which it waited for, and none at `short`. */
export function noteMiss(state: State, lane: Lane, freed: Scope, short: Scope): void {
  const counts = [freed, short].some((scope) => scope instanceof Host || scope.isNarrow);
  if (freed instanceof Host ? lane.head.kind === "turn" : counts && ++lane.misses > MISSES_OF_GRACE)
    reserve(state, lane.head, freed);
}

/** The turn has a slot on this host, but no room for its size. */
export function noteTooLarge(state: State, turn: LiveTurn, host: Host): void {
  host.shortAtPass = state.passes;
  if (turn.kind === "turn" && state.time.nowMs >= (host.record.backfillUntilMs ?? 0)) reserve(state, turn, host, true);
}

export function lapseReservations(state: State): void {
  for (const turn of state.reservations.takeDue(state.time.nowMs)) {
    const { lapses, tooLarge } = turn.progress.reservation as Reservation;
    for (const host of tooLarge ? scopesOf(state, turn) : []) {
      if (!(host instanceof Host)) continue;
      host.record.backfillUntilMs = state.time.nowMs + termMs(state, lapses);
      state.saveHost(host);
    }
    setReservation(state, turn, { scopes: [], untilMs: 0, lapses: lapses + 1 });
  }
}

/** Nothing is kept through a pause or a cooldown, which may last for days. */
export function releaseWhere(state: State, isHeldUp: (turn: LiveTurn) => boolean): void {
  for (const turn of [...state.reservations.keys()].filter(isHeldUp)) release(state, turn);
}
