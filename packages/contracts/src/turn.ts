import type { BOUNDS } from "./bounds.ts";
import type {
  AtMost,
  Cores,
  Count,
  Duration,
  Label,
  Lease,
  Name,
  Payload,
  Pid,
  Positive,
  PositiveDuration,
  Time,
} from "./values.ts";

export const TURN_STATES = ["waiting", "running", "suspended", "ended"] as const;
export type TurnState = (typeof TURN_STATES)[number];

export const OUTCOMES = ["completed", "failed", "cancelled", "expired", "lost"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const TURN_KINDS = ["turn", "request", "tool"] as const;
/**
 * A `turn` takes a host slot and the quotas that it names. A `request` takes quotas only. A `tool` is one heavy
 * command: it takes memory, CPU and the pools that it names, but no slot and no place in a thread.
 */
export type TurnKind = (typeof TURN_KINDS)[number];

/** Best first. */
export const PRIORITIES = ["interactive", "normal", "background"] as const;
export type Priority = (typeof PRIORITIES)[number];

/** What a caller submits. Every field is optional, and an unknown field is an error. */
export interface TurnSpec {
  /** Makes the submit repeatable: the same id with the same content returns the same turn. */
  id?: Name;
  kind?: TurnKind;
  /** A thread's turns run one at a time, in order of arrival. */
  threadId?: Name;
  label?: Label;
  /** Default: the parent's, else `normal`. */
  priority?: Priority;
  /** Whose turn it is. Tenants share starts by weight, and may have limits. Default: the parent's. */
  tenant?: Name;
  provider?: Name;
  model?: Name;
  /** A label for the credential that it uses at its provider. It is stored and shown, so never the credential itself. */
  account?: Name;
  pools?: AtMost<typeof BOUNDS.poolsPerTurn, readonly Name[]>;
  estimatedTokens?: Count;
  /** The memory that the turn is expected to reach. */
  memoryBytes?: Count;
  /** The cores that the turn is expected to keep busy, on average. */
  cpuCores?: Cores;
  /** The turn runs a program. With nothing declared or learned it then counts as one core, as a tool does. */
  isCommand?: boolean;
  /** The resident process that will do the work. It is the thread's session, and is watched for as long as it lives. */
  pid?: Pid;
  /** Turns with one profile share what is learned about their memory and CPU. */
  profile?: Name;
  parentId?: Name;
  /** Suspends the parent until this turn ends, and lends this turn the parent's age. */
  blocksParent?: boolean;
  /**
   * The turn from whose work this one is submitted, without being its child. The libraries set it. A request or a tool
   * takes the caller's tenant and priority, and never waits for its slots. An id that is not a started turn's is ignored.
   */
  callerId?: Name;
  /** Makes the turn durable: it waits for the worker of this name, not for the caller. */
  worker?: Name;
  payload?: Payload;
  /** What becomes of a worker's started turn when the worker vanishes. Default: `end`. */
  ifLost?: "end" | "requeue";
  held?: boolean;
  /** Keeps the turn's place in its thread, without starting, until `ready`. */
  preparing?: boolean;
  /** Operator only: skips every limit as soon as the thread allows. */
  startNow?: boolean;
  /** The turn ends `expired` if it has not started by then. */
  waitTimeoutMs?: Duration;
  /** An attempt that runs for longer is stopped, and the turn ends `failed`. Time suspended does not count. */
  runTimeoutMs?: PositiveDuration;
  /** The same, after so long with no request, tool, child, CPU use or `touch`. */
  idleTimeoutMs?: PositiveDuration;
  /** Once it has used more tokens than this, with its requests and children, it is stopped and fails. */
  maxTokens?: Positive;
  /** How long the slot is kept after a timeout or a forced stop, for the holder to finish. Default: the setting. */
  stopGraceMs?: Duration;
  leaseMs?: Lease;
  host?: Name;
  /**
   * The W3C trace that the turn joins. A malformed one is ignored, and it is no part of a repeat's content. Default: in
   * the library the active OpenTelemetry span, over HTTP the header, and else the span of its parent or caller.
   */
  traceparent?: Label;
}

/** The reasons of today. The set is open: show `message` for one that you do not know. */
export type WaitReason =
  | "held"
  | "preparing"
  | "thread_order"
  | "holder_away"
  | "backoff"
  | "paused"
  | "usage_window"
  | "budget"
  | "cooldown"
  | "provider_limit"
  | "model_limit"
  | "pool_limit"
  | "tenant_limit"
  | "rate_limit"
  | "capacity"
  | "tool_limit"
  | "host_load"
  | "host_memory"
  | "host_cpu"
  | "delegated"
  | (string & {});

export interface WaitingOn {
  reason: WaitReason;
  /** The one sentence that every client shows. */
  message: string;
  /** 1 for the first waiting turn of its kind. `null` for a started turn, which is in no line. */
  position: Positive | null;
  /** Ids of turns that this one waits for, where there are particular ones. At most ten. */
  blockedBy: readonly Name[];
  estimatedStartAt: Time | null;
}

export interface Usage {
  /** All of the input, cached or not. */
  inputTokens?: Count;
  /** The part of `inputTokens` that was read from the provider's cache. */
  cachedInputTokens?: Count;
  /** The part of `inputTokens` that was written to the provider's cache. */
  cacheWriteTokens?: Count;
  outputTokens?: Count;
  /** The provider limits output apart from input, so only the input is charged to its and the model's `tokensPerMinute`. */
  outputLimitedApart?: boolean;
  /** The provider's limit leaves out reads from its cache, so `cachedInputTokens` are charged to no `tokensPerMinute`. */
  cachedInputExempt?: boolean;
}

/** The codes of today. The set is open: show `message` for one that you do not know. */
export type EndCode =
  | "error"
  | "exit"
  | "removed"
  | "stopped"
  | "forced"
  | "run_timeout"
  | "idle_timeout"
  | "wait_timeout"
  | "shutdown"
  | "holder_lost"
  | "attempts_exhausted"
  | "parent_ended"
  | "deadlock"
  | "out_of_memory"
  | "budget_exceeded"
  | (string & {});

export interface EndReason {
  code: EndCode;
  message: string;
}

/** Milliseconds, by the reason of the wait. */
export type Waits = Readonly<Record<string, number>>;

/** A turn as it stood at one commit. Times are RFC 3339. */
export interface Turn {
  id: Name;
  /** Its number, in the order in which all turns were submitted. */
  seq: Positive;
  /** Set once a move has reordered its thread, where it then stands as if this were its `seq`. */
  place?: Positive;
  kind: TurnKind;
  threadId: Name | null;
  label: Label | null;
  priority: Priority;
  tenant: Name | null;
  provider: Name | null;
  model: Name | null;
  account: Name | null;
  pools: AtMost<typeof BOUNDS.poolsPerTurn, readonly Name[]>;
  estimatedTokens: Count | null;
  memoryBytes: Count | null;
  cpuCores: Cores | null;
  profile: Name | null;
  parentId: Name | null;
  blocksParent: boolean;
  callerId: Name | null;
  worker: Name | null;
  /** Absent when none was submitted, and in lists and events. */
  payload?: Payload;
  ifLost: "end" | "requeue";
  held: boolean;
  preparing: boolean;
  startNow: boolean;
  waitTimeoutMs: Duration | null;
  runTimeoutMs: PositiveDuration | null;
  idleTimeoutMs: PositiveDuration | null;
  maxTokens: Positive | null;
  leaseMs: Lease;
  host: Name | null;
  /** The span in which its work belongs: that of this attempt, if the service records one, or else the one that it joined. */
  traceparent?: Label;
  state: TurnState;
  outcome: Outcome | null;
  /** Set once the turn has ended, unless it completed. */
  endReason: EndReason | null;
  /** How many times the turn has started. */
  attempt: Count;
  /** Of those, how many its worker gave up by closing cleanly. They do not count toward `maxAttempts`. */
  excusedAttempts: Count;
  /** Attempts that a provider refused, with a 429 or an overload. */
  rateLimited: Count;
  stop: "requested" | "forced" | null;
  /** Why the turn was asked to stop. */
  stopReason: EndReason | null;
  /** The guard keeps this tool, or a command of this turn, standing still. */
  paused: boolean;
  /** How long the guard has done so, in all. */
  pausedMs: number;
  /** The session or turn from inside which an operator started or force-stopped it. */
  operatedBy: Label | null;
  /** What its holder reported, or else `requestUsage`. */
  usage: Usage | null;
  /** What its requests have reported, added up. */
  requestUsage: Usage | null;
  /** The most memory that its processes and blocking children were seen to use. */
  peakBytes: number | null;
  /** The CPU time that its processes were seen to use, in all attempts. */
  cpuMs: number | null;
  /** How long it has waited for each reason, in all attempts. */
  waitedMs: Waits;
  canStartNow: boolean;
  submittedAt: Time;
  startedAt: Time | null;
  endedAt: Time | null;
  /** On a running turn: what the first of its waiting requests and tools waits for. */
  waitingOn: WaitingOn | null;
}

/** The one check for "show this turn as queued". */
export function isQueued(turn: Pick<Turn, "state">): boolean {
  return turn.state === "waiting";
}

/** From its submit to its last start, and from then on. One that has not started has no `ranMs`. */
export function spansOf(
  { submittedAt, startedAt, endedAt }: Pick<Turn, "submittedAt" | "startedAt" | "endedAt">,
  nowMs: number,
): { beforeMs: number; ranMs: number | null } {
  const endMs = endedAt === null ? nowMs : Date.parse(endedAt);
  const startMs = startedAt === null ? null : Date.parse(startedAt);
  return { beforeMs: (startMs ?? endMs) - Date.parse(submittedAt), ranMs: startMs === null ? null : endMs - startMs };
}
