import type { QuotaSettings, Settings, StoredState, TurnRecord, TurnState } from "@turngate/contracts";
import type { Forecast } from "./forecast.ts";
import type { Sensed } from "./sensing.ts";

// The reference knows the stored format and the rules, and nothing of the scheduler. It keeps no index: each
// question is answered by looking at every turn.

export interface Claim {
  id: string;
  sinceMs: number;
}

interface StoredBucket {
  spent: number;
  atMs: number;
  perMinute: number;
  capacity: number;
}

interface Cooldown {
  untilMs: number;
  probedAtMs?: number;
  successes: number;
}

export interface QuotaEntry {
  requests?: StoredBucket;
  tokens?: StoredBucket;
  cooldown?: Cooldown;
  adaptive?: { limit: number; successes: number; halvedAtMs?: number; atMs: number };
}

export interface Route {
  provider?: string;
  model?: string;
}

export const UNITS = ["requests", "tokens"] as const;
export type Unit = (typeof UNITS)[number];

export interface Circumstances {
  settings: Settings;
  sensed: Sensed;
  forecast: Forecast;
  nowMs: number;
  /** Whether a worker has an instance that takes turns. */
  isServed(worker: string): boolean;
}

export interface Row {
  record: TurnRecord;
  id: string;
  state: TurnState;
  startedAtMs: number;
  takesHost: boolean;
  /** The live turn that this is a request or a blocking child of. */
  parentId: string | undefined;
  blocksParent: boolean;
  route: Route;
  quotas: string[];
}

export function quotasOf({ provider, model }: Route, pools: readonly string[] = []): string[] {
  const named = pools.map((pool) => `pool\n${pool}`);
  if (provider !== undefined) named.push(`provider\n${provider}`);
  if (model !== undefined) named.push(`model\n${model}\n${provider}`);
  return named;
}

export function rowOf(record: TurnRecord, all: readonly TurnRecord[]): Row {
  const { id, spec, progress } = record;
  const route = progress.route ?? spec;
  const hasParent = spec.parentId !== undefined && !progress.orphaned && all.some((each) => each.id === spec.parentId);
  return {
    record,
    id,
    state: progress.state,
    startedAtMs: progress.startedAtMs ?? 0,
    takesHost: spec.kind !== "request",
    parentId: hasParent ? spec.parentId : undefined,
    blocksParent: hasParent && spec.blocksParent === true,
    route,
    quotas: quotasOf(route, spec.pools).filter((key) => !progress.yielded?.includes(key)),
  };
}

const arrivedBefore = ({ record: a }: Row, { record: b }: Row): boolean =>
  a.progress.returned === b.progress.returned ? a.seq < b.seq : a.progress.returned === true;

/** A scratch copy of what is stored, on which starts can be tried out. */
export class World {
  readonly given: Circumstances;
  readonly rows: Row[];
  keeperId: string | undefined;
  front: Claim | undefined;
  tooLarge: Claim | undefined;
  lastStartAtMs: number;
  /** An entry is replaced, never changed, so that worlds can share it. */
  readonly quotas = new Map<string, QuotaEntry>();

  constructor({ turns, entries }: StoredState, given: Circumstances) {
    this.given = given;
    this.rows = turns.map((record) => rowOf(record, turns));
    const byKey = new Map(entries);
    for (const [key, value] of byKey) if (value && key.startsWith("quota\n")) this.quotas.set(key.slice(6), value);
    const queue = byKey.get("queue") as { keeperId?: string; front?: Claim } | null;
    const host = byKey.get("host\n") as { lastStartAtMs?: number; tooLarge?: Claim } | null;
    this.keeperId = queue?.keeperId;
    this.front = queue?.front;
    this.tooLarge = host?.tooLarge;
    this.lastStartAtMs = host?.lastStartAtMs ?? -Infinity;
  }

  count(matches: (row: Row) => boolean): number {
    let count = 0;
    for (const row of this.rows) if (matches(row)) count++;
    return count;
  }

  isResuming(row: Row): boolean {
    if (row.state !== "suspended" || row.record.progress.suspensions !== undefined) return false;
    return !this.rows.some((each) => each.parentId === row.id && each.blocksParent);
  }

  /** The turn of the same thread that is in progress, or ahead and not held. */
  threadBlocker(row: Row): Row | undefined {
    const { threadId } = row.record.spec;
    if (threadId === undefined || !row.takesHost) return undefined;
    return this.rows.find((each) => {
      if (each === row || !each.takesHost || each.record.spec.threadId !== threadId) return false;
      return each.state !== "waiting" || (!each.record.progress.held && arrivedBefore(each, row));
    });
  }

  /** The turns that wait on limits alone: the resuming first, then by age. */
  line(): Row[] {
    const isInLine = (row: Row): boolean => {
      if (row.state !== "waiting") return this.isResuming(row);
      const { spec, progress } = row.record;
      if (progress.held || progress.preparing || this.threadBlocker(row)) return false;
      if (this.given.nowMs < (progress.notBeforeMs ?? 0)) return false;
      return spec.worker === undefined ? !progress.away : this.given.isServed(spec.worker);
    };
    const rank = (row: Row): number => (row.state === "waiting" ? 1 : 0);
    return this.rows
      .filter(isInLine)
      .sort(
        (a, b) => rank(a) - rank(b) || a.record.progress.age - b.record.progress.age || a.record.seq - b.record.seq,
      );
  }

  expectedBytes(row: Row): number {
    return this.given.forecast.expectedBytes(row.record, this.given.settings, this.given.nowMs);
  }

  /** What started turns are still expected to take. */
  promisedBytes(): number {
    const { settings, sensed, forecast } = this.given;
    let promised = 0;
    for (const row of this.rows) {
      if (!row.takesHost || row.state === "waiting") continue;
      const tree = forecast.trees.get(row.id);
      const lent = this.rows
        .filter((each) => each.parentId === row.id && each.blocksParent)
        .filter(() => forecast.isLearned(row.record, this.given.nowMs))
        .reduce((sum, child) => sum + this.expectedBytes(child), 0);
      if (tree) promised += Math.max(0, this.expectedBytes(row) - tree.bytes - lent);
      else if (sensed.atMs <= row.startedAtMs + settings.memory.rampMs) promised += this.expectedBytes(row);
    }
    return promised;
  }

  hostSlots(): number {
    return this.count((row) => row.takesHost && (row.state === "running" || this.isResuming(row)));
  }

  holders(quota: string): number {
    return this.count((row) => row.state === "running" && row.quotas.includes(quota));
  }

  dials(quota: string): QuotaSettings {
    const { providers, pools } = this.given.settings;
    const [kind, name, provider] = partsOf(quota);
    if (kind === "pool") return pools[name] ?? pools[`${name.slice(0, name.indexOf(":"))}:*`] ?? {};
    return (kind === "model" ? providers[provider]?.models?.[name] : providers[name]) ?? {};
  }

  slots(quota: string): number {
    const dial = this.dials(quota).maxConcurrent ?? Infinity;
    if (typeof dial === "number") return dial;
    return Math.max(dial.min, Math.min(dial.max, this.quotas.get(quota)?.adaptive?.limit ?? dial.min));
  }

  /** A cooldown counts until ten doublings after its probe, or for ten minutes after its end if no probe came. */
  cooldown(quota: string): Cooldown | undefined {
    const cooldown = this.quotas.get(quota)?.cooldown;
    if (cooldown === undefined) return undefined;
    const isOver =
      cooldown.probedAtMs === undefined
        ? this.given.nowMs - cooldown.untilMs >= 600_000
        : this.doublings(cooldown) >= 10;
    return isOver ? undefined : cooldown;
  }

  isCooling(quota: string): boolean {
    return this.given.nowMs < (this.cooldown(quota)?.untilMs ?? 0);
  }

  /** Whether a cooldown, or the ramp after it, allows no further start. */
  isHeldBack(quota: string): boolean {
    const cooldown = this.cooldown(quota);
    if (cooldown?.probedAtMs === undefined) return this.isCooling(quota);
    const { probedAtMs } = cooldown;
    const since = this.count(
      (row) => row.state === "running" && row.startedAtMs >= probedAtMs && row.quotas.includes(quota),
    );
    return since >= 2 ** this.doublings(cooldown);
  }

  private doublings({ probedAtMs = 0, successes }: Cooldown): number {
    return successes + Math.floor((this.given.nowMs - probedAtMs) / 1000);
  }

  /** What a bucket holds when full, or `undefined` if the quota has no such rate. */
  size(quota: string, unit: Unit): number | undefined {
    const { requestsPerMinute, tokensPerMinute, burstMs = 60_000 } = this.dials(quota);
    if (unit === "tokens") return tokensPerMinute;
    return requestsPerMinute === undefined ? undefined : Math.max(1, (requestsPerMinute * burstMs) / 60_000);
  }

  spent(quota: string, unit: Unit): number {
    const bucket = this.quotas.get(quota)?.[unit];
    const left = bucket ? bucket.spent - ((this.given.nowMs - bucket.atMs) / 60_000) * bucket.perMinute : 0;
    return Math.max(0, left);
  }

  /** Starts or resumes a turn, whether or not the rules allow it. */
  run(row: Row): void {
    const isStart = row.state === "waiting";
    row.state = "running";
    if (!isStart) return;
    row.startedAtMs = this.given.nowMs;
    if (row.takesHost) this.lastStartAtMs = this.given.nowMs;
    for (const quota of row.quotas) {
      this.spend(quota, "requests", 1);
      this.spend(quota, "tokens", row.record.spec.estimatedTokens ?? 0);
      const cooldown = this.cooldown(quota);
      if (cooldown === undefined || cooldown.probedAtMs !== undefined || this.isCooling(quota)) continue;
      this.amend(quota, { cooldown: { ...cooldown, probedAtMs: this.given.nowMs } });
    }
  }

  /** What a start would cost now in tokens, on each quota that has a rate. */
  chargesOf({ quotas, record }: Row): Map<string, number> {
    const rated = quotas.filter((quota) => UNITS.some((unit) => this.size(quota, unit) !== undefined));
    return new Map(rated.map((quota) => [quota, this.size(quota, "tokens") ? (record.spec.estimatedTokens ?? 0) : 0]));
  }

  spend(quota: string, unit: Unit, amount: number): void {
    this.setSpent(quota, unit, Math.max(0, this.spent(quota, unit) + amount));
  }

  setSpent(quota: string, unit: Unit, spent: number): void {
    const capacity = this.size(quota, unit);
    if (capacity === undefined) return;
    const perMinute = this.dials(quota)[unit === "tokens" ? "tokensPerMinute" : "requestsPerMinute"];
    this.amend(quota, { [unit]: { spent, atMs: this.given.nowMs, perMinute, capacity } });
  }

  amend(quota: string, change: QuotaEntry): void {
    this.quotas.set(quota, { ...this.quotas.get(quota), ...change });
  }
}

const parts = new Map<string, [kind: string, name: string, provider: string]>();

/** Remembered, since a run asks about the same few keys many millions of times. */
function partsOf(quota: string): [kind: string, name: string, provider: string] {
  if (!parts.has(quota)) parts.set(quota, quota.split("\n") as [string, string, string]);
  return parts.get(quota) as [string, string, string];
}
