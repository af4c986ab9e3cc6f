import {
  DEFAULT_SETTINGS,
  type Entry,
  type FinishBody,
  type HostSample,
  type HostStatus,
  mergePatch,
  type Settings,
  type SettingsPatch,
  type StoredSpec,
  type Turn,
  type TurnRecord,
} from "@turngate/contracts";
import type { LiveTurn } from "../live-turn.ts";
import { viewOfRecord } from "../reading/view.ts";
import { Scheduler, surroundingsOf } from "../scheduler.ts";
import type { Time } from "../state.ts";

const HOST = "here";
const EPOCH_MS = Date.UTC(2030, 0, 1);

/** The commands that take a turn and nothing else. */
type Command = "cancel" | "forceStop" | "hold" | "unhold" | "ready" | "startNow" | "undoStart" | "lose";

/**
 * Drives a scheduler as the service does: every call is one step of commands, pump and commit.
 * Wherever `ids` is taken, it is one id or several parted by spaces.
 */
export class Story {
  scheduler: Scheduler;
  nowMs = 0;
  /** Steps that had something to store. */
  commits = 0;
  /** Every start so far, in order. */
  readonly starts: string[] = [];
  private overrides: unknown;
  private lastSample: HostSample | undefined;
  private isBatching = false;
  private readonly storedTurns = new Map<string, string>();
  private readonly storedEntries = new Map<string, string>();
  private readonly attempts = new Map<string, number>();

  private readonly isFleet: boolean;

  constructor(patch: SettingsPatch = {}, { isFleet = false } = {}) {
    this.isFleet = isFleet;
    this.overrides = mergePatch({}, patch);
    this.scheduler = this.rebuilt();
    this.step();
  }

  /** Applies the calls made inside as one step, with one pump at its end. */
  batch(commands: (scheduler: Scheduler) => void): this {
    const wasBatching = this.isBatching;
    this.isBatching = true;
    try {
      commands(this.scheduler);
    } finally {
      this.isBatching = wasBatching;
      if (!wasBatching) this.step();
    }
    return this;
  }

  submit(ids: string, spec: StoredSpec = {}): this {
    return this.each(ids, (id) => this.scheduler.submit({ id, spec }));
  }

  finish(ids: string, body: FinishBody = {}): this {
    return this.each(ids, (id) => this.scheduler.finish(this.live(id), body));
  }

  do(command: Command, ids: string): this {
    return this.each(ids, (id) => this.scheduler[command](this.live(id)));
  }

  setAway(ids: string, isAway: boolean): this {
    return this.each(ids, (id) => this.scheduler.setAway(this.live(id), isAway));
  }

  configure(patch: SettingsPatch): this {
    this.overrides = mergePatch(this.overrides, patch);
    return this.batch((scheduler) => scheduler.configure(withDefaults(this.overrides)));
  }

  sample(readings: HostSample["readings"], memory: HostSample["memory"] = null): this {
    this.lastSample = { readings, memory };
    return this.batch((scheduler) => scheduler.observe(HOST, { readings, memory }));
  }

  /** Stops at every deadline on the way, and only there: a deadline that is not announced is missed. */
  advance(ms: number): this {
    const untilMs = this.nowMs + ms;
    while (this.scheduler.nextDeadlineMs <= untilMs) {
      this.nowMs = Math.max(this.nowMs, this.scheduler.nextDeadlineMs);
      this.batch((scheduler) => scheduler.advance(this.time));
      if (this.scheduler.nextDeadlineMs <= this.nowMs) throw new Error(`The deadline at ${this.nowMs} never passes`);
    }
    this.nowMs = untilMs;
    return this.batch((scheduler) => scheduler.advance(this.time));
  }

  /** A new process: it has what was stored, with `entries` put over it, and samples the host before it pumps. */
  restart(entries: Entry[] = []): this {
    for (const entry of entries) this.storeEntry(entry);
    this.scheduler = this.rebuilt();
    return this.batch(() => {});
  }

  /** Oldest first. */
  get running(): string {
    const turns = [...this.scheduler.turns.values()];
    return turns.flatMap((turn) => (turn.progress.state === "running" ? [turn.id] : [])).join(" ");
  }

  /** The reason of every turn that waits or is suspended, by id. */
  get waiting(): Record<string, string> {
    const views = Array.from(this.scheduler.turns.values(), (turn) => this.scheduler.view(turn));
    return Object.fromEntries(views.flatMap(({ id, waitingOn }) => (waitingOn ? [[id, waitingOn.reason]] : [])));
  }

  get host(): HostStatus {
    return this.scheduler.hostStatuses()[0] as HostStatus;
  }

  /** A live turn, or an ended one as it was stored. */
  turn(id: string): Turn {
    const stored = this.storedTurns.get(id);
    if (this.scheduler.turns.has(id) || stored === undefined) return this.scheduler.view(this.live(id));
    return viewOfRecord(JSON.parse(stored));
  }

  message(id: string): string | undefined {
    return this.turn(id).waitingOn?.message;
  }

  live(id: string): LiveTurn {
    const turn = this.scheduler.turns.get(id);
    if (turn === undefined) throw new Error(`No live turn is named ${id}`);
    return turn;
  }

  private get time(): Time {
    return { nowMs: this.nowMs, asleepMs: 0, wallMs: EPOCH_MS + this.nowMs };
  }

  private each(ids: string, command: (id: string) => void): this {
    for (const id of ids.split(" ")) this.batch(() => command(id));
    return this;
  }

  private step(): void {
    this.scheduler.pump();
    const { changes, changed } = this.scheduler.takeStep();
    for (const { id, progress } of changed) {
      if (progress.attempt > (this.attempts.get(id) ?? 0)) this.starts.push(id);
      this.attempts.set(id, progress.attempt);
    }
    if (changes === null) return;
    this.commits++;
    for (const record of [...changes.added, ...changes.updated])
      this.storedTurns.set(record.id, JSON.stringify(record));
    for (const entry of changes.entries) this.storeEntry(entry);
  }

  private storeEntry([key, value]: Entry): void {
    if (value === null) this.storedEntries.delete(key);
    else this.storedEntries.set(key, JSON.stringify(value));
  }

  private rebuilt(): Scheduler {
    const records = Array.from(this.storedTurns.values(), (json): TurnRecord => JSON.parse(json));
    const turns = records.filter((record) => record.progress.state !== "ended");
    const entries = Array.from(this.storedEntries, ([key, json]): Entry => [key, JSON.parse(json)]);
    const { time } = this;
    const settings = withDefaults(this.overrides);
    const scheduler = new Scheduler({
      stored: { turns, entries },
      settings,
      time,
      surroundings: surroundingsOf(HOST, this.isFleet),
    });
    if (this.lastSample !== undefined) scheduler.observe(HOST, this.lastSample);
    scheduler.isPumping = true;
    scheduler.advance(time);
    return scheduler;
  }
}

function withDefaults(overrides: unknown): Settings {
  return mergePatch(DEFAULT_SETTINGS, overrides) as Settings;
}
