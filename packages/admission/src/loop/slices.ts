import type { Slices } from "@turngate/scheduler";
import * as Effect from "effect/Effect";
import type { Clock } from "./clock.ts";

/** Runs long work, and lets the process attend to its sockets and timers between the slices. It throws what the work does. */
export function* inSlices<Result>(slices: Slices<Result>, clock: Clock): Effect.fn.Return<Result> {
  for (let step = slices.next(); ; step = slices.next()) {
    if (step.done) return step.value;
    yield* Effect.async<void>((resume) => clock.defer(() => resume(Effect.void)));
  }
}
