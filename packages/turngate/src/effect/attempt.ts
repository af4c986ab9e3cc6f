import type { TurngateError } from "@turngate/contracts";
import * as Effect from "#effect/Effect";
import { toTurngateError } from "../failure.ts";

export function attempt<A>(call: () => Promise<A>): Effect.Effect<A, TurngateError> {
  return Effect.tryPromise({ try: call, catch: toTurngateError });
}
