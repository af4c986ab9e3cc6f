import type { MemoryOwner, MemoryStretch, Settings, TimelineNotes } from "@turngate/contracts";
import type { MemoryReading, Step } from "@turngate/scheduler";
import type { StoreService } from "@turngate/store";
import * as Effect from "effect/Effect";
import type { Batch } from "../../loop/batch.ts";

const MIB = 2 ** 20;
const DAY_MS = 86_400_000;
const WRITE_EVERY_MS = 10_000;
/** Memory is looked at with each sample of this host, but no more often than this; and each second, for other hosts. */
const LOOK_MS = { least: 200, most: 1000 };
/** After a longer silence nothing is known of the time between. */
const GAP_MS = 5000;
/** Of each kind of note, a page holds the newest so many. */
const MAX_NOTES = 1000;

const emptyNotes = (): TimelineNotes => ({ commands: [], memory: [], acts: [] });

export const notesKeptMs = ({ historyMs }: Settings): number => Math.min(historyMs, DAY_MS);

function addTo<Note>(notes: Note[], note: Note): void {
  if (notes.push(note) > MAX_NOTES) notes.shift();
}

function isAboutTheSame(stretch: MemoryStretch, reading: MemoryReading): boolean {
  const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= Math.max(8 * MIB, a / 50);
  const isKnown = ({ label, turnId, bytes }: MemoryOwner): boolean =>
    stretch.owners.some((owner) => owner.label === label && owner.turnId === turnId && isNear(owner.bytes, bytes));
  return (
    stretch.pressure === reading.pressure &&
    stretch.totalBytes === reading.totalBytes &&
    isNear(stretch.usedBytes, reading.usedBytes) &&
    stretch.owners.length === reading.owners.length &&
    reading.owners.every(isKnown)
  );
}

/**
 * Notes what the timeline shows and no turn's record holds: memory by owner, light commands and the guard's acts. They
 * are stored a page at a time, apart from any commit, and only if they tell of work: an idle server writes nothing.
 */
export class Notebook {
  private readonly store: StoreService;
  private notes = emptyNotes();
  /** Each host's latest stretch, which may yet grow longer. */
  private open = new Map<string, MemoryStretch>();
  private hasNews = false;
  private isAtWork = false;
  private isShort = false;
  private lookedAtMs = -Infinity;
  private writtenAtMs = -Infinity;
  private lastPageWallMs = 0;
  private commandCount = 0;

  constructor(store: StoreService) {
    this.store = store;
  }

  record({ endedCommands, guardActs }: Step, batch: Batch): void {
    const { nowMs, wallMs } = batch.time;
    for (const command of endedCommands)
      addTo(this.notes.commands, { ...command, id: `command ${wallMs} ${this.commandCount++}` });
    for (const { host, act, turnId, message } of guardActs)
      addTo(this.notes.acts, { host, atMs: wallMs, act, turnId, message });
    this.hasNews ||= endedCommands.length + guardActs.length > 0;
    const isDue = guardActs.length > 0 || nowMs - this.lookedAtMs >= (batch.isSampled ? LOOK_MS.least : LOOK_MS.most);
    if (!isDue) return;
    this.lookedAtMs = nowMs;
    this.noteMemory(batch.scheduler.memoryReadings(), wallMs);
  }

  /** What the store does not have yet. */
  unwritten(): TimelineNotes {
    const { commands, memory, acts } = this.notes;
    return {
      commands: [...commands],
      memory: [...memory, ...structuredClone([...this.open.values()])],
      acts: [...acts],
    };
  }

  /** Nothing is written while memory is short, since the disk may be what is stalled. */
  writeIfDue(settings: Settings, { nowMs, wallMs }: Batch["time"]): Effect.Effect<void> {
    if (!this.hasNews || this.isShort || nowMs - this.writtenAtMs < WRITE_EVERY_MS) return Effect.void;
    this.writtenAtMs = nowMs;
    return this.write(this.notes, settings, wallMs);
  }

  close(settings: Settings, wallMs: number): Effect.Effect<void> {
    return this.hasNews || this.isAtWork ? this.write(this.unwritten(), settings, wallMs) : Effect.void;
  }

  private noteMemory(readings: MemoryReading[], wallMs: number): void {
    const before = this.open;
    this.open = new Map();
    const wasAtWork = this.isAtWork;
    this.isAtWork = readings.some(({ isAtWork }) => isAtWork);
    this.isShort = readings.some(({ isShort }) => isShort);
    for (const reading of readings) {
      const { isAtWork: _, isShort: __, ...figures } = reading;
      const last = before.get(reading.host);
      const follows = last !== undefined && wallMs >= last.toMs && wallMs - last.toMs <= GAP_MS;
      if (follows) last.toMs = wallMs;
      const goesOn = follows && isAboutTheSame(last, reading);
      this.open.set(reading.host, goesOn ? last : { ...figures, fromMs: wallMs, toMs: wallMs });
      if (goesOn) before.delete(reading.host);
    }
    for (const ended of before.values()) addTo(this.notes.memory, ended);
    this.hasNews ||= wasAtWork && before.size > 0;
  }

  /** A page that cannot be written is lost: admission matters more than the picture. */
  private write(notes: TimelineNotes, settings: Settings, wallMs: number): Effect.Effect<void> {
    this.notes = emptyNotes();
    this.hasNews = false;
    this.lastPageWallMs = Math.max(Math.ceil(wallMs), this.lastPageWallMs + 1);
    const fromWallMs = Math.min(
      ...notes.commands.map(({ submittedMs }) => submittedMs),
      ...notes.memory.map(({ fromMs }) => fromMs),
      ...notes.acts.map(({ atMs }) => atMs),
      wallMs,
    );
    const page = { atWallMs: this.lastPageWallMs, fromWallMs, json: JSON.stringify(notes) };
    return Effect.ignore(this.store.addNotes(page, wallMs - notesKeptMs(settings)));
  }
}
