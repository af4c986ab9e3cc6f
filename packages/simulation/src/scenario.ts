import type { BackoffBody, FinishBody, SettingsPatch, StoredSpec } from "@turngate/contracts";
import type { CommandName } from "./commands.ts";

export const HOST = "here";
export const GIB = 2 ** 30;
export const DAY_MS = 86_400_000;
export const THREADS = ["a", "b", "c"];
export const WORKER = "w";
export const INSTANCES = ["one", "two"];

export interface Reading {
  signals: Record<"memorySome" | "memoryFull" | "cgroupMemoryFull" | "ioFull" | "cpu", number>;
  availableBytes: number;
  /** Dealt out to the live turns, registered or not. `null` is a process that was not found. */
  treeBytes: (number | null)[];
}

/** A command names no turn. It picks among those that suit it, so it stays valid when a scenario is shrunk. */
export interface Command {
  name: CommandName;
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
  | { kind: "wait" | "sleep" | "restart"; ms: number };

export interface Scenario {
  settings: SettingsPatch;
  reading: Reading;
  steps: Step[];
  /** Whether young turns keep arriving while the others drain. */
  hasArrivals: boolean;
}

export class Violation extends Error {
  readonly check: string;

  constructor(check: string, detail: string) {
    super(detail);
    this.check = check;
  }
}
