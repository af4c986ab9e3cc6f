import {
  type Counts,
  type Settings,
  settingsOfHost,
  type TurnKind,
  tenantSettings,
  type WaitReason,
} from "@turngate/contracts";
import { Deadlines } from "../collections/deadlines.ts";
import { Journal } from "./journal.ts";
import { Lanes } from "./lanes.ts";
import { Host, type LiveTurn, type Quota, type Thread, Waitlist } from "./model.ts";
import { Monitor } from "./monitor.ts";
import { Positions } from "./positions.ts";
import type { Presence, WorkerInstance } from "./presence.ts";
import type { ProviderRoute } from "./quota-record.ts";
import { Sessions } from "./session.ts";

export interface Time {
  /** The service's own clock. It never goes back, counts sleep, and ignores steps of the wall clock. */
  nowMs: number;
  /** How much of `nowMs` was spent asleep or stalled. */
  asleepMs: number;
  wallMs: number;
}

/** Waiting turns that are alike. Several groups may share all but their count. */
export interface Depth extends ProviderRoute {
  reason: WaitReason;
  kind: TurnKind;
  count: number;
}

/** What one turn took of a resource: its size, its mean over time, and its peak with its commands if that was higher. */
export type UsageSample = [size: number, atMs: number, mean: number, withCommands?: number];

/** A turn that was lost while its worker instance was away. */
export type Unreported = [worker: string, instance: string, id: string];

/** The keys, or the beginnings of the keys, under which all but turns is stored. */
export const ENTRY = {
  queue: "queue",
  unreported: "unreported",
  host: "host\n",
  quota: "quota\n",
  profile: "profile\n",
  cpuProfile: "cpu\n",
  cpuTime: "cpuTime\n",
  session: "session\n",
} as const;

/** Everything that the rules read and change. */
export class State {
  time: Time;
  settings: Settings;
  readonly presence: Presence;
  journal = new Journal();
  nextSeq = 1;
  /** The number from which turns would be numbered after a restart. It is raised in steps, to spare most commits a write. */
  storedNextSeq = 1;
  arrivals = 0;
  unreported: Unreported[] = [];
  /** How often the pump has run after a change, or found one. */
  passes = 0;

  readonly turns = new Map<string, LiveTurn>();
  readonly threads = new Map<string, Thread>();
  /** By thread id: the requests and tools that name it, and are in no `Thread`. */
  readonly besideThread = new Map<string, Set<LiveTurn>>();
  readonly quotas = new Map<string, Quota>();
  readonly hosts = new Map<string, Host>();
  readonly sessions = new Sessions();
  readonly turnsOfWorker = new Map<string, Set<LiveTurn>>();
  /** By `instanceKey`. */
  readonly startedOnInstance = new Map<string, Set<LiveTurn>>();
  /** The turns of draining instances, and all that those wait for, as of the last pump. */
  awaitedByDrains: ReadonlySet<LiveTurn> = new Set();
  /** Each profile's samples, oldest first, by its key in the store. */
  readonly profiles = new Map<string, UsageSample[]>();
  readonly counts: Counts = { running: 0, suspended: 0, waiting: 0 };
  /** Waiting turns that `maxWaiting` counts. */
  boundedWaiting = 0;
  readonly waitingOfTenant = new Map<string, number>();
  /** Turns that wait for a reason of their own, by that reason, their kind and their route. */
  readonly ownDepths = new Map<string, Depth>();

  readonly lanes = new Lanes();
  /** Waiting turns that are not held, from which positions are read. */
  readonly numbered: Record<TurnKind, Positions> = {
    turn: new Positions((tenant) => this.weightOf(tenant)),
    request: new Positions((tenant) => this.weightOf(tenant)),
    tool: new Positions((tenant) => this.weightOf(tenant)),
  };
  readonly pauseWaitlist = new Waitlist();
  /** By where a turn may run, or by `waitlistKey`. So much bears on a host's room that every pump wakes these. */
  readonly hostWaitlists = new Map<string, Waitlist>();

  // Deadlines on `awakeMs`. Run timeouts include evictions.
  readonly waitTimeouts = new Deadlines<LiveTurn>();
  readonly runTimeouts = new Deadlines<LiveTurn>();

  // Deadlines on `presence.nowMs`.
  readonly idleTimeouts = new Deadlines<LiveTurn>();
  readonly lapses = new Deadlines<LiveTurn>();
  readonly silentWorkers = new Deadlines<WorkerInstance>();

  // Deadlines on `time.nowMs`.
  readonly backoffs = new Deadlines<LiveTurn>();
  readonly reservations = new Deadlines<LiveTurn>();
  readonly fadingProfiles = new Deadlines<string>();
  readonly idleQuotas = new Deadlines<Quota>();

  constructor(settings: Settings, presence: Presence, time: Time) {
    this.settings = settings;
    this.presence = presence;
    this.time = time;
    for (const name of [presence.localHost, ...presence.monitors.keys()]) this.host(name);
  }

  /** A lone host answers to any stored name, since machines and containers get renamed. */
  host(wanted: string | undefined): Host {
    const { isFleet, localHost, monitors, nowMs } = this.presence;
    const name = isFleet && wanted ? wanted : localHost;
    let host = this.hosts.get(name);
    if (host === undefined) {
      const monitor = monitors.get(name) ?? new Monitor(nowMs);
      monitors.set(name, monitor);
      host = new Host(ENTRY.host + (isFleet ? name : ""), name, monitor, settingsOfHost(this.settings, name));
      this.hosts.set(name, host);
    }
    return host;
  }

  /** The clock less time asleep. */
  get awakeMs(): number {
    return this.time.nowMs - this.time.asleepMs;
  }

  weightOf(tenant: string): number {
    return tenantSettings(this.settings, tenant || undefined)?.weight ?? 1;
  }

  saveHost(host: Host): void {
    this.journal.entry(host.key, host.record);
  }
}
