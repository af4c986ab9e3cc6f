import type { GuardAct } from "../guard.ts";
import type { Pressure } from "../host.ts";
import type { EndReason, Outcome, Waits } from "../turn.ts";
import type { Count, Name, PositiveDuration } from "../values.ts";

// Times are milliseconds since 1970, since a reply may hold tens of thousands of them.

export interface TimelineDetailQuery {
  /** The length of the period. Default: an hour. */
  periodMs?: PositiveDuration;
  /** The end of the period, in milliseconds since 1970. Default: now. */
  untilMs?: Count;
}

export interface TimelineInterval {
  fromMs: number;
  /** Absent while it lasts. */
  toMs?: number;
}

/** A turn, a tool, or a `command` of an agent's that was too light to need a tool. */
export interface TimelineBar {
  /** That of a `command` names no turn, and changes when it ends. */
  id: string;
  kind: "turn" | "tool" | "command";
  label?: string;
  threadId?: Name;
  parentId?: Name;
  /** An agent's hooks started it, so its label is that of the agent's session. */
  isOfAgent?: boolean;
  submittedMs: number;
  /** Of its last attempt. */
  startedMs?: number;
  endedMs?: number;
  outcome?: Outcome;
  endReason?: EndReason;
  waitedMs?: Waits;
  peakBytes?: number;
  /** The guard's last sixteen pauses of it, or of its commands. */
  pauses?: readonly TimelineInterval[];
  suspensions?: readonly TimelineInterval[];
}

/** A thread, or else a turn or a session that has none, with the memory of all its processes. */
export interface MemoryOwner {
  label: string;
  threadId: Name | null;
  turnId: Name | null;
  bytes: number;
}

/** A time in which a host's memory stayed about the same. */
export interface MemoryStretch {
  host: Name;
  fromMs: number;
  toMs: number;
  totalBytes: number;
  usedBytes: number;
  /** What all sessions and turns held, listed or not. */
  ownedBytes: number;
  pressure: Pressure;
  /** The eight largest. */
  owners: readonly MemoryOwner[];
}

export interface TimelineAct extends Pick<GuardAct, "act" | "turnId" | "message"> {
  host: Name;
  atMs: number;
}

/** What the timeline shows that no turn's record holds. It is stored in this shape. */
export interface TimelineNotes {
  commands: TimelineBar[];
  memory: MemoryStretch[];
  acts: TimelineAct[];
}

export interface TimelineDetail {
  fromMs: number;
  toMs: number;
  /** All that waited or ran in the period, in no order. Requests are left out. */
  bars: readonly TimelineBar[];
  /** There were more than 20,000 bars that have ended, 2,000 that wait, or 2,000 acts, and the rest are left out. */
  truncated: boolean;
  /** Oldest first. Of the short stretches in each 600th of the period, the fullest stands for all. */
  memory: readonly MemoryStretch[];
  /** Oldest first. */
  acts: readonly TimelineAct[];
}
