import type { EventsQuery, GateEvent, TurngateError } from "@turngate/contracts";
import { type BatchResult, type FetchOptions, type Gate, inWorkOf, outsideTurns } from "@turngate/gate";
import * as Effect from "#effect/Effect";
import type * as Scope from "#effect/Scope";
import * as Stream from "#effect/Stream";
import { toTurngateError } from "../failure.ts";
import { attempt } from "./attempt.ts";
import type { BatchOptions } from "./batch.ts";
import { withCaller } from "./scope.ts";
import { joiningTrace } from "./spans.ts";
import {
  batchOf,
  type RequestOptions,
  type RunningRequest,
  type RunningTurn,
  type RunOptions,
  type ToolOptions,
  withRequest,
  withSlot,
} from "./turn.ts";
import type { Bridge, EffectVersion } from "./version.ts";
import { startWorker, type Worker, type WorkOptions } from "./worker.ts";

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
  /**
   * A `fetch` to give an SDK, whose calls are requests. It belongs to the turn whose work asks for it, since a call
   * cannot tell which fiber made it. So ask for it inside the work.
   */
  fetch(options: FetchOptions): Effect.Effect<typeof globalThis.fetch, TurngateError>;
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

/** Opens a gate, and serves it until the scope closes. */
export function openService(
  version: EffectVersion,
  open: () => Promise<Gate>,
): Effect.Effect<TurngateService, TurngateError, Scope.Scope> {
  const opened = Effect.acquireRelease(attempt(open), (gate) => Effect.promise(() => gate.close()));
  return Effect.map(opened, (gate) => serviceOf({ gate, version }));
}

function serviceOf(bridge: Bridge): TurngateService {
  const { gate } = bridge;
  const lift =
    <Args extends unknown[], A>(method: (...input: Args) => Promise<A>) =>
    (...input: Args): Effect.Effect<A, TurngateError> =>
      attempt(() => method(...input));
  const called = <Options extends Pick<RunOptions, "parentId" | "traceparent">, A, E, R>(
    options: Options,
    use: (options: Options) => Effect.Effect<A, E, R>,
  ): Effect.Effect<A, E, R> =>
    withCaller(bridge, (caller) =>
      joiningTrace(caller && !options?.parentId ? { callerId: caller.id, ...options } : options, use),
    );
  return {
    run: (options, work) =>
      called(options, (spec) => withSlot(bridge, (signal, hold) => gate.run({ ...spec, signal }, hold), work)),
    request: (options, work) =>
      called(options, (spec) => withRequest(bridge, (signal, hold) => gate.request({ ...spec, signal }, hold), work)),
    fetch: (options) =>
      withCaller(bridge, (caller) =>
        Effect.map(
          Effect.try({ try: () => gate.fetch(options), catch: toTurngateError }),
          (fetch): typeof globalThis.fetch =>
            (input, init) => {
              const call = (): Promise<Response> => fetch(input, init);
              return caller ? inWorkOf(caller, call) : outsideTurns(call);
            },
        ),
      ),
    tool: (options, work) =>
      called(options, (spec) => withSlot(bridge, (signal, hold) => gate.tool({ ...spec, signal }, hold), work)),
    batch: (inputs, options, work) => called(options, (spec) => batchOf(bridge, gate)(inputs, spec, work)),
    work: (name, handler, options) => startWorker(bridge, name, handler, options),
    events: (query) => Stream.suspend(() => Stream.fromAsyncIterable(gate.events(query), toTurngateError)),
    submit: (spec) => joiningTrace(spec, lift(gate.submit)),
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
