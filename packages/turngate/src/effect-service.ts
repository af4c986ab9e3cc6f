import type { EventsQuery, GateEvent, Turn, TurngateError } from "@turngate/contracts";
import type { Gate, RunningTurn as GateTurn, RunOptions as GateRunOptions } from "@turngate/gate";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Stream from "effect/Stream";
import { toTurngateError } from "./failure.ts";

/** Interruption takes the place of `signal`. */
export type RunOptions = Omit<GateRunOptions, "signal">;

export interface RunningTurn extends Turn {
  /** Aborts when the run is interrupted, a stop is asked for, the turn is lost, or the layer closes. */
  readonly signal: AbortSignal;
  /** Names the process that does the work. While it lives the turn is not lost, and `forceStop` kills its tree. */
  registerProcess(pid: number): Effect.Effect<void, TurngateError>;
}

type Calls = {
  readonly [Name in keyof Omit<Gate, "run" | "events" | "close">]: (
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
  /** A snapshot, then changes. A later snapshot replaces all before it. */
  events(query?: EventsQuery): Stream.Stream<GateEvent, TurngateError>;
}

export function attempt<A>(call: () => Promise<A>): Effect.Effect<A, TurngateError> {
  return Effect.tryPromise({ try: call, catch: toTurngateError });
}

interface Slot {
  started: Promise<GateTurn>;
  release(exit: Exit.Exit<unknown, unknown>): Promise<void>;
}

/** Turns `gate.run` inside out: its work is only to wait for the exit of the caller's. */
function requestSlot(gate: Gate, options: RunOptions): Slot {
  const interruption = new AbortController();
  let settle: (succeeded: boolean) => void;
  const succeeded = new Promise<boolean>((resolve) => {
    settle = resolve;
  });
  let released: Promise<void>;
  const started = new Promise<GateTurn>((resolve, reject) => {
    const work = async (turn: GateTurn): Promise<void> => {
      resolve(turn);
      if (!(await succeeded)) throw new Error("The work did not succeed");
    };
    released = gate.run({ ...options, signal: interruption.signal }, work).catch(reject);
  });
  // A fiber that is interrupted at once never listens.
  started.catch(() => undefined);
  return {
    started,
    release(exit) {
      if (Exit.isInterrupted(exit)) interruption.abort();
      settle(Exit.isSuccess(exit));
      return released;
    },
  };
}

function withEffects(turn: GateTurn): RunningTurn {
  return {
    ...turn,
    get signal() {
      return turn.signal;
    },
    registerProcess: (pid) => attempt(() => turn.registerProcess(pid)),
  };
}

export function serviceOf(gate: Gate): TurngateService {
  const lift =
    <Args extends unknown[], A>(method: (...input: Args) => Promise<A>) =>
    (...input: Args): Effect.Effect<A, TurngateError> =>
      attempt(() => method(...input));
  return {
    run: (options, work) =>
      Effect.acquireUseRelease(
        Effect.sync(() => requestSlot(gate, options)),
        (slot) =>
          Effect.flatMap(
            attempt(() => slot.started),
            (turn) => work(withEffects(turn)),
          ),
        (slot, exit) => Effect.promise(() => slot.release(exit)),
      ),
    events: (query) => Stream.suspend(() => Stream.fromAsyncIterable(gate.events(query), toTurngateError)),
    submit: lift(gate.submit),
    get: lift(gate.get),
    list: lift(gate.list),
    wait: lift(gate.wait),
    renew: lift(gate.renew),
    finish: lift(gate.finish),
    cancel: lift(gate.cancel),
    hold: lift(gate.hold),
    unhold: lift(gate.unhold),
    ready: lift(gate.ready),
    startNow: lift(gate.startNow),
    forceStop: lift(gate.forceStop),
    status: lift(gate.status),
    settings: lift(gate.settings),
    updateSettings: lift(gate.updateSettings),
  };
}
