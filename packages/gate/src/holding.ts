import { type FinishBody, type Turn, TurngateError } from "@turngate/contracts";
import type { LeaseKeeper } from "./leases.ts";
import type { Link } from "./link.ts";
import type { Tally } from "./tally.ts";
import type { RunOptions, Work } from "./types.ts";

/** How long a caller who gives up is kept waiting for the service to confirm it. */
export const GIVE_UP_MS = 2000;

export type Observers = Pick<RunOptions, "signal" | "onWait" | "onConnection">;

/** A started turn in this process's hands: a ticket, or a worker's assignment. */
export interface Holding {
  readonly id: string;
  readonly attempt: number;
  readonly signal: AbortSignal;
  readonly interrupted: boolean;
  readonly observers: Observers;
  registerProcess(pid: number): Promise<void>;
  /** Must not reject. */
  release(outcome: FinishBody["outcome"]): Promise<void>;
}

/** What the runs and workers of one gate share. */
export interface Desk {
  link: Link;
  leases: LeaseKeeper;
  tickets: ReadonlyMap<string, unknown>;
  /** Work that closing gives a little time to end. */
  runs: Tally;
  finishes: Tally;
  /** Runs a ticket, and does not wait for its parent afterwards. */
  run<Result>(options: RunOptions, work: Work<Result>): Promise<Result>;
}

export function endedError({ id, outcome }: Pick<Turn, "id" | "outcome">): TurngateError {
  switch (outcome) {
    case "cancelled":
      return new TurngateError("cancelled", `Turn ${id} was cancelled`);
    case "expired":
      return new TurngateError("expired", `Turn ${id} did not start within its wait timeout`);
    case "lost":
      return new TurngateError("lost", `Turn ${id} was lost: the service no longer holds its place`);
    default:
      return new TurngateError("wrong_state", `Turn ${id} has already ended ${outcome}: use a new id`);
  }
}

export function stopError(id: string): TurngateError {
  return new TurngateError("cancelled", `Turn ${id} was asked to stop`);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof TurngateError && codes.includes(error.code);
}

/** Whether the start with this number is over, or was taken back. */
export function isGone(turn: Turn, attempt: number): boolean {
  return turn.state === "ended" || turn.state === "waiting" || turn.attempt !== attempt;
}

/** A turn that someone suspended before its work began has no slot to do the work in. */
export function lacksSlot(turn: Turn): boolean {
  return turn.state === "waiting" || (turn.state === "suspended" && turn.stop === null);
}
