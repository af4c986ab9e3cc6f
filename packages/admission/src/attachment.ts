import { type AttachBody, DEFAULT_LEASE_MS, type TurnRecord, type WorkerEvent } from "@turngate/contracts";
import type { LiveTurn } from "@turngate/scheduler";
import type { Batch } from "./batch.ts";
import type { Feed } from "./feed.ts";

/** Payloads are read from the store only this far ahead of the worker. */
const MAX_UNREAD_STARTS = 128;

/** A worker instance's open stream, and what it has been told over it. */
export class Attachment {
  readonly worker: string;
  readonly session: string;
  readonly instance: string;
  readonly leaseMs: number;
  readonly feed: Feed<WorkerEvent>;
  private readonly unsent = new Set<LiveTurn>();
  /** The attempt of each turn that the instance is taken to know of, and whether it was told to stop. */
  private readonly known = new Map<string, { attempt: number; isStopped: boolean }>();

  constructor(body: AttachBody, instance: string, feed: Feed<WorkerEvent>) {
    this.worker = body.worker;
    this.session = body.session;
    this.instance = instance;
    this.leaseMs = body.leaseMs ?? DEFAULT_LEASE_MS;
    this.feed = feed;
  }

  get hasUnsent(): boolean {
    return this.unsent.size > 0;
  }

  /** Call with each of the worker's turns that has changed. */
  note(turn: LiveTurn, batch: Batch): void {
    const { instance, attempt, stop, acknowledgedBy } = turn.progress;
    const isOurs = turn.isStarted && instance === this.instance;
    let known = this.known.get(turn.id);
    if (known !== undefined && !(isOurs && known.attempt === attempt)) {
      this.known.delete(turn.id);
      if (!this.unsent.delete(turn)) this.sendStop(turn, batch);
      known = undefined;
    }
    if (!isOurs) return;
    if (known === undefined) {
      known = { attempt, isStopped: false };
      this.known.set(turn.id, known);
      if (acknowledgedBy === undefined) this.unsent.add(turn);
    }
    if (stop === undefined || known.isStopped || this.unsent.has(turn)) return;
    known.isStopped = true;
    this.sendStop(turn, batch);
  }

  /** Sends the starts that there is room for, and returns them. */
  sendStarts(batch: Batch): LiveTurn[] {
    const sent: LiveTurn[] = [];
    for (const turn of this.unsent) {
      if (this.feed.length + sent.length >= MAX_UNREAD_STARTS) break;
      this.unsent.delete(turn);
      sent.push(turn);
      const view = batch.view(turn);
      batch.deliver(() => this.feed.push({ type: "start", turn: view }));
    }
    return sent;
  }

  sendStop(turn: TurnRecord, batch: Batch): void {
    const view = batch.summary(turn);
    batch.deliver(() => this.feed.push({ type: "stop", turn: view }));
  }
}
