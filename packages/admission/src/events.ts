import { type EventsQuery, type GateEvent, type Settings, type Turn, TurngateError } from "@turngate/contracts";
import type { LiveTurn, Scheduler } from "@turngate/scheduler";
import type { Batch } from "./batch.ts";
import type { Command } from "./command.ts";
import { Feed } from "./feed.ts";

/** A reader with this many unread events loses them, and gets a snapshot when it next reads. */
const MAX_UNREAD = 4096;
const MAX_SNAPSHOT_TURNS = 20_000;
const MAX_READERS = 1000;

interface Reader {
  threadId: string | undefined;
  feed: Feed<GateEvent>;
  /** `behind`: owed a snapshot. `asking`: the snapshot is on its way. */
  phase: "behind" | "asking" | "following";
}

function snapshot(scheduler: Scheduler, threadId: string | undefined): GateEvent {
  const started: LiveTurn[] = [];
  const waiting: LiveTurn[] = [];
  for (const turn of scheduler.turns.values()) {
    if (threadId === undefined || turn.spec.threadId === threadId) (turn.isStarted ? started : waiting).push(turn);
  }
  const all = started.concat(waiting.sort((a, b) => a.age - b.age));
  return {
    type: "snapshot",
    status: scheduler.status(),
    settings: structuredClone(scheduler.settings),
    turns: all.slice(0, MAX_SNAPSHOT_TURNS).map((turn) => scheduler.view(turn)),
    truncated: all.length > MAX_SNAPSHOT_TURNS,
  };
}

/** The event stream. With no reader, it costs nothing. */
export class Events {
  private readonly readers = new Set<Reader>();
  private readonly offer: (command: Command) => void;
  /** What was last published under each name, so that only changes are. */
  private readonly published = new Map<string, string>();
  private settings: Settings | undefined;

  constructor(offer: (command: Command) => void) {
    this.offer = offer;
  }

  get hasReaders(): boolean {
    return this.readers.size > 0;
  }

  open({ threadId }: EventsQuery, signal: AbortSignal | undefined): Feed<GateEvent> {
    const feed = new Feed<GateEvent>(
      { onEmpty: () => this.catchUp(reader), onEnd: () => this.readers.delete(reader) },
      signal,
    );
    const reader: Reader = { threadId, feed, phase: "behind" };
    if (this.readers.size >= MAX_READERS) {
      feed.end(new TurngateError("queue_full", `${MAX_READERS} event streams are open already; close some first`));
    }
    if (!feed.isEnded) this.readers.add(reader);
    return feed;
  }

  /** `isSampled`: a host has just been sampled, which is when gauges are looked at again. */
  publish(changed: Iterable<LiveTurn>, batch: Batch, isSampled: boolean): void {
    if (!this.hasReaders) return;
    const { scheduler } = batch;
    for (const turn of changed) {
      let view: Turn | undefined;
      this.send(() => {
        view ??= batch.summary(turn);
        return { type: "turn", turn: view };
      }, turn);
    }
    this.sendIfChanged("counts", { type: "counts", ...scheduler.counts });
    const isConfigured = this.settings !== scheduler.settings;
    this.settings = scheduler.settings;
    if (isConfigured) this.send(() => ({ type: "settings", settings: structuredClone(scheduler.settings) }));
    if (isSampled || isConfigured) this.publishGauges(scheduler);
  }

  private publishGauges(scheduler: Scheduler): void {
    for (const host of scheduler.hostStatuses()) this.sendIfChanged(`host ${host.name}`, { type: "host", host });
    this.sendIfChanged("quotas", { type: "quotas", quotas: scheduler.quotaStatuses() });
  }

  /** For when what readers were told can no longer be built on. */
  restartAll(): void {
    for (const reader of this.readers) if (reader.phase === "following") this.fallBehind(reader);
  }

  endAll(): void {
    for (const { feed } of this.readers) feed.end();
  }

  private send(event: () => GateEvent, about?: LiveTurn): void {
    for (const reader of this.readers) {
      if (reader.phase !== "following") continue;
      if (about !== undefined && reader.threadId !== undefined && reader.threadId !== about.spec.threadId) continue;
      if (reader.feed.length >= MAX_UNREAD) this.fallBehind(reader);
      else reader.feed.push(event());
    }
  }

  private sendIfChanged(name: string, event: GateEvent): void {
    const text = JSON.stringify(event);
    if (this.published.get(name) === text) return;
    this.published.set(name, text);
    this.send(() => event);
  }

  private fallBehind(reader: Reader): void {
    reader.phase = "behind";
    reader.feed.clear();
  }

  private catchUp(reader: Reader): void {
    if (reader.phase !== "behind") return;
    reader.phase = "asking";
    this.offer({
      isRepeatable: true,
      apply:
        ({ scheduler }) =>
        (): void => {
          // Later gauges are compared with those last published, which must therefore be the snapshot's.
          this.publishGauges(scheduler);
          reader.feed.push(snapshot(scheduler, reader.threadId));
          reader.phase = "following";
        },
      reject: (error) => reader.feed.end(error),
    });
  }
}
