import {
  DEFAULT_SETTINGS,
  mergePatch,
  type Settings,
  type SettingsPatch,
  type StoredState,
  TurngateError,
} from "@turngate/contracts";
import { Scheduler, type Surroundings, surroundingsOf, type Time } from "@turngate/scheduler";
import {
  checkAges,
  checkBookkeeping,
  checkEnds,
  checkNoneLost,
  checkNoneOverdue,
  checkOrder,
  checkPeaks,
  checkProcesses,
  checkPromised,
  checkQuotas,
  checkReload,
  checkStandIns,
  checkStarts,
} from "./checks.ts";
import { COMMANDS } from "./commands.ts";
import { hasLearnedLimit, withPendingChanges } from "./inspect.ts";
import { Forecast, type Peak } from "./reference/forecast.ts";
import { type Charges, Ledger } from "./reference/ledger.ts";
import { referencePump } from "./reference/pump.ts";
import { miss, type Sensed, sense, TOTAL_BYTES } from "./reference/sensing.ts";
import { type Row, rowOf, World } from "./reference/world.ts";
import { type Command, type Fate, HOST, type Reading, type Scenario, type Step, Violation } from "./scenario.ts";
import type { SimulatedStore } from "./store.ts";

/** Drives a scheduler as the real service does (advance, apply, pump, commit), and checks every step. */
export class Service {
  scheduler: Scheduler;
  sensed: Sensed;
  time: Time = { nowMs: 0, asleepMs: 0, wallMs: Date.UTC(2030, 0, 1) };
  /** What the current batch has submitted, and the turns that it gave cause to end. */
  readonly submitted: string[] = [];
  readonly mayEnd = new Set<string>();
  /** The dearest check. It is left out of the long drain that follows a scenario. */
  checksReload = true;
  /** What the commands of the current batch must have done to the quotas. */
  ledger: Ledger;
  /** Set by what can lock requests that were rightly let in: a limit that drops, or a resumption amid requests. */
  mayLockRequests = false;
  steps = 0;
  starts = 0;
  private readonly store: SimulatedStore;
  private readonly trace: string[] | undefined;
  /** Turns that were committed, and whose end was not. */
  private readonly owed = new Set<string>();
  private surroundings: Surroundings = surroundingsOf(HOST);
  private stored: StoredState = { turns: [], entries: [] };
  private storedSettings: Settings;
  private readonly forecast = new Forecast();
  private storedPeaks: readonly Peak[] = [];
  private readonly charges = new Map<string, Charges>();
  private lastId = 0;

  constructor({ settings, reading }: Scenario, store: SimulatedStore, trace?: string[]) {
    this.store = store;
    this.trace = trace;
    this.note("settings", settings);
    this.storedSettings = patched(DEFAULT_SETTINGS, settings);
    this.scheduler = this.build(this.stored);
    this.sensed = sense(undefined, reading, 0);
    this.ledger = new Ledger(this.world(this.stored), this.charges);
    this.sample(reading);
  }

  /** The live turns as they are now, in the middle of a batch. */
  rows(): Row[] {
    const turns = [...this.scheduler.turns.values()];
    return turns.map((turn) => rowOf(turn, turns));
  }

  note(...words: unknown[]): void {
    this.trace?.push(words.map((word) => (typeof word === "string" ? word : JSON.stringify(word))).join(" "));
  }

  newId(): string {
    return `t${++this.lastId}`;
  }

  configure(patch: SettingsPatch): void {
    this.note("configure", patch);
    this.scheduler.configure(patched(this.scheduler.settings, patch));
    this.ledger.world.given.settings = this.scheduler.settings;
    this.ledger.reconfigure();
  }

  sample(reading: Reading): void {
    const { signals, availableBytes, treeBytes } = reading;
    const trees = new Map<string, number>();
    for (const turn of this.scheduler.turns.values()) {
      const bytes = treeBytes[turn.seq % treeBytes.length];
      if (typeof bytes !== "number") continue;
      trees.set(turn.id, bytes);
      this.forecast.measure(turn, bytes);
    }
    this.forecast.addUpFamilies([...this.scheduler.turns.values()]);
    this.note("sample", signals, { availableBytes }, Object.fromEntries(trees));
    this.sensed = sense(this.sensed, reading, this.time.nowMs);
    checkProcesses(this.scheduler);
    this.scheduler.observe(HOST, {
      readings: signals,
      memory: { totalBytes: TOTAL_BYTES, availableBytes },
      trees: [...trees],
    });
  }

  missSample(): void {
    this.note("unreadable sample");
    this.sensed = miss(this.sensed);
    this.scheduler.observe(HOST, { readings: {}, memory: null });
  }

  async perform(step: Step): Promise<void> {
    if (step.kind === "wait") return this.wait(step.ms);
    if (step.kind === "batch") {
      // The timer is late: the commands meet whatever has come due meanwhile.
      this.moveClock(step.afterMs ?? 0);
      return this.batch(step.commands, step.fate);
    }
    this.note(step.kind);
    this.moveClock(step.ms, step.kind === "sleep" ? step.ms : 0);
    if (step.kind === "restart") {
      this.surroundings = surroundingsOf(HOST);
      this.forecast.trees.clear();
      this.scheduler = this.build(await this.store.load());
      this.sensed = sense(undefined, this.sensed.reading, this.time.nowMs);
      this.sample(this.sensed.reading);
    }
    return this.batch([]);
  }

  /** Stops only at the deadlines that the scheduler announces. Just before each, nothing may be due yet. */
  async wait(ms: number): Promise<void> {
    const untilMs = this.time.nowMs + ms;
    if (!this.scheduler.isPumping) await this.batch([]);
    while (this.time.nowMs < untilMs) {
      const stopMs = Math.min(untilMs, this.scheduler.nextDeadlineMs);
      if (stopMs <= this.time.nowMs) throw new Violation("deadline", `the deadline at ${stopMs} ms does not pass`);
      const missed = referencePump(this.world(this.stored, stopMs - 1));
      if (missed.length > 0) throw new Violation("deadline", `[${missed}] could start before ${stopMs} ms`);
      checkNoneOverdue(this.stored, { ...this.time, nowMs: stopMs - 1 });
      this.moveClock(stopMs - this.time.nowMs);
      await this.batch([]);
    }
  }

  async batch(commands: readonly Command[], fate?: Fate): Promise<void> {
    const { scheduler, time } = this;
    this.steps++;
    this.submitted.length = 0;
    this.mayEnd.clear();
    scheduler.isPumping = fate !== "unpumped";
    scheduler.advance(time);
    if (scheduler.isPumping) this.forecast.fade(time.nowMs);
    this.ledger = new Ledger(this.world({ turns: [], entries: this.stored.entries }), this.charges);
    this.forgetIdleLimits();
    for (const command of commands) this.apply(command);

    const pending = withPendingChanges(this.stored, scheduler);
    const [before, expected] = [this.world(pending), this.world(pending)];
    checkQuotas(this.ledger.world, before);
    checkStandIns(before);
    const fresh = before.rows.filter((row) => row.state === "waiting");
    const mustStart = scheduler.isPumping ? referencePump(expected) : [];
    const { passes } = scheduler;
    scheduler.pump();
    const { changes, changed } = scheduler.takeStep();
    const started: string[] = [];
    for (const { id, progress } of changed) {
      if (progress.state === "running" && before.rows.some((row) => row.id === id && row.state !== "running")) {
        started.push(id);
      }
    }
    this.starts += started.length;
    this.note(`-- at ${time.nowMs} ms, started`, started, fate ?? "");
    this.mayLockRequests ||= before.rows.some(
      (row) =>
        row.state === "suspended" &&
        started.includes(row.id) &&
        before.rows.some((each) => !each.takesHost && each.parentId && (each === row || each.parentId === row.id)),
    );
    checkAges(before, this.submitted);
    checkStarts(before, started);
    checkOrder(mustStart, started);
    const ended = [...changed].filter(({ progress }) => progress.state === "ended");
    checkEnds(ended, this.mayEnd, time);

    if (fate !== "dropped") {
      if (changes !== null) await this.store.commit(changes);
      this.storedSettings = scheduler.settings;
      this.storedPeaks = this.forecast.peaks;
      for (const row of fresh) if (row.state === "running") this.charges.set(row.id, before.chargesOf(row));
      for (const id of this.submitted) this.owed.add(id);
      for (const { id } of ended) this.owed.delete(id);
    }
    if (changes !== null) this.stored = await this.store.load();
    checkNoneLost(this.stored, this.owed);
    checkPeaks(this.stored, this.storedPeaks);
    if (fate === "dropped" || fate === "landed") {
      this.surroundings.workers.clear();
      this.scheduler = this.build(await this.store.load());
      this.forecast.peaks = this.storedPeaks;
      this.forecast.rebuild(this.scheduler.turns);
      return;
    }
    if (scheduler.isPumping) checkNoneOverdue(this.stored, time);
    if (scheduler.isPumping) checkPromised(expected, scheduler);
    if (scheduler.passes > passes) checkBookkeeping(expected, this.world(this.stored));
    if (this.checksReload && (changes !== null || commands.length > 0)) checkReload(scheduler, this.build(this.stored));
  }

  private apply(command: Command): void {
    const mayLower = command.name === "configure" || command.name === "backoff";
    const inUse = mayLower ? this.rows().flatMap((row) => (row.state === "waiting" ? [] : row.quotas)) : [];
    const limits = inUse.map((quota) => [quota, this.ledger.world.slots(quota)] as const);
    try {
      COMMANDS[command.name].apply(this, command);
    } catch (error) {
      if (!(error instanceof TurngateError)) throw error;
      this.note("  refused:", error.code);
    }
    this.mayLockRequests ||= limits.some(([quota, limit]) => this.ledger.world.slots(quota) < limit);
    this.forecast.learn(this.scheduler.settings, this.time.nowMs);
    this.forgetIdleLimits();
  }

  /** An adaptive limit may be forgotten once it has not changed for an hour, and no sooner. */
  private forgetIdleLimits(): void {
    const { world } = this.ledger;
    for (const [quota, { adaptive }] of world.quotas) {
      const isOld = adaptive !== undefined && this.time.nowMs - adaptive.atMs >= 3_600_000;
      if (isOld && !hasLearnedLimit(this.scheduler, quota)) world.amend(quota, { adaptive: undefined });
    }
  }

  private moveClock(ms: number, sleptMs = 0): void {
    const { nowMs, asleepMs, wallMs } = this.time;
    // The wall clock runs backwards, so that any rule that reads it goes wrong.
    this.time = { nowMs: nowMs + ms, asleepMs: asleepMs + sleptMs, wallMs: wallMs - ms };
  }

  private build(stored: StoredState): Scheduler {
    return new Scheduler({ stored, settings: this.storedSettings, time: this.time, surroundings: this.surroundings });
  }

  private world(stored: StoredState, nowMs = this.time.nowMs): World {
    const isServed = (worker: string): boolean =>
      [...(this.surroundings.workers.get(worker)?.values() ?? [])].some(({ draining }) => !draining);
    const { sensed, forecast } = this;
    return new World(stored, { settings: this.scheduler.settings, sensed, forecast, nowMs, isServed });
  }
}

function patched(settings: Settings, patch: SettingsPatch): Settings {
  return { ...DEFAULT_SETTINGS, ...(mergePatch(settings, patch) as Settings) };
}
