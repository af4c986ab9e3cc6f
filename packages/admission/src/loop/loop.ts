// oxlint-disable no-unused-private-class-members -- the rule cannot follow `this` into Effect.gen
import { type StoredState, TurngateError } from "@turngate/contracts";
import { applySettingsPatch } from "@turngate/contracts/schemas";
import { Presence, Scheduler, type Slices, type Step, type Time } from "@turngate/scheduler";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import { type Core, entryOf, SETTINGS_ENTRY } from "../core.ts";
import { asTurngateError, shuttingDown } from "../errors.ts";
import { ReasonWatch } from "../reads/reasons.ts";
import { Batch } from "./batch.ts";
import { CLOCK_ENTRY, ServiceClock } from "./clock.ts";
import type { Call } from "./command.ts";
import { inSlices } from "./slices.ts";

/** The loop wakes at least this often, which is how it tells that it has been asleep. */
const HEARTBEAT_MS = 1000;
/** After a failure the pump rests this long, and reads go on being answered. */
const RETRY_MS = 500;

/**
 * Takes a batch of commands, applies it, pumps, commits once, and only then answers and announces. Nothing
 * changes while a commit is in flight, so whatever is read afterwards is what was committed.
 */
export class Loop {
  /** Recovery is over. */
  mayPump = false;
  /** Trustworthy unless `isInDoubt`. */
  scheduler!: Scheduler;
  private isInDoubt = false;
  /** Those of the latest batch. */
  private calls: Call[] = [];
  private readonly core: Core;
  private readonly clock: ServiceClock;
  private readonly presence: Presence;
  private readonly reasons: ReasonWatch;
  private restUntilMs = 0;
  private wakeAtMs = Infinity;
  private cancelTimer: (() => void) | undefined;

  private constructor(core: Core, stored: StoredState) {
    this.core = core;
    this.clock = new ServiceClock(core.machine.clock, entryOf<Time>(stored, CLOCK_ENTRY));
    this.presence = new Presence(core.machine.name, core.machine.isInFleet);
    this.reasons = new ReasonWatch(() => core.events.hasReaders || core.waits.watchingReasons > 0);
  }

  static *recover(core: Core, stored: StoredState): Slices<Loop> {
    const loop = new Loop(core, stored);
    yield* loop.build(stored);
    return loop;
  }

  /** Runs until the inbox is closed and drained. */
  readonly run: Effect.Effect<void> = Effect.gen(this, function* () {
    const { waits, attachments, events, notebook } = this.core;
    const batches = Effect.gen(() => this.processAll());
    for (let exit = yield* Effect.exit(batches); Exit.isFailure(exit); exit = yield* Effect.exit(batches)) {
      this.fail(this.calls, exit.cause);
      this.setTimer();
    }
    this.cancelTimer?.();
    // The inbox is closed, so each wait is refused.
    waits.repeatAll();
    events.endAll();
    attachments.endAll(shuttingDown());
    if (!this.isInDoubt) yield* notebook.close(this.scheduler.settings, this.clock.time.wallMs);
  });

  private *build(stored: StoredState): Slices {
    const { overrides, settings } = applySettingsPatch(entryOf(stored, SETTINGS_ENTRY) ?? {}, {}, this.core.defaults);
    this.core.overrides = overrides;
    this.scheduler = yield* Scheduler.load({ stored, settings, time: this.clock.time, presence: this.presence });
  }

  /** Ends with the inbox, or with the first batch that fails. */
  private *processAll(): Effect.fn.Return<void, TurngateError> {
    const { inbox } = this.core;
    for (let taken = yield* inbox.take; taken !== null; taken = yield* inbox.take) {
      this.calls = taken;
      yield* this.process(taken);
      this.setTimer();
    }
  }

  private *process(calls: Call[]): Effect.fn.Return<void, TurngateError> {
    const { store, kills, history, notebook, telemetry, machine } = this.core;
    if (this.isInDoubt) {
      this.clock.read(Infinity);
      yield* inSlices(this.build(yield* store.load), machine.clock);
      this.isInDoubt = false;
    }
    const { scheduler } = this;
    const batch = new Batch(scheduler, store, this.clock.time);
    telemetry.begin(batch);
    yield* batch.lookUp(calls);
    const applied = yield* inSlices(this.apply(calls, batch), machine.clock);
    const step = scheduler.takeStep();
    let commitMs: number | undefined;
    if (step.changes !== null || (this.clock.hasJumped && scheduler.isPumping)) {
      const changes = step.changes ?? { added: [], updated: [], payloads: [], entries: [] };
      this.clock.addTo(changes.entries);
      const beganMs = performance.now();
      yield* store.commit(changes);
      commitMs = performance.now() - beganMs;
    }
    yield* kills.begin(step.changed, scheduler);
    telemetry.committed(step, batch, commitMs);
    this.announce(step, batch);
    for (const call of applied) batch.reply(call, () => call.command.answer?.(batch));
    yield* batch.send();
    if (!scheduler.isPumping) return;
    yield* history.pruneIfDue(scheduler.settings, batch.time);
    yield* notebook.writeIfDue(scheduler.settings, batch.time);
  }

  /** Gives the calls that were not refused. */
  private *apply(calls: Call[], batch: Batch): Slices<Call[]> {
    const { scheduler } = batch;
    batch.time = this.clock.read(this.wakeAtMs);
    const { isClosed, isRepeating } = this.core.inbox;
    scheduler.isPumping = this.mayPump && !isClosed && !isRepeating && batch.time.nowMs >= this.restUntilMs;
    yield* scheduler.advanceInSlices(batch.time);
    const applied: Call[] = [];
    for (const call of calls) {
      try {
        call.command.apply?.(batch);
        if (call.command.applyInSlices) yield* call.command.applyInSlices(batch);
        applied.push(call);
      } catch (error) {
        if (!(error instanceof TurngateError)) throw error;
        batch.refuse(call, error);
      }
    }
    yield* scheduler.pumpInSlices();
    return applied;
  }

  private announce(step: Step, batch: Batch): void {
    const { history, sampler, waits, attachments, events, timeline, notebook } = this.core;
    history.announce(step.changed);
    sampler.announce(step.changed, batch.scheduler);
    attachments.announce(step, batch);
    const others = this.reasons.changed(batch);
    const all = others.length === 0 ? step.changed : new Set([...step.changed, ...others]);
    waits.announce(all, batch);
    events.announce(all, batch);
    timeline.record(batch);
    notebook.record(step, batch);
  }

  /** The commit may or may not have landed, so the scheduler is rebuilt from the store before the next batch. */
  private fail(calls: Call[], cause: Cause.Cause<TurngateError>): void {
    const { inbox, waits, attachments, events, history, telemetry } = this.core;
    const error = asTurngateError(Cause.squash(cause));
    telemetry.failed(error);
    // A read is repeated once: if it fails again with no write beside it, it has failed for a reason of its own.
    const isRepeated = ({ command }: Call): boolean => !!command.isRepeatable && !this.isInDoubt && !inbox.isRepeating;
    for (const call of calls) if (!isRepeated(call)) call.reject(error);
    if (calls.some(isRepeated)) inbox.putBack(calls.filter(isRepeated));
    this.isInDoubt = true;
    this.restUntilMs = this.clock.read(Infinity).nowMs + RETRY_MS;
    waits.repeatAll();
    attachments.endAll(error);
    events.restartAll();
    history.forget();
  }

  private setTimer(): void {
    const { waits, machine, inbox, events } = this.core;
    const { scheduler, restUntilMs } = this;
    const { nowMs } = this.clock.time;
    const workAtMs =
      restUntilMs > nowMs
        ? restUntilMs
        : Math.min(scheduler.nextDeadlineMs, this.reasons.nextLookAtMs(scheduler), events.nextLookAtMs);
    const atMs = Math.min(nowMs + HEARTBEAT_MS, waits.nextDeadlineMs, workAtMs);
    // A timer that is still pending and early enough will do: most batches then set none.
    if (this.cancelTimer !== undefined && this.wakeAtMs <= atMs && this.wakeAtMs > nowMs) return;
    this.cancelTimer?.();
    this.wakeAtMs = Math.max(atMs, nowMs);
    this.cancelTimer = machine.clock.setTimer(this.clock.until(atMs), () => {
      this.cancelTimer = undefined;
      inbox.wake();
    });
  }
}
