import type { Turn, WaitingOn } from "../turn.ts";
import type { Positive, Time } from "../values.ts";
import type { GateEvent } from "./events.ts";

export interface WaitCause extends Pick<WaitingOn, "reason" | "message" | "blockedBy">, Pick<Turn, "canStartNow"> {
  turns: readonly (readonly [seq: Positive, count: Positive])[];
}

/**
 * What has changed about the waits of turns to which nothing else has happened. A `seq` and a `count` name so many
 * turns that were submitted one after another.
 */
export interface WaitsEvent {
  type: "waits";
  now: Time;
  /** The first has this position, and each of the others the next. */
  places: readonly (readonly [seq: Positive, count: Positive, position: Positive | null])[];
  /** Each is a time after `now`. */
  estimates: readonly (readonly [seq: Positive, startsInMs: number | null])[];
  causes: readonly WaitCause[];
}

/** What the service sends. The libraries and the dashboard make `turn` events of each `waits` event. */
export type ServiceEvent = GateEvent | WaitsEvent;

/** Follows one stream, and keeps the last view of each turn that waits for something. */
export class WaitingTurns {
  private readonly bySeq = new Map<number, Turn>();

  /** The events that stand for this one. */
  expand(event: ServiceEvent): GateEvent[] {
    if (event.type === "waits") return this.apply(event).map((turn) => ({ type: "turn", turn }));
    if (event.type === "turn") this.keep(event.turn);
    if (event.type === "snapshot") {
      this.bySeq.clear();
      for (const turn of event.turns) this.keep(turn);
    }
    return [event];
  }

  private keep(turn: Turn): void {
    if (turn.waitingOn === null) this.bySeq.delete(turn.seq);
    else this.bySeq.set(turn.seq, turn);
  }

  /** Gives the changed turns by position. One that a snapshot left out is passed over. */
  private apply({ now, places, estimates, causes }: WaitsEvent): Turn[] {
    const changed = new Map<number, Turn>();
    const change = (seq: number, news: Partial<WaitingOn>, canStartNow?: boolean): void => {
      const turn = changed.get(seq) ?? this.bySeq.get(seq);
      if (!turn?.waitingOn) return;
      const waitingOn = { ...turn.waitingOn, ...news };
      changed.set(seq, { ...turn, canStartNow: canStartNow ?? turn.canStartNow, waitingOn });
    };
    for (const [seq, count, position] of places) {
      for (let step = 0; step < count; step++) change(seq + step, { position: position && position + step });
    }
    const nowMs = Date.parse(now);
    for (const [seq, inMs] of estimates) {
      change(seq, { estimatedStartAt: inMs === null ? null : new Date(nowMs + inMs).toISOString() });
    }
    for (const { turns, canStartNow, ...cause } of causes) {
      for (const [seq, count] of turns) for (let step = 0; step < count; step++) change(seq + step, cause, canStartNow);
    }
    for (const turn of changed.values()) this.keep(turn);
    return [...changed.values()].sort(byPosition);
  }
}

/** In this order, each position is true of the line that a reader has so far. */
export const byPosition = (a: Turn, b: Turn): number => (a.waitingOn?.position ?? 0) - (b.waitingOn?.position ?? 0);

export async function* withWholeTurns(events: AsyncIterable<ServiceEvent>): AsyncGenerator<GateEvent, void> {
  const waiting = new WaitingTurns();
  for await (const event of events) yield* waiting.expand(event);
}
