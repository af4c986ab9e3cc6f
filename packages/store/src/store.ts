import type { Changes, ListQuery, StoredState, TurngateError, TurnKind, TurnRecord } from "@turngate/contracts";
import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";

export interface RecordQuery extends Omit<ListQuery, "order" | "after" | "exactFirst"> {
  /** Whether `search` must be the whole of the label, the thread or the id, or must not. Default: either. */
  isExact?: boolean;
  /** Only those that are no request, and are the parent or the caller of one. */
  hasRequests?: true;
  afterSeq: number;
  beforeSeq?: number;
  newestFirst?: boolean;
  limit: number;
}

/** Each part has its own count, so that no number of requests and tools makes a turn's id forgotten sooner. */
export const HISTORY_PARTS = ["turns", "requestsAndTools"] as const;
export type HistoryPart = (typeof HISTORY_PARTS)[number];

export const historyPartOf = (kind: TurnKind = "turn"): HistoryPart => (kind === "turn" ? "turns" : "requestsAndTools");

/** The rows of each part, in either engine. Its index is declared with the same words. */
export const HISTORY_ROWS: Record<HistoryPart, string> = {
  turns: "ended_wall_ms IS NOT NULL AND kind = 'turn'",
  requestsAndTools: "ended_wall_ms IS NOT NULL AND kind <> 'turn'",
};

export interface PruneRequest {
  part: HistoryPart;
  endedBeforeWallMs: number;
  /** Ended turns beyond this many go too, oldest first. */
  keep: number;
}

/** What is left, from which the caller knows when to prune next without asking again. */
export interface HistorySize {
  count: number;
  oldestEndedWallMs: number | null;
}

/** The ended turns of one kind that were live at some time in a period. */
export interface EndedQuery {
  kind: TurnKind;
  fromWallMs: number;
  toWallMs: number;
  /** The end and the `seq` of the last turn of the read before. */
  before?: { wallMs: number; seq: number };
  limit: number;
}

/** Some seconds of the timeline's notes. */
export interface NotesPage {
  /** When it was written, as a whole number. It is the page's key. */
  atWallMs: number;
  /** The earliest time that it tells of. */
  fromWallMs: number;
  json: string;
}

/** The pages that may tell of a period. */
export interface NotesQuery {
  fromWallMs: number;
  toWallMs: number;
  /** The key of the last page of the read before. */
  beforeWallMs: number;
  limit: number;
}

/** Every failure, defects of the driver included, is a `TurngateError` that names its cause. */
export interface StoreService {
  readonly load: Effect.Effect<StoredState, TurngateError>;
  /** Writes all of the changes or none. After a failure they may still have landed: `load` tells. */
  commit(changes: Changes): Effect.Effect<void, TurngateError>;
  /** The turns with these ids, live or ended. */
  find(ids: readonly string[]): Effect.Effect<TurnRecord[], TurngateError>;
  /** Payloads as JSON text. */
  payloads(seqs: readonly number[]): Effect.Effect<[seq: number, json: string][], TurngateError>;
  /**
   * By ascending `seq`, unless `newestFirst`. It sees every acknowledged commit, and has a connection of its own: it
   * may run beside any other call, delays none, and fails alone.
   */
  list(query: RecordQuery): Effect.Effect<TurnRecord[], TurngateError>;
  /** The last to end comes first. It reads as `list` does. */
  listEnded(query: EndedQuery): Effect.Effect<TurnRecord[], TurngateError>;
  /** Adds a page unless its key is taken, and deletes those that were written before the given time. */
  addNotes(page: NotesPage, keepFromWallMs: number): Effect.Effect<void, TurngateError>;
  /** Newest first. It reads as `list` does. */
  listNotes(query: NotesQuery): Effect.Effect<NotesPage[], TurngateError>;
  /** Deletes a bounded number of ended turns, so that no commit waits long behind it. Notes that are as old go too. */
  prune(request: PruneRequest): Effect.Effect<HistorySize, TurngateError>;
  /** How many turns such prunes would delete in all. It reads as `list` does. */
  countPrunable(request: PruneRequest): Effect.Effect<number, TurngateError>;
}

export class Store extends Context.Tag("turngate/Store")<Store, StoreService>() {}
