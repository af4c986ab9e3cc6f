import type { BOUNDS } from "./bounds.ts";
import type { PressureSignal } from "./host.ts";
import type {
  Count,
  Decimal,
  Duration,
  Integer,
  Name,
  Percent,
  Positive,
  PositiveDuration,
  Price,
  Slots,
  Upstream,
} from "./values.ts";

/** A level is entered at `enter`, and left once the reading is past `stay` on the calm side. */
export interface Threshold {
  enter: Percent;
  stay: Percent;
}

export interface SignalThresholds {
  elevated: Threshold;
  severe: Threshold | null;
}

export interface PacingSettings extends Record<PressureSignal, SignalThresholds> {
  /** Time between starts at elevated pressure, or with the CPU busy. */
  intervalMs: PositiveDuration;
  /** The percent load at which the CPU is busy. */
  cpuBusy: Threshold;
}

export interface MemorySettings {
  /** With pacing on, start a turn only if its expected memory fits. */
  forecast: boolean;
  /** Expected of an unknown turn. `null`: 1 GiB, at most a quarter of the total. */
  defaultTurnBytes: Count | null;
  /** Memory to leave free. `null`: a tenth of the total, at most 2 GiB, or 1.25 GiB with the guard on. */
  floorBytes: Count | null;
  /** How long a started turn is expected to keep growing. */
  rampMs: Duration;
  /** Multiplies the shared reserve. 0 keeps only the floor. */
  caution: Decimal<0, 100>;
  /** When memory is about to run out, pause the commands that grow, and end one if waiting cannot help. */
  guard: boolean;
  /** The longest that the guard keeps a command paused. */
  maxPauseMs: Duration;
}

export interface CpuSettings {
  /** With pacing on, start a turn only if its expected cores fit. */
  forecast: boolean;
}

export interface HostSettings {
  /** Turns that may run at once on a host. `null`: no cap. */
  maxRunningTurns: Slots | null;
  /** Of the slots under `maxRunningTurns`, how many only interactive turns may take. One is always left to others. */
  interactiveSlots: Integer<0, typeof BOUNDS.maxRunningTurns>;
  /** Tools that may run at once on a host. `null`: no cap. */
  maxRunningTools: Slots | null;
  /** Hold starts back by pressure and by the forecast. */
  paceByHostLoad: boolean;
  pacing: PacingSettings;
  memory: MemorySettings;
  cpu: CpuSettings;
}

/** A limit that starts at `min`, rises while calls succeed, and halves when the provider pushes back. */
export interface AdaptiveLimit {
  min: Positive;
  max: Positive;
}

/** The limits of a provider, a model or a pool. A missing one is unlimited. */
export interface QuotaSettings {
  /** Turns and requests running at once, or adaptive bounds: `{ min, max }`. */
  maxConcurrent?: Positive | AdaptiveLimit;
  /** Starts a minute. */
  requestsPerMinute?: Positive;
  /** Tokens a minute: estimated at the start, and settled at the end. */
  tokensPerMinute?: Positive;
  /** How much of the request rate may be spent at once. Default: 60000. */
  burstMs?: PositiveDuration;
}

/** Prices are for a million tokens, in any one currency. The report and budgets read them. A model's default to its provider's. */
export interface ModelSettings extends QuotaSettings {
  /** The price of a million input tokens. */
  inputPricePerMillion?: Price;
  /** The price of a million input tokens read from the cache. Default: the input price. */
  cachedInputPricePerMillion?: Price;
  /** The price of a million input tokens written to the cache. Default: the input price. */
  cacheWritePricePerMillion?: Price;
  /** The price of a million output tokens. */
  outputPricePerMillion?: Price;
}

/** The most that may be spent in each period. It needs `tokens`, `cost` or both. */
export interface Budget {
  /** Input and output tokens, cached or not. */
  tokens?: Positive;
  /** In the currency of the prices. */
  cost?: Decimal<0.000001, 1e15>;
  /** By the calendar in UTC. A week begins on Monday. */
  per: "day" | "week" | "month";
}

export interface ProviderSettings extends ModelSettings {
  /** `tokens`, `cost` or both, `per` day, week or month. Once it is spent, its turns and requests wait for the next period. */
  budget?: Budget;
  /** Where the gateway sends calls: an http or https URL without credentials, query or fragment. */
  upstream?: Upstream;
  /** The gateway ends a call on which nothing has moved for this long. Default: 10 minutes. */
  idleTimeoutMs?: PositiveDuration;
  /** Holds `background` turns once a subscription window is used this far. */
  backgroundUntilPercent?: Integer<1, 100>;
  /** Each model's own limits and prices, by name. */
  models?: Record<Name, ModelSettings>;
}

/** A missing limit is unlimited. */
export interface TenantSettings {
  /** Its share of starts, beside other tenants'. Default: 1. */
  weight?: Decimal<0.001, typeof BOUNDS.tenantWeight>;
  /** Start none of its new turns. */
  paused?: boolean;
  /** Past this many waiting turns, its submits get `queue_full`. */
  maxWaiting?: Integer<1, typeof BOUNDS.maxWaiting>;
  /** `tokens`, `cost` or both, `per` day, week or month. Once it is spent, its turns and requests wait for the next period. */
  budget?: Budget;
  /** Bounds its running turns. */
  maxConcurrent?: Positive;
  /** Bounds its requests, through the gateway too. */
  requestsPerMinute?: Positive;
  /** Bounds its requests' tokens. A turn's own `usage` is not charged. */
  tokensPerMinute?: Positive;
}

type DeepPartial<T> = T extends object ? { [K in keyof T]?: DeepPartial<T[K]> } : T;
/** Each of the `Lifted` fields that can be left unset also takes "none". */
type Patch<T, Lifted> = T extends object
  ? {
      [K in keyof T]?: Patch<T[K], Lifted> | null | (K extends Lifted ? (T[K] extends number ? never : "none") : never);
    }
  : T;

type Cap = "maxRunningTurns" | "maxRunningTools";

/** One host's own values. A cap of `"none"` lifts the general one, which `null` in a patch would bring back. */
type HostOverrides = DeepPartial<Omit<HostSettings, Cap>> & { [Key in Cap]?: HostSettings[Key] | "none" };

export interface Settings extends HostSettings {
  /** Start no new turns. */
  paused: boolean;
  /** Accept an operator's command that is run from inside a session or a turn. */
  agentsMayOperate: boolean;
  /** Past this many waiting turns, a submit gets `queue_full`. */
  maxWaiting: Integer<1, typeof BOUNDS.maxWaiting>;
  /** How long a slot is kept after a timeout or a forced stop, for the holder to finish. */
  stopGraceMs: Duration;
  /** How long an ended turn is kept, and its id remembered. */
  historyMs: Duration;
  /** The most ended turns that are kept, however young. As many requests and tools are kept besides. */
  maxHistory: Count;
  /** Each host's own values, by name, laid over the general ones. */
  hosts: Record<Name, HostOverrides>;
  providers: Record<Name, ProviderSettings>;
  pools: Record<Name, QuotaSettings>;
  /** `"*"` applies to each tenant that has no entry. */
  tenants: Record<Name, TenantSettings>;
  /** Whether an agent's shell commands that begin with these words wait for room. `*` stands for any part of a word. */
  heavyCommands: Record<Name, boolean>;
}

type Limit =
  Cap | "maxConcurrent" | "requestsPerMinute" | "tokensPerMinute" | "maxWaiting" | "budget" | "backgroundUntilPercent";

/** A JSON merge patch: `null` restores a default, and `"none"` lifts a limit even where a default sets one. */
export type SettingsPatch = Patch<Settings, Limit>;

export const DEFAULT_SETTINGS: Settings = {
  maxRunningTurns: null,
  interactiveSlots: 0,
  maxRunningTools: null,
  paceByHostLoad: false,
  paused: false,
  agentsMayOperate: false,
  maxWaiting: 100_000,
  stopGraceMs: 10_000,
  historyMs: 604_800_000,
  maxHistory: 200_000,
  pacing: {
    intervalMs: 30_000,
    cpuBusy: { enter: 85, stay: 75 },
    memorySome: { elevated: { enter: 10, stay: 4 }, severe: null },
    memoryFull: { elevated: { enter: 2, stay: 0.5 }, severe: { enter: 10, stay: 4 } },
    cgroupMemoryFull: { elevated: { enter: 5, stay: 2 }, severe: { enter: 20, stay: 8 } },
    ioFull: { elevated: { enter: 10, stay: 4 }, severe: { enter: 30, stay: 12 } },
    macosLevel: { elevated: { enter: 2, stay: 2 }, severe: { enter: 4, stay: 4 } },
    availableMemory: { elevated: { enter: 10, stay: 15 }, severe: { enter: 4, stay: 8 } },
  },
  memory: {
    forecast: true,
    defaultTurnBytes: null,
    floorBytes: null,
    rampMs: 60_000,
    caution: 1,
    guard: false,
    maxPauseMs: 120_000,
  },
  cpu: { forecast: true },
  hosts: {},
  providers: {},
  pools: {},
  tenants: {},
  heavyCommands: {},
};

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** RFC 7396. Neither argument is changed. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isJsonObject(patch)) return patch;
  const merged = new Map(isJsonObject(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else if (value !== undefined) merged.set(key, mergePatch(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** A lookup by a user's name, which may well be "constructor". */
export function named<T>(entries: Record<string, T> | undefined, name: string): T | undefined {
  return entries !== undefined && Object.hasOwn(entries, name) ? entries[name] : undefined;
}

/** A pool's own entry, or else that of the longest `prefix:*` that covers it. */
export function poolSettings({ pools }: Settings, name: string): QuotaSettings | undefined {
  let found = named(pools, name);
  for (let end = name.length; found === undefined && end > 0; end--) {
    if (name[end - 1] === ":") found = named(pools, `${name.slice(0, end)}*`);
  }
  return found;
}

/** A tenant's own entry, or else `"*"`. Neither applies to turns that have no tenant. */
export function tenantSettings({ tenants }: Settings, name: string | undefined): TenantSettings | undefined {
  return name === undefined ? undefined : (named(tenants, name) ?? named(tenants, "*"));
}

/** The settings that apply on one host: its own values over the general ones. */
export function settingsOfHost(settings: Settings, host: string): HostSettings {
  const { maxRunningTurns, interactiveSlots, maxRunningTools, paceByHostLoad, pacing, memory, cpu } = settings;
  const general = { maxRunningTurns, interactiveSlots, maxRunningTools, paceByHostLoad, pacing, memory, cpu };
  const own = named(settings.hosts, host) ?? {};
  const merged = mergePatch(general, own) as HostSettings;
  for (const cap of ["maxRunningTurns", "maxRunningTools"] as const) if (own[cap] === "none") merged[cap] = null;
  return merged;
}
