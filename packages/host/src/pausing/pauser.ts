import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type GuardOrders, type GuardTarget, processKey } from "@turngate/contracts";
import type { Forest } from "../processes/forest.ts";
import type { ProcessEntry, ProcessTable } from "../processes/process-table.ts";
import { send } from "../processes/signal-tree.ts";
import { Watchdog } from "./watchdog.ts";

/** With this, the kernel takes a command before any ordinary process of up to four fifths of the memory. */
const OOM_SCORE_ADJUSTMENT = "800";
/** How long a command that somebody else has woken or signalled may run, to act on that. */
const SIGNALLED_MS = 2000;
const STOP_WAIT = { times: 20, ms: 2 };
/** SIGHUP, SIGINT, SIGQUIT and SIGTERM. */
const ENDING_SIGNALS = 0x4007n;

const isShell = ({ name }: ProcessEntry): boolean => /^-?(ba|da|a|z|k|c|tc|fi)?sh$/.test(name);

function attempt<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch {
    // The process has ended, is another user's, or the system has no such file.
    return undefined;
  }
}

/** A stopped process takes no signal but a kill until it goes on. */
function hasEndingSignal(pid: number): boolean {
  const mask = /^ShdPnd:\s*(\w+)/m.exec(attempt(() => readFileSync(`/proc/${pid}/status`, "latin1")) ?? "")?.[1];
  return (BigInt(`0x${mask ?? 0}`) & ENDING_SIGNALS) !== 0n;
}

/** Carries out the guard's orders, by signals. It decides nothing. Calls must not overlap with the forest's. */
export class Pauser {
  readonly #forest: Forest;
  readonly #table: ProcessTable;
  readonly #watchdog = new Watchdog();
  /** What this has stopped and when, parents first. */
  #stopped = new Map<string, { entry: ProcessEntry; atMs: number }>();
  /** By target, until when it is left to run. */
  #spared = new Map<string, number>();
  #adjusted = new Set<string>();
  #resumedAtMs = -Infinity;

  constructor(forest: Forest, table: ProcessTable) {
    this.#forest = forest;
    this.#table = table;
  }

  async apply({ commands = [], paused = [] }: Partial<GuardOrders> = {}): Promise<void> {
    if (process.platform === "win32" || commands.length + this.#stopped.size + this.#adjusted.size === 0) return;
    const nowMs = performance.now();
    const spared = new Map<string, number>();
    const wanted = paused.flatMap((target) => {
      const [key, entries] = [processKey(target.branch ?? target.root), this.#pausable(target)];
      const wasSpared = (this.#spared.get(key) ?? 0) > nowMs;
      if (wasSpared || entries.some((entry) => this.#isSignalled(entry)))
        spared.set(key, wasSpared ? (this.#spared.get(key) ?? 0) : nowMs + SIGNALLED_MS);
      return spared.has(key) ? [] : entries;
    });
    this.#spared = spared;
    this.#resumeAllBut(wanted);
    if (this.#watchdog.watch(wanted.map(({ pid }) => pid).reverse())) await this.#stop(wanted);
    if (process.platform === "linux") this.#adjustScores(commands);
  }

  #entriesOf({ root, branch }: GuardTarget): ProcessEntry[] {
    const members = this.#forest.live.get(processKey(root))?.members ?? [];
    const ownLine = this.#forest.listing.ownLine();
    return members
      .filter(
        (member) =>
          !member.isAgent &&
          (branch === undefined || (member.branch && processKey(member.branch.first) === processKey(branch))),
      )
      .flatMap(({ entry }) => (ownLine.has(entry.pid) ? [] : entry));
  }

  /** Whether its parent is a shell that has made a job of it, and would take its stop for a Ctrl-Z. */
  #isJob(entry: ProcessEntry): boolean {
    const parent = this.#forest.listing.parentOf(entry);
    return parent?.terminal !== undefined && isShell(parent) && parent.groupId !== entry.groupId;
  }

  /** A job may stop only with its shell. What somebody else has stopped is left so, and is not resumed either. */
  #pausable(target: GuardTarget): ProcessEntry[] {
    const pids = new Set<number>();
    return this.#entriesOf(target).filter((entry) => {
      const isOthers =
        entry.state === "stopped" &&
        !this.#stopped.has(processKey(entry)) &&
        this.#resumedAtMs < this.#forest.listedAtMs;
      return !isOthers && (!this.#isJob(entry) || pids.has(entry.parentPid)) && pids.add(entry.pid);
    });
  }

  #isSignalled(entry: ProcessEntry): boolean {
    const stopped = this.#stopped.get(processKey(entry));
    if (stopped === undefined || stopped.atMs > this.#forest.listedAtMs) return false;
    if (entry.state === "stopped") return hasEndingSignal(entry.pid);
    // One that waits for the disk may not have stopped yet.
    return stopped.entry.state === "stopped";
  }

  /** Children go first, so that a shell never finds its job stopped. */
  #resumeAllBut(wanted: readonly ProcessEntry[]): void {
    const kept = new Set(wanted.map(processKey));
    for (const [key, { entry }] of [...this.#stopped].reverse()) {
      if (kept.has(key)) continue;
      this.#stopped.delete(key);
      this.#resumedAtMs = performance.now();
      // A listing that shows another process under its pid has seen it end.
      if ((this.#forest.listing.byPid.get(entry.pid)?.startTime ?? entry.startTime) === entry.startTime)
        send(entry.pid, "SIGCONT");
    }
  }

  async #stop(wanted: readonly ProcessEntry[]): Promise<void> {
    for (const entry of wanted) {
      const known = this.#stopped.get(processKey(entry));
      if (known !== undefined) {
        if (known.atMs < this.#forest.listedAtMs) known.entry = entry;
        continue;
      }
      if (this.#isJob(entry)) await this.#untilStopped(entry.parentPid);
      if (send(entry.pid, "SIGSTOP"))
        this.#stopped.set(processKey(entry), { entry: { ...entry, state: "running" }, atMs: performance.now() });
    }
  }

  async #untilStopped(pid: number): Promise<void> {
    for (let times = 0; times < STOP_WAIT.times; times++) {
      if ((await this.#table.list([pid])).find((entry) => entry.pid === pid)?.state !== "running") return;
      await sleep(STOP_WAIT.ms);
    }
  }

  /** Anyone may raise the score, and children inherit it. */
  #adjustScores(commands: readonly GuardTarget[]): void {
    const entries = commands.flatMap((target) => this.#entriesOf(target));
    for (const entry of entries)
      if (!this.#adjusted.has(processKey(entry)))
        attempt(() => writeFileSync(`/proc/${entry.pid}/oom_score_adj`, OOM_SCORE_ADJUSTMENT));
    this.#adjusted = new Set(entries.map(processKey));
  }
}
