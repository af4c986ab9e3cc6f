import type { BackoffBody, Turn, TurnSpec, Usage, WaitingOn } from "@turngate/contracts";

/** A started request. `provider`, `model` and `attempt` are those of this attempt. */
export interface RunningRequest extends Turn {
  /**
   * Aborts when the caller's signal does (with its reason), or with a `TurngateError`: `cancelled` when a stop was
   * asked for, `timed_out` at a timeout, `out_of_memory` when the guard ends it, `lost` when the slot is no longer this
   * turn's, `shutting_down` when the gate closes.
   * Nothing else interrupts the work. The gate starts to watch for a stop when this is first read.
   */
  readonly signal: AbortSignal;
  /** Says what this attempt really used, to be settled against its estimate when it ends. The last call stands. */
  setUsage(usage: Usage): void;
  /** Shows that the work is alive, so that `idleTimeoutMs` begins anew. Cheap enough to call for each token. */
  touch(): void;
  /** Gives an error to throw. The slots are then freed, and the work is called again after the backoff. */
  retry(options?: RetryOptions): Error;
}

export interface RetryOptions extends Omit<BackoffBody, "attempt" | "usage"> {
  /** Becomes the `cause` of the `attempts_exhausted` error, if this was the last attempt. */
  cause?: unknown;
}

export type RequestOptions = Omit<RunOptions, "kind" | "blocksParent">;

export type ToolOptions = Omit<RunOptions, "kind" | "blocksParent">;

export type RequestWork<Result> = (call: RunningRequest) => Result | PromiseLike<Result>;

/** A started turn: its fields as they stood at the start, and the means to steer it. */
export interface RunningTurn extends RunningRequest {
  /**
   * As the gate's `request`, with this turn's age, `signal` and `onWait`. This turn gives up the quotas that the two
   * share, so it never waits for itself.
   */
  request<Result>(options: Omit<RequestOptions, "parentId">, work: RequestWork<Result>): Promise<Result>;
  /**
   * As the gate's `tool`, with this turn's age, `signal` and `onWait`. This turn keeps its slot, and gives up the pools
   * that the two share. A tool inside a tool starts at once.
   */
  tool<Result>(options: Omit<ToolOptions, "parentId">, work: Work<Result>): Promise<Result>;
  /** Names the process that does the work. While it lives the turn is not lost, and `forceStop` kills its tree. */
  registerProcess(pid: number): Promise<void>;
  /**
   * Lends this turn's slots to a child, and runs `work` as that child, as `run` would. This turn's `signal` and `onWait`
   * apply to it too. Settles only when this turn may go on. A wait that could never end is refused.
   */
  delegate<Result>(options: Omit<DelegateOptions, "worker">, work: Work<Result>): Promise<Result>;
  /** The same, with the child run by a worker. Gives the ended child: check its `outcome`. An abort cancels it. */
  delegate(options: DelegateOptions & { worker: string }): Promise<Turn>;
  /**
   * As the gate's `batch`, with each item a blocking child, so it finishes even at a cap of one. This turn's `signal`
   * and `onWait` apply to the items too. Settles only when this turn may go on.
   */
  batch<Item, Result>(
    inputs: Iterable<Item> | AsyncIterable<Item>,
    options: Omit<BatchOptions<Item, Result>, "parentId" | "blocksParent">,
    work: BatchWork<Item, Result>,
  ): Promise<BatchResult<Item, Result>[]>;
  /** Lends this turn's slots while `wait` lasts, and takes them back however it ends. Do no heavy work in `wait`. */
  suspend<Result>(options: SuspendOptions, wait: () => Result | PromiseLike<Result>): Promise<Result>;
}

export type Work<Result> = (turn: RunningTurn) => Result | PromiseLike<Result>;

export type DelegateOptions = Omit<RunOptions, "parentId" | "blocksParent"> & Pick<TurnSpec, "worker">;

export interface SuspendOptions {
  /** Default: a key of this call's own. */
  key?: string;
  /** The turn that is waited for. Naming it lets a wait that could never end be refused. */
  on?: string;
}

/**
 * A turn that this instance started before a restart, and whose registered process is still alive. It keeps its slot
 * until you adopt it, `finish` it, or end the process, which makes it lost.
 */
export interface Survivor {
  turn: Turn;
  pid: number;
  /** Calls `work` as the turn's handler, for the same attempt. Resolves to `false` if the turn has ended meanwhile. */
  adopt(work: Work<unknown>): Promise<boolean>;
}

export interface WorkOptions {
  /** Tells apart processes that serve one worker, and stays the same when one restarts. Default: the host's name. */
  instance?: string;
  /** Turns that this instance started earlier and still works on. The caller must `finish` them. */
  stillRunning?: readonly string[];
  /** Gets each turn that the service reports lost. No new handler is called until it has settled. */
  onLost?: (turn: Turn) => unknown;
  /** Gets each survivor at each attach, and is awaited as `onLost` is. Without it, `onError` is told. */
  onSurvivor?: (survivor: Survivor) => unknown;
  /** Gets `false` when the worker cannot attach, and `true` when it has again. */
  onConnection?: (connected: boolean) => void;
  /**
   * Gets what a handler or a callback throws, and the refusal of a later attach. The worker carries on.
   * Default: a process warning.
   */
  onError?: (error: unknown, turn?: Turn) => void;
  /** How long the service keeps the attachment of a worker that has gone silent. Default: 30 s. */
  leaseMs?: number;
  /** A `retry` or a loss on this start of a turn, or a later one, ends it failed. `close` is no loss. Default: 5. */
  maxAttempts?: number;
}

export interface DrainOptions {
  /** After this long the handlers' signals abort. After the setting `stopGraceMs` more, they are left behind. */
  timeoutMs?: number;
}

export interface Worker {
  readonly instance: string;
  /** The turns that the first attach reported lost. */
  readonly lost: Turn[];
  /**
   * Takes no new start but those that started work waits for, waits for the handlers and their finishes, and detaches.
   * The workers of one gate that drain together wait for each other. A handler must not await it.
   */
  drain(options?: DrainOptions): Promise<void>;
  /** Detaches now, and aborts the handlers' signals. It does not wait for them. */
  close(): Promise<void>;
}

export interface RunOptions extends Omit<TurnSpec, "worker"> {
  /** A `retry` on this attempt ends the turn failed, and rejects with `attempts_exhausted`. Default: 5. */
  maxAttempts?: number;
  /** While waiting, gives up the place, and `run` rejects with the reason. Once started, aborts `turn.signal`. */
  signal?: AbortSignal;
  /** Gets each new `waitingOn`, then `null` once the wait is over. If it throws, the run fails with that error. */
  onWait?: (waitingOn: WaitingOn | null) => void;
  /** Gets `false` when the service stops answering, and `true` when it answers again. What it throws is ignored. */
  onConnection?: (connected: boolean) => void;
}

export type BatchWork<Item, Result> = (item: Item, turn: RunningTurn, index: number) => Result | PromiseLike<Result>;

/** As from `Promise.allSettled`, with the item and its place among the inputs, from 0. */
export type BatchResult<Item, Result> = PromiseSettledResult<Result> & { index: number; input: Item };

export interface BatchOptions<Item, Result> extends Omit<RunOptions, "id" | "onWait"> {
  /** Fields of one item's turn, which outrank the shared ones. If it throws, that item fails. */
  spec?: (item: Item, index: number) => Omit<TurnSpec, "worker"> | undefined;
  /** At most this many items run at once, whatever the gate would allow. */
  concurrency?: number;
  /** At most this many turns are submitted at once, running or waiting. Default: `concurrency`, else 128. */
  window?: number;
  /** After a failure, takes no more inputs and cancels the waiting items. The batch still resolves. */
  stopOnError?: boolean;
  /** `false` keeps no results, so that memory stays bounded: read them in `onResult`. */
  collect?: boolean;
  /** Gets each result as it comes. The item keeps its place in the window until this settles. */
  onResult?: (result: BatchResult<Item, Result>) => unknown;
  /** As for `run`, for each item. */
  onWait?: (waitingOn: WaitingOn | null, item: Item, index: number) => void;
}
