import type { AccountStatus } from "../accounts.ts";
import type { GuardStatus } from "../guard.ts";
import type { Leftover, Pressure, SignalName, Unowned } from "../host.ts";
import type { SessionStatus } from "../sessions.ts";
import type { Budget } from "../settings.ts";
import type { Turn, TurnKind } from "../turn.ts";
import type { Count, Label, Name, Time } from "../values.ts";

export interface SignalStatus {
  name: SignalName;
  /** The last reading that succeeded; `null` once the signal is unknown. */
  value: number | null;
  /** For `cpu`, `elevated` means busy. */
  level: Pressure;
}

export interface HeavyTurn {
  id: Name;
  threadId: Name | null;
  label: Label | null;
  bytes: number;
}

export interface MemoryStatus {
  totalBytes: number;
  availableBytes: number;
  /** What started turns are expected to take beyond what they use now. */
  promisedBytes: number;
  floorBytes: number;
  /** Kept for the unusual peak of any turn. It overlaps the floor: the larger of the two applies. */
  reserveBytes: number;
  /** Kept from new turns, for the tools that started turns will run. */
  toolRoomBytes: number;
  /** Available, less all of the above. */
  spareBytes: number;
}

export interface CpuStatus {
  cores: number;
  /** What measured turns and tools use. */
  usedCores: number;
  promisedCores: number;
  /** By the forecast alone. Other programs' load is not taken off: it shows as the host's `cpuBusy`. */
  spareCores: number;
}

/** What one turn is forecast to take of memory, in bytes, or of CPU, in cores. */
export interface Expectation {
  expected: number;
  basis: "declared" | "learned" | "default";
  /** `null` until it is measured. */
  used: number | null;
  /** What is still kept for it. */
  promised: number;
}

export interface TurnForecast {
  id: Name;
  kind: TurnKind;
  label: Label | null;
  profile: Name | null;
  memory: Expectation;
  cpu: Expectation;
}

export interface HostStatus {
  name: Name;
  /** A host of a fleet that has stopped reporting. It gets no new turns. */
  silent: boolean;
  /** Whether this host's server is the one that schedules. */
  leader: boolean;
  /** Turns that count against `maxRunningTurns` here. */
  running: Count;
  maxRunningTurns: Count | null;
  /** Tools that count against `maxRunningTools` here. */
  runningTools: Count;
  maxRunningTools: Count | null;
  paceByHostLoad: boolean;
  pressure: Pressure;
  /** Work that the forecast does not count keeps the CPU busy. With pacing on, that slows starts. */
  cpuBusy: boolean;
  signals: readonly SignalStatus[];
  memory: MemoryStatus | null;
  cpu: CpuStatus | null;
  /** `null` while `memory.guard` is off. */
  guard: GuardStatus | null;
  /** The ten started turns and tools that are expected to take the most memory. */
  promises: readonly TurnForecast[];
  /** The first tool, or else turn, in line for this host. */
  next: TurnForecast | null;
  /** The 100 that use the most memory, as of the last listing of the host's processes. */
  sessions: readonly SessionStatus[];
  /** What belongs to no session and no turn. `null` unless a recent status was asked to be `fresh`. */
  unowned: Unowned | null;
  /** The processes that have outlived a turn with no session. At most twenty. */
  leftovers: readonly Leftover[];
  /** At elevated or severe pressure, the turns that use the most memory. */
  heaviest: readonly HeavyTurn[];
}

/** A budget, and what of it has been spent in this period. */
export interface BudgetStatus extends Budget {
  spentTokens: number;
  spentCost: number;
  /** Those of `spentTokens` that have no price, and so are not in `spentCost`. */
  unpricedTokens: number;
  isSpent: boolean;
  resetsAt: Time;
}

export interface QuotaStatus {
  /** An `account` has the limits that were learned from replies, for one account's use of the model `name`. */
  kind: "provider" | "model" | "pool" | "account";
  name: Name;
  /** The provider of a model. */
  provider: Name | null;
  /** The label of an account. */
  account?: Name;
  running: Count;
  waiting: Count;
  /** For adaptive bounds, the limit as it stands. */
  maxConcurrent: number | null;
  requestsPerMinute: number | null;
  tokensPerMinute: number | null;
  requestsAvailable: number | null;
  tokensAvailable: number | null;
  cooldownUntil: Time | null;
  budget?: BudgetStatus;
}

export interface TenantStatus {
  name: Name;
  weight: number;
  paused: boolean;
  /** The part of the starts, from 0 to 1, that it gets for as long as all that wait keep waiting. */
  share: number;
  budget?: BudgetStatus;
  /** Its turns that count against `maxConcurrent`. */
  running: Count;
  /** Its turns, requests and tools that count against `maxWaiting`. */
  waiting: Count;
  maxConcurrent: number | null;
  maxWaiting: number | null;
  requestsPerMinute: number | null;
  tokensPerMinute: number | null;
  requestsAvailable: number | null;
  tokensAvailable: number | null;
}

export interface CooldownStatus {
  provider: Name;
  /** `null` when the whole provider is cooling down. */
  model: Name | null;
  /** Present when only this account is. */
  account?: Name;
  until: Time;
}

/** The cooldowns in force: at most 1,000. */
export interface Cooldowns {
  cooldowns: readonly CooldownStatus[];
}

export interface Counts {
  running: Count;
  suspended: Count;
  waiting: Count;
}

/** What this service can do, so that a client offers nothing else. */
export interface Capabilities {
  maxRunningTurns: boolean;
  paceByHostLoad: boolean;
  memoryForecast: boolean;
  quotas: boolean;
  startNow: boolean;
  forceStop: boolean;
}

export interface StatusQuery {
  /** Lists the processes first, also those of idle sessions and those with no owner. */
  fresh?: boolean;
}

/** The counts include requests and tools. */
export interface Status extends Counts {
  paused: boolean;
  hosts: readonly HostStatus[];
  /** At most 200: those named in the settings first, then others in use. */
  quotas: readonly QuotaStatus[];
  /** At most 200, in the same order. */
  tenants: readonly TenantStatus[];
  /** Those with subscription windows: at most 200. */
  accounts: readonly AccountStatus[];
  capabilities: Capabilities;
}

export interface TurnPage {
  turns: readonly Turn[];
  /** Pass as `after` for the next page; `null` on the last. */
  next: string | null;
  /** With `foldRequests`: the ids of those on this page that have requests. */
  withRequests?: readonly Name[];
}
