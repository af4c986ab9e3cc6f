import type { Settings, TurnRecord } from "@turngate/contracts";
import { providerKey, routeOf } from "@turngate/scheduler";
import { ProfileTable } from "./profiles.ts";
import { TokenTable, totalTokensOf } from "./tokens.ts";
import { limitWaitsOf, WaitTables } from "./waits.ts";

/** One attempt's stay in a slot. It lasts at least a millisecond. */
export interface Run {
  startMs: number;
  endMs: number;
  result: "completed" | "failed" | "cancelled" | "throttled" | "running";
  waitMs?: number;
  tokens?: number;
  peakBytes?: number;
}

/** What happened on one host or provider. */
export interface Subject {
  kind: "host" | "provider";
  name: string;
  runs: Run[];
  /** A backoff without a concurrency is placed by its time. */
  throttles: { atMs: number; concurrency?: number }[];
}

export interface LimitWait {
  reason: string;
  name: string;
  waitedMs: number;
  turns: number;
}

const RESULTS = {
  completed: "completed",
  failed: "failed",
  lost: "failed",
  cancelled: "cancelled",
  expired: "cancelled",
} as const;

function stay(startMs: number, endMs: number, result: Run["result"]): Run {
  return { startMs, endMs: Math.max(endMs, startMs + 1), result };
}

/** The little that a report needs of each turn, gathered so that no page of history has to be kept. */
export class Evidence {
  readonly subjects = new Map<string, Subject>();
  readonly waits = new Map<string, LimitWait>();
  readonly waitTables = new WaitTables();
  readonly profiles = new ProfileTable();
  readonly tokens: TokenTable;
  /** Nothing that ended before this counts. */
  readonly fromMs: number;
  turns = 0;
  firstMs = Infinity;
  lastMs = -Infinity;
  private readonly nowMs: number;

  constructor(fromMs: number, nowMs: number, providers: Settings["providers"] = {}) {
    this.tokens = new TokenTable(providers);
    this.fromMs = fromMs;
    this.nowMs = nowMs;
  }

  /** A turn that still runs only takes up its slot. */
  add(record: TurnRecord): void {
    const { spec, progress } = record;
    const { startedWallMs, endedWallMs } = progress;
    if (endedWallMs !== undefined && endedWallMs < this.fromMs) return;
    if (endedWallMs !== undefined) this.count(record, endedWallMs);

    const host = progress.host === undefined ? undefined : this.subject("host", progress.host);
    const hostRuns = (spec.kind ?? "turn") === "turn" ? host?.runs : undefined;
    // Where its requests stood in for a turn, they had the provider's slots and it had none.
    const runsOn = (provider: string): Run[] | undefined =>
      progress.yielded?.includes(providerKey(provider)) ? undefined : this.subject("provider", provider).runs;

    let queuedAtMs = progress.submittedWallMs;
    for (const { provider, concurrency, startedWallMs: startMs, endedWallMs: atMs } of progress.throttles ?? []) {
      queuedAtMs = atMs;
      if (atMs < this.fromMs) continue;
      const run = stay(startMs, atMs, "throttled");
      hostRuns?.push(run);
      runsOn(provider)?.push(run);
      host?.throttles.push({ atMs: run.endMs });
      this.subject("provider", provider).throttles.push({ atMs, concurrency });
    }

    if (startedWallMs === undefined) return;
    const run: Run = {
      ...stay(startedWallMs, endedWallMs ?? this.nowMs, progress.outcome ? RESULTS[progress.outcome] : "running"),
      waitMs: Math.max(0, startedWallMs - queuedAtMs - (progress.waitedMs?.paused ?? 0)),
      tokens: totalTokensOf(record),
      peakBytes: progress.peakBytes,
    };
    const { provider } = routeOf(record);
    hostRuns?.push(run);
    if (provider !== undefined) runsOn(provider)?.push(run);
  }

  private count(record: TurnRecord, endedWallMs: number): void {
    this.turns++;
    this.firstMs = Math.min(this.firstMs, Math.max(this.fromMs, record.progress.submittedWallMs));
    this.lastMs = Math.max(this.lastMs, endedWallMs);
    this.waitTables.add(record);
    this.profiles.add(record);
    this.tokens.add(record);
    for (const { reason, name, ms } of limitWaitsOf(record)) {
      const key = `${reason}\n${name}`;
      const wait = this.waits.get(key) ?? { reason, name, waitedMs: 0, turns: 0 };
      wait.waitedMs += ms;
      wait.turns++;
      this.waits.set(key, wait);
    }
  }

  private subject(kind: Subject["kind"], name: string): Subject {
    const key = `${kind}\n${name}`;
    const subject = this.subjects.get(key) ?? { kind, name, runs: [], throttles: [] };
    this.subjects.set(key, subject);
    return subject;
  }
}
