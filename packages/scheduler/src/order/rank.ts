import { PRIORITIES, type Priority, type TurnRecord } from "@turngate/contracts";

// The order within one priority and tenant, which is strict. fair-line.ts takes priorities and tenants in turn.
// Nothing else compares two turns, and nothing in this folder knows of room.

/** A priority as a number: the lower, the better. */
export const levelOf = (priority: Priority = "normal"): number => PRIORITIES.indexOf(priority);
export const INTERACTIVE = levelOf("interactive");
export const NORMAL = levelOf("normal");
export const BACKGROUND = levelOf("background");

export interface Aged {
  /** The sequence number that orders the turn: its own, or its parent's. */
  age: number;
  seq: number;
}

export interface Ranked extends Aged {
  resuming: boolean;
  overdue: boolean;
  /** It is a request, a tool or a blocking child of a started turn. */
  hasBegun: boolean;
  level: number;
}

export function byAge(a: Aged, b: Aged): number {
  return a.age - b.age || a.seq - b.seq;
}

/** Work that has begun, and then the oldest thread. */
export function withinFlow(a: Ranked, b: Ranked): number {
  return Number(b.hasBegun) - Number(a.hasBegun) || byAge(a, b);
}

/** Turns that resume, then overdue ones as they arrived, then the rest by priority. */
export function byRank(a: Ranked, b: Ranked): number {
  return (
    Number(b.resuming) - Number(a.resuming) ||
    Number(b.overdue) - Number(a.overdue) ||
    (a.overdue ? a.seq - b.seq : a.level - b.level || withinFlow(a, b))
  );
}

export function isAhead(a: Ranked, b: Ranked): boolean {
  return byRank(a, b) < 0;
}

export const placeOf = ({ seq, progress }: TurnRecord): number => progress.place ?? seq;

/** Within a thread: a turn that has run before, then the rest in order of arrival, or as they were moved. */
export function byThreadOrder(a: TurnRecord, b: TurnRecord): number {
  if (a.progress.returned !== b.progress.returned) return a.progress.returned ? -1 : 1;
  return placeOf(a) - placeOf(b) || a.seq - b.seq;
}
