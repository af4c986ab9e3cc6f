import type { Statement } from "@effect/sql/Statement";
import type { TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import * as RcRef from "effect/RcRef";
import type * as Scope from "effect/Scope";
import { equalitiesOf, folded, tiesOf, wholeLine } from "../filters.ts";
import { recordOf, type TurnRow } from "../rows.ts";
import {
  type EndedQuery,
  HISTORY_ROWS,
  historyPartOf,
  type NotesPage,
  type NotesQuery,
  type PruneRequest,
  type RecordQuery,
  type StoreService,
} from "../store.ts";
import { openSession, type PostgresSession, SILENCE_MS } from "./session.ts";

function select({ sql }: PostgresSession, query: RecordQuery): Statement<TurnRow> {
  const { state, search, isExact, afterSeq, beforeSeq, newestFirst, limit } = query;
  const conditions = [sql`seq > ${afterSeq}`];
  if (beforeSeq !== undefined) conditions.push(sql`seq < ${beforeSeq}`);
  for (const { column, value } of equalitiesOf(query)) conditions.push(sql`${sql(column)} = ${value}`);
  if (state !== undefined && state !== "ended") conditions.push(sql`ended_wall_ms IS NULL`);
  if (search !== undefined) conditions.push(sql`search LIKE ${`%${folded(search).replace(/[\\%_]/g, "\\$&")}%`}`);
  if (search !== undefined && isExact !== undefined) {
    conditions.push(sql`strpos(chr(10) || search || chr(10), ${wholeLine(search)}) ${isExact ? sql`>` : sql`=`} 0`);
  }
  for (const tie of tiesOf(query, "turngate.turns")) conditions.push(sql`${sql.literal(tie)}`);
  return sql<TurnRow>`
    SELECT seq::float8, id, spec, progress FROM turngate.turns WHERE ${sql.and(conditions)}
    ORDER BY turns.seq ${newestFirst ? sql`DESC` : sql`ASC`} LIMIT ${limit}`;
}

/** PostgreSQL's JSON functions refuse a record whose label holds NUL. No text can pass for this key, since its quotes are escaped. */
const SUBMITTED = `substring(progress FROM '"submittedWallMs":([0-9.]+)')::float8`;

function selectEnded(
  { sql }: PostgresSession,
  { kind, fromWallMs, toWallMs, before, limit }: EndedQuery,
): Statement<TurnRow> {
  const { wallMs = Number.MAX_SAFE_INTEGER, seq = 0 } = before ?? {};
  return sql<TurnRow>`
    SELECT seq::float8, id, spec, progress FROM turngate.turns
    WHERE ${sql.literal(HISTORY_ROWS[historyPartOf(kind)])} AND kind = ${kind} AND ended_wall_ms >= ${fromWallMs}
      AND (ended_wall_ms, seq) < (${wallMs}, ${seq}) AND ${sql.literal(SUBMITTED)} <= ${toWallMs}
    ORDER BY ended_wall_ms DESC, turns.seq DESC LIMIT ${limit}`;
}

function selectNotes(
  { sql }: PostgresSession,
  { fromWallMs, toWallMs, beforeWallMs, limit }: NotesQuery,
): Statement<NotesPage> {
  return sql<NotesPage>`
    SELECT at_wall_ms AS "atWallMs", from_wall_ms AS "fromWallMs", json FROM turngate.timeline_notes
    WHERE at_wall_ms >= ${fromWallMs} AND at_wall_ms < ${beforeWallMs} AND from_wall_ms <= ${toWallMs}
    ORDER BY at_wall_ms DESC LIMIT ${limit}`;
}

function prunable(
  { sql }: PostgresSession,
  { part, endedBeforeWallMs, keep }: PruneRequest,
): Statement<{ count: number }> {
  return sql<{ count: number }>`
    SELECT greatest(count(*) FILTER (WHERE ended_wall_ms < ${endedBeforeWallMs}), count(*) - ${keep})::float8 AS count
    FROM turngate.turns WHERE ${sql.literal(HISTORY_ROWS[part])}`;
}

export type Reads = Pick<StoreService, "list" | "listEnded" | "listNotes" | "countPrunable">;

/** Serves long reads from a session of their own, so that none delays a commit. It is dropped when idle or after a failure. */
export function openLister(url: string, { worded }: PostgresSession): Effect.Effect<Reads, never, Scope.Scope> {
  return Effect.map(RcRef.make({ acquire: openSession(url), idleTimeToLive: SILENCE_MS / 2 }), (reader) => {
    const read = <Row, To>(
      query: (session: PostgresSession) => Statement<Row>,
      convert: (rows: readonly Row[]) => To,
    ): Effect.Effect<To, TurngateError> =>
      RcRef.get(reader).pipe(
        Effect.flatMap(query),
        Effect.map(convert),
        Effect.scoped,
        Effect.onError(() => RcRef.invalidate(reader)),
        worded,
      );
    return {
      list: (query) =>
        read(
          (session) => select(session, query),
          (rows) => rows.map(recordOf),
        ),
      listEnded: (query) =>
        read(
          (session) => selectEnded(session, query),
          (rows) => rows.map(recordOf),
        ),
      listNotes: (query) =>
        read(
          (session) => selectNotes(session, query),
          (rows) => [...rows],
        ),
      countPrunable: (request) =>
        read(
          (session) => prunable(session, request),
          ([row]) => row?.count ?? 0,
        ),
    };
  });
}
