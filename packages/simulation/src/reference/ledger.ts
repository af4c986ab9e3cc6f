import type { BackoffBody, CooldownBody, CooldownScope, FinishBody, Usage } from "@turngate/contracts";
import { type QuotaEntry, quotasOf, type Row, UNITS, type Unit, type World } from "./world.ts";

/** The tokens that a turn's last start cost, on each quota that had a rate then. */
export type Charges = ReadonlyMap<string, number>;

const scopeKey = ({ provider, model }: CooldownScope): string => quotasOf({ provider, model }).at(-1) as string;

/**
 * What commands do to buckets, cooldowns and adaptive limits. Each method is given the turns as they were before
 * the command, and writes to `world`'s quotas.
 */
export class Ledger {
  readonly world: World;
  private readonly charges: ReadonlyMap<string, Charges>;

  constructor(world: World, charges: ReadonlyMap<string, Charges>) {
    this.world = world;
    this.charges = charges;
  }

  refund(row: Row, quotas: readonly string[] = row.quotas): void {
    for (const quota of quotas) {
      const tokens = this.charges.get(row.id)?.get(quota);
      if (tokens === undefined) continue;
      this.world.spend(quota, "requests", -1);
      this.world.spend(quota, "tokens", -tokens);
    }
  }

  standIn(parent: Row | undefined, wanted: readonly string[]): void {
    const shared = wanted.filter((quota) => parent?.quotas.includes(quota));
    if (parent) this.refund(parent, shared);
  }

  finish(rows: readonly Row[], row: Row, { usage, outcome = "completed" }: FinishBody): void {
    if (row.state === "waiting") return;
    this.settle(row, usage);
    for (const quota of outcome === "completed" ? row.quotas : []) {
      this.raise(quota, rows.filter((each) => each.state !== "suspended" && each.quotas.includes(quota)).length);
      const cooldown = this.world.cooldown(quota);
      if (cooldown === undefined || row.startedAtMs < (cooldown.probedAtMs ?? Infinity)) continue;
      this.world.amend(quota, { cooldown: { ...cooldown, successes: cooldown.successes + 1 } });
    }
  }

  /** Returns the time before which the turn itself must not start, if the delay is its alone. */
  backoff(row: Row, body: BackoffBody, jitter: number): number | undefined {
    const { provider, model } = row.route;
    const fullMs = Math.min(60_000, 500 * 2 ** row.record.progress.attempt);
    const durationMs = body.retryAfterMs ?? Math.round((fullMs + fullMs * jitter) / 2);
    this.settle(row, body.usage);
    if (provider === undefined || body.scope === "turn") return this.world.given.nowMs + durationMs;
    this.setCooldown({ provider, model: body.scope === "provider" ? undefined : model, durationMs, atLeast: true });
    for (const quota of row.quotas) if (!quota.startsWith("pool\n")) this.halve(quota, row);
    return undefined;
  }

  setCooldown(body: CooldownBody): void {
    const untilMs = this.world.given.nowMs + body.durationMs;
    if (body.atLeast && (this.world.cooldown(scopeKey(body))?.untilMs ?? -1) >= untilMs) return;
    this.world.amend(scopeKey(body), { cooldown: { untilMs, successes: 0 } });
  }

  clearCooldown(scope: CooldownScope): void {
    for (const quota of this.world.quotas.keys()) {
      const isItsModel = scope.model === undefined && quota.split("\n")[2] === scope.provider;
      if (isItsModel || quota === scopeKey(scope)) this.world.amend(quota, { cooldown: undefined });
    }
  }

  /** What was spent stays spent, but a smaller bucket owes no more than the larger one did. */
  reconfigure(): void {
    for (const [quota, entry] of this.world.quotas) for (const unit of UNITS) this.resize(quota, unit, entry);
  }

  private resize(quota: string, unit: Unit, entry: QuotaEntry): void {
    const [was, size] = [entry[unit]?.capacity, this.world.size(quota, unit)];
    if (was === undefined || size === undefined) return;
    const spent = this.world.spent(quota, unit);
    this.world.setSpent(quota, unit, Math.min(spent, size + Math.max(0, spent - was)));
  }

  private settle(row: Row, usage: Usage | undefined): void {
    if (usage?.inputTokens === undefined && usage?.outputTokens === undefined) return;
    const used = (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0);
    for (const quota of row.quotas)
      this.world.spend(quota, "tokens", used - (this.charges.get(row.id)?.get(quota) ?? 0));
  }

  private raise(quota: string, demand: number): void {
    const [bounds, limit] = [this.world.dials(quota).maxConcurrent, this.world.slots(quota)];
    if (typeof bounds !== "object" || limit === bounds.max || demand < limit) return;
    const { halvedAtMs, successes = 0 } = this.world.quotas.get(quota)?.adaptive ?? {};
    const isDue = successes + 1 >= (halvedAtMs === undefined ? 1 : limit);
    const next = isDue ? { limit: limit + 1, successes: 0 } : { limit, successes: successes + 1 };
    this.world.amend(quota, { adaptive: { ...next, halvedAtMs, atMs: this.world.given.nowMs } });
  }

  private halve(quota: string, row: Row): void {
    const bounds = this.world.dials(quota).maxConcurrent;
    const lastMs = this.world.quotas.get(quota)?.adaptive?.halvedAtMs ?? -1;
    if (typeof bounds !== "object" || row.startedAtMs <= lastMs) return;
    const [limit, atMs] = [Math.max(bounds.min, this.world.slots(quota) >> 1), this.world.given.nowMs];
    this.world.amend(quota, { adaptive: { limit, successes: 0, halvedAtMs: atMs, atMs } });
  }
}

/** Whether a new request of `parentId` could never have its slots, even if every holder that can finish did. */
export function wouldLock(world: World, rows: readonly Row[], parentId: string, wanted: readonly string[]): boolean {
  let holders = rows.filter((row) => row.state === "running");
  const isFull = (quota: string): boolean =>
    holders.filter(({ id, quotas }) => quotas.includes(quota) && !(id === parentId && wanted.includes(quota))).length >=
    world.slots(quota);
  const waits = ({ id }: Row): boolean =>
    (id === parentId && wanted.some(isFull)) ||
    rows.some((row) => row.parentId === id && row.state === "waiting" && row.quotas.some(isFull));
  while (!holders.every(waits)) holders = holders.filter(waits);
  return wanted.some(isFull);
}
