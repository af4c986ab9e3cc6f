import { existsSync, statSync, writeFileSync } from "node:fs";
import { setImmediate as pause } from "node:timers/promises";
import type { Entry, TurnRecord } from "@turngate/contracts";
import type Sqlite from "better-sqlite3";
import type { Values } from "../columns.ts";
import { quoted } from "../filters.ts";
import {
  type ChangedRows,
  countEnded,
  type EndedCounts,
  type EntryRow,
  entryOf,
  LOAD_ROWS,
  type PayloadRow,
  payloadOf,
  recordOf,
  type TurnRow,
} from "../rows.ts";
import {
  type EndedQuery,
  HISTORY_ROWS,
  type HistorySize,
  historyPartOf,
  type NotesPage,
  type NotesQuery,
  type PruneRequest,
  type RecordQuery,
} from "../store.ts";
import { openSqlite } from "./driver.ts";
import { listStatement } from "./list.ts";
import { inspect, migrate } from "./schema.ts";
import { ADD_GROUP, ADD_TURN, GROUP_ROWS, UPDATE_TURN } from "./statements.ts";

const BUSY_TIMEOUT_MS = 2000;
/** Half of SQLite's default. A commit writes whole pages, and most commits change one short row on each. */
const PAGE_BYTES = 2048;
/** Small, because a commit that has split a page scans the whole cache. The driver's default is eight times this. */
const WRITER_CACHE_KIB = 2000;
const CHECKPOINT_BYTES = 8_000_000;
/** The log's size limit is above the size at which a checkpoint runs, so it is cut only after a reader made it grow. */
const LOG_LIMIT_BYTES = 16 * 1024 * 1024;
const PRUNE_ROWS = 1000;
/** Deleting a payload reads all of its pages, so large ones go a few at a time. */
const PRUNE_PAYLOAD_BYTES = 4 * 1024 * 1024;

/** A connection only reads, or writes at one durability. */
export type Access = "read" | "process" | "full";

/** Connects to the store. A writer first checks the file, creates it if need be, and brings its schema up to date. */
export function connect(file: string, access: Access): Sqlite.Database {
  if (access === "read") return openSqlite(file, { readonly: true, timeout: BUSY_TIMEOUT_MS });
  inspect(file);
  // SQLite would let every user read the payloads. Its log takes the mode of this file.
  if (!existsSync(file)) writeFileSync(file, "", { flag: "a", mode: 0o600 });
  const db = openSqlite(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    // Killed while switching to WAL, a new file must leave no rollback journal: `inspect` could not replay it.
    if (statSync(file).size === 0) db.exec(`PRAGMA page_size = ${PAGE_BYTES}; PRAGMA journal_mode = MEMORY`);
    const pageBytes = db.pragma("page_size", { simple: true }) as number;
    db.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = ${access === "full" ? "FULL" : "NORMAL"};
      -- A plain fsync on macOS leaves the data in the drive's cache.
      PRAGMA fullfsync = ${access === "full" ? "ON" : "OFF"};
      PRAGMA checkpoint_fullfsync = ON;
      PRAGMA wal_autocheckpoint = ${Math.round(CHECKPOINT_BYTES / pageBytes)};
      PRAGMA journal_size_limit = ${LOG_LIMIT_BYTES};
      PRAGMA cache_size = -${WRITER_CACHE_KIB};
      PRAGMA temp_store = MEMORY`);
    migrate(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** The store's queries on one connection. They throw the driver's errors. */
export class Database {
  readonly #db: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #transaction: (writes: () => void) => void;
  readonly #ended: EndedCounts = {};

  constructor(db: Sqlite.Database) {
    this.#db = db;
    this.#transaction = db.transaction((writes: () => void) => writes()).immediate;
  }

  /** One page of the live turns. */
  liveAfter(seq: number): TurnRecord[] {
    return this.#sql<TurnRow>(`
      SELECT seq, id, spec, progress FROM turns INDEXED BY live_turns
      WHERE ended_wall_ms IS NULL AND seq > ? ORDER BY seq LIMIT ${LOAD_ROWS}`)
      .all(seq)
      .map(recordOf);
  }

  /** One page of the entries. */
  entriesAfter(key: string | undefined): Entry[] {
    return this.#sql<EntryRow>(`SELECT key, value FROM entries WHERE key > ? ORDER BY key LIMIT ${LOAD_ROWS}`)
      .all(key === undefined ? "" : quoted(key))
      .map(entryOf);
  }

  find(ids: readonly string[]): TurnRecord[] {
    return this.#sql<TurnRow>(
      "SELECT seq, id, spec, progress FROM turns WHERE id IN (SELECT value FROM json_each(?)) ORDER BY seq",
    )
      .all(JSON.stringify(ids.map(quoted)))
      .map(recordOf);
  }

  payloads(seqs: readonly number[]): [seq: number, json: string][] {
    return this.#sql<PayloadRow>(
      "SELECT seq, json FROM payloads WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq",
    )
      .all(JSON.stringify(seqs))
      .map(payloadOf);
  }

  list(query: RecordQuery): TurnRecord[] {
    const { text, values } = listStatement(query);
    return this.#sql<TurnRow>(text).all(values).map(recordOf);
  }

  listEnded({ kind, fromWallMs, toWallMs, before, limit }: EndedQuery): TurnRecord[] {
    const { wallMs = Infinity, seq = 0 } = before ?? {};
    return this.#sql<TurnRow>(`
      SELECT seq, id, spec, progress FROM turns
      WHERE ${HISTORY_ROWS[historyPartOf(kind)]} AND +kind = :kind AND ended_wall_ms BETWEEN :fromWallMs AND :wallMs
        AND (ended_wall_ms < :wallMs OR seq < :seq) AND progress ->> 'submittedWallMs' <= :toWallMs
      ORDER BY ended_wall_ms DESC, seq DESC LIMIT :limit`)
      .all({ kind, fromWallMs, toWallMs, wallMs, seq, limit })
      .map(recordOf);
  }

  addNotes(page: NotesPage, keepFromWallMs: number): void {
    this.#transaction(() => {
      this.#dropNotesBefore(keepFromWallMs);
      this.#sql("INSERT OR IGNORE INTO timeline_notes VALUES (:atWallMs, :fromWallMs, :json)").run(page);
    });
  }

  listNotes(query: NotesQuery): NotesPage[] {
    return this.#sql<NotesPage>(`
      SELECT at_wall_ms AS atWallMs, from_wall_ms AS fromWallMs, json FROM timeline_notes
      WHERE at_wall_ms >= :fromWallMs AND at_wall_ms < :beforeWallMs AND from_wall_ms <= :toWallMs
      ORDER BY at_wall_ms DESC LIMIT :limit`).all(query);
  }

  commit(rows: ChangedRows): void {
    this.#transaction(() => this.#write(rows));
    countEnded(this.#ended, rows);
  }

  /** One transaction, with a pause before each part. Nothing else may use this connection until it has settled. */
  async commitInParts(parts: Iterable<ChangedRows>): Promise<void> {
    const ended: ChangedRows["ended"] = [];
    this.#db.exec("BEGIN IMMEDIATE");
    try {
      for (const rows of parts) {
        await pause();
        this.#write(rows);
        ended.push(...rows.ended);
      }
      this.#db.exec("COMMIT");
    } finally {
      if (this.#db.inTransaction) this.#db.exec("ROLLBACK");
    }
    countEnded(this.#ended, { ended });
  }

  countPrunable({ part, endedBeforeWallMs, keep }: PruneRequest): number {
    const count = this.#sql<number>(
      `SELECT max(count(*) FILTER (WHERE ended_wall_ms < ?), count(*) - ?) FROM turns WHERE ${HISTORY_ROWS[part]}`,
    );
    return count.pluck().get(endedBeforeWallMs, keep) ?? 0;
  }

  prune({ part, endedBeforeWallMs, keep }: PruneRequest): HistorySize {
    const count = this.#sql<number>(`SELECT count(*) FROM turns WHERE ${HISTORY_ROWS[part]}`).pluck();
    const oldest = this.#sql<{ seq: number; endedWallMs: number; bytes: number | null }>(`
      SELECT seq, ended_wall_ms AS endedWallMs, octet_length(json) AS bytes FROM turns LEFT JOIN payloads USING (seq)
      WHERE ${HISTORY_ROWS[part]} ORDER BY ended_wall_ms, seq LIMIT ?`);
    const ended = this.#ended[part] ?? count.get() ?? 0;
    const due: number[] = [];
    let dueBytes = 0;
    for (const { seq, endedWallMs, bytes } of oldest.iterate(PRUNE_ROWS)) {
      if (dueBytes >= PRUNE_PAYLOAD_BYTES || (endedWallMs >= endedBeforeWallMs && ended - due.length <= keep)) break;
      due.push(seq);
      dueBytes += bytes ?? 0;
    }
    if (due.length > 0) {
      this.#transaction(() => {
        this.#dropNotesBefore(endedBeforeWallMs);
        this.#sql("DELETE FROM payloads WHERE seq IN (SELECT value FROM json_each(?))").run(JSON.stringify(due));
        this.#sql("DELETE FROM turns WHERE seq IN (SELECT value FROM json_each(?))").run(JSON.stringify(due));
      });
    }
    this.#ended[part] = ended - due.length;
    return { count: this.#ended[part], oldestEndedWallMs: oldest.get(1)?.endedWallMs ?? null };
  }

  close(): void {
    this.#db.close();
  }

  #dropNotesBefore(wallMs: number): void {
    this.#sql("DELETE FROM timeline_notes WHERE at_wall_ms < ?").run(wallMs);
  }

  #write(rows: ChangedRows): void {
    const update = this.#sql(UPDATE_TURN);
    const setPayload = this.#sql("INSERT OR REPLACE INTO payloads (seq, json) VALUES (?, ?)");
    const setEntry = this.#sql(
      "INSERT INTO entries (key, value) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
    );
    const dropEntry = this.#sql("DELETE FROM entries WHERE key = ?");
    this.#add(rows.added);
    for (const values of rows.updated) update.run(...values);
    for (const { seq, json } of rows.payloads) setPayload.run(seq, json);
    for (const { key, value } of rows.entries) setEntry.run(key, value);
    for (const key of rows.droppedKeys) dropEntry.run(key);
  }

  #add(turns: Values[]): void {
    let at = 0;
    for (; at + GROUP_ROWS <= turns.length; at += GROUP_ROWS)
      this.#sql(ADD_GROUP).run(...([] as Values).concat(...turns.slice(at, at + GROUP_ROWS)));
    for (const values of turns.slice(at)) this.#sql(ADD_TURN).run(...values);
  }

  /** A statement, prepared on its first use. */
  #sql<Row>(text: string): Sqlite.Statement<unknown[], Row> {
    if (!this.#statements.has(text)) this.#statements.set(text, this.#db.prepare(text));
    return this.#statements.get(text) as Sqlite.Statement<unknown[], Row>;
  }
}
