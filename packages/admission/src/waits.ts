import { ChurnMap, DEFAULT_WAIT_CALL_MS, type Input, type Turn, type TurnRecord } from "@turngate/contracts";
import { Agenda, type LiveTurn, type Scheduled } from "@turngate/scheduler";
import type { Batch } from "./batch.ts";
import { type Answer, type Command, LATER } from "./command.ts";
import type { Leases } from "./leases.ts";

/** A `wait` call. It is a command until its batch finds that it must stay open. */
export interface Wait extends Command, Scheduled {
  input: Input<"wait">;
  /** Set once, so that the call keeps its deadline if it is applied again. */
  endsAtMs?: number;
  isAbandoned?: boolean;
}

function deadlineOf(wait: Wait, nowMs: number): number {
  wait.endsAtMs ??= nowMs + (wait.input.timeoutMs ?? DEFAULT_WAIT_CALL_MS);
  return wait.endsAtMs;
}

function isOver({ input }: Wait, record: TurnRecord, batch: Batch): boolean {
  const { state, stop } = record.progress;
  if (state === "ended") return true;
  if (input.until === "stop") return stop !== undefined;
  if (state === "running" && input.until !== "end") return true;
  return input.knownReason !== undefined && batch.summary(record).waitingOn?.reason !== input.knownReason;
}

/** Open `wait` calls. Each holds its turn's lease. */
export class Waits {
  /** How many of them want to hear of a new reason. */
  watchingReasons = 0;
  private readonly byTurn = new ChurnMap<string, Wait[]>();
  private readonly timeouts = new Agenda<Wait>();
  private readonly leases: Leases;

  constructor(leases: Leases) {
    this.leases = leases;
  }

  get nextDeadlineMs(): number {
    return this.timeouts.nextAtMs;
  }

  apply(wait: Wait, batch: Batch): Answer<Turn> {
    const record = batch.require(wait.input.id);
    const { nowMs } = batch.time;
    const live = batch.live(record);
    if (live !== undefined && isByHolder(wait)) {
      // A holder's return is a write, and stands or falls with its commit.
      wait.isRepeatable = !live.progress.away;
      this.leases.touch(batch.scheduler, live, nowMs);
    }
    const endsAtMs = deadlineOf(wait, nowMs);
    return () => {
      if (wait.isAbandoned) return LATER;
      if (endsAtMs <= nowMs || isOver(wait, record, batch)) return this.reply(wait, record, batch);
      return this.open(wait, nowMs);
    };
  }

  /** Puts on the books a wait that is not over. */
  open(wait: Wait, nowMs: number): typeof LATER {
    const { id } = wait.input;
    this.byTurn.set(id, this.byTurn.get(id)?.concat(wait) ?? [wait]);
    this.timeouts.set(wait, deadlineOf(wait, nowMs));
    this.count(wait, 1, nowMs);
    return LATER;
  }

  /** Answers the waits that these turns' changes end, and those whose time is up. Adds them to `answered`. */
  answer(changed: Iterable<LiveTurn>, batch: Batch, answered: Command[]): void {
    if (this.byTurn.size === 0) return;
    const end = (wait: Wait, record: TurnRecord): void => {
      this.close(wait, batch.time.nowMs);
      answered.push(wait);
      const view = this.reply(wait, record, batch);
      batch.deliver(() => wait.resolve?.(view));
    };
    for (const turn of changed) {
      for (const wait of this.byTurn.get(turn.id) ?? []) if (isOver(wait, turn, batch)) end(wait, turn);
    }
    for (const wait of this.timeouts.takeDue(batch.time.nowMs)) end(wait, batch.require(wait.input.id));
  }

  /** Takes a wait off the books without answering it. */
  close(wait: Wait, nowMs: number): void {
    const { id } = wait.input;
    const open = this.byTurn.get(id);
    if (!open?.includes(wait)) return;
    if (open.length === 1) this.byTurn.delete(id);
    else this.byTurn.set(id, open.toSpliced(open.indexOf(wait), 1));
    this.timeouts.set(wait, Infinity);
    this.count(wait, -1, nowMs);
  }

  closeAll(nowMs: number): Wait[] {
    const waits = [...this.byTurn.values()].flat();
    for (const wait of waits) this.close(wait, nowMs);
    return waits;
  }

  private reply(wait: Wait, record: TurnRecord, batch: Batch): Turn {
    const live = batch.live(record);
    if (live !== undefined && isByHolder(wait) && !wait.isAbandoned) this.leases.told(live);
    return batch.view(record);
  }

  private count(wait: Wait, step: 1 | -1, nowMs: number): void {
    if (isByHolder(wait)) this.leases.countWait(wait.input.id, step, nowMs);
    if (wait.input.knownReason !== undefined) this.watchingReasons += step;
  }
}

/** Whoever waits for a turn's end is an onlooker, and must not keep a dead holder's turn alive. */
function isByHolder(wait: Wait): boolean {
  return wait.input.until !== "end";
}
