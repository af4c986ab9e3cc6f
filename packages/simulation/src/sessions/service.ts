import { type GuardAct, type Settings, type Turn, TurngateError } from "@turngate/contracts";
import { Presence, Scheduler, type Time } from "@turngate/scheduler";
import { copyOfPresence } from "../inspect.ts";
import { HERE, Violation } from "../scenario.ts";
import { ModelStore } from "../store.ts";
import { checkSameAfterReload, checkStart } from "./checks.ts";
import type { Dice } from "./dice.ts";

/** Loading a second scheduler is the dearest check, so only this share of commits has it. */
const RELOAD_PERCENT = 6;

/** Drives a scheduler as the real service does: advance, apply, pump, commit. */
export class Service {
  scheduler: Scheduler;
  time: Time = { nowMs: 0, asleepMs: 0, wallMs: Date.UTC(2030, 0, 1) };
  /** Counts restarts and failed commits, each of which cuts off every open wait. */
  outages = 0;
  failurePercent = 0;
  steps = 0;
  readonly starts: string[] = [];
  /** How each turn ended, as it was stored. */
  readonly ended = new Map<string, Turn>();
  settings: Settings;
  /** What the guard has said that it did, since this was last emptied. */
  readonly guardActs: GuardAct[] = [];
  /** The tools whose processes the guard has ended. */
  readonly outOfMemory = new Set<string>();
  private presence = new Presence(HERE);
  private readonly store = new ModelStore();
  private readonly dice: Dice;
  private readonly note: (...words: unknown[]) => void;

  constructor(settings: Settings, dice: Dice, note: Service["note"]) {
    this.settings = settings;
    this.dice = dice;
    this.note = note;
    this.scheduler = this.load(this.presence);
  }

  restart(): void {
    this.presence = new Presence(HERE);
    this.rebuild();
  }

  configure(settings: Settings): void {
    this.settings = settings;
    this.call((scheduler) => scheduler.apply("configure", settings));
  }

  /** One call, which its caller repeats until a commit succeeds. A refusal gives nothing. */
  call<Result>(act: (scheduler: Scheduler) => Result): Result | undefined {
    for (;;) {
      const { scheduler } = this;
      this.steps++;
      scheduler.isPumping = true;
      scheduler.advance(this.time);
      let result: Result | undefined;
      try {
        result = act(scheduler);
      } catch (error) {
        if (!(error instanceof TurngateError)) throw error;
        this.note("  refused:", error.message);
      }
      scheduler.pump((turn, host) => {
        if (host === undefined) return;
        this.note(`  ${turn.id} starts`, turn.spec);
        this.starts.push(`${turn.id} ${this.time.nowMs}`);
        checkStart([...scheduler.turns.values()], this.settings, turn);
      });
      if (this.commit()) return result;
      this.rebuild();
    }
  }

  /** Gives whether the caller is answered. A commit that fails may have landed all the same. */
  private commit(): boolean {
    const { scheduler, store, dice } = this;
    const { changes, guardActs } = scheduler.takeStep();
    for (const { message } of guardActs) this.note("  the guard:", message);
    this.guardActs.push(...guardActs);
    if (changes === null) return true;
    const hasFailed = dice.chance(this.failurePercent);
    const isDropped = hasFailed && dice.chance(50);
    if (hasFailed) this.note("  the commit fails, and", isDropped ? "is dropped" : "lands");
    if (isDropped) return false;
    store.commit(changes);
    for (const record of [...changes.added, ...changes.updated]) {
      if (record.progress.state !== "ended") continue;
      const turn = scheduler.view(record);
      this.ended.set(turn.id, turn);
      this.note(`  ${turn.id} ends`, turn.outcome, turn.endReason?.code ?? "");
    }
    if (store.turns.size !== scheduler.turns.size)
      throw new Violation("lost turn", `${store.turns.size} turns are stored, and ${scheduler.turns.size} are live`);
    if (dice.chance(RELOAD_PERCENT)) checkSameAfterReload(scheduler, this.load(copyOfPresence(scheduler)));
    return !hasFailed;
  }

  private rebuild(): void {
    this.outages++;
    this.scheduler = this.load(this.presence);
  }

  private load(presence: Presence): Scheduler {
    return new Scheduler({ stored: this.store.load(), settings: this.settings, time: this.time, presence });
  }
}
