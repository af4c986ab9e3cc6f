import type { Slices } from "@turngate/scheduler";
import type { Batch, Caller, NamesTurns } from "./batch.ts";

/** One piece of work for the loop. */
export interface Command<Output = unknown> extends NamesTurns {
  /** It changes nothing that a failed commit could leave in doubt, so it is applied again after one. */
  isRepeatable?: boolean;
  /** Throws a `TurngateError` to refuse, having changed nothing. */
  apply?(batch: Batch): void;
  /** In place of `apply`, for a change that may touch every waiting turn. */
  applyInSlices?(batch: Batch): Slices;
  /** Builds the reply. It runs after the commit, and before anything else changes. */
  answer?(batch: Batch): Output;
}

export interface Call extends Caller<unknown> {
  command: Command;
}
