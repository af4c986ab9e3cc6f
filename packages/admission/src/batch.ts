import { type CallOptions, type Turn, TurngateError, type TurnRecord } from "@turngate/contracts";
import { type LiveTurn, type Scheduler, type Time, viewOfRecord } from "@turngate/scheduler";
import type { StoreService } from "@turngate/store";
import * as Effect from "effect/Effect";
import type { Command } from "./command.ts";
import type { Outbox } from "./outbox.ts";

/** What the commands of one batch see: live turns, the ended turns that they name, and the replies owed. */
export class Batch {
  readonly scheduler: Scheduler;
  private readonly store: StoreService;
  private readonly named = new Map<string, TurnRecord>();
  private readonly withoutPayload: [seq: number, view: Turn][] = [];
  private readonly deliveries: (() => void)[] = [];
  private readonly commitActions: (() => void | Promise<void>)[] = [];
  private urgent = 0;
  time: Time;

  constructor(scheduler: Scheduler, store: StoreService, time: Time) {
    this.scheduler = scheduler;
    this.store = store;
    this.time = time;
  }

  /** Reads the named turns that are not live. The live ones are noted too, since they may end in this batch. */
  lookUp(commands: readonly Command[]): Effect.Effect<void, TurngateError> {
    const missing = new Set<string>();
    for (const { ids } of commands) {
      for (const id of ids ?? []) {
        const live = this.scheduler.turns.get(id);
        if (live === undefined) missing.add(id);
        else this.named.set(id, live);
      }
    }
    if (missing.size === 0) return Effect.void;
    return Effect.map(this.store.find([...missing]), (records) => {
      for (const record of records) this.note(record);
    });
  }

  note(record: TurnRecord): void {
    this.named.set(record.id, record);
  }

  find(id: string): TurnRecord | undefined {
    return this.scheduler.turns.get(id) ?? this.named.get(id);
  }

  require(id: string, field = "id"): TurnRecord {
    const record = this.find(id);
    if (record !== undefined) return record;
    const message = `${field}: no turn has the id ${id}; check the id, and that its history has not been pruned`;
    throw new TurngateError("not_found", message, { field });
  }

  live(record: TurnRecord): LiveTurn | undefined {
    return this.scheduler.turns.get(record.id);
  }

  /** A turn as lists and events show it. */
  summary(record: TurnRecord): Turn {
    const live = this.live(record);
    return live === undefined ? viewOfRecord(record) : this.scheduler.view(live);
  }

  /** A turn with its payload, which is filled in before any reply is delivered. */
  view(record: TurnRecord, payloadJson?: string): Turn {
    const view = this.summary(record);
    if (payloadJson !== undefined) view.payload = JSON.parse(payloadJson);
    else if (record.spec.payloadDigest !== undefined) this.withoutPayload.push([record.seq, view]);
    return view;
  }

  /** As `view`, for a call that may be `brief`. */
  reply(record: TurnRecord, { brief }: CallOptions, payloadJson?: string): Turn {
    const { state } = record.progress;
    return brief && (state === "waiting" || state === "ended") ? viewOfRecord(record) : this.view(record, payloadJson);
  }

  /** Runs as soon as the batch is committed, before anything is announced. It must not reject. */
  onCommit(action: () => void | Promise<void>): void {
    this.commitActions.push(action);
  }

  committed(): Effect.Effect<unknown> {
    const pending = this.commitActions.map((action) => action()).filter((result) => result instanceof Promise);
    return pending.length === 0 ? Effect.void : Effect.promise(() => Promise.all(pending));
  }

  deliver(delivery: () => void): void {
    this.deliveries.push(delivery);
  }

  /** What has been given to `deliver` so far must not wait for the next batch. */
  hurry(): void {
    this.urgent = this.deliveries.length;
  }

  /** Fills in payloads, then sends what was given to `deliver`, in order. */
  flush(outbox: Outbox): Effect.Effect<void, TurngateError> {
    const send = (): void => outbox.send(this.deliveries, this.urgent);
    if (this.withoutPayload.length === 0) return Effect.sync(send);
    return Effect.map(this.store.payloads([...new Set(this.withoutPayload.map(([seq]) => seq))]), (rows) => {
      const payloads = new Map(rows);
      for (const [seq, view] of this.withoutPayload) view.payload = JSON.parse(payloads.get(seq) ?? "null");
      send();
    });
  }
}
