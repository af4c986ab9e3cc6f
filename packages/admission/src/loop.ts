// oxlint-disable no-unused-private-class-members -- the rule cannot follow `this` into Effect.gen
import { type StoredState, TurngateError } from "@turngate/contracts";
import { applySettingsPatch } from "@turngate/contracts/schemas";
import { type LiveTurn, Scheduler, type Step, type Surroundings, surroundingsOf, type Time } from "@turngate/scheduler";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import { Batch } from "./batch.ts";
import { CLOCK_ENTRY, ServiceClock } from "./clock.ts";
import { type Answer, asTurngateError, type Command, LATER, shuttingDown } from "./command.ts";
import { type Core, SETTINGS_ENTRY } from "./core.ts";
import { UNREPORTED_ENTRY } from "./workers.ts";

/** The loop wakes at least this often, which is how it tells that it has been asleep. */
const HEARTBEAT_MS = 1000;
/** After a failure the pump rests this long, and reads go on being answered. */
const RETRY_MS = 500;
/** A look for changed reasons this large is followed by a pause, in which it would have run fifty times over. */
const FREE_SWEEP_SIZE = 256;
const SWEEP_PAUSE_MS_EACH = 0.05;

function entryOf<Value>(stored: StoredState, key: string): Value | undefined {
  return stored.entries.find(([each]) => each === key)?.[1] as Value | undefined;
}

/**
 * Takes a batch of commands, applies it, pumps, commits once, and only then answers and announces. Nothing
 * changes while a commit is in flight, so whatever is read afterwards is what was committed.
 */
export class Loop {
  /** Recovery is over. */
  mayPump = false;
  /** A host was sampled in this batch. */
  isSampled = false;
  /** Trustworthy unless `isInDoubt`. */
  scheduler: Scheduler;
  private isInDoubt = false;
  private readonly core: Core;
  private readonly clock: ServiceClock;
  private readonly surroundings: Surroundings;
  private restUntilMs = 0;
  private sweptPasses = -1;
  private sweepNotBeforeMs = 0;
  private wakeAtMs = Infinity;
  private cancelTimer: (() => void) | undefined;

  constructor(core: Core, stored: StoredState) {
    this.core = core;
    this.clock = new ServiceClock(core.machine.clock, entryOf<Time>(stored, CLOCK_ENTRY));
    this.surroundings = surroundingsOf(core.machine.name, core.machine.isInFleet);
    this.scheduler = this.build(stored, true);
  }

  get time(): Time {
    return this.clock.time;
  }

  /** Runs until the inbox is closed and drained. */
  readonly run: Effect.Effect<void> = Effect.gen(this, function* () {
    const { inbox, waits, workers, events } = this.core;
    for (let commands = yield* inbox.take; commands !== null; commands = yield* inbox.take) {
      const owed = commands;
      const batch = Effect.gen(() => this.process(owed));
      yield* Effect.catchAllCause(batch, (cause) => this.fail(owed, cause));
      this.setTimer();
    }
    this.cancelTimer?.();
    this.core.outbox.flush();
    for (const wait of waits.closeAll(this.time.nowMs)) wait.reject?.(shuttingDown());
    events.endAll();
    workers.endAll(shuttingDown());
  });

  private build(stored: StoredState, isRestart: boolean): Scheduler {
    const { overrides, settings } = applySettingsPatch(entryOf(stored, SETTINGS_ENTRY) ?? {}, {});
    this.surroundings.workers.clear();
    const scheduler = new Scheduler({ stored, settings, time: this.time, surroundings: this.surroundings });
    this.core.overrides = overrides;
    this.core.leases.recover(scheduler, this.time.nowMs, isRestart);
    this.core.workers.recover(scheduler, entryOf(stored, UNREPORTED_ENTRY), this.time.nowMs);
    this.core.peers.recover(this.time.nowMs);
    return scheduler;
  }

  /**
   * `owed` gains every command that this batch takes it upon itself to answer. This is a method because V8 gives each
   * new generator function a hidden class, which would keep its whole batch in memory until a full collection.
   */
  private *process(owed: Command[]): Effect.fn.Return<void, TurngateError> {
    const { store, history, inbox, outbox, telemetry } = this.core;
    outbox.flushWhenIdle();
    if (this.isInDoubt) {
      this.clock.read(Infinity);
      this.scheduler = this.build(yield* store.load, false);
      this.isInDoubt = false;
    }
    const { scheduler } = this;
    const batch = new Batch(scheduler, store, this.time);
    telemetry.begin(batch);
    yield* batch.lookUp(owed);
    const answers = this.apply(owed, batch);
    const step = scheduler.takeStep();
    const isClockOwed = this.clock.hasJumped && scheduler.isPumping;
    let commitMs: number | undefined;
    if (step.changes !== null || isClockOwed) {
      const changes = step.changes ?? { added: [], updated: [], payloads: [], entries: [] };
      changes.entries.push([CLOCK_ENTRY, batch.time]);
      this.clock.hasJumped = false;
      const beganMs = performance.now();
      yield* store.commit(changes);
      commitMs = performance.now() - beganMs;
    }
    yield* batch.committed();
    telemetry.committed(step, batch, commitMs, this.isSampled);
    this.announce(step, batch, owed);
    for (const [command, answer] of answers) {
      const reply = answer();
      if (reply === LATER) continue;
      const output = Effect.isEffect(reply) ? yield* reply as Effect.Effect<unknown, TurngateError> : reply;
      batch.deliver(() => command.resolve?.(output));
    }
    yield* batch.flush(outbox);
    if (!scheduler.isPumping || !history.isDue(scheduler.settings, batch.time)) return;
    outbox.flushWhenIdle();
    yield* history.prune(scheduler.settings, batch.time);
    if (history.isDue(scheduler.settings, batch.time)) inbox.wake();
  }

  private apply(commands: readonly Command[], batch: Batch): [Command, Answer][] {
    const { scheduler } = batch;
    batch.time = this.clock.read(this.wakeAtMs);
    const { nowMs } = batch.time;
    const { isClosed, isRepeating } = this.core.inbox;
    scheduler.isPumping = this.mayPump && !isClosed && !isRepeating && nowMs >= this.restUntilMs;
    scheduler.advance(batch.time);
    const answers: [Command, Answer][] = [];
    for (const command of commands) {
      try {
        const answer = command.apply(batch);
        if (answer !== undefined) answers.push([command, answer]);
      } catch (error) {
        if (!(error instanceof TurngateError)) throw error;
        // A refusal may rest on an earlier command of this batch, so it too waits for the commit.
        batch.deliver(() => command.reject?.(error));
      }
    }
    if (scheduler.isPumping) {
      const lateMs = nowMs - this.wakeAtMs;
      this.core.leases.expire(scheduler, nowMs, lateMs);
      this.core.workers.expire(batch, lateMs);
    }
    scheduler.pump();
    return answers;
  }

  private announce({ changed }: Step, batch: Batch, owed: Command[]): void {
    const { leases, history, waits, workers, events } = this.core;
    for (const turn of changed) {
      if (turn.progress.state !== "ended") continue;
      leases.drop(turn.id);
      const wasMeasured = turn.progress.peakBytes !== undefined;
      if (wasMeasured && batch.scheduler.waitsForMemory(this.core.machine.name)) this.core.memoryFreed.unsafeOpen();
      history.noteEnded(batch.time.wallMs);
    }
    workers.announce(changed, batch);
    const others = this.sweepReasons(batch.time.nowMs);
    const all = others.length === 0 ? changed : new Set([...changed, ...others]);
    waits.answer(all, batch, owed);
    batch.hurry();
    events.publish(all, batch, this.isSampled);
    this.isSampled = false;
  }

  private get isSweepOwed(): boolean {
    const isWatched = this.core.events.hasReaders || this.core.waits.watchingReasons > 0;
    return isWatched && this.sweptPasses !== this.scheduler.passes;
  }

  /** Turns whose reason has changed while they stood still. Only looked for while somebody wants to know. */
  private sweepReasons(nowMs: number): LiveTurn[] {
    if (!(this.isSweepOwed || (this.isSampled && this.core.events.hasReaders)) || nowMs < this.sweepNotBeforeMs)
      return [];
    const { turns, lanes } = this.scheduler.turnsWithNewReason();
    const size = turns.length + lanes;
    this.sweptPasses = this.scheduler.passes;
    this.sweepNotBeforeMs = size <= FREE_SWEEP_SIZE ? 0 : nowMs + size * SWEEP_PAUSE_MS_EACH;
    return turns;
  }

  /** The commit may or may not have landed, so the scheduler is rebuilt from the store before the next batch. */
  private fail(owed: Command[], cause: Cause.Cause<TurngateError>): Effect.Effect<void> {
    const { inbox, waits, workers, events, history } = this.core;
    this.core.outbox.flush();
    const error = asTurngateError(Cause.squash(cause));
    this.core.telemetry.failed(error);
    const { nowMs } = this.clock.read(Infinity);
    // A read is repeated once: if it fails again with no write beside it, it has failed for a reason of its own.
    const mayRepeat = !this.isInDoubt && !inbox.isRepeating;
    const repeated = new Set<Command>(waits.closeAll(nowMs));
    for (const command of owed) {
      if (mayRepeat && command.isRepeatable) repeated.add(command);
      else if (!repeated.has(command)) command.reject?.(error);
    }
    if (repeated.size > 0) inbox.putBack([...repeated]);
    this.isInDoubt = true;
    this.restUntilMs = nowMs + RETRY_MS;
    workers.endAll(error);
    events.restartAll();
    history.forget();
    return Effect.void;
  }

  private setTimer(): void {
    const { leases, waits, workers, machine, inbox } = this.core;
    const { nowMs } = this.time;
    const isResting = this.restUntilMs > nowMs;
    const isPumping = this.scheduler.isPumping && !isResting;
    const atMs = Math.min(
      nowMs + HEARTBEAT_MS,
      waits.nextDeadlineMs,
      isResting ? this.restUntilMs : Infinity,
      isPumping ? Math.min(this.scheduler.nextDeadlineMs, leases.nextDeadlineMs, workers.nextDeadlineMs) : Infinity,
      this.isSweepOwed && !isResting ? this.sweepNotBeforeMs : Infinity,
    );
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
