import type { BackoffBody, FinishBody, Priority, SettingsPatch, StoredSpec } from "@turngate/contracts";

export const HERE = "here";
export const THERE = "there";
export const GIB = 2 ** 30;
export const DAY_MS = 86_400_000;
export const THREADS = ["a", "b", "c"];
export const TENANTS = ["a", "b", "c"];
export const WORKER = "w";
/** A tool that settles, and stays until all else has ended, or can end only with its place under the cap on tools. */
export const SERVER = "server";
export const MAX_ATTEMPTS = 2;

export interface Reading {
  signals: Record<"memorySome" | "memoryFull" | "cgroupMemoryFull" | "ioFull" | "cpu", number>;
  availableBytes: number;
  /** Dealt out to the live turns, registered or not. `undefined` is a process that was not found. */
  treeBytes: (number | undefined)[];
  treeCores?: number[];
  cores?: number;
}

/** A command names no turn. It picks among those that suit it, so it stays valid when a scenario is shrunk. */
export interface Command {
  name: string;
  pick: number;
  /** Settles the command's other choices. */
  variant: number;
  /** Overrides `pick`. */
  id?: string;
  spec?: StoredSpec;
  finish?: FinishBody;
  backoff?: BackoffBody;
  patch?: SettingsPatch;
  reading?: Reading;
}

/** `unpumped` is a batch during recovery. `dropped` and `landed` are commits that report failure. */
export type Fate = "unpumped" | "dropped" | "landed";

export type Step =
  | { kind: "batch"; commands: Command[]; fate?: Fate; afterMs?: number }
  | { kind: "wait" | "stall" | "stutter" | "restart"; ms: number };

/** A steady stream of later arrivals, which every turn that is there already must outlast. */
export interface Rush {
  limits: SettingsPatch;
  arrivals: StoredSpec[];
  /** Those of every arrival. */
  priority?: Priority;
  tenant?: string;
  /** Turns that come once the stream is flowing. */
  latecomers: StoredSpec[];
  /** Whether an older turn waits out a day's cooldown on a provider of its own. */
  hasStuckTurn: boolean;
  /** An old turn that lasts: it keeps three requests, tools or children open, or backs off again and again. */
  elder?: { does: "request" | "tool" | "delegate" | "backoff"; spec: StoredSpec };
}

/** Priorities and tenants that all keep turns waiting at one limit. */
export interface Backlog {
  limit: string;
  /** Of each of `TENANTS`. */
  weights: number[];
  flows: { priority: Priority; tenant?: string }[];
  /** Dealt out in turn, to vary the turns and what passes elsewhere. */
  choices: number[];
}

export interface Scenario {
  isFleet: boolean;
  /** Whether holders may renew and die. If not, each keeps a wait open. */
  hasLeases: boolean;
  hasBudgets: boolean;
  settings: SettingsPatch;
  reading: Reading;
  /** Steps that bring about what single commands seldom would. */
  openings: (Step[] | undefined)[];
  steps: Step[];
  rush?: Rush;
  /** What the ending does not lift: a settled tool of this size, and severe I/O pressure. */
  server?: StoredSpec;
  isIoStuck?: boolean;
  backlog?: Backlog;
}

export class Violation extends Error {
  readonly check: string;

  constructor(check: string, detail: string) {
    super(detail.replaceAll("\n", " "));
    this.check = check;
  }
}

export const nth = <Item>(items: readonly Item[], index: number): Item => items[index % items.length] as Item;
