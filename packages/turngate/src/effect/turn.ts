import type { Turn, TurngateError, Usage } from "@turngate/contracts";
import type * as Plain from "@turngate/gate";
import { hasCode, isRetryOf } from "@turngate/gate";
import * as Effect from "#effect/Effect";
import * as Exit from "#effect/Exit";
import { toTurngateError } from "../failure.ts";
import { attempt } from "./attempt.ts";
import { type BatchOptions, runBatch } from "./batch.ts";
import { asWorkOf, innermostTurn } from "./scope.ts";
import { joiningTrace } from "./spans.ts";
import type { Bridge, EffectVersion } from "./version.ts";

/** Interruption takes the place of `signal`. */
export type RunOptions = Omit<Plain.RunOptions, "signal">;
export type RequestOptions = Omit<Plain.RequestOptions, "signal">;
export type ToolOptions = Omit<Plain.ToolOptions, "signal">;
export type DelegateOptions = Omit<Plain.DelegateOptions, "signal">;

type Work<A, E, R> = (turn: RunningTurn) => Effect.Effect<A, E, R>;

export interface RunningRequest extends Turn {
  /** Aborts when the run is interrupted, a stop is asked for, the turn times out or is lost, or the layer closes. */
  readonly signal: AbortSignal;
  /** Says what this attempt really used, to be settled against its estimate when it ends. */
  setUsage(usage: Usage): Effect.Effect<void, TurngateError>;
  /** Shows that the work is alive, so that `idleTimeoutMs` begins anew. Cheap enough to run for each token. */
  touch(): Effect.Effect<void>;
  /** Ends this attempt. The slots are freed, and the work is run again after the backoff. */
  retry(options?: Plain.RetryOptions): Effect.Effect<never, TurngateError>;
}

export interface RunningTurn extends RunningRequest {
  /** Makes one call to a provider, with this turn's age. This turn gives up the quotas that the two share. */
  request<A, E, R>(
    options: Omit<RequestOptions, "parentId">,
    work: (call: RunningRequest) => Effect.Effect<A, E, R>,
  ): Effect.Effect<A, E | TurngateError, R>;
  /** Runs one heavy command, with this turn's age. This turn keeps its slot, and gives up the pools that the two share. */
  tool<A, E, R>(options: Omit<ToolOptions, "parentId">, work: Work<A, E, R>): Effect.Effect<A, E | TurngateError, R>;
  /** Names the process that does the work. While it lives the turn is not lost, and `forceStop` kills its tree. */
  registerProcess(pid: number): Effect.Effect<void, TurngateError>;
  /** Lends this turn's slots to a child, and runs `work` as that child. Ends only when this turn may go on. */
  delegate<A, E, R>(
    options: Omit<DelegateOptions, "worker">,
    work: Work<A, E, R>,
  ): Effect.Effect<A, E | TurngateError, R>;
  /** The same, with the child run by a worker. Gives the ended child. Interrupting it cancels the child. */
  delegate(options: DelegateOptions & { worker: string }): Effect.Effect<Turn, TurngateError>;
  /** As the service's `batch`, with each item a blocking child. Ends only when this turn may go on. */
  batch<Item, A, E, R, ResultR = never>(
    inputs: Iterable<Item> | AsyncIterable<Item>,
    options: Omit<BatchOptions<Item, A, ResultR>, "parentId" | "blocksParent">,
    work: (item: Item, turn: RunningTurn, index: number) => Effect.Effect<A, E, R>,
  ): Effect.Effect<Plain.BatchResult<Item, A>[], TurngateError, R | ResultR>;
  /** Lends this turn's slots while `wait` lasts, and takes them back however it ends. */
  suspend<A, E, R>(options: Plain.SuspendOptions, wait: Effect.Effect<A, E, R>): Effect.Effect<A, E | TurngateError, R>;
}

export type CurrentTurn = Effect.Effect<RunningTurn | RunningRequest | undefined>;

export function currentTurnIn(version: EffectVersion): CurrentTurn {
  return innermostTurn(version) as CurrentTurn;
}

/** A call that gets something, lets `hold` use it, and gives it back. */
type Bracket<Held> = (signal: AbortSignal, hold: (held: Held) => Promise<void>) => Promise<unknown>;

interface Loan<Held> {
  granted(): Promise<Held>;
  /** Throws `retry` into the bracket, which grants again or fails. */
  again(retry: unknown): void;
  /** Resolves when the bracket is over, with what it threw. Before `release`, that means an eviction. */
  over: Promise<unknown>;
  release(exit: Exit.Exit<unknown, unknown>): Promise<unknown>;
}

/** Turns a bracket inside out: what it holds for is only the exit of the caller's effect. */
function borrow<Held>(version: EffectVersion, bracket: Bracket<Held>): Loan<Held> {
  const interruption = new AbortController();
  let grant = deferred<Held>();
  let use = deferred<void>();
  const hold = (held: Held): Promise<void> => {
    grant.resolve(held);
    return use.promise;
  };
  const over = bracket(interruption.signal, hold).then(
    () => undefined,
    (error) => {
      grant.reject(error);
      return error;
    },
  );
  return {
    over,
    granted: () => grant.promise,
    again(retry) {
      use.reject(retry);
      grant = deferred();
      use = deferred();
    },
    release(exit) {
      if (Exit.isFailure(exit) && version.hasInterrupts(exit.cause)) interruption.abort();
      if (Exit.isSuccess(exit)) use.resolve();
      else use.reject(version.thrownBy(exit.cause));
      return over;
    },
  };
}

function deferred<Value>(): { promise: Promise<Value>; resolve(value: Value): void; reject(error: unknown): void } {
  let resolve!: (value: Value) => void;
  let reject!: (error: unknown) => void;
  const promise = new Promise<Value>((...settlers) => {
    [resolve, reject] = settlers;
  });
  // A fiber that is interrupted at once never listens, and nor does a bracket that never granted.
  promise.catch(() => undefined);
  return { promise, resolve, reject };
}

/** A fiber cannot recover from its own interruption, so work that may have to be cut short gets another. */
function untilEvicted<A, E, R>(
  version: EffectVersion,
  loan: Loan<unknown>,
  work: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | TurngateError, R> {
  const eviction = Effect.flatMap(
    Effect.promise(() => loan.over),
    (error) => Effect.fail(toTurngateError(error)),
  );
  return version.race<A, E | TurngateError, R>(work, eviction);
}

function within<Held, A, E, R>(
  { version }: Bridge,
  bracket: Bracket<Held>,
  use: (held: Held) => Effect.Effect<A, E, R>,
  turnOf?: (held: Held) => Plain.RunningRequest,
): Effect.Effect<A, E | TurngateError, R> {
  const attempts = (loan: Loan<Held>): Effect.Effect<A, E | TurngateError, R> =>
    Effect.flatMap(attempt(loan.granted), (held) => {
      const turn = turnOf?.(held);
      const work: Effect.Effect<A, E | TurngateError, R> =
        turn?.runTimeoutMs || turn?.idleTimeoutMs ? untilEvicted(version, loan, use(held)) : use(held);
      return version.catchCause(work, (cause) => {
        const thrown = version.thrownBy(cause);
        if (turn === undefined || !isRetryOf(thrown, turn.id)) return Effect.failCause(cause);
        loan.again(thrown);
        return attempts(loan);
      });
    });
  return Effect.suspend(() => {
    let overruling: unknown;
    const used = Effect.acquireUseRelease(
      Effect.sync(() => borrow(version, bracket)),
      attempts,
      (loan, exit) =>
        Effect.promise(async () => {
          const thrown = await loan.release(exit);
          if (!hasCode(thrown, "timed_out", "out_of_memory")) return;
          // The work may die of another turn's timeout, which is a defect like any other.
          const isOwn = Exit.isFailure(exit) && thrown === version.thrownBy(exit.cause);
          const held = await loan.granted().catch(() => undefined);
          if (!isOwn || (held && turnOf?.(held).signal.aborted)) overruling = thrown;
        }),
    );
    return Effect.flatMap(
      Effect.exit(used),
      (exit): Effect.Effect<A, E | TurngateError> => (overruling ? Effect.fail(toTurngateError(overruling)) : exit),
    );
  });
}

/** As `withSlot`, for a request. */
export function withRequest<A, E, R>(
  bridge: Bridge,
  bracket: Bracket<Plain.RunningRequest>,
  work: (call: RunningRequest) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E | TurngateError, R> {
  return within(
    bridge,
    bracket,
    (call) =>
      asWorkOf<RunningRequest, A, E, R>(
        bridge,
        call,
        {
          ...call,
          ...attemptEffects(call),
          get signal() {
            return call.signal;
          },
        },
        work,
      ),
    (call) => call,
  );
}

function attemptEffects(call: Plain.RunningRequest): Pick<RunningRequest, "setUsage" | "touch" | "retry"> {
  return {
    touch: () => Effect.sync(call.touch),
    setUsage: (usage) => Effect.try({ try: () => call.setUsage(usage), catch: toTurngateError }),
    // A defect, so that the work's own error handlers let it by and the error type stays clean.
    retry: (options) =>
      Effect.flatMap(Effect.try({ try: () => call.retry(options), catch: toTurngateError }), Effect.die),
  };
}

/** Does `work` in the caller's own fiber, in the slot that `bracket` holds. */
export function withSlot<A, E, R>(
  bridge: Bridge,
  bracket: Bracket<Plain.RunningTurn>,
  work: Work<A, E, R>,
): Effect.Effect<A, E | TurngateError, R> {
  return within(
    bridge,
    bracket,
    (turn) => workIn(bridge, turn, work),
    (turn) => turn,
  );
}

/** Does `work` as that of a turn that the plain gate has started. */
export function workIn<A, E, R>(bridge: Bridge, turn: Plain.RunningTurn, work: Work<A, E, R>): Effect.Effect<A, E, R> {
  return asWorkOf(bridge, turn, withEffects(bridge, turn), work);
}

/** The `batch` of the gate or of a turn. */
export function batchOf(bridge: Bridge, parent: Pick<Plain.Gate, "batch">): RunningTurn["batch"] {
  return (inputs, options, work) =>
    runBatch(bridge.version, parent, inputs, options, (item, turn, index) =>
      workIn(bridge, turn, (held) => work(item, held, index)),
    );
}

function withEffects(bridge: Bridge, turn: Plain.RunningTurn): RunningTurn {
  const delegate = (
    options: DelegateOptions & { worker: string },
    work?: Work<unknown, unknown, unknown>,
  ): Effect.Effect<unknown, unknown, unknown> =>
    joiningTrace(options, (spec) =>
      work
        ? withSlot(bridge, (signal, hold) => turn.delegate({ ...spec, signal }, hold), work)
        : within<Turn, Turn, never, never>(
            bridge,
            (signal, hold) => turn.delegate({ ...spec, signal }).then(hold),
            Effect.succeed,
          ),
    );
  return {
    ...turn,
    get signal() {
      return turn.signal;
    },
    ...attemptEffects(turn),
    request: (options, work) =>
      joiningTrace(options, (spec) =>
        withRequest(bridge, (signal, hold) => turn.request({ ...spec, signal }, hold), work),
      ),
    tool: (options, work) =>
      joiningTrace(options, (spec) => withSlot(bridge, (signal, hold) => turn.tool({ ...spec, signal }, hold), work)),
    registerProcess: (pid) => attempt(() => turn.registerProcess(pid)),
    delegate: delegate as RunningTurn["delegate"],
    batch: batchOf(bridge, turn),
    suspend: (options, wait) =>
      within(
        bridge,
        (_signal, hold) => turn.suspend(options, () => hold(undefined)),
        () => wait,
      ),
  };
}
