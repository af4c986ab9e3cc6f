import type { ErrorCode } from "@turngate/contracts";
import type { PruneRequest, RecordQuery } from "../store.ts";

export interface DatabaseOptions {
  file: string;
  durability: "full" | "process";
}

/**
 * Each part is `null` when it has no rows. A string crosses threads far faster than objects. Turns are cells, each
 * ended by a line feed, which JSON never holds; payloads and entries are JSON arrays of rows.
 */
export type EncodedChanges = [
  added: string | null,
  live: string | null,
  ended: string | null,
  payloads: string | null,
  entries: string | null,
];

export type Request =
  | [op: "open" | "entries"]
  | [op: "live", afterSeq: number, limit: number]
  | [op: "commit", changes: EncodedChanges]
  | [op: "find" | "payloads", keys: string]
  | [op: "list", query: RecordQuery]
  | [op: "prune", request: PruneRequest];

/** The result as JSON text, or a failure. Replies come in the order of their requests. */
export type Reply = string | { code: ErrorCode; message: string };
