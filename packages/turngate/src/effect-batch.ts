import type { TurngateError } from "@turngate/contracts";
import type * as Plain from "@turngate/gate";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Runtime from "effect/Runtime";
import { type RunningTurn, withEffects } from "./effect-turn.ts";
import { toTurngateError } from "./failure.ts";

/** Interruption takes the place of `signal`. */
export interface BatchOptions<Item, A, R = never> extends Omit<Plain.BatchOptions<Item, A>, "signal" | "onResult"> {
  /** Gets each result as it comes. The item keeps its place in the window until the effect ends. */
  onResult?: (result: Plain.BatchResult<Item, A>) => Effect.Effect<unknown, never, R>;
}

export function runBatch<Item, A, E, R, ResultR = never>(
  gate: Plain.Gate,
  inputs: Iterable<Item> | AsyncIterable<Item>,
  { onResult, ...options }: BatchOptions<Item, A, ResultR>,
  work: (item: Item, turn: RunningTurn, index: number) => Effect.Effect<A, E, R>,
): Effect.Effect<Plain.BatchResult<Item, A>[], TurngateError, R | ResultR> {
  return Effect.flatMap(Effect.runtime<R | ResultR>(), (runtime) =>
    Effect.async<Plain.BatchResult<Item, A>[], TurngateError>((resume) => {
      const interruption = new AbortController();
      const run = async <B>(effect: Effect.Effect<B, unknown, R | ResultR>, signal?: AbortSignal): Promise<B> => {
        const exit = await Runtime.runPromiseExit(runtime, Effect.interruptible(effect), { signal });
        if (Exit.isFailure(exit)) throw Cause.originalError(Cause.squash(exit.cause));
        return exit.value;
      };
      const ended = gate
        .batch<Item, A>(
          inputs,
          { ...options, signal: interruption.signal, onResult: onResult && ((result) => run(onResult(result))) },
          (item, turn, index) => run(work(item, withEffects(turn), index), turn.signal),
        )
        .then(
          (results) => resume(Effect.succeed(results)),
          (error) => resume(Effect.fail(toTurngateError(error))),
        );
      return Effect.promise(() => {
        interruption.abort();
        return ended;
      });
    }),
  );
}
