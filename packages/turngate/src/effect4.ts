// The service for Effect 4. The workspace knows that version as `effect4`, and the built package imports it as `effect`.
import * as Cause from "effect4/Cause";
import * as Context from "effect4/Context";
import * as Effect from "effect4/Effect";
import * as Layer from "effect4/Layer";
import * as Tracer from "effect4/Tracer";
import { type ConnectOptions, connectGate, type Gate, TurngateError } from "./client.ts";
import { openService, type TurngateService } from "./effect/service.ts";
import { type CurrentTurn, currentTurnIn } from "./effect/turn.ts";
import type { EffectVersion, WorkScope } from "./effect/version.ts";
import { type OpenOptions, openGate } from "./open.ts";

export * from "./effect/exports.ts";

if (!("Service" in Context)) {
  throw new TurngateError(
    "invalid_request",
    'turngate/effect4 is for Effect 4, and this program has Effect 3: import from "turngate/effect"',
  );
}

const Current = Context.Reference<WorkScope | undefined>("turngate/WorkScope", { defaultValue: () => undefined });

const version: EffectVersion = {
  workScope: Effect.service(Current),
  withWorkScope: (effect, scope) => Effect.provideService(effect, Current, scope),
  withoutSpan: <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    Effect.updateContext(
      effect,
      (context: Context.Context<R>) => Context.omit(Tracer.ParentSpan)(context) as typeof context,
    ),
  runner: <R>() => Effect.map(Effect.context<R>(), Effect.runPromiseExitWith),
  thrownBy: Cause.squash,
  hasInterrupts: Cause.hasInterrupts,
  hasInterruptsOnly: Cause.hasInterruptsOnly,
  catchCause: Effect.catchCause,
  race: Effect.raceFirst,
};

/** The queue as a service. Provide it with `layer` or `layerRemote`. */
export class Turngate extends Context.Service<Turngate, TurngateService>()("turngate/Turngate") {}

/** The turn, request or tool whose work this fiber does, or `undefined` outside any, and once that work is over. */
export const currentTurn: CurrentTurn = currentTurnIn(version);

function layerOf(open: () => Promise<Gate>): Layer.Layer<Turngate, TurngateError> {
  return Layer.effect(Turngate, openService(version, open));
}

/** Runs the queue inside this process for the life of the layer, as `openGate` does. */
export function layer(options?: OpenOptions): Layer.Layer<Turngate, TurngateError> {
  return layerOf(() => openGate(options));
}

/** Connects to a server for the life of the layer, as `connectGate` does. */
export function layerRemote(options?: ConnectOptions): Layer.Layer<Turngate, TurngateError> {
  return layerOf(() => connectGate(options));
}
