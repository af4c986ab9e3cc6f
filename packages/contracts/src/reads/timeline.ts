import type { Pressure, SignalName } from "../host.ts";
import type { Count, Duration, Name, Time } from "../values.ts";

export interface TimelineQuery {
  /** How far back. Default: 5 minutes. An hour is kept. */
  sinceMs?: Duration;
}

export interface TimelineMemory {
  totalBytes: number;
  usedBytes: number;
  promisedBytes: number;
  /** Kept from new turns: the larger of the floor and the reserve, and the room for tools. */
  reserveBytes: number;
}

export interface TimelineHost {
  name: Name;
  /** Its started turns and tools, suspended or not. */
  started: Count;
  pressure: Pressure;
  readings: Partial<Record<SignalName, number | null>>;
  memory: TimelineMemory | null;
}

/** One moment. The counts include requests and tools. */
export interface TimelinePoint {
  at: Time;
  running: Count;
  suspended: Count;
  /** By reason. */
  waiting: Record<string, Count>;
  paused: boolean;
  /** Up to five providers that are cooling down, in whole or in part. */
  coolingDown: readonly Name[];
  /** At most 50. */
  hosts: readonly TimelineHost[];
}

export interface Timeline {
  /** A second for up to 5 minutes, and 10 seconds for more. */
  stepMs: Count;
  /** Oldest first. Steps in which the service did not run are left out. */
  points: readonly TimelinePoint[];
}
