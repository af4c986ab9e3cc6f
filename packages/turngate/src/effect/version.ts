// In this folder `#effect` is the user's Effect, of either version. What `effect` names elsewhere is the package's own copy.
import type { Turn } from "@turngate/contracts";
import { type Gate, outsideTurns, type RunningRequest } from "@turngate/gate";
import type * as Cause from "#effect/Cause";
import * as Effect from "#effect/Effect";
import * as Exit from "#effect/Exit";

/** Fibers do not keep to async contexts, so whose work a fiber does is kept on the fiber. */
export interface WorkScope {
  gate: Gate;
  /** Unset once the work is over. */
  turn?: Turn;
  /** The same turn, as the plain gate gave it. */
  plain?: RunningRequest;
  outer?: WorkScope;
}

/** Runs an effect in a new fiber, which `signal` interrupts. */
type Runner<R> = <A>(
  effect: Effect.Effect<A, unknown, R>,
  options: { signal: AbortSignal | undefined },
) => Promise<Exit.Exit<A, unknown>>;

/** All that Effect 3 and Effect 4 do differently. */
export interface EffectVersion {
  workScope: Effect.Effect<WorkScope | undefined>;
  withWorkScope<A, E, R>(effect: Effect.Effect<A, E, R>, scope: WorkScope | undefined): Effect.Effect<A, E, R>;
  withoutSpan<A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R>;
  /** Its fibers have the services of the fiber that asks for it. */
  runner<R>(): Effect.Effect<Runner<R>, never, R>;
  /** The very value that failed or was thrown. Effect's own wrappers must not reach code that uses promises. */
  thrownBy(cause: Cause.Cause<unknown>): unknown;
  hasInterrupts(cause: Cause.Cause<unknown>): boolean;
  hasInterruptsOnly(cause: Cause.Cause<unknown>): boolean;
  catchCause<A, E, R>(
    effect: Effect.Effect<A, E, R>,
    recover: (cause: Cause.Cause<E>) => Effect.Effect<A, E, R>,
  ): Effect.Effect<A, E, R>;
  /** Ends as the first of the two does, once the other has been interrupted and has run its finalizers. */
  race<A, E, R>(work: Effect.Effect<A, E, R>, rival: Effect.Effect<never, E>): Effect.Effect<A, E, R>;
}

/** A plain gate, and the Effect that it is served to. */
export interface Bridge {
  gate: Gate;
  version: EffectVersion;
}

/** Runs a caller's effect for the plain gate, in a fiber of its own that `signal` interrupts. */
export type RunInFiber<R> = <A>(effect: Effect.Effect<A, unknown, R>, signal?: AbortSignal) => Promise<A>;

export function fiberRunner<R>(version: EffectVersion): Effect.Effect<RunInFiber<R>, never, R> {
  return Effect.map(
    version.runner<R>(),
    (run): RunInFiber<R> =>
      async (effect, signal) => {
        // Effect runs many fibers in one async context, which must therefore be no turn's.
        const exit = await outsideTurns(() => run(Effect.interruptible(effect), { signal }));
        if (Exit.isSuccess(exit)) return exit.value;
        throw signal?.aborted && version.hasInterruptsOnly(exit.cause) ? signal.reason : version.thrownBy(exit.cause);
      },
  );
}
