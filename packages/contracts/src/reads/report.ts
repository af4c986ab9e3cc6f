import type { TurnKind, Waits } from "../turn.ts";
import type { Count, Duration, Name, Time } from "../values.ts";

export interface ReportQuery {
  /** How far back to look. Default: all of history. */
  sinceMs?: Duration;
}

export interface Percentiles {
  p50: number;
  p95: number;
  p99: number;
}

/** What history shows while exactly this many turns ran at once. */
export interface ReportLevel {
  concurrency: Count;
  /** Time spent at this level. */
  observedMs: number;
  completed: Count;
  failed: Count;
  /** Attempts that a provider refused, with a 429 or an overload. */
  rateLimited: Count;
  completedPerMinute: number;
  waitMs: Percentiles | null;
  runMs: Percentiles | null;
  tokensPerCompleted: number | null;
  peakBytesPerCompleted: number | null;
  /** Too little was seen to conclude anything from this level. */
  thin: boolean;
}

export interface ReportSection {
  kind: "host" | "provider";
  name: Name;
  levels: readonly ReportLevel[];
  /** The level past which more turns at once finish no more work. */
  flattensAt: Count | null;
  /** The level from which failures or 429s are clearly more common. */
  errorsRiseAt: Count | null;
  /** The conclusion in a sentence or two, which says so when the evidence is too thin. */
  finding: string;
}

/** The waits of one priority's or one tenant's turns, requests or tools. */
export interface ReportWaits {
  /** `null` for those without a tenant. */
  name: Name | null;
  kind: TurnKind;
  count: Count;
  /** Each one's waits in all its attempts, less the time that it waited for its children. */
  waitMs: Percentiles | null;
  /** All of those waits by reason, the longest first. */
  waitedMs: Waits;
}

/** What the measured turns and tools of one profile used. */
export interface ReportProfile {
  /** `null` for those with neither a profile nor a provider. */
  name: Name | null;
  count: Count;
  totalCpuMs: number;
  cpuMs: Percentiles | null;
  peakBytes: Percentiles | null;
}

export interface ReportTokens {
  /** The tenant. `null` for work without one. */
  name: Name | null;
  /** All of the input. The next two are parts of it. */
  inputTokens: number;
  cachedInputTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  /** Of the tokens that have a price in the settings. `null` if none has. */
  cost: number | null;
  unpricedTokens: number;
}

export interface Report {
  /** The ended turns that it rests on, and the time that they span. */
  turns: Count;
  from: Time | null;
  to: Time | null;
  /** The limit that turns spent the most time waiting for. */
  narrowest: { reason: string; name: string; waitedMs: number; share: number; finding: string } | null;
  /** Of the ended turns and tools: how many the guard paused, for how long in all, and how many it ended. */
  guard: { paused: Count; pausedMs: number; ended: Count };
  sections: readonly ReportSection[];
  waitsByPriority: readonly ReportWaits[];
  /** These three have at most 100 rows each: those with the most waiting, CPU time or tokens first. */
  waitsByTenant: readonly ReportWaits[];
  profiles: readonly ReportProfile[];
  tokensByTenant: readonly ReportTokens[];
}
