import { Admission, layer } from "@turngate/admission";
import type { TurngateError } from "@turngate/contracts";
import { createGate, type Gate } from "@turngate/gate";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { thrownBy } from "./effect-exit.ts";
import { toTurngateError } from "./failure.ts";

function unwrap<Value>(exit: Exit.Exit<Value, TurngateError>): Value {
  if (Exit.isSuccess(exit)) return exit.value;
  throw toTurngateError(thrownBy(exit.cause));
}

export async function embed(options: Omit<Parameters<typeof layer>[0], "embedded">): Promise<Gate> {
  const runtime = ManagedRuntime.make(layer({ ...options, embedded: true }));
  const onClose = async (): Promise<void> => unwrap(await Effect.runPromiseExit(runtime.disposeEffect));
  const opened = await runtime.runPromiseExit(Admission);
  if (Exit.isFailure(opened)) await onClose();
  return createGate(unwrap(opened).transport, { onClose });
}
