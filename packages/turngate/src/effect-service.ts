import type { EventsQuery, GateEvent, TurngateError } from "@turngate/contracts";
import type { BatchResult, Gate } from "@turngate/gate";
import type * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import * as Stream from "effect/Stream";
import { type BatchOptions, runBatch } from "./effect-batch.ts";
import { withCaller } from "./effect-scope.ts";
import {
  attempt,
  type RequestOptions,
  type RunningRequest,
  type RunningTurn,
  type RunOptions,
  type ToolOptions,
  withRequest,
  withSlot,
} from "./effect-turn.ts";
import { startWorker, type Worker, type WorkOptions } from "./effect-worker.ts";
import { toTurngateError } from "./failure.ts";

type Calls = {
  readonly [Name in keyof Omit<Gate, "run" | "fetch" | "request" | "tool" | "batch" | "work" | "events" | "close">]: (
    ...input: Parameters<Gate[Name]>
  ) => Effect.Effect<Awaited<ReturnType<Gate[Name]>>, TurngateError>;
};

/** The methods of `Gate`, with the same promises, as effects. */
export interface TurngateService extends Calls {
  /**
   * Waits for a slot, and runs `work` in the caller's own fiber. Interrupting it gives up the place or the slot.
   * The slot is given back after `work` and its finalizers have ended, however they end.
   */
  run<A, E, R>(
    options: RunOptions,
    work: (turn: RunningTurn) => Effect.Effect<A, E, R>,
  ): Effect.Effect<A, E | TurngateError, R>;
  /** As `run`, for one call to a provider. It takes quotas only, and holds them only while `work` runs. */
  request<A, E, R>(
    options: RequestOptions,
    work: (call: RunningRequest) => Effect.Effect<A, E, R>,
  ): Effect.Effect<A, E | TurngateError, R>;
  /** As `run`, for one heavy command. It waits for memory, CPU and `maxRunningTools`, and takes no host slot. */
  tool<A, E, R>(
    options: ToolOptions,
    work: (tool: RunningTurn) => Effect.Effect<A, E, R>,
  ): Effect.Effect<A, E | TurngateError, R>;
  /**
   * Runs each input in a turn and a fiber of its own, with the caller's services. An item's failure is a result.
   * Interrupting it cancels the waiting items, and interrupts and awaits the running ones.
   */
  batch<Item, A, E, R, ResultR = never>(
    inputs: Iterable<Item> | AsyncIterable<Item>,
    options: BatchOptions<Item, A, ResultR>,
    work: (item: Item, turn: RunningTurn, index: number) => Effect.Effect<A, E, R>,
  ): Effect.Effect<BatchResult<Item, A>[], TurngateError, R | ResultR>;
  /**
   * Attaches a worker until the scope closes. Each start runs `handler` in a fiber of its own, with the caller's
   * services, and that fiber is interrupted when `turn.signal` aborts.
   */
  work<E, R, LostR = never>(
    name: string,
    handler: (turn: RunningTurn) => Effect.Effect<unknown, E, R>,
    options?: WorkOptions<LostR>,
  ): Effect.Effect<Worker, TurngateError, R | LostR | Scope.Scope>;
  /** A snapshot, then changes. A later snapshot replaces all before it. */
  events(query?: EventsQuery): Stream.Stream<GateEvent, TurngateError>;
}

export function serviceOf(gate: Gate): TurngateService {
  const lift =
    <Args extends unknown[], A>(method: (...input: Args) => Promise<A>) =>
    (...input: Args): Effect.Effect<A, TurngateError> =>
      attempt(() => method(...input));
  const called = <Options extends Pick<RunOptions, "parentId">, A, E, R>(
    options: Options,
    use: (options: Options) => Effect.Effect<A, E, R>,
  ): Effect.Effect<A, E, R> =>
    withCaller(gate, (callerId) => use(callerId && !options?.parentId ? { callerId, ...options } : options));
  return {
    run: (options, work) =>
      called(options, (spec) => withSlot(gate, (signal, hold) => gate.run({ ...spec, signal }, hold), work)),
    request: (options, work) =>
      called(options, (spec) => withRequest(gate, (signal, hold) => gate.request({ ...spec, signal }, hold), work)),
    tool: (options, work) =>
      called(options, (spec) => withSlot(gate, (signal, hold) => gate.tool({ ...spec, signal }, hold), work)),
    batch: (inputs, options, work) => called(options, (spec) => runBatch(gate, inputs, spec, work)),
    work: (name, handler, options) => startWorker(gate, name, handler, options),
    events: (query) => Stream.suspend(() => Stream.fromAsyncIterable(gate.events(query), toTurngateError)),
    submit: lift(gate.submit),
    get: lift(gate.get),
    list: lift(gate.list),
    wait: lift(gate.wait),
    renew: lift(gate.renew),
    finish: lift(gate.finish),
    backoff: lift(gate.backoff),
    cancel: lift(gate.cancel),
    cancelThread: lift(gate.cancelThread),
    update: lift(gate.update),
    move: lift(gate.move),
    touch: lift(gate.touch),
    hold: lift(gate.hold),
    unhold: lift(gate.unhold),
    ready: lift(gate.ready),
    suspend: lift(gate.suspend),
    resume: lift(gate.resume),
    holdThread: lift(gate.holdThread),
    unholdThread: lift(gate.unholdThread),
    startNow: lift(gate.startNow),
    forceStop: lift(gate.forceStop),
    cooldowns: lift(gate.cooldowns),
    setCooldown: lift(gate.setCooldown),
    clearCooldown: lift(gate.clearCooldown),
    clearPoolDebt: lift(gate.clearPoolDebt),
    forceStopThread: lift(gate.forceStopThread),
    clean: lift(gate.clean),
    profiles: lift(gate.profiles),
    forgetProfile: lift(gate.forgetProfile),
    status: lift(gate.status),
    report: lift(gate.report),
    timeline: lift(gate.timeline),
    settings: lift(gate.settings),
    updateSettings: lift(gate.updateSettings),
  };
}
