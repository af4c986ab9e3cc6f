import type { Changes, ErrorCode } from "@turngate/contracts";
import { endOf, escapeLoneSurrogates } from "../rows.ts";
import type { PruneRequest, RecordQuery } from "../store.ts";

export interface DatabaseOptions {
  file: string;
  durability: "full" | "process";
}

/** Each part is a JSON array of rows, or `null` when it has none. A string crosses threads far faster than objects. */
export type EncodedChanges = [
  added: string | null,
  updated: string | null,
  payloads: string | null,
  entries: string | null,
];

export type Request =
  | [op: "open" | "load"]
  | [op: "commit", ...changes: EncodedChanges]
  | [op: "find" | "payloads", keys: string]
  | [op: "list", query: RecordQuery]
  | [op: "prune", request: PruneRequest];

/** The result as JSON text, or a failure. Replies come in the order of their requests. */
export type Reply = string | { code: ErrorCode; message: string };

export function encodeChanges({ added, updated, payloads, entries }: Changes): EncodedChanges {
  return [
    encodeRows(added.map((turn) => [turn.seq, turn.progress.state, endOf(turn), turn.progress, turn.id, turn.spec])),
    encodeRows(updated.map((turn) => [turn.seq, turn.progress.state, endOf(turn), turn.progress])),
    encodeRows(payloads.map(([seq, json]) => [seq, escapeLoneSurrogates(json)])),
    encodeRows(entries),
  ];
}

function encodeRows(rows: unknown[]): string | null {
  return rows.length === 0 ? null : JSON.stringify(rows);
}
