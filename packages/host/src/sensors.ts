import type {
  Ancestor,
  GuardOrders,
  HostOrders,
  HostReport,
  HostSample,
  ProcessIdentity,
  ProcessReport,
  SignalName,
} from "@turngate/contracts";

export interface SensorOptions {
  /** Where the host's `/proc` is mounted. */
  procfs?: string;
  /** The directory of the cgroup to watch. Default: this process's own, found through `procfs`. */
  cgroup?: string;
}

export interface Sensors {
  /** Never rejects: what cannot be read is `null` in the sample. */
  sample(): Promise<HostSample>;
  /** The available memory alone, which is far cheaper. `undefined` when it cannot be had now. Never rejects. */
  availableBytes(): Promise<number | undefined>;
  close(): Promise<void>;
}

/** What a diagnosis learns of one kind of system. */
export interface Findings {
  sources: Partial<Record<SignalName, string[]>>;
  advice: string[];
}

export type Watch = Pick<HostOrders, "measure"> &
  Partial<Pick<HostOrders, "watch" | "atWork" | "isCloseLook" | "guard">>;

/** `gone`: of the registered processes, those of which nothing but daemons is left. */
export interface Measurement extends Pick<HostSample, "trees" | "leftovers">, Pick<HostReport, "gone"> {
  /** Absent when no listing was due, and the rest is as it was. Call it as late as can be, since it tells the listing's age. */
  processes?(): ProcessReport;
}

/** The real processes of this machine, whatever `procfs` the sensors read. */
export interface Processes {
  /** `null` when no such process lives. A zombie does not live. */
  identify(pid: number): Promise<ProcessIdentity | null>;
  isAlive(process: ProcessIdentity): Promise<boolean>;
  /** A process and those above it, nearest first. Empty if it has ended. */
  ancestorsOf(pid: number): Promise<Ancestor[]>;
  /**
   * What each turn's and each session's processes use. `measure` has all the started turns: what is left of any other is a leftover.
   * Never rejects: a process table that cannot be read is no proof of death.
   */
  measure(watch: Watch): Promise<Measurement>;
  /**
   * Kills all that the process has been seen to start, daemons too, and says how many. It never kills this process or
   * one of its ancestors. `whileStopped` runs once the whole tree is known, before any of it dies. `turnId` finds
   * the orphans of a process that has yet to be measured.
   */
  killTree(process: ProcessIdentity, whileStopped?: () => Promise<void>, turnId?: string): Promise<number>;
  /**
   * Keeps the ordered commands of the last listing standing still, and lets every other go on. It must be called every
   * few seconds while any is paused, or they go on by themselves. Never rejects.
   */
  guard(orders: GuardOrders | undefined): Promise<void>;
  /** For the holder of a turn, which does not measure. */
  follow(process: ProcessIdentity, turnId: string): FollowedTree;
}

/** The processes of one turn that have not become daemons. */
export interface FollowedTree {
  /** Says how many got the signal. */
  signal(signal: NodeJS.Signals): Promise<number>;
  isGone(): Promise<boolean>;
}
