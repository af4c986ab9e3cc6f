import { Admission, layer } from "@turngate/admission";
import type { TurngateError } from "@turngate/contracts";
import { createGate, type Gate, outsideTurns, type Timers } from "@turngate/gate";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import type * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { toTurngateError } from "./failure.ts";

function unwrap<Value>(exit: Exit.Exit<Value, TurngateError>): Value {
  if (Exit.isSuccess(exit)) return exit.value;
  throw toTurngateError(Cause.originalError(Cause.squash(exit.cause)));
}

/** Builds the service, and gives a gate that disposes of it on closing. */
export async function gateOver(service: Layer.Layer<Admission, TurngateError>, timers?: Timers): Promise<Gate> {
  const runtime = ManagedRuntime.make(service);
  const onClose = async (): Promise<void> => unwrap(await Effect.runPromiseExit(runtime.disposeEffect));
  const opened = await outsideTurns(() => runtime.runPromiseExit(Admission));
  if (Exit.isFailure(opened)) await onClose();
  const { transport, spanOf } = unwrap(opened);
  return createGate(transport, { onClose, timers, findSpan: spanOf });
}

export function embed(options: Omit<Parameters<typeof layer>[0], "embedded">): Promise<Gate> {
  return gateOver(layer({ ...options, embedded: true }));
}
