import * as Schema from "effect/Schema";
import type * as Host from "../host.ts";
import { PRESSURE_SIGNALS, PRESSURES } from "../host.ts";
import type * as Events from "../reads/events.ts";
import type * as Types from "../reads/status.ts";
import { AccountStatus } from "./accounts.ts";
import { Count, type Fields, Figure, Flag, Label, Name, object, oneOf, optional } from "./fields.ts";
import { GuardStatus } from "./guard.ts";
import { ancestor, SessionStatus, Unowned } from "./sessions.ts";
import { Settings } from "./settings.ts";
import { Kind, Time, Turn } from "./turn.ts";

const Pressure = oneOf(...PRESSURES);

export const Leftover = object<Host.Leftover>({ ...ancestor, turnId: Name, name: Schema.String, bytes: Schema.Finite });

const Expectation = object<Types.Expectation>(
  { expected: Schema.Number, basis: oneOf("declared", "learned", "default"), used: Figure, promised: Schema.Number },
  "Expectation",
);

const TurnForecast = object<Types.TurnForecast>(
  {
    id: Name,
    kind: Kind,
    label: Schema.NullOr(Label),
    profile: Schema.NullOr(Name),
    memory: Expectation,
    cpu: Expectation,
  },
  "TurnForecast",
);

const HostStatus = object<Types.HostStatus>(
  {
    name: Name,
    silent: Flag,
    leader: Flag,
    running: Count,
    maxRunningTurns: Schema.NullOr(Count),
    runningTools: Count,
    maxRunningTools: Schema.NullOr(Count),
    paceByHostLoad: Flag,
    pressure: Pressure,
    cpuBusy: Flag,
    signals: Schema.Array(
      object<Types.SignalStatus>({ name: oneOf(...PRESSURE_SIGNALS, "cpu"), value: Figure, level: Pressure }),
    ),
    memory: Schema.NullOr(
      object<Types.MemoryStatus>({
        totalBytes: Schema.Number,
        availableBytes: Schema.Number,
        promisedBytes: Schema.Number,
        floorBytes: Schema.Number,
        reserveBytes: Schema.Number,
        toolRoomBytes: Schema.Number,
        spareBytes: Schema.Number,
      }),
    ),
    cpu: Schema.NullOr(
      object<Types.CpuStatus>({
        cores: Schema.Number,
        usedCores: Schema.Number,
        promisedCores: Schema.Number,
        spareCores: Schema.Number,
      }),
    ),
    guard: Schema.NullOr(GuardStatus),
    promises: Schema.Array(TurnForecast),
    next: Schema.NullOr(TurnForecast),
    sessions: Schema.Array(SessionStatus),
    unowned: Schema.NullOr(Unowned),
    leftovers: Schema.Array(Leftover),
    heaviest: Schema.Array(
      object<Types.HeavyTurn>({
        id: Name,
        threadId: Schema.NullOr(Name),
        label: Schema.NullOr(Label),
        bytes: Schema.Number,
      }),
    ),
  },
  "HostStatus",
);

const QuotaStatus = object<Types.QuotaStatus>(
  {
    kind: oneOf("provider", "model", "pool", "account"),
    name: Name,
    provider: Schema.NullOr(Name),
    account: optional(Name),
    running: Count,
    waiting: Count,
    maxConcurrent: Figure,
    requestsPerMinute: Figure,
    tokensPerMinute: Figure,
    requestsAvailable: Figure,
    tokensAvailable: Figure,
    cooldownUntil: Schema.NullOr(Time),
  },
  "QuotaStatus",
);

const TenantStatus = object<Types.TenantStatus>(
  {
    name: Name,
    weight: Schema.Number,
    paused: Flag,
    running: Count,
    waiting: Count,
    maxConcurrent: Figure,
    maxWaiting: Figure,
    requestsPerMinute: Figure,
    tokensPerMinute: Figure,
    requestsAvailable: Figure,
    tokensAvailable: Figure,
  },
  "TenantStatus",
);

export const Cooldowns = object<Types.Cooldowns>(
  {
    cooldowns: Schema.Array(
      object<Types.CooldownStatus>({
        provider: Name,
        model: Schema.NullOr(Name),
        account: optional(Name),
        until: Time,
      }),
    ),
  },
  "Cooldowns",
);

const counts: Fields<Types.Counts> = { running: Count, suspended: Count, waiting: Count };

export const Status = object<Types.Status>(
  {
    ...counts,
    paused: Flag,
    hosts: Schema.Array(HostStatus),
    quotas: Schema.Array(QuotaStatus),
    tenants: Schema.Array(TenantStatus),
    accounts: Schema.Array(AccountStatus),
    capabilities: object<Types.Capabilities>({
      maxRunningTurns: Flag,
      paceByHostLoad: Flag,
      memoryForecast: Flag,
      quotas: Flag,
      startNow: Flag,
      forceStop: Flag,
    }),
  },
  "Status",
);

export const TurnPage = object<Types.TurnPage>(
  { turns: Schema.Array(Turn), next: Schema.NullOr(Schema.String) },
  "TurnPage",
);

const Parts = Schema.Array(Schema.Union(Name, Schema.Tuple(Count, Count)));

type EventOf<Type> = Extract<Events.GateEvent, { type: Type }>;

export const GateEvent: Schema.Schema<Events.GateEvent> = Schema.Union(
  object<EventOf<"snapshot">>({
    type: oneOf("snapshot"),
    status: Status,
    settings: Settings,
    turns: Schema.Array(Turn),
    truncated: Flag,
  }),
  object<EventOf<"turn">>({ type: oneOf("turn"), turn: Turn }),
  object<EventOf<"counts">>({ type: oneOf("counts"), ...counts }),
  object<EventOf<"host">>({ type: oneOf("host"), host: HostStatus }),
  object<EventOf<"quotas">>({ type: oneOf("quotas"), quotas: Schema.Array(QuotaStatus) }),
  object<EventOf<"tenants">>({ type: oneOf("tenants"), tenants: Schema.Array(TenantStatus) }),
  object<EventOf<"accounts">>({ type: oneOf("accounts"), accounts: Schema.Array(AccountStatus) }),
  object<EventOf<"order">>({ type: oneOf("order"), tool: Parts, request: Parts, turn: Parts, threads: Parts }),
  object<EventOf<"clock">>({ type: oneOf("clock"), now: Time }),
  object<EventOf<"settings">>({ type: oneOf("settings"), settings: Settings }),
).annotations({ identifier: "GateEvent" });
