import { DEFAULT_WAIT_CALL_MS, type Input, type Turn, type TurnRecord } from "@turngate/contracts";
import { Deadlines, type LiveTurn } from "@turngate/scheduler";
import type { Batch, Caller } from "../loop/batch.ts";
import type { Command } from "../loop/command.ts";
import type { Inbox } from "../loop/inbox.ts";

const NOBODY: Caller<Turn> = { resolve: () => undefined, reject: () => undefined };

interface Wait {
  caller: Caller<Turn>;
  input: Input<"wait">;
  signal: AbortSignal | undefined;
  /** Set once, so that the call keeps its deadline if it is applied again. */
  endsAtMs: number | undefined;
  isByHolder: boolean;
}

function isOver({ input }: Wait, record: TurnRecord, { scheduler }: Batch): boolean {
  const { state, stop } = record.progress;
  if (state === "ended") return true;
  if (input.until === "stop") return stop !== undefined;
  if (state === "running" && input.until !== "end") return true;
  return input.knownReason !== undefined && scheduler.view(record).waitingOn?.reason !== input.knownReason;
}

function reply(wait: Wait, record: TurnRecord, batch: Batch): void {
  if (wait.isByHolder && !wait.signal?.aborted) batch.scheduler.told(record.id);
  batch.reply(wait.caller, () => batch.view(record));
  // V8 keeps what a long-lived map has held until its next full collection, and the caller would keep the reply with it.
  wait.caller = NOBODY;
}

/** Open `wait` calls. A holder's keeps its turn's lease. */
export class OpenWaits {
  /** How many of them want to hear of a new reason. */
  watchingReasons = 0;
  private readonly byTurn = new Map<string, Set<Wait>>();
  private readonly timeouts = new Deadlines<Wait>();
  private readonly inbox: Inbox;

  constructor(inbox: Inbox) {
    this.inbox = inbox;
  }

  get nextDeadlineMs(): number {
    return this.timeouts.nextAtMs;
  }

  wait(input: Input<"wait">, signal: AbortSignal | undefined): Promise<Turn> {
    let abandon: () => void;
    const answered = new Promise<Turn>((resolve, reject) => {
      signal?.throwIfAborted();
      const wait: Wait = { input, signal, caller: { resolve, reject }, endsAtMs: undefined, isByHolder: false };
      abandon = (): void => {
        reject(signal?.reason);
        this.inbox.tell((batch) => this.close(wait, batch));
      };
      signal?.addEventListener("abort", abandon);
      this.offer(wait);
    });
    return signal === undefined ? answered : answered.finally(() => signal.removeEventListener("abort", abandon));
  }

  /** Opens the wait of a holder whose turn this batch has just submitted. */
  follow({ id }: TurnRecord, caller: Caller<Turn>, batch: Batch): void {
    const endsAtMs = batch.time.nowMs + DEFAULT_WAIT_CALL_MS;
    this.open({ input: { id }, signal: undefined, caller, endsAtMs, isByHolder: true }, batch);
  }

  /** Answers the waits that these turns' changes end, and those whose time is up. */
  announce(changed: Iterable<LiveTurn>, batch: Batch): void {
    const end = (wait: Wait, record: TurnRecord): void => {
      this.close(wait, batch);
      reply(wait, record, batch);
    };
    for (const turn of changed) {
      const open = this.byTurn.get(turn.id);
      if (open !== undefined) for (const wait of open) if (isOver(wait, turn, batch)) end(wait, turn);
    }
    for (const wait of this.timeouts.takeDue(batch.time.nowMs)) end(wait, batch.require(wait.input.id));
  }

  /** Makes each open wait's call again. The scheduler that knew of them is being given up. */
  repeatAll(): void {
    for (const wait of Array.from(this.timeouts.keys())) {
      this.close(wait);
      if (!wait.signal?.aborted) this.offer(wait);
    }
  }

  private offer(wait: Wait): void {
    const { id, timeoutMs = DEFAULT_WAIT_CALL_MS } = wait.input;
    const command: Command<void> = {
      ids: () => [id],
      isRepeatable: true,
      apply(batch): void {
        const record = batch.require(id);
        const wasAway = record.progress.away;
        wait.isByHolder = batch.scheduler.applyTo(record, "wait", wait.input);
        // A holder's return is a write, and stands or falls with its commit.
        command.isRepeatable = wasAway === record.progress.away;
      },
      answer: (batch) => {
        const record = batch.require(id);
        wait.endsAtMs ??= batch.time.nowMs + timeoutMs;
        if (wait.endsAtMs <= batch.time.nowMs || isOver(wait, record, batch)) reply(wait, record, batch);
        else if (!wait.signal?.aborted) this.open(wait, batch);
      },
    };
    this.inbox.add({ command, resolve: () => undefined, reject: wait.caller.reject });
  }

  private open(wait: Wait, batch: Batch): void {
    const { id } = wait.input;
    this.byTurn.set(id, (this.byTurn.get(id) ?? new Set()).add(wait));
    this.timeouts.set(wait, wait.endsAtMs);
    this.count(wait, 1, batch);
  }

  private close(wait: Wait, batch?: Batch): void {
    const open = this.byTurn.get(wait.input.id);
    if (!open?.delete(wait)) return;
    if (open.size === 0) this.byTurn.delete(wait.input.id);
    this.timeouts.set(wait, undefined);
    this.count(wait, -1, batch);
  }

  private count({ input, isByHolder }: Wait, step: 1 | -1, batch: Batch | undefined): void {
    if (isByHolder) batch?.scheduler.countWait(input.id, step);
    if (input.knownReason !== undefined) this.watchingReasons += step;
  }
}
