import type { Turn, TurngateError } from "@turngate/contracts";
import type * as Plain from "@turngate/gate";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import { toTurngateError } from "./failure.ts";

/** Interruption takes the place of `signal`. */
export type RunOptions = Omit<Plain.RunOptions, "signal">;
export type DelegateOptions = Omit<Plain.DelegateOptions, "signal">;

type Work<A, E, R> = (turn: RunningTurn) => Effect.Effect<A, E, R>;

export interface RunningTurn extends Turn {
  /** Aborts when the run is interrupted, a stop is asked for, the turn is lost, or the layer closes. */
  readonly signal: AbortSignal;
  /** Names the process that does the work. While it lives the turn is not lost, and `forceStop` kills its tree. */
  registerProcess(pid: number): Effect.Effect<void, TurngateError>;
  /** Lends this turn's slots to a child, and runs `work` as that child. Ends only when this turn may go on. */
  delegate<A, E, R>(
    options: Omit<DelegateOptions, "worker">,
    work: Work<A, E, R>,
  ): Effect.Effect<A, E | TurngateError, R>;
  /** The same, with the child run by a worker. Gives the ended child. Interrupting it cancels the child. */
  delegate(options: DelegateOptions & { worker: string }): Effect.Effect<Turn, TurngateError>;
  /** Lends this turn's slots while `wait` lasts, and takes them back however it ends. */
  suspend<A, E, R>(options: Plain.SuspendOptions, wait: Effect.Effect<A, E, R>): Effect.Effect<A, E | TurngateError, R>;
}

export function attempt<A>(call: () => Promise<A>): Effect.Effect<A, TurngateError> {
  return Effect.tryPromise({ try: call, catch: toTurngateError });
}

/** A call that gets something, lets `hold` use it, and gives it back. */
type Bracket<Held> = (signal: AbortSignal, hold: (held: Held) => Promise<void>) => Promise<unknown>;

interface Loan<Held> {
  granted: Promise<Held>;
  release(exit: Exit.Exit<unknown, unknown>): Promise<unknown>;
}

/** Turns a bracket inside out: what it holds for is only the exit of the caller's effect. */
function borrow<Held>(bracket: Bracket<Held>): Loan<Held> {
  const interruption = new AbortController();
  let settle: (succeeded: boolean) => void;
  const succeeded = new Promise<boolean>((resolve) => {
    settle = resolve;
  });
  let released: Promise<unknown>;
  const granted = new Promise<Held>((resolve, reject) => {
    const hold = async (held: Held): Promise<void> => {
      resolve(held);
      if (!(await succeeded)) throw new Error("The work did not succeed");
    };
    released = bracket(interruption.signal, hold).catch(reject);
  });
  // A fiber that is interrupted at once never listens.
  granted.catch(() => undefined);
  return {
    granted,
    release(exit) {
      if (Exit.isInterrupted(exit)) interruption.abort();
      settle(Exit.isSuccess(exit));
      return released;
    },
  };
}

function within<Held, A, E, R>(
  bracket: Bracket<Held>,
  use: (held: Held) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E | TurngateError, R> {
  return Effect.acquireUseRelease(
    Effect.sync(() => borrow(bracket)),
    (loan) =>
      Effect.flatMap(
        attempt(() => loan.granted),
        use,
      ),
    (loan, exit) => Effect.promise(() => loan.release(exit)),
  );
}

/** Does `work` in the caller's own fiber, in the slot that `bracket` holds. */
export function withSlot<A, E, R>(
  bracket: Bracket<Plain.RunningTurn>,
  work: Work<A, E, R>,
): Effect.Effect<A, E | TurngateError, R> {
  return within(bracket, (turn) => work(withEffects(turn)));
}

export function withEffects(turn: Plain.RunningTurn): RunningTurn {
  const delegate = (
    options: DelegateOptions & { worker: string },
    work?: Work<unknown, unknown, unknown>,
  ): Effect.Effect<unknown, unknown, unknown> =>
    work
      ? withSlot((signal, hold) => turn.delegate({ ...options, signal }, hold), work)
      : within<Turn, Turn, never, never>(
          (signal, hold) => turn.delegate({ ...options, signal }).then(hold),
          Effect.succeed,
        );
  return {
    ...turn,
    get signal() {
      return turn.signal;
    },
    registerProcess: (pid) => attempt(() => turn.registerProcess(pid)),
    delegate: delegate as RunningTurn["delegate"],
    suspend: (options, wait) =>
      within(
        (_signal, hold) => turn.suspend(options, () => hold(undefined)),
        () => wait,
      ),
  };
}
