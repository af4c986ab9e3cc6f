// The service for Effect 3. It imports only modules that Effect 4 has too, so that it can tell its users where to go.
import * as Cause from "#effect/Cause";
import * as Context from "#effect/Context";
import * as Effect from "#effect/Effect";
import * as Fiber from "#effect/Fiber";
import type * as FiberRef from "#effect/FiberRef";
import * as Layer from "#effect/Layer";
import * as Runtime from "#effect/Runtime";
import * as Tracer from "#effect/Tracer";
import { type ConnectOptions, connectGate, type Gate, TurngateError } from "./client.ts";
import { openService, type TurngateService } from "./effect/service.ts";
import { type CurrentTurn, currentTurnIn } from "./effect/turn.ts";
import type { EffectVersion, WorkScope } from "./effect/version.ts";
import { type OpenOptions, openGate } from "./open.ts";

export * from "./effect/exports.ts";

function refuseEffect4(): never {
  throw new TurngateError(
    "invalid_request",
    'turngate/effect is for Effect 3, and this program has Effect 4: import from "turngate/effect4"',
  );
}

if (!("Tag" in Context)) refuseEffect4();

/** The first layer makes it, since Effect 4 has no such module. Until then there is no turn to keep. */
let current: FiberRef.FiberRef<WorkScope | undefined> | undefined;

const version: EffectVersion = {
  workScope: Effect.suspend(() => current ?? Effect.succeed(undefined)),
  withWorkScope: (effect, scope) => (current ? Effect.locally(effect, current, scope) : effect),
  withoutSpan: <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    Effect.mapInputContext(
      effect,
      (context: Context.Context<R>) => Context.omit(Tracer.ParentSpan)(context) as typeof context,
    ),
  runner: <R>() => Effect.map(Effect.runtime<R>(), (runtime) => Runtime.runPromiseExit(runtime)),
  thrownBy: (cause) => Cause.originalError(Cause.squash(cause)),
  hasInterrupts: Cause.isInterrupted,
  hasInterruptsOnly: Cause.isInterruptedOnly,
  catchCause: Effect.catchAllCause,
  // Effect 3's own race, when it is interrupted, does not wait for the two. What the work forks stays the caller's child.
  race: (work, rival) =>
    Effect.uninterruptibleMask((restore) =>
      Effect.acquireUseRelease(
        Effect.transplant((graft) => Effect.fork(restore(graft(work)))),
        (fiber) => restore(Effect.raceFirst(Effect.interruptible(Fiber.join(fiber)), Effect.interruptible(rival))),
        Fiber.interrupt,
      ),
    ),
};

/** The queue as a service. Provide it with `layer` or `layerRemote`. */
export class Turngate extends Context.Tag("turngate/Turngate")<Turngate, TurngateService>() {}

/** The turn, request or tool whose work this fiber does, or `undefined` outside any, and once that work is over. */
export const currentTurn: CurrentTurn = currentTurnIn(version);

function layerOf(open: () => Promise<Gate>): Layer.Layer<Turngate, TurngateError> {
  const service = openService(version, async () => {
    const { unsafeMake } = await import("#effect/FiberRef");
    current ??= unsafeMake<WorkScope | undefined>(undefined, { join: (parent) => parent });
    return open();
  });
  // A workspace may give this package Effect 3 and the program Effect 4, which builds a layer by calling its `build`.
  return Object.assign(Layer.scoped(Turngate, service), { build: refuseEffect4 });
}

/** Runs the queue inside this process for the life of the layer, as `openGate` does. */
export function layer(options?: OpenOptions): Layer.Layer<Turngate, TurngateError> {
  return layerOf(() => openGate(options));
}

/** Connects to a server for the life of the layer, as `connectGate` does. */
export function layerRemote(options?: ConnectOptions): Layer.Layer<Turngate, TurngateError> {
  return layerOf(() => connectGate(options));
}
