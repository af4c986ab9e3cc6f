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
}

export type Unit = "requests" | "tokens";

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
  quotas: string[];
}

function rowOf(record: TurnRecord, all: readonly TurnRecord[]): Row {
  const { id, spec, progress } = record;
  const { provider, model } = progress.route ?? spec;
  const named = (spec.pools ?? []).map((pool) => `pool\n${pool}`);
  if (provider !== undefined) named.push(`provider\n${provider}`);
  if (model !== undefined) named.push(`model\n${model}\n${provider}`);
  const hasParent = spec.parentId !== undefined && !progress.orphaned && all.some((each) => each.id === spec.parentId);
  return {
    record,
    id,
    state: progress.state,
    startedAtMs: progress.startedAtMs ?? 0,
    takesHost: spec.kind !== "request",
    parentId: hasParent ? spec.parentId : undefined,
    blocksParent: hasParent && spec.blocksParent === true,
    quotas: named.filter((key) => !progress.yielded?.includes(key)),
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
  private readonly entries: Map<string, unknown>;
  private readonly charged = { requests: new Map<string, number>(), tokens: new Map<string, number>() };

  constructor({ turns, entries }: StoredState, given: Circumstances) {
    this.given = given;
    this.rows = turns.map((record) => rowOf(record, turns));
    this.entries = new Map(entries);
    const queue = this.entries.get("queue") as { keeperId?: string; front?: Claim } | null;
    const host = this.entries.get("host\n") as { lastStartAtMs?: number; tooLarge?: Claim } | null;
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

  /** What a bucket holds when full, or `undefined` if the quota has no such rate. */
  size(quota: string, unit: Unit): number | undefined {
    const { requestsPerMinute, tokensPerMinute, burstMs = 60_000 } = this.dials(quota);
    if (unit === "tokens") return tokensPerMinute;
    return requestsPerMinute === undefined ? undefined : Math.max(1, (requestsPerMinute * burstMs) / 60_000);
  }

  spent(quota: string, unit: Unit): number {
    const bucket = (this.entries.get(`quota\n${quota}`) as Partial<Record<Unit, StoredBucket>> | null)?.[unit];
    const left = bucket ? bucket.spent - ((this.given.nowMs - bucket.atMs) / 60_000) * bucket.perMinute : 0;
    return Math.max(0, left) + (this.charged[unit].get(quota) ?? 0);
  }

  /** Starts or resumes a turn, whether or not the rules allow it. */
  run(row: Row): void {
    const isStart = row.state === "waiting";
    row.state = "running";
    if (!isStart) return;
    row.startedAtMs = this.given.nowMs;
    if (row.takesHost) this.lastStartAtMs = this.given.nowMs;
    for (const quota of row.quotas) {
      this.charge(quota, "requests", 1);
      this.charge(quota, "tokens", row.record.spec.estimatedTokens ?? 0);
    }
  }

  private charge(quota: string, unit: Unit, amount: number): void {
    if (this.size(quota, unit) === undefined) return;
    this.charged[unit].set(quota, (this.charged[unit].get(quota) ?? 0) + amount);
  }
}

const parts = new Map<string, [kind: string, name: string, provider: string]>();

/** Remembered, since a run asks about the same few keys many millions of times. */
function partsOf(quota: string): [kind: string, name: string, provider: string] {
  if (!parts.has(quota)) parts.set(quota, quota.split("\n") as [string, string, string]);
  return parts.get(quota) as [string, string, string];
}
