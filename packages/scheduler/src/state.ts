import { ChurnMap, type Counts, type Settings, settingsOfHost } from "@turngate/contracts";
import { Deadlines } from "./collections/deadlines.ts";
import { SortedList } from "./collections/sorted-list.ts";
import { type Claim, HOST_ENTRY, Host } from "./host.ts";
import { Journal } from "./journal.ts";
import { Line, Waitlist } from "./line.ts";
import { type Aged, byAge, byPriority, type LiveTurn } from "./live-turn.ts";
import { Monitor } from "./monitor.ts";
import type { Profile } from "./profiles.ts";
import type { Quota } from "./quota.ts";
import type { Depth } from "./reading/depth.ts";
import type { Thread } from "./thread.ts";

export interface Time {
  /** The service's own clock. It never goes back, counts sleep, and ignores steps of the wall clock. */
  nowMs: number;
  /** How much of `nowMs` was spent asleep. */
  asleepMs: number;
  wallMs: number;
}

export interface WorkerInstance {
  name: string;
  host: string;
  draining: boolean;
}

/** What the scheduler knows that is not stored. It outlives a rebuild from the store. */
export interface Surroundings {
  localHost: string;
  /** Whether there may be hosts other than this one. */
  isFleet: boolean;
  monitors: Map<string, Monitor>;
  /** Attached instances, by worker and then by instance. */
  workers: Map<string, Map<string, WorkerInstance>>;
}

export const QUEUE_ENTRY = "queue";

/** The part of the queue's own state that is stored. */
export interface QueueRecord {
  nextSeq: number;
  /** The turn for which a host slot is kept. */
  keeperId?: string;
  /** The oldest turn in line, if it needs several quotas that others take one at a time. */
  front?: Claim;
}

/** Everything that the rules read and change. */
export class State {
  time: Time;
  settings: Settings;
  readonly surroundings: Surroundings;
  journal = new Journal();
  queue: QueueRecord = { nextSeq: 1 };

  readonly turns = new ChurnMap<string, LiveTurn>();
  readonly threads = new ChurnMap<string, Thread>();
  readonly quotas = new Map<string, Quota>();
  readonly hosts = new Map<string, Host>();
  readonly turnsOfWorker = new Map<string, Set<LiveTurn>>();
  readonly profiles = new Map<string, Profile>();
  readonly counts: Counts = { running: 0, suspended: 0, waiting: 0 };
  /** Waiting turns that `maxWaiting` counts. */
  boundedWaiting = 0;
  /** Turns that wait for a reason of their own, by that reason, their kind and their route. */
  readonly ownDepths = new Map<string, Depth>();

  readonly line = new Line();
  /** Everything in the line; and of that, what needs a host slot. */
  readonly inLine = new SortedList<LiveTurn>(byPriority);
  readonly inLineForHost = new SortedList<LiveTurn>(byPriority);
  /** Waiting turns and requests that are not held, from which positions are read. */
  readonly numberedTurns = new SortedList<LiveTurn, Aged>(byAge);
  readonly numberedRequests = new SortedList<LiveTurn, Aged>(byAge);
  readonly pauseWaitlist = new Waitlist();
  /** By where a turn may run, and for one with pools by its provider and model too. So much bears on a host's room that every pump wakes these. */
  readonly hostWaitlists = new Map<string, Waitlist>();

  /** On the clock less time asleep. */
  readonly waitTimeouts = new Deadlines<LiveTurn>();
  readonly backoffs = new Deadlines<LiveTurn>();
  readonly fadingProfiles = new Deadlines<string>();
  readonly idleQuotas = new Deadlines<Quota>();

  constructor(settings: Settings, surroundings: Surroundings, time: Time) {
    this.settings = settings;
    this.surroundings = surroundings;
    this.time = time;
    for (const name of [surroundings.localHost, ...surroundings.monitors.keys()]) this.host(name);
  }

  /** A lone host answers to any stored name, since machines and containers get renamed. */
  host(wanted: string | undefined): Host {
    const { isFleet, localHost } = this.surroundings;
    const name = isFleet && wanted ? wanted : localHost;
    let host = this.hosts.get(name);
    if (host === undefined) {
      const monitor = this.surroundings.monitors.get(name) ?? new Monitor();
      this.surroundings.monitors.set(name, monitor);
      host = new Host(name, isFleet ? HOST_ENTRY + name : HOST_ENTRY, monitor, settingsOfHost(this.settings, name));
      this.hosts.set(name, host);
    }
    return host;
  }

  /** The turn with this id, while it waits on limits alone. */
  turnInLine(id: string | undefined): LiveTurn | undefined {
    const turn = id === undefined ? undefined : this.turns.get(id);
    return turn?.lane ? turn : undefined;
  }

  saveQueue(): void {
    this.journal.entry(QUEUE_ENTRY, this.queue);
  }

  saveHost(host: Host): void {
    this.journal.entry(host.entryKey, host.record);
  }
}
