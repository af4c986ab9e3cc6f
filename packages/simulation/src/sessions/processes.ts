import type { Ancestor, Branch, HostOrders, HostReport, ProcessIdentity, ProcessTree } from "@turngate/contracts";
import { GIB, HERE } from "../scenario.ts";

export const MIB = 2 ** 20;
const TOTAL_BYTES = 16 * GIB;

/** What a process does. It yields whenever it lets time pass. */
export type Script<Result = void> = Generator<void, Result, void>;

/** A thread in one process, or the turn of a `turngate run`. */
export interface Owner {
  threadId: string | undefined;
  /** The scheduler has been told of it. */
  isKnown?: boolean;
  /** An operator has force-stopped it, or one of its commands. */
  isForced?: boolean;
  hasForcedTool?: boolean;
  /** Counts what may rightly cost it a turn: an event out of place, a forced stop, a person who is asked. */
  upsets: number;
  /** The turn that it was told has started, while it works in it. */
  turnId?: string;
}

export class Process {
  readonly identity: ProcessIdentity;
  readonly role: "agent" | "program" | "run" | "command" | "helper" | "stranger";
  /** The process that started it, even after that has ended. */
  readonly origin: Process | undefined;
  readonly children: Process[] = [];
  readonly startedAtMs: number;
  /** The conversations that it serves, or the turn that registered it. */
  readonly owners: Owner[] = [];
  /** For a command: whose it is. */
  startedFor: Owner | undefined;
  /** `TURNGATE_TURN_ID`. */
  turnId: string | undefined;
  scripts: Script[] = [];
  isAlive = true;
  isCleaned = false;
  bytes = 20 * MIB;
  /** It grows by this much a second, up to its peak. */
  growthBytes = 0;
  peakBytes = 0;
  cores = 0;
  cpuMs = 0;

  constructor(identity: ProcessIdentity, role: Process["role"], origin: Process | undefined, nowMs: number) {
    this.identity = identity;
    this.role = role;
    this.origin = origin;
    this.startedAtMs = nowMs;
    this.turnId = origin?.turnId;
    origin?.children.push(this);
  }

  /** Itself and all that it started, as far as they live. */
  family(found: Process[] = []): Process[] {
    if (this.isAlive) found.push(this);
    for (const child of this.children) child.family(found);
    return found;
  }

  /** Itself and those above it, as far as no parent has ended. */
  line(): Process[] {
    return [this, ...(this.origin?.isAlive ? this.origin.line() : [])];
  }
}

/** The truth about a host's processes. It knows no rule of the scheduler's. */
export class ProcessTable {
  readonly all: Process[] = [];
  nowMs = 0;

  get living(): Process[] {
    return this.all.filter(({ isAlive }) => isAlive);
  }

  /** A stranger takes the pid of a process that has ended, if there is one. */
  spawn(role: Process["role"], origin?: Process): Process {
    const isFree = ({ identity }: Process): boolean => !this.living.some((each) => each.identity.pid === identity.pid);
    const pid = (role === "stranger" && this.all.find(isFree)?.identity.pid) || 100 + this.all.length;
    const process = new Process({ pid, startTime: `${this.all.length}` }, role, origin, this.nowMs);
    this.all.push(process);
    return process;
  }

  find({ startTime }: ProcessIdentity): Process {
    return this.all[Number(startTime)] as Process;
  }

  pass(ms: number, isAsleep: boolean): void {
    this.nowMs += ms;
    for (const process of isAsleep ? [] : this.all) {
      if (!process.isAlive) continue;
      process.cpuMs += process.cores * ms;
      const grown = process.bytes + Math.round((process.growthBytes * ms) / 1000);
      process.bytes = Math.max(process.bytes, Math.min(process.peakBytes, grown));
    }
  }

  lineOf(process: Process): Ancestor[] {
    return process.line().map(({ identity, startedAtMs }) => ({ ...identity, ageMs: this.nowMs - startedAtMs }));
  }

  /** What a sampler with these orders sees now. */
  report({ measure, watch }: HostOrders): HostReport {
    const availableBytes = Math.max(0, TOTAL_BYTES - sum(this.living, "bytes"));
    const trees = measure.flatMap(([id, process]): [string, number, number][] => {
      const family = this.find(process).family();
      return this.find(process).isAlive ? [[id, sum(family, "bytes"), sum(family, "cores")]] : [];
    });
    return {
      host: HERE,
      ageMs: 0,
      sample: { readings: { memoryFull: 0 }, memory: { totalBytes: TOTAL_BYTES, availableBytes }, cores: 8, trees },
      gone: measure.flatMap(([, process]) => (this.find(process).isAlive ? [] : process)),
      processes: { ageMs: 0, ageErrorMs: 10, trees: watch.map(({ process }) => this.treeOf(this.find(process))) },
    };
  }

  private treeOf({ identity: { pid, startTime }, isAlive, startedAtMs, bytes, children }: Process): ProcessTree {
    const branches = children.flatMap((child) => this.branchOf(child) ?? []);
    return { pid, startTime, isAlive, ageMs: this.nowMs - startedAtMs, bytes: isAlive ? bytes : 0, cores: 0, branches };
  }

  private branchOf(top: Process): Branch | undefined {
    const family = top.family();
    if (family.length === 0) return undefined;
    return {
      pid: top.identity.pid,
      startTime: top.identity.startTime,
      name: top.role,
      ageMs: this.nowMs - top.startedAtMs,
      bytes: sum(family, "bytes"),
      cores: sum(family, "cores"),
      cpuMs: sum(family, "cpuMs"),
      orphans: family.filter((each) => each !== top && !each.origin?.isAlive).map(({ identity }) => identity),
    };
  }
}

const sum = (processes: Process[], figure: "bytes" | "cores" | "cpuMs"): number =>
  processes.reduce((total, process) => total + process[figure], 0);
