import { endReasonOf, type Progress, type Settings, type TurnRecord } from "@turngate/contracts";
import { providerKey, routeOf } from "@turngate/scheduler";
import { ProfileTable } from "./profiles.ts";
import { TokenTable, totalTokensOf } from "./tokens.ts";
import { limitWaitsOf, WaitTables } from "./waits.ts";

/** It lasts at least a millisecond. */
export interface Interval {
  startMs: number;
  endMs: number;
}

/** One attempt. */
export interface Run extends Interval {
  /** When it had its slot, if it lent it for some of the time. */
  held?: Interval[];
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
  /** A refusal without a concurrency is placed by its time. One that `isLast` ended its turn, whose run shows that. */
  throttles: { atMs: number; count: number; isLast: boolean; concurrency?: number }[];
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

export const heldBy = (run: Run): Interval[] => run.held ?? [run];

/** The parts of a run that lie outside its suspensions. */
function heldAround({ startMs, endMs }: Interval, suspensions: NonNullable<Progress["suspendedWallMs"]>): Interval[] {
  const held: Interval[] = [];
  let fromMs = startMs;
  for (const [lentMs, backMs = endMs] of [...suspensions, [endMs] as [number]]) {
    if (Math.min(lentMs, endMs) > fromMs) held.push({ startMs: fromMs, endMs: Math.min(lentMs, endMs) });
    fromMs = Math.max(fromMs, backMs);
  }
  return held.length > 0 ? held : [{ startMs, endMs: startMs + 1 }];
}

/** The little that a report needs of each turn, gathered so that no page of history has to be kept. */
export class Evidence {
  readonly subjects = new Map<string, Subject>();
  readonly waits = new Map<string, LimitWait>();
  readonly waitTables = new WaitTables();
  readonly profiles = new ProfileTable();
  readonly tokens: TokenTable;
  readonly guard = { paused: 0, pausedMs: 0, ended: 0 };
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

  /** A turn that has not ended gives only its refusals and its time in a slot. */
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
    for (const throttle of progress.throttles ?? []) {
      const { provider, concurrency, count = 1, startedWallMs: startMs, endedWallMs: atMs } = throttle;
      const isLast = startedWallMs !== undefined && throttle.attempt === progress.attempt;
      if (!isLast) queuedAtMs = atMs;
      if (atMs < this.fromMs) continue;
      const run = stay(startMs, atMs, "throttled");
      if (!isLast) hostRuns?.push(run);
      if (!isLast) runsOn(provider)?.push(run);
      host?.throttles.push({ atMs: run.endMs, count, isLast });
      this.subject("provider", provider).throttles.push({ atMs, count, isLast, concurrency });
    }

    if (startedWallMs === undefined) return;
    const run: Run = {
      ...stay(startedWallMs, endedWallMs ?? this.nowMs, progress.outcome ? RESULTS[progress.outcome] : "running"),
      waitMs: Math.max(0, startedWallMs - queuedAtMs - (progress.waitedMs?.paused ?? 0)),
      tokens: totalTokensOf(record),
      peakBytes: progress.peakBytes,
    };
    if (progress.suspendedWallMs !== undefined) run.held = heldAround(run, progress.suspendedWallMs);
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
    const { pausedMs = 0 } = record.progress;
    if (pausedMs > 0) this.guard.paused++;
    this.guard.pausedMs += pausedMs;
    if (endReasonOf(record.progress)?.code === "out_of_memory") this.guard.ended++;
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
