import { type Activity, DEFAULT_SETTINGS, type HostReport, type SessionEvent } from "@turngate/contracts";
import type { LiveTurn } from "@turngate/scheduler";
import { HERE, Violation } from "../scenario.ts";
import { Dice } from "./dice.ts";
import { Listing } from "./listing.ts";
import { Memory } from "./memory.ts";
import { type Owner, type Process, ProcessTable, type Script, sum } from "./processes.ts";
import { Service } from "./service.ts";

/** Each trouble, with the percentage of seeds that have it, and how often it then strikes when it can. */
const TROUBLES = {
  lateEvents: [30, 12],
  repeatedEvents: [30, 15],
  lostEvents: [30, 12],
  killedHooks: [30, 10],
  deaths: [30, 5],
  forcedStops: [35, 8],
  cleaning: [40, 15],
  restarts: [30, 6],
  failedCommits: [25, 5],
  sleep: [25, 5],
  clockSteps: [30, 10],
  lateReports: [30, 25],
} as const;
/** Only where memory is scarce. */
const MEMORY_TROUBLES = {
  visitors: [45, 10],
  hoarder: [8, 15],
  runaways: [35, 8],
  stalls: [25, 10],
  failedListings: [30, 8],
  switches: [20, 10],
  stopsOfPaused: [30, 25],
} as const;
export type Trouble = keyof typeof TROUBLES | keyof typeof MEMORY_TROUBLES;

/** A report, and the listing behind it unless that failed. */
export interface Sample {
  report: HostReport;
  listing?: Listing;
}

/** A hook or a program that waits for a start. */
interface Wait {
  id: string;
  process: Process;
  outages: number;
  /** What the server does when the caller has gone. */
  onGone: (() => void) | undefined;
}

/** One host, with its service, its processes and its troubles. */
export class World {
  readonly dice: Dice;
  readonly table = new ProcessTable();
  readonly memory: Memory;
  readonly service: Service;
  /** What the agents' own files say, by path. */
  readonly records = new Map<string, Activity>();
  /** Whose each turn and tool is. */
  readonly ownerOfTurn = new Map<string, Owner>();
  /** Events that are on their way still. */
  late: { event: SessionEvent; owner: Owner }[] = [];
  /** How many more runs and agents may be started inside others, which keeps a seed short. */
  nestingsLeft: number;
  /** The last listing that the scheduler was given. Every listing fails until `blindUntilMs`. */
  listing: Listing | undefined;
  blindUntilMs = 0;
  /** The started turns and tools that nothing had stopped before the last report. */
  unstopped = new Set<string>();
  guardEndedAtMs = -Infinity;
  hoarder: Process | undefined;
  private readonly troubles = new Map<string, number>();
  private readonly waits = new Set<Wait>();
  private readonly trace: string[] | undefined;
  private ids = 0;

  constructor(seed: number, trace?: string[]) {
    const dice = new Dice(seed);
    this.dice = dice;
    this.trace = trace;
    this.memory = new Memory(this.table, dice);
    const { isScarce, totalBytes, swapBytes } = this.memory;
    for (const [name, [seeds, percent]] of Object.entries({ ...TROUBLES, ...(isScarce && MEMORY_TROUBLES) }))
      if (dice.chance(seeds)) this.troubles.set(name, percent);
    const limits = {
      maxRunningTurns: dice.pick(isScarce ? [1, 3, null, null] : [1, 1, 2, 3, null]),
      maxRunningTools: dice.pick(isScarce ? [1, 2, null, null] : [1, 1, 2, null]),
      paceByHostLoad: dice.chance(15),
      memory: {
        ...DEFAULT_SETTINGS.memory,
        guard: dice.chance(isScarce ? 90 : 30),
        maxPauseMs: dice.pick([4000, 15_000, 15_000, DEFAULT_SETTINGS.memory.maxPauseMs]),
      },
    };
    this.nestingsLeft = dice.pick([0, 2, 4, 7]);
    this.note(limits, { totalBytes, swapBytes }, [...this.troubles.keys()]);
    this.service = new Service({ ...DEFAULT_SETTINGS, ...limits }, dice, (...words) => this.note(...words));
    this.service.failurePercent = this.troubles.get("failedCommits") ?? 0;
  }

  note(...words: unknown[]): void {
    this.trace?.push(
      [this.table.nowMs, ...words].map((word) => (typeof word === "string" ? word : JSON.stringify(word))).join(" "),
    );
  }

  strikes(trouble: Trouble): boolean {
    return this.dice.chance(this.troubles.get(trouble) ?? 0);
  }

  endTroubles(): void {
    this.troubles.clear();
    this.service.failurePercent = 0;
  }

  newId(prefix: string): string {
    return `${prefix}${++this.ids}`;
  }

  live(id: string | undefined): LiveTurn | undefined {
    return this.service.scheduler.turns.get(id ?? "");
  }

  pass(ms: number, isAsleep = false): void {
    const { nowMs, asleepMs, wallMs } = this.service.time;
    this.service.time = { nowMs: nowMs + ms, asleepMs: asleepMs + (isAsleep ? ms : 0), wallMs: wallMs + ms };
    this.table.pass(ms, isAsleep);
    if (!isAsleep) this.memory.pass(ms);
  }

  spawn(role: Process["role"], origin?: Process): Process {
    const process = this.table.spawn(role, origin);
    this.note(role, process.identity.pid, "is started by", origin?.identity.pid ?? "a person");
    return process;
  }

  exit(process: Process): void {
    if (!process.isAlive) return;
    this.note(process.role, process.identity.pid, "exits");
    process.isAlive = false;
    process.scripts = [];
    for (const wait of this.waits) if (wait.process === process) this.close(wait, true);
  }

  /** What the sampler finds, to be given to the scheduler now or a little later. */
  sample(): Sample {
    const { table } = this;
    const orders = this.service.scheduler.ordersFor(HERE);
    const sessions = orders.atWork.map(({ id, revision, recordPath }) => ({
      id,
      revision,
      activity: this.records.get(recordPath ?? ""),
    }));
    const report = { host: HERE, ageMs: 0, sample: this.memory.read(), gone: [], sessions };
    if (table.nowMs < this.blindUntilMs) return { report };
    const listing = new Listing(table, orders);
    const trees = orders.measure.flatMap(([id, process]): [string, number, number][] => {
      const members = listing.membersOf(table.find(process));
      return table.find(process).isAlive ? [[id, sum(members, "bytes"), sum(members, "coresInUse")]] : [];
    });
    const gone = orders.measure.flatMap(([, process]) => (table.find(process).isAlive ? [] : process));
    return { listing, report: { ...report, sample: { ...report.sample, trees }, gone, processes: listing.report } };
  }

  /** Keeps a wait open. Only a hook, which has `onGone`, is killed while it waits. */
  *wait(process: Process, id: string, onGone?: () => void): Script<"started" | "ended" | "cut off" | "killed"> {
    const { service } = this;
    const wait = { id, process, outages: service.outages, onGone };
    this.waits.add(wait);
    service.scheduler.countWait(id, 1);
    for (;;) {
      const turn = this.live(id);
      const isCut = wait.outages !== service.outages;
      const isKilled = !isCut && turn?.isStarted === false && onGone !== undefined && this.strikes("killedHooks");
      if (isCut || isKilled || turn === undefined || turn.isStarted) {
        if (!isCut) service.scheduler.told(id);
        this.close(wait, isKilled);
        return isCut ? "cut off" : isKilled ? "killed" : turn ? "started" : "ended";
      }
      yield;
    }
  }

  /** An acknowledged turn may be gone only if its owner was upset since, or for a reason that its caller is given. */
  checkKept(id: string, owner: Owner, upsets: number): void {
    if (this.live(id) !== undefined || owner.upsets !== upsets || owner.isForced) return;
    const { outcome, endReason, attempt } = this.service.ended.get(id) ?? {};
    if (attempt === 0 && ["parent_ended", "deadlock"].includes(endReason?.code ?? "")) return;
    // The guard's ends are judged with its orders. A holder that is paused hears of one only after the turn is over.
    if (endReason?.code === "out_of_memory") return;
    throw new Violation("lost turn", `${id} is ${outcome ?? "gone"} (${endReason?.code}) while its owner needs it`);
  }

  private close(wait: Wait, hasGone: boolean): void {
    this.waits.delete(wait);
    if (wait.outages !== this.service.outages) return;
    this.service.scheduler.countWait(wait.id, -1);
    if (hasGone) wait.onGone?.();
  }
}
