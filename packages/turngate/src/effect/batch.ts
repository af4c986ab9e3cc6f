import type { TurngateError } from "@turngate/contracts";
import type * as Plain from "@turngate/gate";
import * as Effect from "#effect/Effect";
import * as Exit from "#effect/Exit";
import { attempt } from "./attempt.ts";
import { joiningTrace } from "./spans.ts";
import { type EffectVersion, fiberRunner } from "./version.ts";

/** Interruption takes the place of `signal`. */
export interface BatchOptions<Item, A, R = never> extends Omit<Plain.BatchOptions<Item, A>, "signal" | "onResult"> {
  /** Gets each result as it comes. The item keeps its place in the window until the effect ends. */
  onResult?: (result: Plain.BatchResult<Item, A>) => Effect.Effect<unknown, never, R>;
}

export function runBatch<Item, A, E, R, ResultR = never>(
  version: EffectVersion,
  parent: Pick<Plain.Gate, "batch">,
  inputs: Iterable<Item> | AsyncIterable<Item>,
  { onResult, ...options }: BatchOptions<Item, A, ResultR>,
  work: (item: Item, turn: Plain.RunningTurn, index: number) => Effect.Effect<A, E, R>,
): Effect.Effect<Plain.BatchResult<Item, A>[], TurngateError, R | ResultR> {
  return Effect.flatMap(fiberRunner<R | ResultR>(version), (runInFiber) =>
    joiningTrace(options, (spec) => {
      const interruption = new AbortController();
      const start = (): Promise<Plain.BatchResult<Item, A>[]> =>
        parent.batch<Item, A>(
          inputs,
          { ...spec, signal: interruption.signal, onResult: onResult && ((result) => runInFiber(onResult(result))) },
          (item, turn, index) => runInFiber(work(item, turn, index), turn.signal),
        );
      return Effect.acquireUseRelease(
        Effect.sync(start),
        (ended) => attempt(() => ended),
        (ended, exit) =>
          Effect.promise(() => {
            if (Exit.isFailure(exit)) interruption.abort();
            return ended.catch(() => undefined);
          }),
      );
    }),
  );
}
