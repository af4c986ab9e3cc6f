import { type AttachBody, TurngateError, type WorkerEvent } from "@turngate/contracts";
import { instanceKey, type LiveTurn, type Slices, type Step } from "@turngate/scheduler";
import { Feed } from "../feed.ts";
import type { Batch } from "../loop/batch.ts";
import type { Inbox } from "../loop/inbox.ts";
import { Attachment } from "./attachment.ts";
import type { Sampler } from "./sampler.ts";

/** The streams of attached workers. It tells each what the scheduler has decided, and decides nothing. */
export class Attachments {
  private readonly byInstance = new Map<string, Attachment>();
  /** By turn id: the attachment that was last told of the turn as its own. */
  private readonly holders = new Map<string, Attachment>();
  /** Those that may be owed a greeting or a start. A batch looks at no other. */
  private readonly owed = new Set<Attachment>();
  private readonly inbox: Inbox;
  private readonly sampler: Sampler;

  constructor(inbox: Inbox, sampler: Sampler) {
    this.inbox = inbox;
    this.sampler = sampler;
  }

  open(body: AttachBody, host: string, signal: AbortSignal | undefined): Feed<WorkerEvent> {
    const { inbox } = this;
    const { worker, instance = host, stillRunning = [] } = body;
    let attachment: Attachment | undefined;
    function* leave({ scheduler }: Batch): Slices {
      if (attachment !== undefined) yield* scheduler.applyInSlices("detach", attachment.instance);
    }
    const feed = new Feed<WorkerEvent>(
      {
        onEmpty: () => attachment?.hasUnsent && inbox.wake(),
        // A failed commit or a shutdown detaches it too.
        onEnd: () => void inbox.ask({ applyInSlices: leave }).catch(() => undefined),
      },
      signal,
    );
    const attachTo = (batch: Batch): Slices<Attachment> => this.attach({ ...body, instance, host }, feed, batch);
    function* join(batch: Batch): Slices {
      if (!feed.isEnded) attachment = yield* attachTo(batch);
    }
    const attach = async (): Promise<void> => {
      // Whether a turn that the instance has dropped is lost depends on whether its process lives now.
      if (await inbox.read(({ scheduler }) => scheduler.ordersFor(host).measure.length > 0))
        await this.sampler.sample();
      await inbox.ask({
        ids: (scheduler) => [...scheduler.unreportedTo(worker, instance), ...stillRunning],
        applyInSlices: join,
      });
    };
    attach().catch((error) => feed.end(error));
    return feed;
  }

  /** Tells each attachment what a committed step means for it. */
  announce({ changed, losses, detached }: Step, batch: Batch): void {
    for (const { worker, name } of detached) {
      const attachment = this.byInstance.get(instanceKey(worker, name));
      if (attachment !== undefined) this.endIfDetached(attachment);
    }
    for (const turn of losses) this.attachmentOf(turn)?.noteLoss(turn, batch);
    for (const attachment of this.owed) for (const turn of attachment.greet(batch)) this.note(turn, batch);
    for (const turn of changed) if (turn.spec.worker !== undefined) this.note(turn, batch);
    for (const attachment of this.owed) {
      attachment.sendStarts(batch);
      if (!attachment.hasUnsent) this.owed.delete(attachment);
    }
  }

  /** Ends every stream. The scheduler that they were attached to is being given up. */
  endAll(error: TurngateError): void {
    for (const { feed } of this.byInstance.values()) feed.end(error);
    this.byInstance.clear();
    this.holders.clear();
    this.owed.clear();
  }

  private *attach(
    body: AttachBody & { instance: string; host: string },
    feed: Feed<WorkerEvent>,
    batch: Batch,
  ): Slices<Attachment> {
    const { scheduler } = batch;
    const key = instanceKey(body.worker, body.instance);
    const stillRunning = new Map(body.stillRunning?.map((id) => [id, batch.find(id)]));
    const lost = scheduler.unreportedTo(body.worker, body.instance).flatMap((id) => batch.find(id) ?? []);
    const present = this.byInstance.get(key);
    if (present?.feed.isEnded) yield* scheduler.applyInSlices("detach", present.instance);
    const { instance, survivors } = yield* scheduler.applyInSlices("attach", body);
    const attachment = new Attachment(instance, feed, { lost, survivors, stillRunning });
    if (present !== undefined) this.endIfDetached(present);
    this.byInstance.set(key, attachment);
    this.owed.add(attachment);
    return attachment;
  }

  private attachmentOf({ spec, progress }: LiveTurn): Attachment | undefined {
    return this.byInstance.get(instanceKey(spec.worker ?? "", progress.instance));
  }

  private note(turn: LiveTurn, batch: Batch): void {
    const before = this.holders.get(turn.id);
    const now = turn.isStarted ? this.attachmentOf(turn) : undefined;
    if (before !== now) before?.note(turn, batch);
    now?.note(turn, batch);
    if (now?.hasUnsent) this.owed.add(now);
    if (now === undefined) this.holders.delete(turn.id);
    else this.holders.set(turn.id, now);
  }

  private endIfDetached(attachment: Attachment): void {
    const { worker, name, detachedFor } = attachment.instance;
    if (detachedFor === undefined) return;
    this.owed.delete(attachment);
    this.byInstance.delete(instanceKey(worker, name));
    attachment.feed.end(new TurngateError("wrong_state", `Worker ${worker} ${detachedFor}: attach again`));
  }
}
