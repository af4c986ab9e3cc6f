import type { Turn } from "@turngate/contracts";
import type { RunningRequest } from "@turngate/gate";
import * as Effect from "#effect/Effect";
import { inSpanOf } from "./spans.ts";
import type { Bridge, EffectVersion, WorkScope } from "./version.ts";

export function innermostTurn(version: EffectVersion): Effect.Effect<unknown> {
  return Effect.map(version.workScope, (scope) => scope?.turn);
}

export function asWorkOf<Held extends Turn, A, E, R>(
  { gate, version }: Bridge,
  plain: RunningRequest,
  turn: Held,
  work: (turn: Held) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E, R> {
  return Effect.flatMap(version.workScope, (outer) => {
    const scope: WorkScope = { gate, turn, plain, outer };
    const leave = Effect.sync(() => Object.assign(scope, { turn: undefined, plain: undefined, outer: undefined }));
    return Effect.ensuring(version.withWorkScope(inSpanOf(turn, work(turn)), scope), leave);
  });
}

/** Gives `use` the innermost turn of the gate whose work this fiber does. */
export function withCaller<A, E, R>(
  { gate, version }: Bridge,
  use: (caller: RunningRequest | undefined) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E, R> {
  return Effect.flatMap(version.workScope, (innermost) => {
    let scope = innermost;
    while (scope !== undefined && scope.gate !== gate) scope = scope.outer;
    return use(scope?.plain);
  });
}
