import { PRIORITIES, type Priority, type TurnRecord } from "@turngate/contracts";

// Who goes next. Nothing else compares two turns, and nothing here knows of room. The rank is strict; shares/ says when
// it is another priority's or tenant's go instead.

/** A priority as a number: the lower, the better. */
export const levelOf = (priority: Priority = "normal"): number => PRIORITIES.indexOf(priority);
export const INTERACTIVE = levelOf("interactive");
export const NORMAL = levelOf("normal");

export interface Aged {
  /** The sequence number that orders the turn: its own, or its parent's. */
  age: number;
  seq: number;
}

export interface Ranked extends Aged {
  resuming: boolean;
  overdue: boolean;
  kind: string;
  level: number;
}

export function byAge(a: Aged, b: Aged): number {
  return a.age - b.age || a.seq - b.seq;
}

/**
 * Turns that resume, then those that were passed too often, then tools, then the rest. Of each, the best priority and
 * then the oldest first. Priority does not count among the overdue, or it could starve them again.
 */
export function byRank(a: Ranked, b: Ranked): number {
  return (
    Number(b.resuming) - Number(a.resuming) ||
    Number(b.overdue) - Number(a.overdue) ||
    Number(b.kind === "tool") - Number(a.kind === "tool") ||
    (a.overdue ? 0 : a.level - b.level) ||
    byAge(a, b)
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
