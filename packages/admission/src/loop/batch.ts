import { hasPayload, type Turn, TurngateError, type TurnRecord } from "@turngate/contracts";
import type { Scheduler, Time } from "@turngate/scheduler";
import type { StoreService } from "@turngate/store";
import * as Effect from "effect/Effect";
import { asTurngateError } from "../errors.ts";

/** Whoever a reply is owed to: a call, an open wait, or a stream. */
export interface Caller<Output> {
  resolve(output: Output): void;
  reject(error: TurngateError): void;
}

export interface NamesTurns {
  /** The turns that it names. Those that are not live are read from the store first. */
  ids?(scheduler: Scheduler): readonly string[];
}

/**
 * What the commands of one batch see: live turns, the ended turns that they name, and the replies owed.
 * A read of the store that fails fails only the calls that needed it.
 */
export class Batch {
  readonly scheduler: Scheduler;
  time: Time;
  /** This host was sampled, which is when gauges are looked at again. */
  isSampled = false;
  private readonly store: StoreService;
  private readonly named = new Map<string, TurnRecord | TurngateError>();
  private readonly withoutPayload: [seq: number, view: Turn][] = [];
  private readonly replies: ((payloadFailure?: TurngateError) => void)[] = [];

  constructor(scheduler: Scheduler, store: StoreService, time: Time) {
    this.scheduler = scheduler;
    this.store = store;
    this.time = time;
  }

  /** Reads the named turns that are not live. The live ones are noted too, since they may end in this batch. */
  lookUp(calls: readonly { command: NamesTurns }[]): Effect.Effect<void> {
    const missing: string[] = [];
    for (const { command } of calls) {
      for (const id of command.ids?.(this.scheduler) ?? []) {
        const live = this.scheduler.turns.get(id);
        if (live === undefined) missing.push(id);
        else this.note(live);
      }
    }
    if (missing.length === 0) return Effect.void;
    return Effect.match(this.store.find([...new Set(missing)]), {
      onSuccess: (records) => {
        for (const record of records) this.note(record);
      },
      onFailure: (error) => {
        for (const id of missing) this.named.set(id, error);
      },
    });
  }

  note(record: TurnRecord): void {
    this.named.set(record.id, record);
  }

  find(id: string): TurnRecord | undefined {
    const found = this.scheduler.turns.get(id) ?? this.named.get(id);
    if (found instanceof TurngateError) throw found;
    return found;
  }

  require(id: string, field = "id"): TurnRecord {
    const record = this.find(id);
    if (record !== undefined) return record;
    const message = `${field}: no turn has the id ${id}; check the id, and that its history has not been pruned`;
    throw new TurngateError("not_found", message, { field });
  }

  /** A turn with its payload, which is filled in before the reply is sent. */
  view(record: TurnRecord, payloadJson?: string): Turn {
    const view = this.scheduler.view(record);
    if (payloadJson !== undefined) view.payload = JSON.parse(payloadJson);
    else if (hasPayload(record)) this.withoutPayload.push([record.seq, view]);
    return view;
  }

  /** Builds a reply now, for `send`. What `build` throws is the reply. */
  reply<Output>(caller: Caller<Output>, build: () => Output): void {
    const { length } = this.withoutPayload;
    try {
      const output = build();
      const needsPayload = this.withoutPayload.length > length;
      this.replies.push((failure) => (failure && needsPayload ? caller.reject(failure) : caller.resolve(output)));
    } catch (error) {
      this.refuse(caller, asTurngateError(error));
    }
  }

  /** A refusal may rest on an earlier command of this batch, so it too waits for the commit. */
  refuse(caller: Caller<never>, error: TurngateError): void {
    this.replies.push(() => caller.reject(error));
  }

  /** Fills in payloads, then sends the replies in order. */
  *send(): Effect.fn.Return<void> {
    const sendAll = (failure?: TurngateError): void => {
      for (const reply of this.replies) reply(failure);
    };
    if (this.withoutPayload.length === 0) return sendAll();
    yield* Effect.match(this.store.payloads([...new Set(this.withoutPayload.map(([seq]) => seq))]), {
      onFailure: sendAll,
      onSuccess: (rows) => {
        const payloads = new Map(rows);
        for (const [seq, view] of this.withoutPayload) view.payload = JSON.parse(payloads.get(seq) ?? "null");
        sendAll();
      },
    });
  }
}
