import { byPosition, type EventsQuery, type ServiceEvent, type Settings, TurngateError } from "@turngate/contracts";
import type { Lines, LiveTurn, Scheduler } from "@turngate/scheduler";
import { asTurngateError } from "../errors.ts";
import { Feed } from "../feed.ts";
import type { Batch } from "../loop/batch.ts";
import type { Inbox } from "../loop/inbox.ts";
import { Drift, type Drifted } from "./drift.ts";
import { OrderWatch, orderEvent } from "./order.ts";
import { takeSnapshot } from "./snapshot.ts";
import { waitsEvent } from "./waits-event.ts";

/** A reader with this many unread events loses them, and gets a snapshot when it next reads. */
const MAX_UNREAD = 4096;
const MAX_READERS = 1000;

interface Reader extends EventsQuery {
  feed: Feed<ServiceEvent>;
  /** `behind`: owed a snapshot. `asking`: the snapshot is on its way. */
  phase: "behind" | "asking" | "following";
  /** The events that are to follow that snapshot. Unset if there have been too many. */
  backlog?: ServiceEvent[];
  /** The order as it was last told it. */
  lines?: Lines;
}

const clockEvent = (wallMs: number): ServiceEvent => ({ type: "clock", now: new Date(wallMs).toISOString() });

/** The event stream. With no reader, it costs nothing. */
export class Events {
  private readonly readers = new Set<Reader>();
  /** By the thread that they follow, if any. Those of one entry will share a snapshot. */
  private readonly asking = new Map<string | undefined, Set<Reader>>();
  private isServing = false;
  private readonly drift = new Drift();
  private readonly order = new OrderWatch();
  private readonly inbox: Inbox;
  /** What was last published under each name, so that only changes are. */
  private readonly published = new Map<string, string>();
  private settings: Settings | undefined;
  private hosts: string[] = [];
  private second: number | undefined;

  constructor(inbox: Inbox) {
    this.inbox = inbox;
  }

  get hasReaders(): boolean {
    return this.readers.size > 0;
  }

  get nextLookAtMs(): number {
    return this.hasReaders && this.orderReaders().length > 0 ? this.order.nextLookAtMs : Infinity;
  }

  open(query: EventsQuery, signal: AbortSignal | undefined): Feed<ServiceEvent> {
    const feed = new Feed<ServiceEvent>(
      {
        onEmpty: () => this.ask(reader),
        onEnd: () => {
          this.readers.delete(reader);
          this.asking.get(reader.threadId)?.delete(reader);
        },
      },
      signal,
    );
    const reader: Reader = { ...query, feed, phase: "behind" };
    if (this.readers.size >= MAX_READERS) {
      feed.end(new TurngateError("queue_full", `${MAX_READERS} event streams are open already; close some first`));
    }
    if (!feed.isEnded) this.readers.add(reader);
    return feed;
  }

  announce(changed: Iterable<LiveTurn>, batch: Batch): void {
    if (!this.hasReaders) {
      this.drift.endRound();
      this.order.forget();
      return;
    }
    const { scheduler, isSampled } = batch;
    const turns = [...changed];
    const views = this.worthTelling(turns).map((turn) => ({ turn, view: scheduler.view(turn) }));
    const isChanged = turns.length > 0;
    for (const shown of views) this.drift.noteEvent(shown);
    // Positions are those after the whole commit.
    views.sort((a, b) => byPosition(a.view, b.view));
    for (const { turn, view } of views) this.send({ type: "turn", turn: view }, turn);
    this.publishWaits(batch);
    this.sendIfChanged("counts", { type: "counts", ...scheduler.counts });
    const isConfigured = this.settings !== scheduler.settings;
    this.settings = scheduler.settings;
    if (isConfigured) this.send({ type: "settings", settings: structuredClone(scheduler.settings) });
    if (isSampled || isConfigured) this.publishGauges(scheduler);
    this.order.isStale ||= isChanged || isSampled || isConfigured;
    this.publishOrder(batch);
    this.publishClock(batch.time.wallMs);
  }

  /** More changes than a reader may have unread would only put it behind, so no view is built of them. */
  private worthTelling(changed: LiveTurn[]): LiveTurn[] {
    if (changed.length <= MAX_UNREAD) return changed;
    const counts = new Map<string | undefined, number>([[undefined, changed.length]]);
    for (const { spec } of changed) counts.set(spec.threadId, (counts.get(spec.threadId) ?? 0) + 1);
    const followed = new Set<string | undefined>();
    for (const reader of this.readers) {
      if ((counts.get(reader.threadId) ?? 0) > MAX_UNREAD) this.fallBehind(reader);
      else followed.add(reader.threadId);
    }
    return changed.filter(({ spec }) => followed.has(spec.threadId));
  }

  private publishWaits(batch: Batch): void {
    const drifted = this.drift.look(batch, this.readers);
    if (drifted.length === 0) return;
    // Under `undefined` are all of them, for the readers that follow no one thread.
    const byThread = new Map<string | undefined, Drifted[]>([[undefined, drifted]]);
    for (const each of drifted) {
      const { threadId } = each.turn.spec;
      if (threadId !== undefined && !byThread.get(threadId)?.push(each)) byThread.set(threadId, [each]);
    }
    const events = new Map<Drifted[], ServiceEvent>();
    for (const reader of this.readers) {
      const own = byThread.get(reader.threadId);
      if (own === undefined) continue;
      const event = events.get(own) ?? waitsEvent(own, batch.time.wallMs);
      events.set(own, event);
      this.sendTo(reader, event);
    }
  }

  private orderReaders(): Reader[] {
    return [...this.readers].filter(({ order, phase }) => order && phase === "following");
  }

  private publishOrder(batch: Batch): void {
    const readers = this.orderReaders();
    const lines = readers.length > 0 ? this.order.look(batch) : undefined;
    if (lines === undefined) return;
    const events = new Map<Lines | undefined, ServiceEvent>();
    for (const reader of readers.filter((each) => each.lines !== lines)) {
      const event = events.get(reader.lines) ?? orderEvent(reader.lines, lines);
      events.set(reader.lines, event);
      reader.lines = lines;
      this.sendTo(reader, event);
    }
  }

  private publishClock(wallMs: number): void {
    const second = Math.floor(wallMs / 1000);
    if (second === this.second) return;
    this.second = second;
    for (const reader of this.readers) if (reader.clock) this.sendTo(reader, clockEvent(wallMs));
  }

  private publishGauges(scheduler: Scheduler): void {
    const hosts = scheduler.hostStatuses();
    const names = new Set(hosts.map(({ name }) => name));
    // No event tells of a host that has gone, but a snapshot does.
    if (this.hosts.filter((name) => !names.has(name) && this.published.delete(`host ${name}`)).length > 0)
      this.restartAll();
    this.hosts = [...names];
    for (const host of hosts) this.sendIfChanged(`host ${host.name}`, { type: "host", host });
    this.sendIfChanged("quotas", { type: "quotas", quotas: scheduler.quotaStatuses() });
    this.sendIfChanged("tenants", { type: "tenants", tenants: scheduler.tenantStatuses() });
    this.sendIfChanged("accounts", { type: "accounts", accounts: scheduler.accountStatuses() });
  }

  /** For when what readers were told can no longer be built on. */
  restartAll(): void {
    this.drift.endRound();
    for (const reader of this.readers) this.fallBehind(reader);
  }

  endAll(): void {
    for (const { feed } of this.readers) feed.end();
  }

  private send(event: ServiceEvent, about?: LiveTurn): void {
    for (const reader of this.readers) {
      if (about !== undefined && reader.threadId !== undefined && reader.threadId !== about.spec.threadId) continue;
      this.sendTo(reader, event);
    }
  }

  private sendTo(reader: Reader, event: ServiceEvent): void {
    if ((reader.backlog ?? reader.feed).length >= MAX_UNREAD) this.fallBehind(reader);
    else if (reader.phase === "following") reader.feed.resolve(event);
    else reader.backlog?.push(event);
  }

  private sendIfChanged(name: string, event: ServiceEvent): void {
    const text = JSON.stringify(event);
    if (this.published.get(name) === text) return;
    this.published.set(name, text);
    this.send(event);
  }

  private fallBehind(reader: Reader): void {
    reader.backlog = undefined;
    if (reader.phase !== "following") return;
    reader.phase = "behind";
    reader.feed.clear();
  }

  private ask(reader: Reader): void {
    if (reader.phase !== "behind") return;
    reader.phase = "asking";
    this.asking.set(reader.threadId, (this.asking.get(reader.threadId) ?? new Set()).add(reader));
    if (!this.isServing) void this.serveAll();
  }

  /** One snapshot is taken at a time, so that a crowd of readers costs a batch no more than one does. */
  private async serveAll(): Promise<void> {
    this.isServing = true;
    for (const [threadId, readers] of this.asking) {
      const close = (): void => {
        if (this.asking.get(threadId) === readers) this.asking.delete(threadId);
      };
      try {
        if (readers.size > 0) await this.serve(threadId, readers, close);
      } catch (error) {
        for (const { feed } of readers) feed.end(asTurngateError(error));
      }
      close();
    }
    this.isServing = false;
  }

  /** Readers may join until `onBegin` is called. */
  private async serve(threadId: string | undefined, readers: Set<Reader>, onBegin: () => void): Promise<void> {
    const snapshot = await takeSnapshot(this.inbox, this.drift, threadId, ({ scheduler, time }) => {
      onBegin();
      // Later gauges are compared with those last published, which must therefore be the snapshot's.
      this.publishGauges(scheduler);
      for (const reader of readers) {
        reader.backlog = [];
        if (reader.clock) reader.feed.resolve(clockEvent(time.wallMs));
      }
    });
    for (const reader of readers) {
      const { backlog } = reader;
      reader.backlog = undefined;
      reader.phase = backlog === undefined ? "behind" : "following";
      for (const event of [snapshot, ...(backlog ?? [])]) reader.feed.resolve(event);
      if (!reader.order) continue;
      reader.lines = undefined;
      this.order.isStale = true;
      this.inbox.wake();
    }
  }
}
