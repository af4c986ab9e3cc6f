import type { TurnRecord, WorkerEvent } from "@turngate/contracts";
import type { LiveTurn, WorkerInstance } from "@turngate/scheduler";
import type { Feed } from "../feed.ts";
import type { Batch } from "../loop/batch.ts";

/** Payloads are read from the store only this far ahead of the worker. */
const MAX_UNREAD_STARTS = 128;

/** What an instance is told as it attaches. */
export interface Greeting {
  lost: TurnRecord[];
  survivors: LiveTurn[];
  stillRunning: Map<string, TurnRecord | undefined>;
}

/** A worker instance's open stream, and what it has been told over it. */
export class Attachment {
  readonly instance: WorkerInstance;
  readonly feed: Feed<WorkerEvent>;
  private greeting: Greeting | undefined;
  /** Each with whether the instance was draining at the start. */
  private readonly unsent = new Map<LiveTurn, boolean>();
  /** The attempt of each turn that the instance is taken to know of, and whether it was told to stop. */
  private readonly known = new Map<string, { attempt: number; isStopped: boolean }>();

  constructor(instance: WorkerInstance, feed: Feed<WorkerEvent>, greeting: Greeting) {
    this.instance = instance;
    this.feed = feed;
    this.greeting = greeting;
  }

  get hasUnsent(): boolean {
    return this.unsent.size > 0;
  }

  holds({ spec, progress }: TurnRecord): boolean {
    const isStarted = progress.state === "running" || progress.state === "suspended";
    return isStarted && spec.worker === this.instance.worker && progress.instance === this.instance.name;
  }

  noteLoss(turn: LiveTurn, batch: Batch): void {
    if (this.greeting === undefined)
      batch.reply<WorkerEvent>(this.feed, () => ({ type: "lost", turn: batch.view(turn) }));
    else this.greeting.lost.push(turn);
  }

  /** Sends `attached`, if that is still owed. Gives the turns that the instance goes on with. */
  greet(batch: Batch): LiveTurn[] {
    if (this.greeting === undefined) return [];
    const { lost, stillRunning } = this.greeting;
    const survivors = this.greeting.survivors.filter((turn) => this.holds(turn) && turn.progress.process);
    this.greeting = undefined;
    const unknown = [...stillRunning].flatMap(([id, record]) => (record === undefined ? id : []));
    batch.reply<WorkerEvent>(this.feed, () => ({
      type: "attached",
      instance: this.instance.name,
      lost: lost.map((record) => batch.view(record)),
      ...(unknown.length > 0 && { unknown }),
      ...(survivors.length > 0 && {
        survivors: survivors.map((turn) => ({ turn: batch.view(turn), pid: turn.progress.process?.pid as number })),
      }),
    }));
    return [...stillRunning.values(), ...survivors].flatMap((record) => {
      if (record === undefined) return [];
      // The same turn may have started here again already, as an attempt that nobody has accepted.
      if (this.holds(record) && record.progress.acknowledgedBy) return batch.scheduler.turns.get(record.id) ?? [];
      this.sendStop(record, batch);
      return [];
    });
  }

  /** Call with each turn that has changed, and is or was this instance's. */
  note(turn: LiveTurn, batch: Batch): void {
    const { attempt, stop, acknowledgedBy } = turn.progress;
    let known = this.known.get(turn.id);
    if (known !== undefined && !(this.holds(turn) && known.attempt === attempt)) {
      this.known.delete(turn.id);
      if (!this.unsent.delete(turn)) this.sendStop(turn, batch);
      known = undefined;
    }
    if (!this.holds(turn)) return;
    if (known === undefined) {
      known = { attempt, isStopped: false };
      this.known.set(turn.id, known);
      if (acknowledgedBy === undefined) this.unsent.set(turn, this.instance.draining);
    }
    if (stop === undefined || known.isStopped || this.unsent.has(turn)) return;
    known.isStopped = true;
    this.sendStop(turn, batch);
  }

  /** Sends the starts that there is room for. */
  sendStarts(batch: Batch): void {
    let unread = this.feed.length;
    for (const [turn, duringDrain] of this.unsent) {
      if (unread++ >= MAX_UNREAD_STARTS) break;
      this.unsent.delete(turn);
      batch.scheduler.told(turn.id);
      batch.reply<WorkerEvent>(this.feed, () => ({
        type: "start",
        turn: batch.view(turn),
        ...(duringDrain && { duringDrain }),
      }));
    }
  }

  private sendStop(turn: TurnRecord, batch: Batch): void {
    batch.reply<WorkerEvent>(this.feed, () => ({ type: "stop", turn: batch.scheduler.view(turn) }));
  }
}
