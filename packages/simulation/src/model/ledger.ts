import type {
  BackoffBody,
  CooldownBody,
  CooldownScope,
  Entry,
  FinishBody,
  QuotaSettings,
  Settings,
  Usage,
} from "@turngate/contracts";
import { quotasOf, type Row, tenantOf } from "./rows.ts";

export const UNITS = ["requests", "tokens"] as const;
type Unit = (typeof UNITS)[number];

interface Cooldown {
  untilMs: number;
  probedAtMs?: number;
  successes: number;
}

interface QuotaEntry
  extends Partial<Record<Unit, { spent: number; atMs: number; perMinute: number; capacity: number }>> {
  cooldown?: Cooldown;
  adaptive?: { limit: number; successes: number; halvedAtMs?: number; atMs: number };
}

const MAX_DEBT_MINUTES = 10;
const scopeKey = (scope: CooldownScope): string => quotasOf(scope).at(-1) as string;

/** The model's own account of buckets, cooldowns and adaptive limits. It is given turns as they were before a command. */
export class Ledger {
  nowMs: number;
  /** An entry is replaced, never changed, so that it can be shared with the store. */
  readonly quotas = new Map<string, QuotaEntry>();
  /** By turn id: the tokens that its last start cost, on each quota that had a rate then. */
  charges = new Map<string, Map<string, number>>();
  private settings: Settings;
  private readonly knownLimits = new Map<string, QuotaSettings>();

  constructor(entries: Iterable<Entry>, settings: Settings, nowMs: number) {
    this.settings = settings;
    this.nowMs = nowMs;
    for (const [key, value] of entries)
      if (key.startsWith("quota\n")) this.quotas.set(key.slice(6), value as QuotaEntry);
  }

  slots(quota: string): number {
    const setting = this.limits(quota).maxConcurrent ?? Infinity;
    if (typeof setting === "number") return setting;
    return Math.max(setting.min, Math.min(setting.max, this.quotas.get(quota)?.adaptive?.limit ?? setting.min));
  }

  /** What a bucket holds when full, or `undefined` if the quota has no such rate. */
  size(quota: string, unit: Unit): number | undefined {
    const { requestsPerMinute, tokensPerMinute, burstMs = 60_000 } = this.limits(quota);
    if (unit === "tokens") return tokensPerMinute;
    return requestsPerMinute === undefined ? undefined : Math.max(1, (requestsPerMinute * burstMs) / 60_000);
  }

  spent(quota: string, unit: Unit): number {
    const bucket = this.quotas.get(quota)?.[unit];
    return bucket ? Math.max(0, bucket.spent - ((this.nowMs - bucket.atMs) / 60_000) * bucket.perMinute) : 0;
  }

  /** A cooldown counts until ten doublings after its probe, or for ten minutes after its end if no probe came. */
  cooldown(quota: string): Cooldown | undefined {
    const cooldown = this.quotas.get(quota)?.cooldown;
    if (cooldown?.probedAtMs !== undefined) return this.doublings(cooldown) < 10 ? cooldown : undefined;
    return cooldown && this.nowMs - cooldown.untilMs < 600_000 ? cooldown : undefined;
  }

  isCooling(quota: string): boolean {
    return this.nowMs < (this.cooldown(quota)?.untilMs ?? 0);
  }

  doublings({ probedAtMs = 0, successes }: Cooldown): number {
    return successes + Math.floor((this.nowMs - probedAtMs) / 1000);
  }

  start({ id, spec, quotas }: Row): void {
    const charges = new Map<string, number>();
    this.charges.set(id, charges);
    for (const quota of quotas) {
      const tokens = this.size(quota, "tokens") ? (spec.estimatedTokens ?? 0) : 0;
      if (UNITS.some((unit) => this.size(quota, unit))) charges.set(quota, tokens);
      this.spend(quota, "requests", 1);
      this.spend(quota, "tokens", tokens);
      const cooldown = this.cooldown(quota);
      if (cooldown === undefined || cooldown.probedAtMs !== undefined || this.isCooling(quota)) continue;
      this.amend(quota, { cooldown: { ...cooldown, probedAtMs: this.nowMs } });
    }
  }

  refund(row: Row, quotas: readonly string[] = row.quotas): void {
    for (const quota of quotas) {
      const tokens = this.charges.get(row.id)?.get(quota);
      if (tokens === undefined || !row.quotas.includes(quota)) continue;
      this.spend(quota, "requests", -1);
      this.spend(quota, "tokens", -tokens);
    }
  }

  finish(rows: readonly Row[], row: Row, { usage, outcome = "completed" }: FinishBody): void {
    if (row.isWaiting) return;
    this.settle(row, usage);
    for (const quota of outcome === "completed" ? row.quotas : []) {
      this.raise(
        quota,
        rows.filter((each) => each.progress.state !== "suspended" && each.quotas.includes(quota)).length,
      );
      const cooldown = this.cooldown(quota);
      if (cooldown === undefined || (row.progress.startedAtMs ?? 0) < (cooldown.probedAtMs ?? Infinity)) continue;
      this.amend(quota, { cooldown: { ...cooldown, successes: cooldown.successes + 1 } });
    }
  }

  /** Returns the time before which the turn itself must not start, if the delay is its alone. */
  backoff(row: Row, body: BackoffBody, jitter: number): number | undefined {
    const { provider, model } = row.progress.route ?? row.spec;
    const fullMs = Math.min(60_000, 500 * 2 ** row.progress.attempt);
    const durationMs = body.retryAfterMs ?? Math.round((fullMs + fullMs * jitter) / 2);
    this.settle(row, body.usage);
    if (provider === undefined || body.scope === "turn") return this.nowMs + durationMs;
    this.setCooldown({ provider, model: body.scope === "provider" ? undefined : model, durationMs, atLeast: true });
    for (const quota of quotasOf({ provider, model })) this.halve(quota, row);
    return undefined;
  }

  setCooldown(body: CooldownBody): void {
    const untilMs = this.nowMs + body.durationMs;
    if (body.atLeast && (this.cooldown(scopeKey(body))?.untilMs ?? -1) >= untilMs) return;
    this.amend(scopeKey(body), { cooldown: { untilMs, successes: 0 } });
  }

  clearCooldown(scope: CooldownScope): void {
    for (const quota of this.quotas.keys()) {
      const isItsModel = scope.model === undefined && quota.split("\n")[2] === scope.provider;
      if (isItsModel || quota === scopeKey(scope)) this.forgive(quota);
    }
  }

  /** Ends a quota's cooldown and its debt. Its allowance stays spent. */
  forgive(quota: string): void {
    this.amend(quota, { cooldown: undefined });
    for (const unit of UNITS) {
      const [bucket, spent] = [this.quotas.get(quota)?.[unit], this.spent(quota, unit)];
      if (bucket)
        this.amend(quota, { [unit]: { ...bucket, spent: Math.min(spent, bucket.capacity), atMs: this.nowMs } });
    }
  }

  /** What was spent stays spent, but a smaller bucket owes no more than the larger one did. */
  configure(settings: Settings): void {
    this.settings = settings;
    this.knownLimits.clear();
    for (const [quota, entry] of this.quotas) {
      for (const unit of UNITS) {
        const [was, size, spent] = [entry[unit]?.capacity, this.size(quota, unit), this.spent(quota, unit)];
        if (was && size) this.setSpent(quota, unit, Math.min(spent, size + Math.max(0, spent - was)));
      }
    }
  }

  amend(quota: string, change: QuotaEntry): void {
    this.quotas.set(quota, { ...this.quotas.get(quota), ...change });
  }

  private limits(quota: string): QuotaSettings {
    if (!this.knownLimits.has(quota)) {
      const { providers, pools } = this.settings;
      const [kind, name = "", provider = ""] = quota.split("\n");
      const ofPool = pools[name] ?? pools[name.replace(/:.*/, ":*")];
      const limits =
        kind === "pool" ? ofPool : kind === "model" ? providers[provider]?.models?.[name] : providers[name];
      const { maxConcurrent, ...rates } = tenantOf(this.settings, name);
      this.knownLimits.set(
        quota,
        kind === "tenant" ? { maxConcurrent } : kind === "tenantRequests" ? rates : (limits ?? {}),
      );
    }
    return this.knownLimits.get(quota) as QuotaSettings;
  }

  private spend(quota: string, unit: Unit, amount: number): void {
    this.setSpent(quota, unit, Math.max(0, this.spent(quota, unit) + amount));
  }

  private setSpent(quota: string, unit: Unit, wanted: number): void {
    const [capacity, perMinute] = [this.size(quota, unit), this.limits(quota)[`${unit}PerMinute`]];
    if (capacity === undefined || perMinute === undefined) return;
    const spent = Math.min(wanted, capacity + MAX_DEBT_MINUTES * perMinute);
    this.amend(quota, { [unit]: { spent, atMs: this.nowMs, perMinute, capacity } });
  }

  private settle({ id, quotas }: Row, usage: Usage | undefined): void {
    if (usage?.inputTokens === undefined && usage?.outputTokens === undefined) return;
    const used = (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0);
    for (const quota of quotas) this.spend(quota, "tokens", used - (this.charges.get(id)?.get(quota) ?? 0));
  }

  private raise(quota: string, demand: number): void {
    const [bounds, limit] = [this.limits(quota).maxConcurrent, this.slots(quota)];
    if (typeof bounds !== "object" || limit === bounds.max || demand < limit) return;
    const { halvedAtMs, successes = 0 } = this.quotas.get(quota)?.adaptive ?? {};
    const isDue = successes + 1 >= (halvedAtMs === undefined ? 1 : limit);
    const next = isDue ? { limit: limit + 1, successes: 0 } : { limit, successes: successes + 1 };
    this.amend(quota, { adaptive: { ...next, halvedAtMs, atMs: this.nowMs } });
  }

  private halve(quota: string, { progress }: Row): void {
    const bounds = this.limits(quota).maxConcurrent;
    const lastMs = this.quotas.get(quota)?.adaptive?.halvedAtMs ?? -1;
    if (typeof bounds !== "object" || (progress.startedAtMs ?? 0) <= lastMs) return;
    const limit = Math.max(bounds.min, this.slots(quota) >> 1);
    this.amend(quota, { adaptive: { limit, successes: 0, halvedAtMs: this.nowMs, atMs: this.nowMs } });
  }
}
