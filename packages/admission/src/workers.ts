import {
  type AttachBody,
  DEFAULT_LEASE_MS,
  TurngateError,
  type TurnRecord,
  type WorkerEvent,
  type WorkerSession,
} from "@turngate/contracts";
import { Deadlines, type LiveTurn, type Scheduler } from "@turngate/scheduler";
import { Attachment } from "./attachment.ts";
import type { Batch } from "./batch.ts";
import { STALL_MS } from "./clock.ts";
import { Feed } from "./feed.ts";
import type { Inbox } from "./inbox.ts";
import { LEASES_TO_LOST } from "./leases.ts";

export const UNREPORTED_ENTRY = "unreported";
const MAX_UNREPORTED = 1000;
const MAX_ATTACHMENTS = 1000;

/** A turn that ended `lost` while its instance was away. */
export type Unreported = [worker: string, instance: string, id: string];

function patienceMs({ spec, progress }: LiveTurn): number {
  return (spec.leaseMs ?? DEFAULT_LEASE_MS) * (progress.acknowledgedBy === undefined ? 1 : LEASES_TO_LOST);
}

/** Attached workers: hands them their starts, and notices when they have gone. */
export class Workers {
  private readonly attached = new Map<string, Set<Attachment>>();
  private attachments = 0;
  /** When an attachment goes unrenewed, a start unacknowledged, or a started turn too long without its instance. */
  private deadlines = new Deadlines<Attachment | LiveTurn>();
  private unreported: Unreported[] = [];
  private readonly inbox: Inbox;

  constructor(inbox: Inbox) {
    this.inbox = inbox;
  }

  get nextDeadlineMs(): number {
    return this.deadlines.nextAtMs;
  }

  /** For a scheduler that has just been built, to which nothing is attached. */
  recover(scheduler: Scheduler, unreported: Unreported[] | undefined, nowMs: number): void {
    this.unreported = unreported ?? [];
    this.deadlines = new Deadlines();
    for (const turn of scheduler.turns.values()) {
      if (turn.progress.instance === undefined) continue;
      if (turn.progress.acknowledgedBy !== undefined) this.deadlines.set(turn, nowMs + patienceMs(turn));
      else this.deadlines.set(turn, nowMs);
    }
  }

  open(body: AttachBody, host: string, signal: AbortSignal | undefined): Feed<WorkerEvent> {
    const feed = new Feed<WorkerEvent>(
      {
        onEmpty: () => attachment.hasUnsent && this.inbox.wake(),
        onEnd: () => this.inbox.offer({ apply: (batch) => void this.detach(attachment, batch) }),
      },
      signal,
    );
    const attachment = new Attachment(body, body.instance ?? host, feed);
    this.inbox.offer({
      ids: [...this.unreportedTo(attachment).map(([, , id]) => id), ...(body.stillRunning ?? [])],
      apply: (batch) => (feed.isEnded ? undefined : this.attach(attachment, body, host, batch)),
      reject: (error) => feed.end(error),
    });
    return feed;
  }

  find({ worker, session }: WorkerSession): Attachment | undefined {
    for (const attachment of this.attached.get(worker) ?? []) if (attachment.session === session) return attachment;
    return undefined;
  }

  renew(named: WorkerSession, nowMs: number): Attachment {
    const attachment = this.find(named);
    if (attachment === undefined) {
      const message = `session: worker ${named.worker} has no session ${named.session} attached; attach again`;
      throw new TurngateError("wrong_state", message, { field: "session" });
    }
    this.deadlines.set(attachment, nowMs + attachment.leaseMs);
    return attachment;
  }

  acknowledge(scheduler: Scheduler, turn: LiveTurn, session: string, attempt: number): void {
    const attachment = this.find({ worker: turn.spec.worker ?? "", session });
    scheduler.acknowledge(turn, { session, attempt, instance: attachment?.instance });
    if (attachment !== undefined) this.deadlines.set(turn, undefined);
  }

  /** `lateMs` is how far the service is behind. After a stall of its own, everybody gets a fresh window. */
  expire(batch: Batch, lateMs: number): void {
    const { scheduler, time } = batch;
    for (const due of this.deadlines.takeDue(time.nowMs)) {
      if (lateMs >= STALL_MS) {
        this.deadlines.set(due, time.nowMs + (due instanceof Attachment ? due.leaseMs : patienceMs(due)));
      } else if (due instanceof Attachment) {
        this.evict(due, batch, "did not renew in time");
      } else if (due.isStarted && due.progress.acknowledgedBy !== undefined) {
        this.loseInAbsence(scheduler, due);
      } else if (due.isStarted) {
        const attachment = this.attachmentOf(due.spec.worker ?? "", due.progress.instance);
        if (attachment === undefined) scheduler.undoStart(due);
        else this.evict(attachment, batch, `did not acknowledge turn ${due.id} in time`);
      }
    }
  }

  /** Tells each attachment what these committed changes mean for it. */
  announce(changed: Iterable<LiveTurn>, batch: Batch): void {
    if (this.attachments === 0 && this.nextDeadlineMs === Infinity) return;
    for (const turn of changed) {
      if (turn.spec.worker === undefined) continue;
      if (!turn.isStarted) this.deadlines.set(turn, undefined);
      for (const attachment of this.attached.get(turn.spec.worker) ?? []) attachment.note(turn, batch);
    }
    for (const attachments of this.attached.values()) {
      for (const attachment of attachments) {
        for (const turn of attachment.sendStarts(batch)) this.deadlines.set(turn, batch.time.nowMs + patienceMs(turn));
      }
    }
  }

  /** Ends every stream. The scheduler that they were attached to is being given up. */
  endAll(error: TurngateError): void {
    const all = [...this.attached.values()].flatMap((attachments) => [...attachments]);
    this.attached.clear();
    this.attachments = 0;
    for (const { feed } of all) feed.end(error);
  }

  private attach(attachment: Attachment, body: AttachBody, host: string, batch: Batch): undefined {
    const { worker, instance, session } = attachment;
    const { draining = false } = body;
    const stillRunning = [...new Set(body.stillRunning)];
    const present = this.attachmentOf(worker, instance);
    if (present !== undefined && present.session !== session && !present.feed.isEnded) {
      const message = `instance: ${instance} of worker ${worker} is attached already; stop it, or give this one another instance`;
      throw new TurngateError("wrong_state", message, { field: "instance" });
    }
    if (present === undefined && this.attachments >= MAX_ATTACHMENTS) {
      throw new TurngateError("queue_full", `${MAX_ATTACHMENTS} workers are attached already; close some first`);
    }
    if (present !== undefined) this.evict(present, batch, "has attached again");

    const { scheduler, time } = batch;
    const lost = [
      ...this.takeUnreported(attachment, batch),
      ...scheduler.attach(worker, { name: instance, host, draining }, stillRunning),
    ];
    this.attached.set(worker, (this.attached.get(worker) ?? new Set()).add(attachment));
    this.attachments++;
    this.deadlines.set(attachment, time.nowMs + attachment.leaseMs);
    const kept: LiveTurn[] = [];
    const gone: TurnRecord[] = [];
    const unknown: string[] = [];
    for (const id of stillRunning) {
      const record = batch.find(id);
      const live = scheduler.turns.get(id);
      if (record === undefined) unknown.push(id);
      else if (live?.isStarted && live.spec.worker === worker && live.progress.instance === instance) kept.push(live);
      else gone.push(record);
    }
    for (const turn of kept) this.deadlines.set(turn, undefined);
    // So that it comes ahead of this batch's starts.
    batch.onCommit(() => {
      const event: WorkerEvent = { type: "attached", instance, lost: lost.map((record) => batch.view(record)) };
      if (unknown.length > 0) event.unknown = unknown;
      batch.deliver(() => attachment.feed.push(event));
      for (const record of gone) attachment.sendStop(record, batch);
      for (const turn of kept) attachment.note(turn, batch);
    });
  }

  private evict(attachment: Attachment, batch: Batch, why: string): void {
    this.detach(attachment, batch);
    attachment.feed.end(new TurngateError("wrong_state", `Worker ${attachment.worker} ${why}: attach again`));
  }

  private detach(attachment: Attachment, { scheduler, time }: Batch): void {
    const { worker, instance } = attachment;
    const attachments = this.attached.get(worker);
    if (!attachments?.delete(attachment)) return;
    if (attachments.size === 0) this.attached.delete(worker);
    this.attachments--;
    this.deadlines.set(attachment, undefined);
    for (const turn of scheduler.detach(worker, instance)) this.deadlines.set(turn, time.nowMs + patienceMs(turn));
  }

  private attachmentOf(worker: string, instance: string | undefined): Attachment | undefined {
    return [...(this.attached.get(worker) ?? [])].find((attachment) => attachment.instance === instance);
  }

  private loseInAbsence(scheduler: Scheduler, turn: LiveTurn): void {
    const report: Unreported = [turn.spec.worker ?? "", turn.progress.instance ?? "", turn.id];
    scheduler.lose(turn);
    if (turn.progress.outcome !== "lost") return;
    this.unreported = [...this.unreported, report].slice(-MAX_UNREPORTED);
    scheduler.store(UNREPORTED_ENTRY, this.unreported);
  }

  private unreportedTo({ worker, instance }: Attachment): Unreported[] {
    return this.unreported.filter((report) => report[0] === worker && report[1] === instance);
  }

  private takeUnreported(attachment: Attachment, batch: Batch): TurnRecord[] {
    const reports = new Set(this.unreportedTo(attachment));
    if (reports.size === 0) return [];
    this.unreported = this.unreported.filter((report) => !reports.has(report));
    batch.scheduler.store(UNREPORTED_ENTRY, this.unreported);
    return [...reports].flatMap(([, , id]) => batch.find(id) ?? []);
  }
}
