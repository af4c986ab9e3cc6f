import {
  type AccountStatus,
  type Ancestor,
  type Changes,
  type Cooldowns,
  type Counts,
  endReasons,
  type HostOrders,
  type HostStatus,
  type Owner,
  type Profile,
  type QuotaStatus,
  type Settings,
  type Status,
  type StoredState,
  type TenantStatus,
  type TimelinePoint,
  type Turn,
  type TurnRecord,
} from "@turngate/contracts";
import { countWait, noteTold } from "./clocks/leases.ts";
import { atOnce, eachInSlices, type Slices } from "./collections/slices.ts";
import {
  applyToQueue,
  applyToTurn,
  type CommandBody,
  type CommandName,
  type CommandResult,
  LONG_COMMANDS,
  type LongCommandName,
  type TurnCommandBody,
  type TurnCommandName,
} from "./command-table.ts";
import { cancel } from "./commands/control.ts";
import { type Submission, submit } from "./commands/submit.ts";
import { reviewDrains } from "./holders/drains.ts";
import { enforceTimeouts } from "./holders/stops.ts";
import { lapseHolders, unreportedTo } from "./holders/workers.ts";
import { ordersFor } from "./host-orders.ts";
import { forgetSilentHosts, waitsForRoom } from "./host-reports.ts";
import { fadeProfile } from "./hosts/profiles.ts";
import { deadlockedTurn } from "./limits/deadlock.ts";
import { lapseReservations } from "./line/overdue.ts";
import { pump, type StartListener } from "./line/pump.ts";
import { load } from "./load.ts";
import { forgetWhenAtRest } from "./quotas/registry.ts";
import { accountStatus, accountStatuses } from "./reading/accounts.ts";
import { liveBars } from "./reading/bars.ts";
import { depthsOf, turnsWithNewReason } from "./reading/explain.ts";
import { hostPressures, hostStatuses } from "./reading/hosts.ts";
import { type Lines, linesOf } from "./reading/lines.ts";
import { type MemoryReading, memoryReadings } from "./reading/memory-owners.ts";
import { momentOf } from "./reading/moment.ts";
import { profilesOf } from "./reading/sessions.ts";
import { cooldownsOf, quotaStatuses, statusOf, tenantStatuses } from "./reading/status.ts";
import { viewOf, viewOfRecord } from "./reading/view.ts";
import { ownerOf } from "./sessions/owners.ts";
import { Journal } from "./state/journal.ts";
import type { LiveTurn } from "./state/model.ts";
import type { Presence, WorkerInstance } from "./state/presence.ts";
import { type Depth, State, type Time } from "./state/state.ts";
import { reconsider } from "./turns/indexes.ts";
import { end } from "./turns/lifecycle.ts";

const SWEEP_INTERVAL_MS = 1000;
const WALL_STEP_MS = 1000;

export interface SchedulerOptions {
  stored: StoredState | undefined;
  settings: Settings;
  time: Time;
  presence: Presence;
}

/** What a batch of commands and its pump did. */
export interface Step {
  /** To commit before anything else is applied or anybody is told; `null` if nothing needs storing. */
  changes: Changes | null;
  /** Turns whose state, flags or own reason changed. */
  changed: ReadonlySet<LiveTurn>;
  /** Turns that were lost although their worker instance is attached, and so can be told. */
  losses: readonly LiveTurn[];
  detached: readonly WorkerInstance[];
  guardActs: Journal["guardActs"];
  endedCommands: Journal["endedCommands"];
}

/**
 * The admission rules, pure and synchronous. The caller gives it the time with `advance`, applies commands,
 * calls `pump`, and commits what `takeStep` returns. A command that throws has changed nothing.
 */
export class Scheduler {
  /** While off, commands apply, but nothing starts, lapses or expires. */
  isPumping = false;
  private readonly state: State;
  private sweptAtMs = -Infinity;

  constructor({ stored, settings, time, presence }: SchedulerOptions) {
    this.state = new State(settings, presence, time);
    if (stored !== undefined) atOnce(load(this.state, stored));
  }

  /** As the constructor, for a caller that must not stand still while a long queue is loaded. */
  static *load(options: SchedulerOptions & { stored: StoredState }): Slices<Scheduler> {
    const scheduler = new Scheduler({ ...options, stored: undefined });
    yield* load(scheduler.state, options.stored);
    return scheduler;
  }

  get settings(): Settings {
    return this.state.settings;
  }

  get counts(): Readonly<Counts> {
    return this.state.counts;
  }

  /** How often the pump has run after a change, or found one. */
  get passes(): number {
    return this.state.passes;
  }

  /** Live turns by id. Callers only read them. */
  get turns(): ReadonlyMap<string, LiveTurn> {
    return this.state.turns;
  }

  /** When `advance` and `pump` next have something to do; `Infinity` if only a command can give them any. */
  get nextDeadlineMs(): number {
    if (!this.isPumping) return Infinity;
    const { lanes, backoffs, reservations, idleQuotas, fadingProfiles, time } = this.state;
    const { waitTimeouts, runTimeouts, idleTimeouts, lapses, silentWorkers, presence } = this.state;
    return Math.min(
      Math.min(lanes.retries.nextAtMs, backoffs.nextAtMs, reservations.nextAtMs),
      Math.min(idleQuotas.nextAtMs, fadingProfiles.nextAtMs),
      Math.min(waitTimeouts.nextAtMs, runTimeouts.nextAtMs) + time.asleepMs,
      Math.min(lapses.nextAtMs, silentWorkers.nextAtMs, idleTimeouts.nextAtMs) - presence.nowMs + time.nowMs,
    );
  }

  advance(time: Time): void {
    atOnce(this.advanceInSlices(time));
  }

  /** After a long stop, every waiting turn may be due to expire. */
  *advanceInSlices(time: Time): Slices {
    const { state } = this;
    const { presence } = state;
    const sleptMs = time.asleepMs - state.time.asleepMs;
    if (this.isPumping) presence.nowMs += time.nowMs - state.time.nowMs - sleptMs;
    if (sleptMs > 0) presence.wokeAtMs = presence.nowMs;
    // A budget's reset was timed on the service's clock, which no step of the wall clock moves.
    if (Math.abs(time.wallMs - state.time.wallMs - (time.nowMs - state.time.nowMs)) >= WALL_STEP_MS)
      for (const quota of state.quotas.values())
        if (quota.waitlist.first?.lastRefusal?.reason === "budget") state.lanes.wake(quota.waitlist);
    state.time = time;
    // The end of a backoff stores nothing, so it need not wait for the pump, and a reload would show it.
    yield* eachInSlices(state.backoffs.takeDue(time.nowMs), (turn) => reconsider(state, turn));
    if (!this.isPumping) return;
    yield* eachInSlices(state.waitTimeouts.takeDue(state.awakeMs), (turn) => end(state, turn, "expired"));
    for (const waitlist of state.lanes.retries.takeDue(time.nowMs)) state.lanes.wake(waitlist);
    lapseReservations(state);
    for (const quota of state.idleQuotas.takeDue(time.nowMs)) forgetWhenAtRest(state, quota);
    for (const key of state.fadingProfiles.takeDue(time.nowMs)) fadeProfile(state, key);
  }

  /** The caller has made sure that no turn has this id. */
  submit(submission: Submission): LiveTurn {
    return submit(this.state, submission, () => this.startWhatFits());
  }

  /** `turn` may have ended. Gives whether the caller is a ticket's holder, who is `told` by the reply. */
  applyTo<Name extends TurnCommandName>(turn: TurnRecord, name: Name, body: TurnCommandBody<Name>): boolean {
    return applyToTurn(this.state, name, turn, body);
  }

  apply<Name extends CommandName>(name: Name, body: CommandBody<Name>): CommandResult<Name> {
    return applyToQueue(this.state, name, body) as CommandResult<Name>;
  }

  /** As `apply`, for a caller that must not stand still while a command goes through a long queue. */
  applyInSlices<Name extends LongCommandName>(name: Name, body: CommandBody<Name>): Slices<CommandResult<Name>> {
    return (LONG_COMMANDS[name] as (state: State, body: unknown) => Slices<CommandResult<Name>>)(this.state, body);
  }

  pump(onStart?: StartListener): void {
    atOnce(this.pumpInSlices(onStart));
  }

  /** Holders are judged after the batch's commands, so that a renewal which was only queued is in time. */
  *pumpInSlices(onStart?: StartListener): Slices {
    const { state } = this;
    if (!this.isPumping) return reviewDrains(state);
    yield* lapseHolders(state);
    enforceTimeouts(state);
    if (state.time.nowMs - this.sweptAtMs >= SWEEP_INTERVAL_MS) {
      this.sweptAtMs = state.time.nowMs;
      forgetSilentHosts(state);
      const deadlocked = deadlockedTurn(state);
      if (deadlocked !== undefined) cancel(state, deadlocked, {}, endReasons.deadlock());
    }
    this.startWhatFits(onStart);
  }

  takeStep(): Step {
    const { state } = this;
    const { journal } = state;
    state.journal = new Journal();
    return {
      changes: journal.hasWrites ? journal.changes(state.time.nowMs) : null,
      changed: journal.shown,
      losses: journal.losses,
      detached: journal.detached,
      guardActs: journal.guardActs,
      endedCommands: journal.endedCommands,
    };
  }

  /** Call as the holder is sent a committed turn. A start that its holder never heard of is undone, not lost. */
  told(id: string): void {
    const turn = this.state.turns.get(id);
    if (turn !== undefined) noteTold(this.state, turn);
  }

  /** A holder's wait on this turn has opened, or closed. */
  countWait(id: string, step: 1 | -1): void {
    countWait(this.state, id, step);
  }

  /** Adds a value of the caller's own to the next commit. */
  store(key: string, value: unknown): void {
    this.state.journal.entry(key, value);
  }

  ordersFor(hostName: string): HostOrders {
    return ordersFor(this.state, this.state.host(hostName));
  }

  /** The started work around a process, by its ancestors on a host and the turn that its environment names. */
  ownerOf(hostName: string | undefined, line: readonly Ancestor[], turnId: string | undefined): Owner {
    return ownerOf(this.state, { host: this.state.host(hostName), line, turnId });
  }

  profiles(): Profile[] {
    return profilesOf(this.state);
  }

  waitsForRoom(hostName: string): boolean {
    return waitsForRoom(this.state, this.state.host(hostName));
  }

  /** The ids of the turns that were lost while this instance was away. */
  unreportedTo(worker: string, instance: string): string[] {
    return unreportedTo(this.state, worker, instance);
  }

  /** A turn as callers see it, less its payload. */
  view(record: TurnRecord): Turn {
    const live = this.state.turns.get(record.id);
    return live === undefined ? viewOfRecord(record) : viewOf(this.state, live);
  }

  /** Turns in line whose reason has changed since it was last read, and how many lanes that took a look at. */
  turnsWithNewReason(): { turns: LiveTurn[]; lanes: number } {
    return { turns: turnsWithNewReason(this.state), lanes: this.state.lanes.all.size };
  }

  /** The waiting turns of each kind that are nearest to a start, at most `count` of each. */
  frontOfLines(count: number): LiveTurn[] {
    return Object.values(this.state.numbered).flatMap((positions) => positions.inOrder(count));
  }

  /** A thread's turn in progress and those that are next, at most `count` in all. */
  frontOfThread(threadId: string, count: number): LiveTurn[] {
    const thread = this.state.threads.get(threadId);
    const turns = thread?.occupant ? [thread.occupant] : [];
    for (const turn of thread?.queue ?? []) if (turns.push(turn) >= count) break;
    return turns;
  }

  /** Every live turn, request and tool that names the thread, in no order. */
  allOfThread(threadId: string): LiveTurn[] {
    const { occupant, queue = [], held } = this.state.threads.get(threadId) ?? {};
    return [
      ...(occupant ? [occupant] : []),
      ...queue,
      ...(held ?? []),
      ...(this.state.besideThread.get(threadId) ?? []),
    ];
  }

  /** How many wait, by reason and route. */
  depths(): Depth[] {
    return depthsOf(this.state);
  }

  lines(count: number): Lines {
    return linesOf(this.state, count);
  }

  moment(): TimelinePoint {
    return momentOf(this.state);
  }

  liveBars(): ReturnType<typeof liveBars> {
    return liveBars(this.state);
  }

  memoryReadings(): MemoryReading[] {
    return memoryReadings(this.state);
  }

  status(): Status {
    return statusOf(this.state);
  }

  accountStatus(provider: string, account: string): AccountStatus {
    return accountStatus(this.state, provider, account);
  }

  accountStatuses(): AccountStatus[] {
    return accountStatuses(this.state);
  }

  cooldowns(): Cooldowns {
    return cooldownsOf(this.state);
  }

  hostPressures(): ReturnType<typeof hostPressures> {
    return hostPressures(this.state);
  }

  hostStatuses(): HostStatus[] {
    return hostStatuses(this.state);
  }

  quotaStatuses(): QuotaStatus[] {
    return quotaStatuses(this.state);
  }

  tenantStatuses(): TenantStatus[] {
    return tenantStatuses(this.state);
  }

  private startWhatFits(onStart?: StartListener): void {
    const { state } = this;
    if (!this.isPumping) return;
    reviewDrains(state);
    const hasNewReason = pump(state, onStart);
    if (hasNewReason || state.journal.hasWrites || state.journal.shown.size > 0) state.passes++;
  }
}
