import { messageOf, TurngateError } from "@turngate/contracts";
import type * as Effect from "effect/Effect";
import type { Batch } from "./batch.ts";

/** Returned by an answer whose caller will be answered by a later batch. */
export const LATER: unique symbol = Symbol("later");

/** Builds a reply. It runs after the commit, and before anything else changes. */
export type Answer<Output = unknown> = () => Output | Effect.Effect<Output, TurngateError> | typeof LATER;

/** One piece of work for the loop. */
export interface Command {
  /** The turns that it names. Those that are not live are read from the store first. */
  ids?: readonly string[];
  /** It changes nothing that a failed commit could leave in doubt, so it is applied again after one. */
  isRepeatable?: boolean;
  /** Throws a `TurngateError` to refuse, having changed nothing. */
  apply(batch: Batch): Answer | undefined;
  resolve?(output: unknown): void;
  reject?(error: TurngateError): void;
}

export function asTurngateError(cause: unknown): TurngateError {
  if (cause instanceof TurngateError) return cause;
  return new TurngateError("internal", `turngate failed unexpectedly: ${messageOf(cause)}`, { cause });
}

export function shuttingDown(): TurngateError {
  return new TurngateError("shutting_down", "turngate is shutting down; try again once it is back");
}
