import {
  type BackoffBody,
  type Changes,
  type CooldownBody,
  type CooldownScope,
  type Cooldowns,
  type Counts,
  type FinishBody,
  type HostSample,
  type HostStatus,
  type ProcessIdentity,
  type QuotaStatus,
  type ReadonlyChurnMap,
  type ResumeBody,
  type Settings,
  type Status,
  type StoredState,
  type SuspendBody,
  settingsOfHost,
  type Turn,
} from "@turngate/contracts";
import { backoff, clearCooldown, setCooldown } from "./commands/backoff.ts";
import {
  cancel,
  finish,
  forceStop,
  hold,
  registerProcess,
  setFlag,
  setThreadHeld,
  startNow,
} from "./commands/control.ts";
import { closeSuspension, openSuspension } from "./commands/delegation.ts";
import { isQueueFull, type Submission, submit } from "./commands/submit.ts";
import { type Acknowledgement, acknowledge, attach, detach, drain, lose } from "./commands/workers.ts";
import { deadlockedRequest } from "./deadlock.ts";
import { refreshPromises } from "./forecast.ts";
import { forgetHost, observe } from "./hosts.ts";
import { reconsider } from "./indexes.ts";
import { Journal } from "./journal.ts";
import { end, undoStart } from "./lifecycle.ts";
import type { LiveTurn } from "./live-turn.ts";
import { load } from "./load.ts";
import { fadeProfile } from "./profiles.ts";
import { pump } from "./pump.ts";
import { forgetWhenAtRest, reconfigureQuota } from "./quotas.ts";
import { type Depth, depthsOf } from "./reading/depth.ts";
import { turnsWithNewReason } from "./reading/explain.ts";
import { cooldownsOf, hostStatuses, quotaStatuses, statusOf } from "./reading/status.ts";
import { viewOf } from "./reading/view.ts";
import { State, type Surroundings, type Time, type WorkerInstance } from "./state.ts";

export interface SchedulerOptions {
  stored: StoredState;
  settings: Settings;
  time: Time;
  surroundings: Surroundings;
}

/** What a batch of commands and its pump did. */
export interface Step {
  /** To commit before anything else is applied or anybody is told; `null` if nothing needs storing. */
  changes: Changes | null;
  /** Turns whose state, flags or own reason changed. */
  changed: ReadonlySet<LiveTurn>;
}

export function surroundingsOf(localHost: string, isFleet = false): Surroundings {
  return { localHost, isFleet, monitors: new Map(), workers: new Map() };
}

/**
 * The admission rules, pure and synchronous. The caller gives it the time with `advance`, applies commands,
 * calls `pump`, and commits what `takeStep` returns. A command that throws has changed nothing.
 */
export class Scheduler {
  /** While off, commands apply, but nothing starts or expires. */
  isPumping = false;
  /** How often the pump has run. */
  passes = 0;
  private readonly state: State;
  private hasCause = true;

  constructor({ stored, settings, time, surroundings }: SchedulerOptions) {
    this.state = new State(settings, surroundings, time);
    load(this.state, stored);
    for (const host of this.state.hosts.values()) host.monitor.judgeBy(host.settings.pacing);
  }

  get settings(): Settings {
    return this.state.settings;
  }

  get counts(): Readonly<Counts> {
    return this.state.counts;
  }

  /** Live turns by id. Callers only read them. */
  get turns(): ReadonlyChurnMap<string, LiveTurn> {
    return this.state.turns;
  }

  /** When `advance` and `pump` next have something to do; `Infinity` if only a command can give them any. */
  get nextDeadlineMs(): number {
    if (!this.isPumping) return Infinity;
    const { line, waitTimeouts, backoffs, idleQuotas, fadingProfiles, time } = this.state;
    const expiryMs = waitTimeouts.nextAtMs + time.asleepMs;
    return Math.min(line.retries.nextAtMs, expiryMs, backoffs.nextAtMs, idleQuotas.nextAtMs, fadingProfiles.nextAtMs);
  }

  advance(time: Time): void {
    const { state } = this;
    state.time = time;
    // The end of a backoff stores nothing, so it need not wait for the pump, and a reload would show it.
    for (const turn of state.backoffs.takeDue(time.nowMs)) reconsider(state, turn);
    if (this.nextDeadlineMs > time.nowMs) return;
    this.hasCause = true;
    for (const turn of state.waitTimeouts.takeDue(time.nowMs - time.asleepMs)) end(state, turn, "expired");
    for (const waitlist of state.line.retries.takeDue(time.nowMs)) state.line.wake(waitlist);
    for (const quota of state.idleQuotas.takeDue(time.nowMs)) forgetWhenAtRest(state, quota);
    for (const name of state.fadingProfiles.takeDue(time.nowMs)) {
      fadeProfile(state, name);
      for (const host of state.hosts.values()) refreshPromises(state, host);
    }
  }

  /** Does nothing unless something has changed since it last ran. */
  pump(): void {
    if (!this.isPumping || !(this.hasCause || this.state.journal.shownTurns().size > 0)) return;
    this.hasCause = false;
    this.passes++;
    pump(this.state);
  }

  takeStep(): Step {
    const { journal } = this.state;
    if (!this.isPumping) this.hasCause = true;
    this.state.journal = new Journal();
    return { changes: journal.hasWrites ? journal.changes() : null, changed: journal.shownTurns() };
  }

  /** The caller has made sure that no turn has this id. */
  submit(submission: Submission): LiveTurn {
    // Turns that came in the same batch and are about to start must not count as waiting.
    if (isQueueFull(this.state, submission.spec)) this.pump();
    return submit(this.state, submission);
  }

  finish(turn: LiveTurn, body: FinishBody): void {
    finish(this.state, turn, body);
  }

  /** `jitter` is a random number from 0 to 1. */
  backoff(turn: LiveTurn, body: BackoffBody, jitter: number): void {
    backoff(this.state, turn, body, jitter);
  }

  setCooldown(body: CooldownBody): void {
    this.hasCause = true;
    setCooldown(this.state, body);
  }

  clearCooldown(scope: CooldownScope): void {
    this.hasCause = true;
    clearCooldown(this.state, scope);
  }

  cancel(turn: LiveTurn): void {
    cancel(this.state, turn);
  }

  /** A waiting request that can never start, for the caller to cancel. Worth asking now and then, not at every step. */
  deadlockedRequest(): LiveTurn | undefined {
    return deadlockedRequest(this.state);
  }

  forceStop(turn: LiveTurn): void {
    forceStop(this.state, turn);
  }

  hold(turn: LiveTurn): void {
    hold(this.state, turn);
  }

  unhold(turn: LiveTurn): void {
    setFlag(this.state, turn, "held", false);
  }

  /** Holds the turns that wait on the thread now, and returns them. Later arrivals are not held. */
  holdThread(threadId: string): LiveTurn[] {
    return setThreadHeld(this.state, threadId, true);
  }

  /** Releases the thread's held turns, and returns them. */
  unholdThread(threadId: string): LiveTurn[] {
    return setThreadHeld(this.state, threadId, false);
  }

  ready(turn: LiveTurn): void {
    setFlag(this.state, turn, "preparing", false);
  }

  startNow(turn: LiveTurn): void {
    startNow(this.state, turn);
  }

  registerProcess(turn: LiveTurn, process: ProcessIdentity): void {
    registerProcess(this.state, turn, process);
  }

  /** A waiting ticket's holder has let its lease lapse, or has come back. */
  setAway(turn: LiveTurn, isAway: boolean): void {
    setFlag(this.state, turn, "away", isAway);
  }

  /** For a start that its holder was never told of. */
  undoStart(turn: LiveTurn): void {
    undoStart(this.state, turn);
  }

  /** The turn's holder has vanished. */
  lose(turn: LiveTurn): void {
    lose(this.state, turn);
  }

  suspend(turn: LiveTurn, body: SuspendBody): void {
    openSuspension(this.state, turn, body);
  }

  resume(turn: LiveTurn, body: ResumeBody): void {
    closeSuspension(this.state, turn, body);
  }

  /** Returns the instance's turns that this ended as `lost`. */
  attach(worker: string, instance: WorkerInstance, stillRunning: readonly string[]): LiveTurn[] {
    this.hasCause = true;
    return attach(this.state, worker, instance, stillRunning);
  }

  drain(worker: string, instance: string): void {
    this.hasCause = true;
    drain(this.state, worker, instance);
  }

  /** Returns the instance's turns that stay started. */
  detach(worker: string, instance: string): LiveTurn[] {
    this.hasCause = true;
    return detach(this.state, worker, instance);
  }

  acknowledge(turn: LiveTurn, acknowledgement: Acknowledgement): void {
    acknowledge(this.state, turn, acknowledgement);
  }

  /** The caller has validated the settings, and stores them in the same commit. */
  configure(settings: Settings): void {
    const { state } = this;
    state.settings = settings;
    this.hasCause = true;
    state.line.wake(state.pauseWaitlist);
    for (const quota of state.quotas.values()) reconfigureQuota(state, quota);
    for (const host of state.hosts.values()) {
      host.settings = settingsOfHost(settings, host.name);
      host.monitor.judgeBy(host.settings.pacing);
      refreshPromises(state, host);
    }
  }

  observe(hostName: string, sample: HostSample, ageMs = 0): void {
    if (observe(this.state, this.state.host(hostName), sample, ageMs)) this.hasCause = true;
  }

  otherHosts(): string[] {
    return [...this.state.hosts.keys()].filter((name) => name !== this.state.surroundings.localHost);
  }

  /** Returns whether the host could be forgotten. */
  forgetHost(hostName: string): boolean {
    return forgetHost(this.state, this.state.host(hostName));
  }

  /** What the next sample of this host should measure. */
  processesOn(hostName: string): [turnId: string, process: ProcessIdentity][] {
    const started = [...this.state.host(hostName).started];
    return started.flatMap(({ id, progress: { process } }) => (process === undefined ? [] : [[id, process]]));
  }

  /** Whether a turn waits for this host's memory, so that a fresh sample could start it. */
  waitsForMemory(hostName: string): boolean {
    return this.state.host(hostName).record.tooLarge !== undefined;
  }

  /** Adds a value of the caller's own to the next commit. */
  store(key: string, value: unknown): void {
    this.state.journal.entry(key, value);
  }

  view(turn: LiveTurn): Turn {
    return viewOf(this.state, turn);
  }

  /** Turns in line whose reason has changed since it was last read, and how many lanes that took a look at. */
  turnsWithNewReason(): { turns: LiveTurn[]; lanes: number } {
    return { turns: turnsWithNewReason(this.state), lanes: this.state.line.lanes.size };
  }

  /** How many wait, by reason and route. */
  depths(): Depth[] {
    return depthsOf(this.state);
  }

  status(): Status {
    return statusOf(this.state);
  }

  cooldowns(): Cooldowns {
    return cooldownsOf(this.state);
  }

  hostStatuses(): HostStatus[] {
    return hostStatuses(this.state);
  }

  quotaStatuses(): QuotaStatus[] {
    return quotaStatuses(this.state);
  }
}
