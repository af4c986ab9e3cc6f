import type { AtMost, Count, Name, Pid } from "./values.ts";

/** The signals that make up a host's pressure. Readings are percentages, except `macosLevel`. */
export const PRESSURE_SIGNALS = [
  "memorySome",
  "memoryFull",
  "cgroupMemoryFull",
  "ioFull",
  "macosLevel",
  "availableMemory",
] as const;
export type PressureSignal = (typeof PRESSURE_SIGNALS)[number];
export type SignalName = PressureSignal | "cpu";

export const PRESSURES = ["calm", "elevated", "severe", "unknown"] as const;
export type Pressure = (typeof PRESSURES)[number];

/** What the sensors read at one moment. Raw figures: the scheduler alone judges them. */
export interface HostSample {
  /** A missing key means that the host has no such sensor; `null`, that it could not be read now. */
  readings: Partial<Record<SignalName, number | null>>;
  /** The smaller of the host's and the watched cgroup's figures. Reclaimable cache is available. */
  memory: { totalBytes: number; availableBytes: number } | null;
  /** Swap that the watched memory could still move into. */
  swapFreeBytes?: number;
  /** How long all tasks together have been stalled on memory, ever: the `total` of PSI's `full`. */
  stalledMs?: number;
  /** The cores that the `cpu` reading is a percentage of. */
  cores?: number;
  /** What the processes of each measured turn use. The cores are a mean since the last sample, or since the start. */
  trees?: ([turnId: Name, bytes: number] | [turnId: Name, bytes: number, cores: number])[];
  leftovers?: Leftover[];
}

/** A process that has outlived the turn that started it. */
export interface Leftover extends ProcessIdentity {
  turnId: Name;
  /** The program's name, without its arguments. */
  name: string;
  bytes: number;
  ageMs: number;
}

/** A process, told apart from a later one with the same pid by an opaque start time. */
export interface ProcessIdentity {
  pid: Pid;
  startTime: Name;
}

export const processKey = ({ pid, startTime }: ProcessIdentity): string => `${pid} ${startTime}`;

/** A process, as one step on the way from a caller up to init. */
export interface Ancestor extends ProcessIdentity {
  ageMs: number;
}

/** The cores are a mean since the last sample, or since the start. */
export interface ResourceUse {
  bytes: number;
  cores: number;
}

/** A process that an agent started, with all its descendants. It keeps that process's identity until the last has ended. */
export interface Branch extends Ancestor, ResourceUse {
  /** That of its largest process. */
  name: string;
  cpuMs: number;
  /** Its processes whose parents have ended, by which a later server finds it again. At most eight. */
  orphans: ProcessIdentity[];
}

/** A watched process. Its own use includes that of its launchers, and none of its branches'. */
export interface ProcessTree extends Ancestor, ResourceUse {
  isAlive: boolean;
  terminal?: Name;
  branches: Branch[];
}

/** The processes of one program that belong to no session and no turn. */
export interface Program extends ResourceUse {
  name: string;
  count: Count;
  /** Of its largest process. */
  largestBytes: number;
}

export interface Unowned extends ResourceUse {
  /** The largest five, and the three busiest. */
  programs: readonly Program[];
}

/** One listing of a host's processes. */
export interface ProcessReport {
  /** How long ago it was taken. */
  ageMs: number;
  /** A process may have started this much later than its age says. */
  ageErrorMs: Count;
  trees: ProcessTree[];
  /** Only when it was asked for. */
  unowned?: Unowned;
}

/** What an agent's own files say that it is doing. The time is only compared for equality, since the wall clock may step. */
export interface Activity {
  state: "busy" | "asking" | "idle";
  sinceMs: number;
  /** The work that went idle failed, or was interrupted. */
  outcome?: "failed" | "cancelled";
}

/** What a server of a fleet tells the one that schedules, once a second. */
export interface HostReport {
  host: Name;
  sample: HostSample;
  /** How old the sample is. An age needs no agreement between clocks. */
  ageMs: Count;
  /** Of the processes that it was asked to measure, those that have ended. */
  gone: ProcessIdentity[];
  /** Absent when no listing was due. */
  processes?: ProcessReport;
  /** The sessions at work that the orders named. The revision shows that this report was begun after their last event. */
  sessions?: { id: string; revision: Count; activity?: Activity }[];
}

/** The process of one or more sessions. */
export interface WatchedProcess {
  /** The outermost launcher of the agent, or else the agent. */
  process: ProcessIdentity;
  agentProcess?: ProcessIdentity;
  /** The branches that were known before, each with its orphans. */
  orphans: [branch: ProcessIdentity, orphans: ProcessIdentity[]][];
  /** While a command is open: variables, as `NAME=value`, that show an unseen orphan to be one of its own. */
  marks: string[];
  cwd?: string;
}

/** The processes of one branch of a tree, or else of the whole tree. */
export interface GuardTarget {
  root: ProcessIdentity;
  branch?: ProcessIdentity;
}

export interface GuardOrders {
  /** Every command. The kernel is to kill these before anything else. */
  commands: GuardTarget[];
  /** Those that are to stand still now. Any other goes on. */
  paused: GuardTarget[];
  /** Between samples, read the available memory this often, and take a sample at once if it is below that figure. */
  lookEveryMs: number;
  sampleBelowBytes: number;
  /** Memory is short, so a listing is worth whatever it costs. */
  isUrgent: boolean;
}

/** The answer to a report. Each host measures and stops its own processes. */
export interface HostOrders {
  measure: [turnId: string, process: ProcessIdentity][];
  /** Each with the turn or session for which it is killed. */
  kill: [ownerId: string, process: ProcessIdentity][];
  watch: WatchedProcess[];
  /** The sessions that have a turn or a command at work. With none of those and no turn, the host is idle. */
  atWork: { id: string; revision: number; agent?: string; threadId: string; recordPath?: string }[];
  /** Somebody is looking: list the processes even if the host is idle, and those with no owner too. */
  isCloseLook: boolean;
  /** Absent while the guard is off. */
  guard?: GuardOrders;
}

/** The server of a fleet that took a call. It has found the process that the call names by itself. */
export interface Origin {
  host: Name;
  process?: ProcessIdentity | null;
  /** That process and those above it, nearest first. */
  line?: AtMost<256, Ancestor[]>;
}

/** What a stand-in host reads. Each field is kept until it is set again, and is seen by the next sample. */
export interface HostReadings {
  totalBytes?: number;
  /** Never more than the total. */
  availableBytes?: number;
  cores?: number;
  cpuPercent?: number;
  pressure?: Pressure;
  /**
   * By pid, what each process uses. One with a `parent` is a command of that process, and is counted apart. One that
   * nobody has named is another program. A pid is alive until it has been here and left, or is killed. `name` is its program's.
   */
  processes?: Record<number, { bytes?: number; cores?: number; parent?: number; name?: string }>;
}

/** What the gate has done to the stand-in processes, as of now. A killed pid stays listed. */
export interface Signalled {
  paused: number[];
  killed: number[];
}
