import type {
  CallOptions,
  MemoryStretch,
  TimelineAct,
  TimelineBar,
  TimelineDetail,
  TimelineDetailQuery,
  TimelineNotes,
} from "@turngate/contracts";
import { barOfRecord } from "@turngate/scheduler";
import type { EndedQuery, NotesQuery } from "@turngate/store";
import type { Core } from "../../core.ts";
import { readBeside } from "../list.ts";
import { notesKeptMs } from "./notebook.ts";

const HOUR_MS = 3_600_000;
const MAX_ENDED = 20_000;
const MAX_ACTS = 2000;
const MEMORY_STEPS = 600;
/** The store is read so many rows at a time, and the loop runs in between. */
const TURNS_A_READ = 500;
const PAGES_A_READ = 100;

/** Gathers what falls in a period. What comes twice, because it was stored between two reads, counts once. */
class Period {
  readonly fromMs: number;
  readonly toMs: number;
  private readonly bars = new Map<string, TimelineBar>();
  private readonly acts = new Map<string, TimelineAct>();
  private readonly memory = new Map<string, MemoryStretch>();

  constructor(fromMs: number, toMs: number) {
    this.fromMs = fromMs;
    this.toMs = toMs;
  }

  addBar(bar: TimelineBar): void {
    if (this.overlaps(bar.submittedMs, bar.endedMs ?? Infinity)) this.bars.set(`${bar.kind} ${bar.id}`, bar);
  }

  /** Call with the newest first. */
  addNotes({ commands, memory, acts }: TimelineNotes): void {
    for (const command of commands) if (this.bars.size < 2 * MAX_ENDED) this.addBar(command);
    for (const stretch of memory) if (this.overlaps(stretch.fromMs, stretch.toMs)) this.addStretch(stretch);
    for (const act of acts.toReversed())
      if (this.overlaps(act.atMs, act.atMs) && this.acts.size <= MAX_ACTS) this.acts.set(JSON.stringify(act), act);
  }

  detail(hasMore: boolean): TimelineDetail {
    const bars = [...this.bars.values()];
    const ended = bars
      .filter(({ endedMs }) => endedMs !== undefined)
      .sort((a, b) => (b.endedMs ?? 0) - (a.endedMs ?? 0));
    const acts = [...this.acts.values()].slice(0, MAX_ACTS).reverse();
    return {
      fromMs: this.fromMs,
      toMs: this.toMs,
      bars: [...bars.filter(({ endedMs }) => endedMs === undefined), ...ended.slice(0, MAX_ENDED)],
      truncated: hasMore || ended.length > MAX_ENDED || this.acts.size > MAX_ACTS,
      memory: [...this.memory.values()].sort((a, b) => a.fromMs - b.fromMs),
      acts: acts.sort((a, b) => a.atMs - b.atMs),
    };
  }

  private overlaps(fromMs: number, toMs: number): boolean {
    return fromMs <= this.toMs && toMs >= this.fromMs;
  }

  /** Short stretches share a step, and the fullest is kept, so that no burst is lost in a long period. */
  private addStretch(stretch: MemoryStretch): void {
    const { host, fromMs, toMs } = stretch;
    const stepMs = (this.toMs - this.fromMs) / MEMORY_STEPS;
    const key = toMs - fromMs < stepMs ? `step ${Math.floor(fromMs / stepMs)} ${host}` : `from ${fromMs} ${host}`;
    const known = this.memory.get(key) ?? stretch;
    const fuller = known.usedBytes + known.ownedBytes > stretch.usedBytes + stretch.ownedBytes ? known : stretch;
    this.memory.set(key, { ...fuller, fromMs: Math.min(known.fromMs, fromMs), toMs: Math.max(known.toMs, toMs) });
  }
}

async function addEnded(
  { store }: Core,
  period: Period,
  kind: EndedQuery["kind"],
  signal?: AbortSignal,
): Promise<void> {
  let before: EndedQuery["before"];
  for (let read = 0; read <= MAX_ENDED; read += TURNS_A_READ) {
    signal?.throwIfAborted();
    const query = { kind, fromWallMs: period.fromMs, toWallMs: period.toMs, before, limit: TURNS_A_READ };
    const records = await readBeside(store.listEnded(query));
    for (const record of records) period.addBar(barOfRecord(record));
    const last = records[TURNS_A_READ - 1];
    if (last === undefined) return;
    before = { wallMs: last.progress.endedWallMs ?? 0, seq: last.seq };
  }
}

async function addStoredNotes(
  { store }: Core,
  period: Period,
  fromWallMs: number,
  signal?: AbortSignal,
): Promise<void> {
  for (let beforeWallMs: number | undefined = Number.MAX_SAFE_INTEGER; beforeWallMs !== undefined; ) {
    signal?.throwIfAborted();
    const query: NotesQuery = { fromWallMs, toWallMs: period.toMs, beforeWallMs, limit: PAGES_A_READ };
    const pages = await readBeside(store.listNotes(query));
    for (const { json } of pages) period.addNotes(JSON.parse(json));
    beforeWallMs = pages[PAGES_A_READ - 1]?.atWallMs;
  }
}

/** Who did what in a period. What is live is read first, so that a turn that ends meanwhile is found in history. */
export async function timelineDetail(
  core: Core,
  { periodMs = HOUR_MS, untilMs = Infinity }: TimelineDetailQuery,
  { signal }: CallOptions,
): Promise<TimelineDetail> {
  const { live, unwritten, wallMs, keptMs } = await core.inbox.read(({ scheduler, time }) => ({
    live: scheduler.liveBars(),
    unwritten: core.notebook.unwritten(),
    wallMs: time.wallMs,
    keptMs: notesKeptMs(scheduler.settings),
  }));
  const toMs = Math.min(untilMs, wallMs);
  const period = new Period(toMs - periodMs, toMs);
  for (const bar of live.bars) period.addBar(bar);
  period.addNotes(unwritten);
  await addStoredNotes(core, period, Math.max(period.fromMs, wallMs - keptMs), signal);
  for (const kind of ["turn", "tool"] as const) await addEnded(core, period, kind, signal);
  return period.detail(live.truncated);
}
