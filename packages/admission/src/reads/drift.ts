import type { Turn, WaitingOn } from "@turngate/contracts";
import type { LiveTurn, Scheduler } from "@turngate/scheduler";
import type { Batch } from "../loop/batch.ts";

/** The loop wakes at least once a second, so no two looks are two seconds apart. */
const LOOK_INTERVAL_MS = 750;
// One look takes in the front of each line and of each followed thread, and goes on round all the other live turns.
const FRONT_OF_LINE = 100;
const FRONT_OF_THREAD = 20;
const ROUND_STEP = 500;
/** An estimate has moved once it is off by this much, and by this share of the wait. */
const ESTIMATE_SLACK_MS = 1000;
const ESTIMATE_SLACK_SHARE = 0.1;

export interface Shown {
  turn: LiveTurn;
  view: Turn;
}

interface Told {
  position: number | null;
  startsAtMs: number | null;
  /** The rest, as the JSON of a `WaitCause` without its turns. */
  cause: string;
}

type News = Record<"position" | "estimate" | "cause", boolean>;

/** What readers are now to be told of a turn's wait, and which parts of that are new. */
export interface Drifted {
  turn: LiveTurn;
  told: Told;
  isNew: News;
}

function toldOf({ position, estimatedStartAt, reason, message, blockedBy }: WaitingOn, canStartNow: boolean): Told {
  return {
    position,
    startsAtMs: estimatedStartAt === null ? null : Date.parse(estimatedStartAt),
    cause: JSON.stringify({ reason, message, blockedBy, canStartNow }),
  };
}

function hasMoved(wasMs: number | null, isMs: number | null, wallMs: number): boolean {
  if (wasMs === null || isMs === null) return wasMs !== isMs;
  return Math.abs(isMs - wasMs) > Math.max(ESTIMATE_SLACK_MS, ESTIMATE_SLACK_SHARE * (isMs - wallMs));
}

/** Gives nothing if all is as it was. */
function newsOf(was: Told | null | undefined, now: Told, wallMs: number): News | undefined {
  const position = !was || was.position !== now.position;
  const estimate = !was || hasMoved(was.startsAtMs, now.startsAtMs, wallMs);
  const cause = was?.cause !== now.cause;
  return position || estimate || cause ? { position, estimate, cause } : undefined;
}

/** Finds the turns whose place, message or estimate is no longer what readers were told. A look has a fixed size. */
export class Drift {
  /** `null` where readers were told different things. */
  private readonly told = new WeakMap<LiveTurn, Told | null>();
  private round: Iterator<LiveTurn> | undefined;
  private notBeforeMs = 0;

  /** Every reader of the turn is sent this. */
  noteEvent({ turn, view }: Shown): void {
    if (view.waitingOn === null) this.told.delete(turn);
    else this.told.set(turn, toldOf(view.waitingOn, view.canStartNow));
  }

  /** One reader is sent this. */
  noteSnapshot(shown: Shown, wallMs: number): void {
    const was = this.told.get(shown.turn);
    const { waitingOn, canStartNow } = shown.view;
    if (was === undefined) this.noteEvent(shown);
    else if (waitingOn === null || newsOf(was, toldOf(waitingOn, canStartNow), wallMs)) this.told.set(shown.turn, null);
  }

  /** Call when looks cease or the scheduler is given up: an open iterator keeps all that its map has been. */
  endRound(): void {
    this.round = undefined;
  }

  /** Every reader of these turns must be sent what is new. */
  look({ scheduler, time }: Batch, readers: Iterable<{ threadId?: string }>): Drifted[] {
    if (time.nowMs < this.notBeforeMs) return [];
    this.notBeforeMs = time.nowMs + LOOK_INTERVAL_MS;
    const ofThreads = [...readers].flatMap(({ threadId }) =>
      threadId === undefined ? [] : scheduler.frontOfThread(threadId, FRONT_OF_THREAD),
    );
    return [...new Set([...scheduler.frontOfLines(FRONT_OF_LINE), ...ofThreads, ...this.nextInRound(scheduler)])]
      .filter(({ progress, dependents, calls }) => progress.state !== "running" || dependents?.size || calls?.size)
      .flatMap((turn) => this.noteDrift({ turn, view: scheduler.view(turn) }, time.wallMs) ?? []);
  }

  private noteDrift({ turn, view: { waitingOn, canStartNow } }: Shown, wallMs: number): Drifted | undefined {
    if (waitingOn === null) return undefined;
    const [was, told] = [this.told.get(turn), toldOf(waitingOn, canStartNow)];
    const isNew = newsOf(was, told, wallMs);
    if (isNew === undefined) return undefined;
    // Readers keep the estimate that they have, so the next is compared with that one.
    if (was && !isNew.estimate) told.startsAtMs = was.startsAtMs;
    this.told.set(turn, told);
    return { turn, told, isNew };
  }

  private *nextInRound({ turns }: Scheduler): Generator<LiveTurn> {
    for (let left = Math.min(ROUND_STEP, turns.size); left > 0; left--) {
      let next = this.round?.next();
      if (next === undefined || next.done) {
        this.round = turns.values();
        next = this.round.next();
      }
      yield next.value;
    }
  }
}
