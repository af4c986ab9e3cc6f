import { type BackoffBody, type FinishBody, NOTHING_USED, type Turn } from "@turngate/contracts";
import type { Client } from "../client.ts";
import type { LeaseRenewer } from "../leases.ts";
import { hasCode, type RetryPolicy } from "../retry.ts";
import type { Timers } from "../timers.ts";
import type { SpanFinder } from "../trace-context.ts";
import type { WaitGroup } from "../wait-group.ts";
import type { RunOptions, Work } from "../work-types.ts";
import type { Sequence } from "./sequence.ts";

/** How long a caller who gives up is kept waiting for the service to confirm it. */
export const GIVE_UP_MS = 2000;

export type Observers = Pick<RunOptions, "signal" | "onWait" | "onConnection">;

/** A started turn in this process's hands: a ticket, or a worker's assignment. */
export interface HeldTurn {
  readonly id: string;
  readonly attempt: number;
  readonly session?: string;
  readonly signal: AbortSignal;
  readonly interrupted: boolean;
  readonly observers: Observers;
  registerProcess(pid: number): Promise<void>;
  /** Whether the service has taken this start back. */
  readonly isLost: boolean;
  readonly isReleased: boolean;
  /** Called when the work is no longer waited for. */
  onEvicted?: (reason: unknown) => void;
  /** Must not reject. With `cooldown`, backs off first. Gives the ended turn, if the service answered. */
  release(body: FinishBody, cooldown?: BackoffBody): Promise<Turn | undefined>;
}

/** What the runs and workers of one gate share. */
export interface GateContext {
  client: Client;
  leases: LeaseRenewer;
  timers: Timers;
  tickets: { readonly size: number };
  /** Work that closing gives a little time to end. */
  runs: WaitGroup;
  finishes: WaitGroup;
  tracksCurrentTurn: boolean;
  findSpan: SpanFinder | undefined;
  /** Aborts when the gate closes. */
  closing: AbortSignal;
  /** What keeps a batch's submits in order, unless the transport does. */
  newSequence(): Sequence | undefined;
  /** Runs a ticket, and does not wait for its parent afterwards. */
  run<Result>(options: RunOptions, work: Work<Result>, sequence?: Sequence): Promise<Result>;
}

/**
 * Ends a start. A backoff is a holder's only way to cool a scope down, so `cooldown` makes one just before.
 * It never rejects: a lease or the worker's next attach settles a turn that the service was not told of.
 */
export function finishStart(
  client: Client,
  { id, attempt, session }: HeldTurn,
  body: FinishBody,
  cooldown: BackoffBody | undefined,
  policy: RetryPolicy,
): Promise<Turn | undefined> {
  const ignore = (): undefined => undefined;
  const finish = (): Promise<Turn> => client.call("finish", { id, attempt, ...body }, policy);
  if (!cooldown) return finish().catch(ignore);
  // A short cooldown may be over before the finish lands, and the start that follows it has used no tokens.
  const finishNext = (): Promise<Turn> => client.call("finish", { ...body, id, session, usage: NOTHING_USED }, policy);
  return client
    .call("backoff", { ...cooldown, id, attempt, usage: body.usage }, policy)
    .then(finish, finish)
    .catch((error) => (hasCode(error, "stale_attempt") ? finishNext() : undefined))
    .catch(ignore);
}

/** Whether the start with this number is over, or was taken back. */
export function isGone(turn: Turn, attempt: number): boolean {
  return turn.state === "ended" || turn.state === "waiting" || turn.attempt !== attempt;
}

/** A turn that someone suspended before its work began has no slot to do the work in. */
export function lacksSlot(turn: Turn): boolean {
  return turn.state === "waiting" || (turn.state === "suspended" && turn.stop === null);
}
