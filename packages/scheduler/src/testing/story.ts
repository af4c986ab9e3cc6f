import {
  DEFAULT_LEASE_MS,
  DEFAULT_SETTINGS,
  type Entry,
  type FinishBody,
  type HostReport,
  type HostSample,
  type HostStatus,
  mergePatch,
  type Settings,
  type SettingsPatch,
  type StoredSpec,
  type Turn,
  type TurnRecord,
} from "@turngate/contracts";
import type { CommandBody, CommandName, TurnCommandBody, TurnCommandName } from "../command-table.ts";
import { viewOfRecord } from "../reading/view.ts";
import { Scheduler } from "../scheduler.ts";
import type { LiveTurn } from "../state/model.ts";
import { Presence } from "../state/presence.ts";
import type { Time } from "../state/state.ts";

const HOST = "here";
const EPOCH_MS = Date.UTC(2030, 0, 1);

/**
 * Drives a scheduler as the service does: every call is one step of commands, pump and commit.
 * Each ticket's holder keeps a wait open, and so its lease, until it falls `silent`.
 * Wherever `ids` is taken, it is one id or several parted by spaces.
 */
export class Story {
  scheduler: Scheduler;
  nowMs = 0;
  asleepMs = 0;
  private epochMs = EPOCH_MS;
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
  private readonly attended = new Set<string>();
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

  submit(ids: string, spec: StoredSpec = {}, origin?: string): this {
    return this.each(ids, (id) => {
      this.scheduler.submit({ id, spec, origin });
      this.attend(id);
    });
  }

  finish(ids: string, body: FinishBody = {}): this {
    return this.do("finish", ids, body);
  }

  do<Name extends TurnCommandName>(name: Name, ids: string, body = {} as TurnCommandBody<Name>): this {
    return this.each(ids, (id) => this.scheduler.applyTo(this.live(id), name, body));
  }

  apply<Name extends CommandName>(name: Name, body: CommandBody<Name>): this {
    return this.batch((scheduler) => scheduler.apply(name, body));
  }

  /** The holder says no more. */
  silent(ids: string): this {
    return this.each(ids, (id) => this.attended.delete(id) && this.scheduler.countWait(id, -1));
  }

  /** The holder is silent for a default lease, or is back. */
  setAway(id: string, isAway: boolean): this {
    return isAway ? this.silent(id).advance(DEFAULT_LEASE_MS) : this.batch(() => this.do("renew", id).attend(id));
  }

  /** The service stands still, and sees nothing of this time. */
  stall(ms: number): this {
    this.nowMs += ms;
    this.asleepMs += ms;
    return this.advance(0);
  }

  /** Somebody sets the wall clock. */
  stepClock(ms: number): this {
    this.epochMs += ms;
    return this.advance(0);
  }

  configure(patch: SettingsPatch): this {
    this.overrides = mergePatch(this.overrides, patch);
    return this.apply("configure", withDefaults(this.overrides));
  }

  sample(readings: HostSample["readings"], memory: HostSample["memory"] = null): this {
    return this.report({ sample: { readings, memory } });
  }

  report(report: Partial<HostReport>): this {
    if (report.host === undefined && report.sample) this.lastSample = { ...report.sample, trees: [] };
    return this.apply("observe", { host: HOST, sample: { readings: {}, memory: null }, ageMs: 0, gone: [], ...report });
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

  /** A new process: it has what was stored, and samples the host before it pumps. */
  restart(hostName = HOST): this {
    this.scheduler = this.rebuilt(hostName);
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
    const stopped = views.filter(({ state }) => state !== "running");
    return Object.fromEntries(stopped.flatMap(({ id, waitingOn }) => (waitingOn ? [[id, waitingOn.reason]] : [])));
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
    return { nowMs: this.nowMs, asleepMs: this.asleepMs, wallMs: this.epochMs + this.nowMs };
  }

  /** A holder opens a wait on the turn. */
  attend(id: string): void {
    if (this.attended.has(id)) return;
    this.attended.add(id);
    this.scheduler.countWait(id, 1);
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
      if (this.attended.has(id)) this.scheduler.told(id);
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

  private rebuilt(hostName = HOST): Scheduler {
    const records = Array.from(this.storedTurns.values(), (json): TurnRecord => JSON.parse(json));
    const turns = records.filter((record) => record.progress.state !== "ended");
    const entries = Array.from(this.storedEntries, ([key, json]): Entry => [key, JSON.parse(json)]);
    const { time } = this;
    const settings = withDefaults(this.overrides);
    const scheduler = new Scheduler({
      stored: { turns, entries },
      settings,
      time,
      presence: new Presence(hostName, this.isFleet),
    });
    if (this.lastSample) scheduler.apply("observe", { host: HOST, sample: this.lastSample, ageMs: 0, gone: [] });
    for (const id of this.attended) scheduler.countWait(id, 1);
    scheduler.isPumping = true;
    scheduler.advance(time);
    return scheduler;
  }
}

function withDefaults(overrides: unknown): Settings {
  return mergePatch(DEFAULT_SETTINGS, overrides) as Settings;
}
