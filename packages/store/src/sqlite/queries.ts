import * as Effect from "effect/Effect";
import type { HistorySize, PruneRequest, RecordQuery } from "../store.ts";
import { type Run, type Sql, transaction } from "./connection.ts";
import type { EncodedChanges, Request } from "./protocol.ts";

const PRUNE_ROWS = 4000;
const PRUNE_PAYLOAD_BYTES = 16 * 1024 * 1024;

// `->` keeps JSON text as it was written, escapes included; `->>` decodes it.
const ADD = `INSERT INTO turns (seq, state, ended_wall_ms, progress, id, spec)
  SELECT value ->> 0, value ->> 1, value ->> 2, value -> 3, value -> 4, value -> 5 FROM jsonb_each(?)`;
const UPDATE = `UPDATE turns SET state = value ->> 1, ended_wall_ms = value ->> 2, progress = value -> 3
  FROM jsonb_each(?) WHERE seq = value ->> 0`;
const ADD_PAYLOADS = "INSERT INTO payloads (seq, json) SELECT value ->> 0, value ->> 1 FROM jsonb_each(?)";
const SET_ENTRIES = "INSERT OR REPLACE INTO entries (key, value) SELECT value -> 0, value -> 1 FROM jsonb_each(?)";
const DROP_ENTRIES = "DELETE FROM entries WHERE value = 'null'";

const RECORDS = `SELECT concat('{"seq":', seq, ',"id":', id, ',"spec":', spec, ',"progress":', progress, '}') AS json
  FROM turns`;
const LIVE = `${RECORDS} WHERE ended_wall_ms IS NULL ORDER BY seq`;
const ENTRIES = "SELECT concat('[', key, ',', value, ']') AS json FROM entries";
const FIND = `${RECORDS} WHERE id IN (SELECT value -> 0 FROM jsonb_each(?)) ORDER BY seq`;
const PAYLOADS = `SELECT json_array(seq, payloads.json) AS json FROM payloads
  WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq`;

// The order is the index's own, so this reads only the rows that it returns.
const OLDEST = `SELECT seq, coalesce((SELECT octet_length(json) FROM payloads WHERE seq = turns.seq), 0) AS bytes
  FROM turns WHERE ended_wall_ms < ? ORDER BY ended_wall_ms, seq LIMIT ?`;

/** Answers each request with JSON text, put together from the stored text without parsing it. */
export class Queries {
  readonly #run: Run;
  /** The rows of `turns`: counted once, then followed. Unknown again after a write that may not have landed. */
  #rows: number | undefined;

  constructor(run: Run) {
    this.#run = run;
  }

  answer(request: Request): Sql<string> {
    switch (request[0]) {
      case "open":
        return Effect.succeed("null");
      case "commit":
        return this.#commit([request[1], request[2], request[3], request[4]]);
      case "load":
        return Effect.zipWith(
          this.#array(LIVE),
          this.#array(ENTRIES),
          (turns, entries) => `{"turns":${turns},"entries":${entries}}`,
        );
      case "find":
        return this.#array(FIND, request[1]);
      case "payloads":
        return this.#array(PAYLOADS, request[1]);
      case "list":
        return this.#list(request[1]);
      case "prune":
        return Effect.map(this.#prune(request[1]), (size) => JSON.stringify(size));
    }
  }

  #array(statement: string, ...params: unknown[]): Sql<string> {
    return Effect.map(
      this.#run<{ json: string }>(statement, ...params),
      (rows) => `[${rows.map((row) => row.json).join(",")}]`,
    );
  }

  #number(statement: string): Sql<number | null> {
    return Effect.map(this.#run<{ n: number | null }>(statement), (rows) => rows[0]?.n ?? null);
  }

  #commit([added, updated, payloads, entries]: EncodedChanges): Sql<string> {
    const run = this.#run;
    const statements: Sql<unknown>[] = [];
    let rows = this.#rows;
    this.#rows = undefined;
    if (added !== null) statements.push(run(ADD, added));
    if (added !== null && rows !== undefined) {
      const before = rows;
      statements.push(Effect.map(this.#number("SELECT changes() AS n"), (n) => (rows = before + (n ?? 0))));
    }
    if (updated !== null) statements.push(run(UPDATE, updated));
    if (payloads !== null) statements.push(run(ADD_PAYLOADS, payloads));
    if (entries !== null) statements.push(run(SET_ENTRIES, entries));
    if (entries?.includes("null]")) statements.push(run(DROP_ENTRIES));
    return Effect.map(transaction(run, statements), () => {
      this.#rows = rows;
      return "null";
    });
  }

  #list({ state, threadId, worker, afterSeq, beforeSeq, newestFirst, limit }: RecordQuery): Sql<string> {
    const conditions = ["seq > ?"];
    const params: unknown[] = [afterSeq];
    if (beforeSeq !== undefined) {
      conditions.push("seq < ?");
      params.push(beforeSeq);
    }
    if (state !== undefined) {
      conditions.push(state === "ended" ? "state = ?" : "ended_wall_ms IS NULL AND state = ?");
      params.push(state);
    }
    for (const [field, value] of Object.entries({ threadId, worker })) {
      if (value === undefined) continue;
      conditions.push(`spec -> '${field}' = ?`);
      params.push(JSON.stringify(value));
    }
    const order = newestFirst ? "seq DESC" : "seq";
    return this.#array(`${RECORDS} WHERE ${conditions.join(" AND ")} ORDER BY ${order} LIMIT ?`, ...params, limit);
  }

  #prune({ endedBeforeWallMs, keep }: PruneRequest): Sql<HistorySize> {
    return Effect.gen(this, function* () {
      const run = this.#run;
      const rows = this.#rows ?? (yield* this.#number("SELECT count(*) AS n FROM turns")) ?? 0;
      const live = (yield* this.#number("SELECT count(*) AS n FROM turns WHERE ended_wall_ms IS NULL")) ?? 0;
      const excess = Math.min(Math.max(rows - live - keep, 0), PRUNE_ROWS);
      // Both are prefixes of one order, so the longer holds the shorter.
      let due = yield* run<Candidate>(OLDEST, endedBeforeWallMs, PRUNE_ROWS);
      if (due.length < excess) due = yield* run<Candidate>(OLDEST, Number.POSITIVE_INFINITY, excess);
      const seqs = withinPayloadBound(due);
      if (seqs.length > 0) {
        this.#rows = undefined;
        const json = JSON.stringify(seqs);
        yield* transaction(run, [
          run("DELETE FROM payloads WHERE seq IN (SELECT value FROM json_each(?))", json),
          run("DELETE FROM turns WHERE seq IN (SELECT value FROM json_each(?))", json),
        ]);
      }
      this.#rows = rows - seqs.length;
      const oldestEndedWallMs = yield* this.#number(
        "SELECT min(ended_wall_ms) AS n FROM turns WHERE ended_wall_ms IS NOT NULL",
      );
      return { count: rows - seqs.length - live, oldestEndedWallMs };
    });
  }
}

interface Candidate {
  seq: number;
  bytes: number;
}

/** Deleting a payload reads all of its pages, so large ones go a few at a time. */
function withinPayloadBound(candidates: readonly Candidate[]): number[] {
  const seqs: number[] = [];
  let totalBytes = 0;
  for (const { seq, bytes } of candidates) {
    if (totalBytes >= PRUNE_PAYLOAD_BYTES) break;
    totalBytes += bytes;
    seqs.push(seq);
  }
  return seqs;
}
