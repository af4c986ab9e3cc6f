import type { Fragment } from "@effect/sql/Statement";
import { type Changes, TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { buildRows } from "../build-rows.ts";
import { ADDED_COLUMNS, namesOf, UPDATED_COLUMNS } from "../columns.ts";
import { quoted } from "../filters.ts";
import {
  countEnded,
  type EndedCounts,
  entryOf,
  LOAD_ROWS,
  type PayloadRow,
  payloadOf,
  recordOf,
  type TurnRow,
} from "../rows.ts";
import { HISTORY_ROWS, type NotesPage, type PruneRequest, type StoreService } from "../store.ts";
import type { Reads } from "./list.ts";
import { column, type PostgresSession } from "./session.ts";
import { givenRows, setToGiven } from "./statements.ts";

const PRUNE_ROWS = 1000;

export function superseded({ place }: PostgresSession): TurngateError {
  return new TurngateError("storage_failed", `Another server now leads the fleet in ${place}; try again`);
}

/** The store as the leader of one epoch sees it. Once that epoch is over, it can write nothing. */
export function fencedStore(session: PostgresSession, epoch: number): Omit<StoreService, keyof Reads> {
  const { sql, worded } = session;
  /** Unknown again after a write that may not have landed. */
  let ended: EndedCounts = {};
  const forgetCount = Effect.onError(() => Effect.sync(() => (ended = {})));

  // A write is one statement, and so one transaction and one round trip. Each of its parts joins the fence, which
  // is empty once another leader has raised the epoch; the row lock keeps that from happening halfway.
  const fence = sql`fence AS (SELECT FROM turngate.fleet WHERE leader_term = ${epoch} FOR SHARE)`;

  const commit = Effect.fnUntraced(function* (changes: Changes) {
    const rows = yield* buildRows(changes);
    const { added, updated, payloads, entries, droppedKeys } = rows;
    const updatedSeqs = column(changes.updated, "seq");
    const fenced = yield* sql`WITH ${fence},
      added AS (
        INSERT INTO turngate.turns (${sql.literal(namesOf(ADDED_COLUMNS))})
        SELECT given.* FROM fence, ${givenRows(sql, ADDED_COLUMNS, added)}),
      updated AS (
        UPDATE turngate.turns SET ${setToGiven(sql, UPDATED_COLUMNS)}
        FROM fence, ${givenRows(sql, UPDATED_COLUMNS, updated)}
        WHERE turns.seq = given.seq AND turns.seq = ANY (${updatedSeqs}::bigint[])),
      payloads AS (
        INSERT INTO turngate.payloads SELECT given.*
        FROM fence, unnest(${column(payloads, "seq")}::bigint[], ${column(payloads, "json")}::text[]) AS given
        ON CONFLICT (seq) DO UPDATE SET json = excluded.json),
      kept AS (
        INSERT INTO turngate.entries SELECT given.*
        FROM fence, unnest(${column(entries, "key")}::text[], ${column(entries, "value")}::text[]) AS given
        ON CONFLICT (key) DO UPDATE SET value = excluded.value),
      dropped AS (DELETE FROM turngate.entries USING fence WHERE key = ANY (${droppedKeys}::text[]))
      SELECT FROM fence`;
    if (fenced.length === 0) return yield* Effect.fail(superseded(session));
    countEnded(ended, rows);
  });

  const dropNotesBefore = (wallMs: number): Fragment =>
    sql`notes AS (DELETE FROM turngate.timeline_notes USING fence WHERE at_wall_ms < ${wallMs})`;

  const addNotes = Effect.fnUntraced(function* ({ atWallMs, fromWallMs, json }: NotesPage, keepFromWallMs: number) {
    const fenced = yield* sql`WITH ${fence}, ${dropNotesBefore(keepFromWallMs)},
      added AS (
        INSERT INTO turngate.timeline_notes SELECT ${atWallMs}::float8, ${fromWallMs}::float8, ${json}::text FROM fence
        ON CONFLICT DO NOTHING)
      SELECT FROM fence`;
    if (fenced.length === 0) return yield* Effect.fail(superseded(session));
  });

  const prune = Effect.fnUntraced(function* ({ part, endedBeforeWallMs, keep }: PruneRequest) {
    const history = sql`turngate.turns WHERE ${sql.literal(HISTORY_ROWS[part])}`;
    const count =
      ended[part] ?? (yield* sql<{ count: number }>`SELECT count(*)::float8 FROM ${history}`)[0]?.count ?? 0;
    const [step] = yield* sql<{ pruned: number }>`WITH ${fence}, ${dropNotesBefore(endedBeforeWallMs)},
      oldest AS (
        SELECT seq, ended_wall_ms, row_number() OVER (ORDER BY ended_wall_ms, seq) AS place
        FROM (SELECT seq, ended_wall_ms FROM ${history} ORDER BY ended_wall_ms, seq LIMIT ${PRUNE_ROWS}) AS ended),
      due AS (
        SELECT array_agg(seq) AS seqs FROM oldest, fence
        WHERE ended_wall_ms < ${endedBeforeWallMs} OR place <= ${Math.max(0, count - keep)}),
      payloads AS (DELETE FROM turngate.payloads WHERE seq = ANY ((SELECT seqs FROM due)::bigint[])),
      turns AS (DELETE FROM turngate.turns WHERE seq = ANY ((SELECT seqs FROM due)::bigint[]))
      SELECT coalesce(cardinality(seqs), 0) AS pruned FROM due, fence`;
    if (step === undefined) return yield* Effect.fail(superseded(session));
    ended[part] = count - step.pruned;
    const [oldest] = yield* sql<{ min: number | null }>`SELECT min(ended_wall_ms) FROM ${history}`;
    return { count: count - step.pruned, oldestEndedWallMs: oldest?.min ?? null };
  });

  const read = <Row, To>(
    query: Effect.Effect<readonly Row[], unknown>,
    convert: (row: Row) => To,
  ): Effect.Effect<To[], TurngateError> => worded(Effect.map(query, (rows) => rows.map(convert)));
  // Through a cursor, so that the session is never silent for long. Pages by key are planned badly before an ANALYZE.
  const readInPages = <Row extends object, To>(
    query: Fragment,
    convert: (row: Row) => To,
  ): Effect.Effect<To[], TurngateError> =>
    Effect.gen(function* () {
      const items: To[] = [];
      yield* sql`DECLARE loading NO SCROLL CURSOR WITH HOLD FOR ${query}`;
      for (;;) {
        const rows = yield* sql.unsafe<Row>(`FETCH ${LOAD_ROWS} FROM loading`);
        items.push(...rows.map(convert));
        if (rows.length < LOAD_ROWS) return items;
      }
    }).pipe(Effect.ensuring(Effect.ignore(sql`CLOSE ALL`)), worded);
  const turns = sql`SELECT seq::float8, id, spec, progress FROM turngate.turns`;

  return {
    load: Effect.all({
      turns: readInPages(sql`${turns} WHERE ended_wall_ms IS NULL ORDER BY turns.seq`, recordOf),
      entries: readInPages(sql`SELECT key, value FROM turngate.entries ORDER BY key`, entryOf),
    }),
    find: (ids) =>
      read(sql<TurnRow>`${turns} WHERE id = ANY (${ids.map(quoted)}::text[]) ORDER BY turns.seq`, recordOf),
    payloads: (seqs) =>
      read(
        sql<PayloadRow>`SELECT seq::float8, json FROM turngate.payloads WHERE seq = ANY (${seqs}::bigint[]) ORDER BY 1`,
        payloadOf,
      ),
    commit: (changes) => commit(changes).pipe(forgetCount, worded),
    addNotes: (...given) => worded(addNotes(...given)),
    prune: (request) => prune(request).pipe(forgetCount, worded),
  };
}
