import type { ProcessIdentity } from "./host.ts";
import type { EndReason, Outcome, Priority, TurnSpec, TurnState, Usage, WaitReason, Waits } from "./turn.ts";

// These shapes are the stored format. A field may be added if it is optional; none may change meaning.

/** What was first submitted, with the payload replaced by its digest. It never changes. */
export interface StoredSpec extends Omit<TurnSpec, "id" | "payload" | "traceparent"> {
  payloadDigest?: string;
}

/** What a started turn was charged on one quota, until `finish` settles it. */
export interface Charge {
  quota: string;
  tokens: number;
}

/** An attempt that its provider refused, with a 429 or an overload. */
export interface Throttle {
  /** Its number, by which one attempt counts once. */
  attempt?: number;
  /** How many refusals it stands for, once older ones have been folded into it. Default: 1. */
  count?: number;
  provider: string;
  /** How many had a slot on the provider at that moment. */
  concurrency: number;
  startedWallMs: number;
  endedWallMs: number;
}

/** Room that is kept for an overdue turn. */
export interface Reservation {
  /** The keys of the quotas and the host. None after a lapse. */
  scopes: string[];
  untilMs: number;
  lapses: number;
}

/**
 * What has become of a turn. Fields named `…WallMs` are wall-clock times, only ever shown.
 * Other times are on the service's own clock, which no step of the wall clock moves.
 */
export interface Progress {
  state: TurnState;
  /** The sequence number that orders the turn: its own, or that of the parent that lent it. */
  age: number;
  /** Its place in its thread, once `move` has changed it from `seq`. */
  place?: number;
  /** Named, inherited or updated. Absent for `normal`. */
  priority?: Priority;
  /** Named or inherited. */
  tenant?: string;
  /** What `update` has put in place of the spec's. `null` for none. */
  label?: string | null;
  /** `update` has stored a payload. */
  payloadUpdated?: true;
  /** The digest of that payload. */
  payloadDigest?: string;
  attempt: number;
  submittedWallMs: number;
  startedWallMs?: number;
  endedWallMs?: number;
  /** Of all but requests. */
  submittedAtMs?: number;
  startedAtMs?: number;
  /** On the service's clock less all time asleep. */
  expiresAtAwakeMs?: number;
  /** While it runs: when its `runTimeoutMs` is up, on the same clock. */
  timesOutAtAwakeMs?: number;
  /** While it is suspended: what is left of its `runTimeoutMs`. */
  runLeftMs?: number;
  /** When it is ended, whatever its holder does. On the same clock. */
  evictAtAwakeMs?: number;
  outcome?: Outcome;
  /** Absent where the outcome and `stop` say it all: see `endReasonOf`. */
  endReason?: EndReason;
  stop?: "requested" | "forced";
  /** Absent for a plain `cancel` or `force-stop`. */
  stopReason?: EndReason;
  held?: true;
  preparing?: true;
  startNow?: true;
  /** The ticket's lease lapsed while it waited. */
  away?: true;
  /** Has run before, and so is first in its thread. */
  returned?: true;
  notBeforeMs?: number;
  /** Later arrivals have passed it too often, so it goes first. */
  overdue?: true;
  reservation?: Reservation;
  /** The attempt of the parent that submitted this turn is over. */
  orphaned?: true;
  /** A tool that is inside another tool, at any depth. */
  nested?: true;
  /**
   * Set when an agent's command started this turn, and the agent runs inside a tool. The command stops counting once it is quiet,
   * but the tool still waits for this turn, so the tool is taken for its caller.
   */
  insideToolId?: string;
  /** Where `backoff` or `update` moved the turn. */
  route?: { provider?: string; model?: string };
  host?: string;
  /** The worker instance that the turn was started on. */
  instance?: string;
  /** The session that accepted the start. */
  acknowledgedBy?: string;
  /** The bound of the worker that last accepted it. */
  maxAttempts?: number;
  /** Its worker has closed cleanly, so this attempt will be excused. */
  handedBack?: true;
  /** Attempts that do not count toward `maxAttempts`. */
  excusedAttempts?: number;
  process?: ProcessIdentity;
  /** The session whose processes do its work. */
  sessionId?: string;
  /** The session's events start and end it, so once started it needs no lease. */
  heldBySession?: true;
  operatedBy?: string;
  /** The embedding process that holds this ticket, until it ends. */
  embeddedIn?: ProcessIdentity;
  /** Open `suspend` keys, each with the id of the turn waited for, and its lease if it has one. */
  suspensions?: [key: string, on: string | null, leaseMs?: number][];
  /** Quotas on which this attempt's requests or tools stand in for it, or which a nested tool shares with its parent. */
  yielded?: string[];
  charges?: Charge[];
  usage?: Usage;
  /** The sum of what was reported with its backoffs. */
  retriedUsage?: Usage;
  requestUsage?: Usage;
  /** What of its own usage has been counted against budgets, as of its last backoff. */
  countedUsage?: Usage;
  /** The ids of the turns above it whose `maxTokens` covers it, and how much of its own `maxTokens` is used. */
  coveredBy?: string[];
  spentTokens?: number;
  peakBytes?: number;
  /** Of the guard's pauses that are over. */
  pausedMs?: number;
  /** The latest of them, oldest first. Only the timeline reads them. */
  pausedWallMs?: [from: number, to: number][];
  cpuMs?: number;
  /** Up to when the turn was last stored. */
  waitedMs?: Waits;
  /** What it waited for then, and when that was. A restart charges the time since to this reason. */
  waiting?: [reason: WaitReason, atMs: number];
  /** The W3C trace context of the call that first submitted it. */
  traceparent?: string;
  /** The limit that last refused the turn before a start, and how long it had been in line. Only reports read it. */
  waitedFor?: { reason: string; name: string; ms: number };
  /** This attempt's suspensions, oldest first, as wall-clock times. The last may be open. Only reports and the timeline read them. */
  suspendedWallMs?: [from: number, to?: number][];
  /** The latest few, oldest first. */
  throttles?: Throttle[];
}

export interface TurnRecord {
  seq: number;
  id: string;
  spec: StoredSpec;
  progress: Progress;
}

export function labelOf({ spec, progress }: TurnRecord): string | null {
  return progress.label === undefined ? (spec.label ?? null) : progress.label;
}

/** How often providers have refused the turn. History, the report and the metrics all count these. */
export function refusalsOf({ throttles = [] }: Progress): number {
  return throttles.reduce((total, { count = 1 }) => total + count, 0);
}

export function hasPayload({ spec, progress }: TurnRecord): boolean {
  return spec.payloadDigest !== undefined || progress.payloadUpdated === true;
}

/** Everything but turns is stored as JSON values by key: settings, hosts, quotas, the clock. */
export type Entry = [key: string, value: unknown];

/** What one commit writes, all of it or none. A turn is in `added` or `updated`, never both. */
export interface Changes {
  added: TurnRecord[];
  updated: TurnRecord[];
  /** The payloads of added and updated turns, as JSON text. Each `seq` comes once, and replaces what it had. */
  payloads: [seq: number, json: string][];
  /** A `null` value deletes the key. */
  entries: Entry[];
}

/** All that the scheduler is rebuilt from. */
export interface StoredState {
  /** Turns that have not ended, by `seq`. */
  turns: TurnRecord[];
  entries: Entry[];
}
