import { Admission, layer } from "@turngate/admission";
import type { TurngateError } from "@turngate/contracts";
import { createGate, type Gate } from "@turngate/gate";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { toTurngateError } from "./failure.ts";

/** Effect's own wrappers must not reach callers who use promises. */
function unwrap<Value>(exit: Exit.Exit<Value, TurngateError>): Value {
  if (Exit.isSuccess(exit)) return exit.value;
  throw toTurngateError(Cause.originalError(Cause.squash(exit.cause)));
}

export async function embed(options: Omit<Parameters<typeof layer>[0], "embedded">): Promise<Gate> {
  const runtime = ManagedRuntime.make(layer({ ...options, embedded: true }));
  const onClose = async (): Promise<void> => unwrap(await Effect.runPromiseExit(runtime.disposeEffect));
  const opened = await runtime.runPromiseExit(Admission);
  if (Exit.isFailure(opened)) await onClose();
  return createGate(unwrap(opened).transport, { onClose });
}
