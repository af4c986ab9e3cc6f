import type { CallOptions, Input, OperationName, Origin, Output } from "@turngate/contracts";
import type { Core } from "./core.ts";

export interface Context extends CallOptions, Omit<Origin, "host"> {
  /** The host of a fleet whose server took the call, if it is not this one. */
  origin?: string;
}

/** Serves one operation. Its input has been validated. */
export type Handler<Name extends OperationName> = (
  core: Core,
  input: Input<Name>,
  context: Context,
) => Promise<Output<Name>>;
