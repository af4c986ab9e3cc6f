import * as Schema from "effect/Schema";
import { BOUNDS } from "../bounds.ts";
import { formatBytes } from "../text/format.ts";
import type * as Types from "../turn.ts";
import { OUTCOMES, PRIORITIES, TURN_KINDS, TURN_STATES } from "../turn.ts";
import { checkJson } from "./decoding/json.ts";
import { invalid, show } from "./decoding/refusals.ts";
import { Duration, Flag, integer, Label, Name, number, object, oneOf, optional, Pid } from "./fields.ts";

export const Kind = oneOf(...TURN_KINDS);
const Cores = number(0, BOUNDS.cpuCores);
export const Priority = oneOf(...PRIORITIES);
export const Outcome = oneOf(...OUTCOMES);
const Timeout = integer(1, BOUNDS.durationMs);
const IfLost = oneOf("end", "requeue");
export const Lease = integer(BOUNDS.minLeaseMs, BOUNDS.maxLeaseMs);
export const State = oneOf(...TURN_STATES);
export const Reason: Schema.Schema<Types.WaitReason> = Name;

export const Time: Schema.Schema<string> = Schema.String.annotations({
  jsonSchema: { type: "string", format: "date-time" },
});

export const Payload: Schema.Schema<unknown> = Schema.Unknown.annotations({
  description: `any JSON of at most ${formatBytes(BOUNDS.payloadBytes)} and ${BOUNDS.jsonDepth} levels`,
  jsonSchema: { type: ["object", "array", "string", "number", "boolean", "null"] },
});

const Pools: Schema.Schema<readonly string[]> = Schema.Array(Name).pipe(
  Schema.maxItems(BOUNDS.poolsPerTurn, {
    description: `a list of at most ${BOUNDS.poolsPerTurn} names, each 1 to ${BOUNDS.nameLength} characters without control characters`,
  }),
);

export const Usage = object<Types.Usage>(
  {
    inputTokens: optional(integer(0)),
    cachedInputTokens: optional(integer(0)),
    cacheWriteTokens: optional(integer(0)),
    outputTokens: optional(integer(0)),
    outputLimitedApart: optional(Schema.Boolean),
    cachedInputExempt: optional(Schema.Boolean),
  },
  "Usage",
);

export const TurnSpec = object<Types.TurnSpec>({
  id: optional(Name),
  kind: optional(Kind),
  threadId: optional(Name),
  label: optional(Label),
  priority: optional(Priority),
  tenant: optional(Name),
  provider: optional(Name),
  model: optional(Name),
  account: optional(Name),
  pools: optional(Pools),
  estimatedTokens: optional(integer(0)),
  memoryBytes: optional(integer(0)),
  cpuCores: optional(Cores),
  isCommand: optional(Flag),
  pid: optional(Pid),
  profile: optional(Name),
  parentId: optional(Name),
  blocksParent: optional(Flag),
  callerId: optional(Name),
  worker: optional(Name),
  payload: optional(Payload),
  ifLost: optional(IfLost),
  held: optional(Flag),
  preparing: optional(Flag),
  startNow: optional(Flag),
  waitTimeoutMs: optional(Duration),
  runTimeoutMs: optional(Timeout),
  idleTimeoutMs: optional(Timeout),
  stopGraceMs: optional(Duration),
  leaseMs: optional(Lease),
  host: optional(Name),
});

/** The rules that span fields, and those of the payload. */
export function refineTurnSpec(spec: Types.TurnSpec): void {
  for (const field of ["model", "account"] as const) {
    if (spec[field] !== undefined && spec.provider === undefined)
      throw invalid([field], "needs a provider: set provider too");
  }
  if (spec.blocksParent === true && spec.parentId === undefined) {
    throw invalid(["blocksParent"], "needs a parent: set parentId too");
  }
  if (spec.blocksParent === true && spec.kind === "tool") {
    throw invalid(["blocksParent"], "does not apply to a tool, whose parent keeps its slot: leave it out");
  }
  if (spec.pid !== undefined && (spec.kind ?? "turn") !== "turn") {
    throw invalid(["pid"], "applies only to a turn: leave it out, and register the process once it has started");
  }
  if (spec.ifLost !== undefined && spec.worker === undefined) {
    throw invalid(["ifLost"], "applies only to a worker's turn: set worker too, or leave it out");
  }
  if (spec.pools !== undefined) {
    const repeated = spec.pools.find((pool, index, pools) => pools.indexOf(pool) !== index);
    if (repeated !== undefined) throw invalid(["pools"], `names ${show(repeated)} twice: name each pool once`);
    // The caller may go on to change its own list.
    spec.pools = [...spec.pools];
  }
  checkPayload(spec.payload);
}

export function checkPayload(payload: unknown): void {
  if (payload !== undefined) checkJson(payload, ["payload"], BOUNDS.payloadBytes);
}

const EndReason = object<Types.EndReason>({ code: Name, message: Schema.String }, "EndReason");

const WaitingOn = object<Types.WaitingOn>(
  {
    reason: Reason,
    message: Schema.String,
    position: Schema.NullOr(integer(1)),
    blockedBy: Schema.Array(Name),
    estimatedStartAt: Schema.NullOr(Time),
  },
  "WaitingOn",
);

export const Turn = object<Types.Turn>(
  {
    id: Name,
    kind: Kind,
    threadId: Schema.NullOr(Name),
    label: Schema.NullOr(Label),
    priority: Priority,
    tenant: Schema.NullOr(Name),
    provider: Schema.NullOr(Name),
    model: Schema.NullOr(Name),
    account: Schema.NullOr(Name),
    pools: Pools,
    estimatedTokens: Schema.NullOr(integer(0)),
    memoryBytes: Schema.NullOr(integer(0)),
    cpuCores: Schema.NullOr(Cores),
    profile: Schema.NullOr(Name),
    parentId: Schema.NullOr(Name),
    blocksParent: Flag,
    callerId: Schema.NullOr(Name),
    worker: Schema.NullOr(Name),
    payload: optional(Payload),
    ifLost: IfLost,
    held: Flag,
    preparing: Flag,
    startNow: Flag,
    waitTimeoutMs: Schema.NullOr(Duration),
    runTimeoutMs: Schema.NullOr(Timeout),
    idleTimeoutMs: Schema.NullOr(Timeout),
    leaseMs: Lease,
    host: Schema.NullOr(Name),
    state: State,
    outcome: Schema.NullOr(Outcome),
    endReason: Schema.NullOr(EndReason),
    attempt: integer(0),
    rateLimited: integer(0),
    excusedAttempts: integer(0),
    stop: Schema.NullOr(oneOf("requested", "forced")),
    stopReason: Schema.NullOr(EndReason),
    paused: Flag,
    pausedMs: Schema.Number,
    operatedBy: Schema.NullOr(Label),
    usage: Schema.NullOr(Usage),
    requestUsage: Schema.NullOr(Usage),
    peakBytes: Schema.NullOr(Schema.Number),
    cpuMs: Schema.NullOr(Schema.Number),
    waitedMs: Schema.Record({ key: Schema.String, value: Schema.Number }),
    canStartNow: Flag,
    submittedAt: Time,
    startedAt: Schema.NullOr(Time),
    endedAt: Schema.NullOr(Time),
    waitingOn: Schema.NullOr(WaitingOn),
  },
  "Turn",
);
