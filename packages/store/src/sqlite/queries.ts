import * as Effect from "effect/Effect";
import type { HistorySize, PruneRequest, RecordQuery } from "../store.ts";
import { type Run, type Sql, transaction } from "./connection.ts";
import type { EncodedChanges, Request } from "./protocol.ts";
import { planWrites } from "./writes.ts";

const PRUNE_ROWS = 4000;
const PRUNE_PAYLOAD_BYTES = 16 * 1024 * 1024;

const RECORDS = `SELECT concat('{"seq":', seq, ',"id":', id, ',"spec":', spec, ',"progress":', progress, '}') AS json
  FROM turns`;
const LIVE = `${RECORDS} INDEXED BY turns_by_end WHERE ended_wall_ms IS NULL AND seq > ? ORDER BY seq LIMIT ?`;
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
        return this.#commit(request[1]);
      case "live":
        return this.#array(LIVE, request[1], request[2]);
      case "entries":
        return this.#array(ENTRIES);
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

  #commit(changes: EncodedChanges): Sql<string> {
    const { statements, addedRows } = planWrites(this.#run, changes);
    const rows = this.#rows;
    this.#rows = undefined;
    return Effect.map(transaction(this.#run, statements), () => {
      this.#rows = rows === undefined ? undefined : rows + addedRows;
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
