import { DEFAULT_SETTINGS, mergePatch, type Settings, type SettingsPatch, TurngateError } from "@turngate/contracts";
import { type LiveTurn, Presence, Scheduler, type Time } from "@turngate/scheduler";
import {
  checkEndReason,
  checkForecast,
  checkLedger,
  checkNesting,
  checkNothingDue,
  checkReload,
  checkReservations,
  checkStart,
  isExpired,
} from "./checks.ts";
import { copyOfPresence, figuresOf, hasLearnedLimit, keepsRoomForDrain } from "./inspect.ts";
import { Clocks } from "./model/clocks.ts";
import { Front } from "./model/front.ts";
import { Holders } from "./model/holders.ts";
import { InteractivePasses } from "./model/interactive.ts";
import { Ledger } from "./model/ledger.ts";
import { Passes } from "./model/passes.ts";
import { isShortFor } from "./model/room.ts";
import { isPrompt, type Row, rowsOf } from "./model/rows.ts";
import { prospectOf, withTurn } from "./model/waits.ts";
import { lineOf, type World } from "./model/world.ts";
import { type Fate, HERE, type Scenario, THERE, Violation } from "./scenario.ts";
import type { ModelStore } from "./store.ts";

/** What a call may rightly have changed: the turn that it ends, requeues or resumes, or the instance that it attaches. */
export interface Cause {
  id?: string;
  /** All the turns that wait on it. */
  threadId?: string;
  attached?: string;
}

export function patched(settings: Settings, patch: SettingsPatch): Settings {
  return { ...DEFAULT_SETTINGS, ...(mergePatch(settings, patch) as Settings) };
}

/** Drives a scheduler as the real service does (advance, apply, pump, commit), and checks every change. */
export class Service {
  scheduler!: Scheduler;
  readonly world: World;
  time: Time = { nowMs: 0, asleepMs: 0, wallMs: Date.UTC(2030, 0, 1) };
  /** The dearest check. It is left out of the long ending that follows a scenario. */
  checksReload = true;
  steps = 0;
  /** Each start and resumption: the turn, the host and the time. */
  readonly starts: string[] = [];
  /** What follows if this batch is stored, and what if its callers are answered too. */
  onStored: (() => void)[] = [];
  onAnswered: (() => void)[] = [];
  private presence: Presence;
  private passes = new Passes();
  private interactivePasses = new InteractivePasses();
  private front = new Front();
  private turns: LiveTurn[] = [];
  private advancedTo = this.time;
  private stored: { settings: Settings; charges: Ledger["charges"]; payments: World["payments"] };
  private readonly hasBudgets: boolean;
  private readonly store: ModelStore;
  private readonly trace: string[] | undefined;

  constructor({ settings, isFleet, hasBudgets }: Scenario, store: ModelStore, trace?: string[]) {
    this.store = store;
    this.trace = trace;
    this.hasBudgets = hasBudgets;
    // The last minutes of a Sunday that ends a month, so that short scenarios see every period end.
    if (hasBudgets) this.advancedTo = this.time = { ...this.time, wallMs: Date.UTC(2030, 2, 31, 23, 56) };
    this.note(isFleet ? "settings of a fleet" : "settings", settings);
    this.presence = new Presence(HERE, isFleet);
    this.stored = { settings: patched(DEFAULT_SETTINGS, settings), charges: new Map(), payments: [] };
    const hosts = (isFleet ? [HERE, THERE] : [HERE]).map((name) => ({ name, key: `host\n${isFleet ? name : ""}` }));
    this.world = { isFleet, hosts, holders: new Holders(), clocks: new Clocks(), activity: new Map() } as World;
    this.rebuild(true);
  }

  note(...words: unknown[]): void {
    this.trace?.push(words.map((word) => (typeof word === "string" ? word : JSON.stringify(word))).join(" "));
  }

  moveClock(ms: number, stalledMs = 0): void {
    const { nowMs, asleepMs, wallMs } = this.time;
    // The wall clock runs backwards, so that any rule that reads it goes wrong. Only budgets may.
    this.time = { nowMs: nowMs + ms, asleepMs: asleepMs + stalledMs, wallMs: wallMs + (this.hasBudgets ? ms : -ms) };
  }

  /** Loads a new scheduler from the store, after a restart or a failed commit. */
  rebuild(isRestart: boolean): void {
    const { world, store, time } = this;
    if (isRestart) this.presence = new Presence(HERE, world.isFleet);
    this.scheduler = this.load(this.presence);
    this.advancedTo = time;
    this.passes = new Passes();
    this.interactivePasses = new InteractivePasses();
    this.front = new Front();
    this.turns = [...this.scheduler.turns.values()];
    world.settings = this.stored.settings;
    world.payments = this.stored.payments;
    world.wallSkewMs = time.wallMs - time.nowMs;
    world.rows = rowsOf(this.turns);
    world.forecast = figuresOf(this.scheduler);
    world.ledger = Object.assign(new Ledger(store.entries, world.settings, time.nowMs), {
      charges: this.stored.charges,
    });
    world.holders.disconnect(world.rows, isRestart);
    world.clocks.reload(world);
    for (const host of world.hosts) {
      const record = store.entries.get(host.key) as { lastStartAtMs?: number; lastPromptAtMs?: number } | undefined;
      host.lastStartAtMs = record?.lastStartAtMs ?? -Infinity;
      host.lastPromptAtMs = record?.lastPromptAtMs ?? -Infinity;
      if (isRestart) Object.assign(host, { sensed: undefined, reportedAtMs: -Infinity, emptySamples: 0 });
    }
    if (isRestart) world.activity.clear();
    this.forgetActivity();
  }

  /** Makes one call, which may be refused, and judges what it changed. */
  call(act: () => void, cause: Cause = {}): void {
    try {
      act();
    } catch (error) {
      if (!(error instanceof TurngateError)) throw error;
      this.note("  refused:", error.code);
      this.observe({});
      return;
    }
    this.observe(cause);
  }

  batch(calls: () => void, fate?: Fate): void {
    const { scheduler, time, world, advancedTo } = this;
    this.steps++;
    [this.onStored, this.onAnswered] = [[], []];
    if (fate === "dropped") world.ledger.charges = new Map(world.ledger.charges);
    scheduler.isPumping = fate !== "unpumped";
    if (scheduler.isPumping) world.holders.nowMs += time.nowMs - time.asleepMs - advancedTo.nowMs + advancedTo.asleepMs;
    this.advancedTo = time;
    world.ledger.nowMs = time.nowMs;
    world.clocks.awakeMs = time.nowMs - time.asleepMs;
    this.call(() => scheduler.advance(time));
    calls();
    this.pump();
    const { changes } = scheduler.takeStep();
    if (fate) this.note(`-- at ${time.nowMs} ms, ${fate}`);
    if (scheduler.isPumping) {
      checkNothingDue("idle", world, time);
      this.front.note(world, (row) => scheduler.view(row).waitingOn?.position);
      world.holders.checkNoneLate(world.rows);
      world.clocks.checkNoneLate(world);
    }
    checkForecast(world);
    checkNesting(world);
    if (fate !== "dropped") this.commit(changes);
    if (fate === "dropped" || fate === "landed") this.rebuild(false);
    else for (const effect of this.onAnswered) effect();
  }

  pump(): void {
    let starter: string | undefined;
    this.scheduler.pump((turn, host) => {
      this.observe({ id: starter });
      starter = turn.id;
      this.start(turn.id, host?.label);
    });
    this.observe({ id: starter });
  }

  /** Nothing may come due before the deadline that the scheduler announced. */
  checkQuietUntil(atMs: number): void {
    const { world, time } = this;
    if (atMs <= time.nowMs) throw new Violation("deadline", `the deadline at ${atMs} ms does not pass`);
    world.ledger.nowMs = atMs - 1;
    checkNothingDue("deadline", world, { ...time, nowMs: atMs - 1 });
    world.holders.checkNoneLate(world.rows, atMs - 1 - time.nowMs);
    world.clocks.checkNoneLate(world, atMs - 1 - time.nowMs);
  }

  private load(presence: Presence): Scheduler {
    return new Scheduler({ stored: this.store.load(), settings: this.stored.settings, time: this.time, presence });
  }

  private commit(changes: Parameters<ModelStore["commit"]>[0] | null): void {
    const { world, store, scheduler } = this;
    if (changes !== null) store.commit(changes);
    this.stored = { settings: world.settings, charges: world.ledger.charges, payments: world.payments };
    world.clocks.commit();
    for (const effect of this.onStored) effect();
    if (store.turns.size !== world.rows.length || !world.rows.every(({ seq }) => store.turns.has(seq))) {
      throw new Violation("lost turn", `the store has turns [${[...store.turns.keys()]}] of ${world.rows.length} live`);
    }
    checkLedger(world, store);
    if (this.checksReload && changes !== null && !keepsRoomForDrain(scheduler))
      checkReload(scheduler, this.load(copyOfPresence(scheduler)));
  }

  private start(id: string, hostName: string | undefined): void {
    const { world, time } = this;
    const [row, line] = [world.rows.find((each) => each.id === id) as Row, lineOf(world)];
    const host = world.hosts.find(({ name }) => name === hostName);
    this.starts.push(`${id} ${hostName} ${time.nowMs}`);
    this.note(`-- at ${time.nowMs} ms, ${id}`, host ? `starts ${host.name}` : "resumes");
    checkStart(world, line, row, host);
    this.front.judge(world, line, row);
    if (host === undefined) return;
    this.passes.count(world, line, row, host);
    this.interactivePasses.note(world, line, row, host);
    world.ledger.start(row);
    if (isShortFor(world, row, host)) host.lastPromptAtMs = time.nowMs;
    if (row.takesHost && !isPrompt(row) && world.settings.paceByHostLoad) host.lastStartAtMs = time.nowMs;
    host.emptySamples = 0;
    const holder = world.holders.of(id);
    Object.assign(holder, { toldAttempt: Math.min(holder.toldAttempt, row.progress.attempt), isAbandoned: false });
    if (row.spec.worker !== undefined) holder.excusedAtMs = world.holders.nowMs;
  }

  /** Brings the model's rows up to date. Whatever changed, other than by `cause`, needs a cause of its own. */
  private observe(cause: Cause): void {
    const { world, scheduler, turns } = this;
    const { rows: before, holders, ledger, clocks } = world;
    this.turns = [...scheduler.turns.values()];
    world.rows = rowsOf(this.turns);
    this.forgetActivity();
    holders.judgeDetachments(before);
    for (const [at, row] of before.entries()) {
      const turn = turns[at] as LiveTurn;
      const after = turn.progress;
      if (after.state !== "ended" && !scheduler.turns.has(row.id))
        throw new Violation("lost turn", `${row.id} is gone`);
      const isGraceOver = clocks.judgeStop(world, row, after);
      if (after.state === "ended") {
        const view = scheduler.view(turn.toRecord(this.time.nowMs));
        checkEndReason(turn, view);
        clocks.close(world, view);
      }
      const isOfThread = row.isWaiting && row.takesHost && cause.threadId && row.spec.threadId === cause.threadId;
      if (row.id === cause.id || isOfThread) continue;
      if (after.endReason?.message.includes("did not finish in time")) {
        this.note(`-- at ${this.time.nowMs} ms, ${row.id} is evicted`);
        if (!isGraceOver) throw new Violation("timeout", `${row.id} was evicted before its grace was over`);
      } else if (!row.isWaiting && (after.state === "waiting" || after.state === "ended")) {
        this.note(`-- at ${this.time.nowMs} ms, ${row.id} is`, after.outcome ?? after.state);
        if (holders.judgeTaking(row, after, cause.attached) === "undone") ledger.refund(row);
        else this.onStored.push(() => holders.of(row.id).lost.add(row.progress.attempt));
      } else if (after.state === "ended" && after.outcome !== "lost") {
        if (!this.mayEnd(row, after.outcome))
          throw new Violation("lost turn", `${row.id} ended ${after.outcome} without cause`);
      } else {
        holders.judgeLapses(row, after);
      }
    }
    checkReservations(world, before);
    clocks.follow(world, before);
    this.interactivePasses.judge(world);
    // An adaptive limit may be forgotten once it has not changed for an hour, and no sooner.
    for (const [quota, { adaptive }] of ledger.quotas) {
      const isOld = adaptive !== undefined && this.time.nowMs - adaptive.atMs >= 3_600_000;
      if (isOld && !hasLearnedLimit(scheduler, quota)) ledger.amend(quota, { adaptive: undefined });
    }
  }

  private forgetActivity(): void {
    const { activity } = this.world;
    for (const id of activity.keys()) if (!this.scheduler.turns.get(id)?.isStarted) activity.delete(id);
  }

  /** A waiting turn ends unasked only by its timeout, with its parent's attempt, or to break a deadlock. */
  private mayEnd(row: Row, outcome: string | undefined): boolean {
    if (outcome !== "cancelled") return outcome === "expired" && isExpired(row, this.time);
    if (row.parent && !this.scheduler.turns.get(row.parent.id)?.isStarted) return true;
    return prospectOf(this.world, withTurn(this.world, row), row.id) !== "ends";
  }
}
