import { type Changes, type Entry, TurngateError, type TurnRecord } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { endOf, escapeLoneSurrogates } from "../rows.ts";
import type { HistorySize, PruneRequest, RecordQuery, StoreService } from "../store.ts";
import type { Session } from "./session.ts";

const PRUNE_ROWS = 4000;

// A write is one statement, and so one transaction and one round trip. Each of its parts joins the fence, which
// is empty once another leader has raised the epoch; the row lock keeps that from happening halfway.
const FENCE = "fence AS (SELECT FROM turngate.fleet WHERE epoch = $1 FOR SHARE)";

const COMMIT = `WITH ${FENCE},
  added AS (
    INSERT INTO turngate.turns (seq, state, ended_wall_ms, progress, id, spec, thread_id, worker)
    SELECT given.* FROM fence, unnest($2::bigint[], $3::text[], $4::float8[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[]) AS given),
  updated AS (
    UPDATE turngate.turns SET state = given.state, ended_wall_ms = given.ended, progress = given.progress
    FROM fence, unnest($10::bigint[], $11::text[], $12::float8[], $13::text[]) AS given (seq, state, ended, progress)
    WHERE turns.seq = given.seq AND turns.seq = ANY ($10::bigint[])),
  payloads AS (INSERT INTO turngate.payloads SELECT given.* FROM fence, unnest($14::bigint[], $15::text[]) AS given),
  kept AS (
    INSERT INTO turngate.entries SELECT given.* FROM fence, unnest($16::text[], $17::text[]) AS given
    ON CONFLICT (key) DO UPDATE SET value = excluded.value),
  dropped AS (DELETE FROM turngate.entries USING fence WHERE key = ANY ($18::text[]))
  SELECT FROM fence`;

const PRUNE = `WITH ${FENCE},
  oldest AS (
    SELECT seq, ended_wall_ms, row_number() OVER (ORDER BY ended_wall_ms, seq) AS place
    FROM (SELECT seq, ended_wall_ms FROM turngate.turns WHERE ended_wall_ms IS NOT NULL ORDER BY ended_wall_ms, seq LIMIT ${PRUNE_ROWS}) AS ended),
  due AS (SELECT array_agg(seq) AS seqs FROM oldest, fence WHERE ended_wall_ms < $2 OR place <= $3),
  payloads AS (DELETE FROM turngate.payloads WHERE seq = ANY ((SELECT seqs FROM due)::bigint[])),
  turns AS (DELETE FROM turngate.turns WHERE seq = ANY ((SELECT seqs FROM due)::bigint[]))
  SELECT coalesce(cardinality(seqs), 0) AS pruned FROM due, fence`;

const RECORDS = "SELECT seq::float8, id, spec, progress FROM turngate.turns";

interface Row {
  seq: number;
  id: string;
  spec: string;
  progress: string;
}

/** Text columns hold JSON strings, so that any text comes back as it was given. */
const quoted = (text: string | undefined): string | null => (text === undefined ? null : JSON.stringify(text));

function progressColumns(turns: readonly TurnRecord[]): unknown[][] {
  return [
    turns.map(({ seq }) => seq),
    turns.map(({ progress }) => progress.state),
    turns.map(endOf),
    turns.map(({ progress }) => JSON.stringify(progress)),
  ];
}

function commitParams({ added, updated, payloads, entries }: Changes): unknown[][] {
  const kept = entries.filter(([, value]) => value !== null);
  return [
    ...progressColumns(added),
    added.map(({ id }) => quoted(id)),
    added.map(({ spec }) => JSON.stringify(spec)),
    added.map(({ spec }) => quoted(spec.threadId)),
    added.map(({ spec }) => quoted(spec.worker)),
    ...progressColumns(updated),
    payloads.map(([seq]) => seq),
    payloads.map(([, json]) => escapeLoneSurrogates(json)),
    kept.map(([key]) => quoted(key)),
    kept.map(([, value]) => JSON.stringify(value)),
    entries.flatMap(([key, value]) => (value === null ? [quoted(key)] : [])),
  ];
}

export function superseded({ place }: Session): TurngateError {
  return new TurngateError("storage_failed", `Another server now leads the fleet in ${place}; try again`);
}

/** The store as the leader of one epoch sees it. Once that epoch is over, it can write nothing. */
export function fencedStore(session: Session, epoch: number): StoreService {
  const { run } = session;
  /** Ended turns: counted once, then followed. Unknown again after a write that may not have landed. */
  let ended: number | undefined;

  const write = <Result>(statement: string, ...params: unknown[]): Effect.Effect<Result, TurngateError> =>
    Effect.flatMap(run<Result>(statement, epoch, ...params), ([row]) =>
      row === undefined ? Effect.fail(superseded(session)) : Effect.succeed(row),
    ).pipe(Effect.onError(() => Effect.sync(() => (ended = undefined))));

  const parsed = <From, To>(
    rows: Effect.Effect<readonly From[], TurngateError>,
    parse: (row: From) => To,
  ): Effect.Effect<To[], TurngateError> =>
    Effect.tryMap(rows, {
      try: (all) => all.map(parse),
      catch: () =>
        new TurngateError(
          "unusable_store",
          `A record in ${session.place} is not valid JSON. Restore it from a backup.`,
        ),
    });

  const records = (where: string, ...params: unknown[]): Effect.Effect<TurnRecord[], TurngateError> =>
    parsed(run<Row>(`${RECORDS} WHERE ${where}`, ...params), ({ seq, id, spec, progress }) => ({
      seq,
      id: JSON.parse(id),
      spec: JSON.parse(spec),
      progress: JSON.parse(progress),
    }));

  function list(query: RecordQuery): Effect.Effect<TurnRecord[], TurngateError> {
    const { state, threadId, worker, afterSeq, beforeSeq = Number.MAX_SAFE_INTEGER, newestFirst, limit } = query;
    const live = state === undefined || state === "ended" ? "" : "ended_wall_ms IS NULL AND";
    const filter =
      "($1::text IS NULL OR state = $1) AND ($2::text IS NULL OR thread_id = $2) AND ($3::text IS NULL OR worker = $3)";
    return records(
      `${live} ${filter} AND seq > $4 AND seq < $5 ORDER BY turns.seq ${newestFirst ? "DESC" : ""} LIMIT $6`,
      state ?? null,
      quoted(threadId),
      quoted(worker),
      afterSeq,
      beforeSeq,
      limit,
    );
  }

  function prune({ endedBeforeWallMs, keep }: PruneRequest): Effect.Effect<HistorySize, TurngateError> {
    const figure = (expression: string): Effect.Effect<number | null, TurngateError> =>
      Effect.map(
        run<{ n: number | null }>(
          `SELECT ${expression}::float8 AS n FROM turngate.turns WHERE ended_wall_ms IS NOT NULL`,
        ),
        (rows) => rows[0]?.n ?? null,
      );
    return Effect.gen(function* () {
      const before = ended ?? (yield* figure("count(*)")) ?? 0;
      const { pruned } = yield* write<{ pruned: number }>(PRUNE, endedBeforeWallMs, Math.max(0, before - keep));
      ended = before - pruned;
      return { count: ended, oldestEndedWallMs: yield* figure("min(ended_wall_ms)") };
    });
  }

  const entries = parsed(
    run<{ key: string; value: string }>("SELECT key, value FROM turngate.entries ORDER BY key"),
    ({ key, value }): Entry => [JSON.parse(key), JSON.parse(value)],
  );

  return {
    load: Effect.all({ turns: records("ended_wall_ms IS NULL ORDER BY turns.seq"), entries }),
    commit: (changes) =>
      Effect.map(write(COMMIT, ...commitParams(changes)), () => {
        if (ended === undefined) return;
        for (const turn of [...changes.added, ...changes.updated]) if (endOf(turn) !== null) ended++;
      }),
    find: (ids) => records("id = ANY ($1::text[]) ORDER BY turns.seq", ids.map(quoted)),
    payloads: (seqs) =>
      parsed(
        run<{ seq: number; json: string }>(
          "SELECT seq::float8, json FROM turngate.payloads WHERE seq = ANY ($1::bigint[]) ORDER BY 1",
          seqs,
        ),
        ({ seq, json }): [number, string] => [seq, json],
      ),
    list,
    prune,
  };
}
