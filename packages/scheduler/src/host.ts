import { ChurnSet, type HostSettings } from "@turngate/contracts";
import { SortedList } from "./collections/sorted-list.ts";
import { Durations } from "./durations.ts";
import { type Aged, byAge, type LiveTurn } from "./live-turn.ts";
import type { Monitor } from "./monitor.ts";

export const HOST_ENTRY = "host\n";

/** A turn, and since when it has been passed over. */
export interface Claim {
  id: string;
  sinceMs: number;
}

/** The part of a host that is stored. */
export interface HostRecord {
  lastStartAtMs?: number;
  /** The oldest turn that lacked nothing but memory. */
  tooLarge?: Claim;
}

/** One machine's limits, and who uses them. */
export class Host {
  readonly name: string;
  readonly entryKey: string;
  readonly monitor: Monitor;
  record: HostRecord = {};
  settings: HostSettings;

  /** Running and suspended turns: all occupy memory. */
  readonly started = new ChurnSet<LiveTurn>();
  /** Turns that count against the cap: the running and the resuming. */
  slots = 0;
  running = 0;
  promisedBytes = 0;
  /** The highest peak among each profile's started turns. */
  readonly livePeaks = new Map<string, number>();
  readonly durations = new Durations();
  /** Suspended parents whose slot is kept, because a child of theirs waits on a limit. */
  readonly lenders = new SortedList<LiveTurn, Aged>(byAge);

  constructor(name: string, entryKey: string, monitor: Monitor, settings: HostSettings) {
    this.name = name;
    this.entryKey = entryKey;
    this.monitor = monitor;
    this.settings = settings;
  }
}
