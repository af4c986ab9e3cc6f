import {
  type AdaptiveLimit,
  ChurnSet,
  named,
  type QuotaSettings,
  type QuotaStatus,
  type Settings,
} from "@turngate/contracts";
import type { Bucket, Rate } from "./bucket.ts";
import { WeightedList } from "./collections/sorted-list.ts";
import { Durations } from "./durations.ts";
import { Waitlist } from "./line.ts";
import { byPriority, type LiveTurn, type ProviderRoute } from "./live-turn.ts";

export interface Cooldown {
  untilMs: number;
  /** When the first turn started after it. */
  probedAtMs?: number;
  successes: number;
}

/** What has been learned of a limit with adaptive bounds. */
interface Adaptive {
  limit: number;
  /** Since the limit last changed. */
  successes: number;
  halvedAtMs?: number;
  atMs: number;
}

/** The part of a quota that is stored. */
export interface QuotaRecord {
  requests?: Bucket;
  tokens?: Bucket;
  cooldown?: Cooldown;
  adaptive?: Adaptive;
}

// Names hold no control characters, so a line break parts them safely.
export const providerKey = (provider: string): string => `provider\n${provider}`;
export const modelKey = (provider: string, model: string): string => `model\n${model}\n${provider}`;
export const poolKey = (pool: string): string => `pool\n${pool}`;

/** Provider, then model, then pools: the order in which their shortages are reported. */
export function quotaKeysOf({ provider, model }: ProviderRoute, pools: readonly string[] | undefined): string[] {
  const keys = pools === undefined ? [] : pools.map(poolKey).sort();
  if (provider === undefined) return keys;
  if (model === undefined) return [providerKey(provider), ...keys];
  return [providerKey(provider), modelKey(provider, model), ...keys];
}

/** A pool's own entry, or else that of the longest `prefix:*` that covers it. */
function poolSettings(settings: Settings, pool: string): QuotaSettings | undefined {
  let found = named(settings.pools, pool);
  for (let end = pool.length; found === undefined && end > 0; end--) {
    if (pool[end - 1] === ":") found = named(settings.pools, `${pool.slice(0, end)}*`);
  }
  return found;
}

/** The limits of one provider, model or pool, and who uses them. */
export class Quota {
  readonly key: string;
  readonly kind: QuotaStatus["kind"];
  readonly name: string;
  readonly provider: string | null;
  record: QuotaRecord;
  dials: QuotaSettings = {};
  requestRate: Rate | undefined;
  tokenRate: Rate | undefined;

  readonly holders = new ChurnSet<LiveTurn>();
  readonly durations = new Durations();
  readonly waitlist = new Waitlist();
  /** Turns in line that come with an estimate. */
  estimates: WeightedList<LiveTurn> | null = null;
  /** Live turns that need this quota, and how many of those are waiting. */
  users = 0;
  waiting = 0;

  constructor(key: string, record: QuotaRecord, settings: Settings) {
    const [kind, name, provider] = key.split("\n");
    this.key = key;
    this.kind = kind as QuotaStatus["kind"];
    this.name = name as string;
    this.provider = provider ?? null;
    this.record = record;
    this.configure(settings);
  }

  get label(): string {
    return this.provider === null ? this.name : `${this.provider}/${this.name}`;
  }

  get bounds(): AdaptiveLimit | undefined {
    return typeof this.dials.maxConcurrent === "object" ? this.dials.maxConcurrent : undefined;
  }

  get maxConcurrent(): number | undefined {
    const dial = this.dials.maxConcurrent;
    if (typeof dial !== "object") return dial;
    return Math.min(dial.max, Math.max(dial.min, this.record.adaptive?.limit ?? 0));
  }

  configure(settings: Settings): void {
    this.dials = this.dialsIn(settings) ?? {};
    const { requestsPerMinute: requests, tokensPerMinute: tokens, burstMs = 60_000 } = this.dials;
    this.requestRate =
      requests === undefined
        ? undefined
        : { perMinute: requests, capacity: Math.max(1, (requests * burstMs) / 60_000) };
    this.tokenRate = tokens === undefined ? undefined : { perMinute: tokens, capacity: tokens };
  }

  addEstimate(turn: LiveTurn): void {
    this.estimates ??= new WeightedList(byPriority, (each) => each.estimatedTokens);
    this.estimates.add(turn);
  }

  private dialsIn(settings: Settings): QuotaSettings | undefined {
    if (this.kind === "pool") return poolSettings(settings, this.name);
    if (this.provider === null) return named(settings.providers, this.name);
    return named(named(settings.providers, this.provider)?.models, this.name);
  }
}
