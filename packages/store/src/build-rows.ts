import { setImmediate as pause } from "node:timers/promises";
import type { Changes } from "@turngate/contracts";
import type { UnknownException } from "effect/Cause";
import * as Effect from "effect/Effect";
import { type ChangedRows, isLarge, rowsInParts, rowsOf } from "./rows.ts";

async function buildInParts(changes: Changes): Promise<ChangedRows> {
  const parts: ChangedRows[] = [];
  for (const rows of rowsInParts(changes)) {
    parts.push(rows);
    await pause();
  }
  return {
    added: parts.flatMap(({ added }) => added),
    updated: parts.flatMap(({ updated }) => updated),
    payloads: parts.flatMap(({ payloads }) => payloads),
    entries: parts.flatMap(({ entries }) => entries),
    droppedKeys: parts.flatMap(({ droppedKeys }) => droppedKeys),
    ended: parts.flatMap(({ ended }) => ended),
  };
}

/** The rows of a commit that is sent whole to a thread or a server. A large commit's are built in parts, with pauses between. */
export function buildRows(changes: Changes): Effect.Effect<ChangedRows, unknown> {
  const built = isLarge(changes) ? Effect.tryPromise(() => buildInParts(changes)) : Effect.try(() => rowsOf(changes));
  return Effect.mapError(built, ({ error }: UnknownException) => error);
}
