import type { Ancestor, ProcessIdentity } from "@turngate/contracts";

export const MIB = 2 ** 20;

/** What a process does. It yields whenever it lets time pass. */
export type Script<Result = void> = Generator<void, Result, void>;

/** A thread in one process, or the turn of a `turngate run`. */
export interface Owner {
  threadId: string | undefined;
  /** Whoever runs a process as a tool has called it a command. */
  isTool?: boolean;
  /** The scheduler has been told of it. */
  isKnown?: boolean;
  /** An operator has stopped it or one of its commands, or the guard has killed its process. */
  isForced?: boolean;
  hasForcedTool?: boolean;
  /** Counts what may rightly cost it a turn: an event out of place, a forced stop, a person who is asked. */
  upsets: number;
  /** When its last event was delivered. */
  heardAtMs?: number;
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
  isUnannounced = false;
  /** `TURNGATE_TURN_ID`. */
  turnId: string | undefined;
  /** Gives the tool that it runs as, where there can be no doubt of that. */
  toolId: (() => string | undefined) | undefined;
  scripts: Script[] = [];
  isAlive = true;
  isCleaned = false;
  /** Set while it is paused: for how long, less any sleep. It then takes no step, and does not grow. */
  pausedMs: number | undefined;
  wasPaused = false;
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

  get isPaused(): boolean {
    return this.pausedMs !== undefined;
  }

  get isGrowing(): boolean {
    return !this.isPaused && this.growthBytes > 0 && this.bytes < this.peakBytes;
  }

  get coresInUse(): number {
    return this.isPaused ? 0 : this.cores;
  }

  /** An agent that has made itself known, or a helper of a living one whose hooks have. */
  get isResident(): boolean {
    const { role, origin, owners } = this;
    if (role === "helper")
      return !!origin?.isAlive && origin.owners.some(({ isKnown, threadId }) => isKnown && threadId !== undefined);
    return (role === "agent" || role === "program") && owners.some(({ isKnown, isTool }) => isKnown && !isTool);
  }

  /** Itself and all that it started, as far as they live, but for the families of those `apart`. */
  family(apart?: ReadonlySet<Process>, found: Process[] = []): Process[] {
    if (this.isAlive) found.push(this);
    for (const child of this.children) if (!apart?.has(child)) child.family(apart, found);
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
      if (process.pausedMs !== undefined) {
        process.pausedMs += ms;
        continue;
      }
      process.cpuMs += process.cores * ms;
      const grown = process.bytes + Math.round((process.growthBytes * ms) / 1000);
      process.bytes = Math.max(process.bytes, Math.min(process.peakBytes, grown));
    }
  }

  lineOf(process: Process): Ancestor[] {
    return process.line().map(({ identity, startedAtMs }) => ({ ...identity, ageMs: this.nowMs - startedAtMs }));
  }
}

export const sum = (processes: Process[], figure: "bytes" | "coresInUse" | "cpuMs"): number =>
  processes.reduce((total, process) => total + process[figure], 0);
