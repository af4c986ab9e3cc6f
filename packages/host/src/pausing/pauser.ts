import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type GuardOrders, type GuardTarget, type ProcessIdentity, processKey } from "@turngate/contracts";
import type { Forest } from "../processes/forest.ts";
import type { ProcessEntry, ProcessTable } from "../processes/process-table.ts";
import { send } from "../processes/signal-tree.ts";
import { REPEAT_AFTER_MS, Watchdog } from "./watchdog.ts";

/** With this, the kernel takes a command before any ordinary process of up to four fifths of the memory. */
const OOM_SCORE_ADJUSTMENT = 800;
/** How long a command that somebody else has woken or signalled may run, to act on that. */
const SIGNALLED_MS = 2000;
const STOP_WAIT = { times: 20, ms: 2 };
/** SIGHUP, SIGINT, SIGQUIT and SIGTERM. */
const ENDING_SIGNALS = 0x4007n;

const isShell = ({ name }: ProcessEntry): boolean => /^-?(ba|da|a|z|k|c|tc|fi)?sh$/.test(name);

/** These stop themselves when their child stops, even if they were paused first, so their children are never paused. */
const MIRRORS_STOPS = /^(script|su|sudo|runuser)$/;

const isSame = (a: ProcessIdentity, b: ProcessIdentity | undefined): boolean =>
  a.pid === b?.pid && a.startTime === b.startTime;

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

const scoreOf = (pid: number): number => Number(attempt(() => readFileSync(`/proc/${pid}/oom_score_adj`, "latin1")));
const setScore = (pid: number, score: number): void =>
  attempt(() => writeFileSync(`/proc/${pid}/oom_score_adj`, String(score)));

/** Carries out the guard's orders, by signals. It decides nothing. Calls must not overlap with the forest's. */
export class Pauser {
  readonly #forest: Forest;
  readonly #table: ProcessTable;
  readonly #watchdog = new Watchdog();
  /** What this has stopped and when, parents first. */
  #stopped = new Map<string, { entry: ProcessEntry; atMs: number }>();
  /** By target, until when it is left to run. */
  #spared = new Map<string, number>();
  /** By process, whether it was an agent when its score was set. */
  #adjusted = new Map<string, boolean>();
  /** What this has let go on and when, for as long as the last listing may show it stopped. */
  readonly #resumed = new Map<string, number>();

  constructor(forest: Forest, table: ProcessTable) {
    this.#forest = forest;
    this.#table = table;
  }

  async apply({ commands = [], paused = [] }: Partial<GuardOrders> = {}): Promise<void> {
    if (process.platform === "win32" || commands.length + this.#stopped.size + this.#adjusted.size === 0) return;
    const { names, listing, listedAtMs } = this.#forest;
    for (const [key, atMs] of this.#resumed) if (atMs < listedAtMs) this.#resumed.delete(key);
    // An agent that is a script is known only by its command line.
    if (paused.length > 0)
      await names.learn(
        paused.flatMap((target) => this.#entriesOf(target)),
        listing,
      );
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
    else this.#resumeAllBut([]);
    if (process.platform === "linux") this.#adjustScores(commands);
  }

  /** A listing is slowest when memory is shortest, and is no hang. What is paused stays so until `work` has ended. */
  keepDuring<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#stopped.size === 0) return work();
    const timer = setInterval(() => this.#watchdog.putOff(), REPEAT_AFTER_MS);
    return work().finally(() => clearInterval(timer));
  }

  #entriesOf({ root, branch }: GuardTarget): ProcessEntry[] {
    const members = this.#forest.live.get(processKey(root))?.members ?? [];
    const ownLine = this.#forest.listing.ownLine();
    return members
      .filter(({ entry, branch: own }) => !ownLine.has(entry.pid) && (!branch || isSame(branch, own?.first)))
      .map(({ entry }) => entry);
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
      const key = processKey(entry);
      const isOthers = entry.state === "stopped" && !this.#stopped.has(key) && !this.#resumed.has(key);
      const isMirrored = MIRRORS_STOPS.test(this.#forest.listing.parentOf(entry)?.name ?? "");
      if (isOthers || isMirrored || this.#forest.isAgent(entry)) return false;
      return (!this.#isJob(entry) || pids.has(entry.parentPid)) && pids.add(entry.pid);
    });
  }

  #isSignalled(entry: ProcessEntry): boolean {
    const stopped = this.#stopped.get(processKey(entry));
    if (stopped === undefined || stopped.atMs > this.#forest.listedAtMs) return false;
    if (entry.state === "stopped") return process.platform === "linux" && hasEndingSignal(entry.pid);
    // One that waits for the disk may not have stopped yet.
    return stopped.entry.state === "stopped";
  }

  /** Children go first, so that a shell never finds its job stopped. */
  #resumeAllBut(wanted: readonly ProcessEntry[]): void {
    const kept = new Set(wanted.map(processKey));
    for (const [key, { entry }] of [...this.#stopped].reverse()) {
      if (kept.has(key)) continue;
      this.#stopped.delete(key);
      this.#resumed.set(key, performance.now());
      // A listing that shows another process under its pid has seen it end.
      if ((this.#forest.listing.byPid.get(entry.pid)?.startTime ?? entry.startTime) === entry.startTime)
        send(entry.pid, "SIGCONT");
    }
  }

  async #stop(wanted: readonly ProcessEntry[]): Promise<void> {
    for (const entry of wanted) {
      const known = this.#stopped.get(processKey(entry));
      if (known !== undefined && known.atMs > this.#forest.listedAtMs) continue;
      if (known !== undefined && entry.state === "stopped") {
        known.entry = entry;
        continue;
      }
      // One that was woken before any listing showed it stopped is stopped again.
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

  /** Anyone may raise the score, and children inherit it. An agent beneath a command gives it back. */
  #adjustScores(commands: readonly GuardTarget[]): void {
    const adjusted = new Map<string, boolean>();
    for (const entry of commands.flatMap((target) => this.#entriesOf(target))) {
      const [key, isAgent] = [processKey(entry), this.#forest.isAgent(entry)];
      adjusted.set(key, isAgent);
      if (this.#adjusted.get(key) === isAgent) continue;
      const score = scoreOf(entry.pid);
      if (isAgent && score === OOM_SCORE_ADJUSTMENT) setScore(entry.pid, scoreOf(process.pid));
      else if (!isAgent && score < OOM_SCORE_ADJUSTMENT) setScore(entry.pid, OOM_SCORE_ADJUSTMENT);
    }
    this.#adjusted = adjusted;
  }
}
