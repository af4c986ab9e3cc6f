import type { BOUNDS } from "./bounds.ts";
import type { Turn } from "./turn.ts";
import type { AtMost, Lease, Name, Pid, Positive } from "./values.ts";

/** One run of a worker, from `work` until it closes, across any number of reconnections. */
export interface WorkerSession {
  worker: Name;
  /** Made by the worker. A session may replace its own attachment, and no other. */
  session: Name;
}

export interface AttachBody extends WorkerSession {
  /** Tells apart processes that serve one worker, and stays the same when one restarts. Default: the host's name. */
  instance?: Name;
  /** Of the turns that this instance has started, those that it is still working on. The others are lost, unless they survive. */
  stillRunning?: AtMost<typeof BOUNDS.stillRunning, readonly Name[]>;
  /** Nothing new starts here, except what a draining instance's turns wait for. */
  draining?: boolean;
  /** The attachment ends when its connection does, or after this long without `renewWorker`. Default: 30 s. */
  leaseMs?: Lease;
  /** A turn with `ifLost: "requeue"` that is lost on this attempt, or a later one, ends `failed`. Default: 5. */
  maxAttempts?: Positive;
}

/** A turn that its instance came back without, and that stays started because its registered process lives. */
export interface SurvivingTurn {
  turn: Turn;
  pid: Pid;
}

export type WorkerEvent =
  /**
   * Always first. `lost`: the instance's turns that ended `lost` while it was away, or just now.
   * `unknown`, if there are any: ids in `stillRunning` that name no turn, so that no `stop` can be sent for them.
   * `survivors`, if there are any: each is lost when its process ends, unless it is adopted or finished first.
   */
  | {
      type: "attached";
      instance: Name;
      lost: readonly Turn[];
      unknown?: readonly Name[];
      survivors?: readonly SurvivingTurn[];
    }
  /**
   * The turn, with its payload. `acknowledge` it, and do its work only if that succeeds.
   * `duringDrain`: it was started although the instance drains, because started work waits for it.
   */
  | { type: "start"; turn: Turn; duringDrain?: boolean }
  /** A turn that this instance gave up, and whose process outlived the attach, has now ended. */
  | { type: "lost"; turn: Turn }
  /** A stop was asked for, or the turn is no longer this instance's. */
  | { type: "stop"; turn: Turn };
