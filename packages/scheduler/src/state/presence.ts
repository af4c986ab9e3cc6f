import type { Monitor } from "./monitor.ts";

/** One attachment of a worker. */
export interface WorkerInstance {
  worker: string;
  name: string;
  session: string;
  host: string;
  draining: boolean;
  /** It is giving up its started turns, and takes no start at all. */
  closing?: boolean;
  leaseMs: number;
  maxAttempts: number;
  seenAtMs: number;
  /** Set once it is no longer attached, to the end of a sentence that begins with the worker. */
  detachedFor?: string;
}

/** What has been heard of one turn's holder. */
export interface Lease {
  seenAtMs: number;
  /** An open wait holds the lease. */
  openWaits: number;
  /** The last attempt whose start the holder was told of. */
  toldAttempt: number;
  /** Its worker instance has attached again without it. */
  isAbandoned: boolean;
  /** When each suspension with a lease of its own was last repeated, by key. */
  suspensions?: Map<string, number>;
}

/** Who has been heard from, and when. None of it is stored, so renewing writes nothing. It outlives a failed commit. */
export class Presence {
  readonly localHost: string;
  /** Whether there may be hosts other than this one. */
  readonly isFleet: boolean;
  readonly monitors = new Map<string, Monitor>();
  /** Attached instances, by worker and then by instance. */
  readonly workers = new Map<string, Map<string, WorkerInstance>>();
  /** By turn id. */
  readonly leases = new Map<string, Lease>();
  /**
   * The clock that leases run on. It stands still while the service is asleep, stalled or recovering, since nobody
   * can be heard then. So a stall excuses its own length, and no more.
   */
  nowMs = 0;
  /** When, on that clock, the last sleep or stall ended. */
  wokeAtMs = -Infinity;
  /** Until when, on that clock, somebody is looking at the hosts' processes. */
  closeLookUntilMs = -Infinity;

  constructor(localHost: string, isFleet = false) {
    this.localHost = localHost;
    this.isFleet = isFleet;
  }
}

export const instanceKey = (worker: string, instance: string | undefined): string => `${worker}\n${instance}`;
