import type { SqlError } from "@effect/sql/SqlError";
import { TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { FILLED_COLUMNS, valuesOf } from "../columns.ts";
import { FILTERS_VERSION } from "../filters.ts";
import { readMigrations } from "../migrations.ts";
import { type EntryRow, recordOf, type TurnRow } from "../rows.ts";
import { UPGRADE_VERSION, Upgrade } from "../upgrade.ts";
import { column, type PostgresSession } from "./session.ts";
import { givenRows, setToGiven } from "./statements.ts";

/** The first half of every advisory lock's key: "TGAT" in ASCII. */
export const LOCK_SPACE = 0x54474154;
/** Each connected server holds the lock of its name here. */
export const HOST_LOCK_SPACE = LOCK_SPACE + 1;
const MIGRATION_LOCK = 0;
export const LEADER_LOCK = 1;
/** Every release has these. Other programs have a `schema_version` too, so it alone proves nothing. */
const OWN_TABLES = ["schema_version", "fleet", "turns"];
const FILL_ROWS = 2000;

function fillFilters(sql: PostgresSession["sql"]): Effect.Effect<void, SqlError> {
  const page = (afterSeq: number): Effect.Effect<readonly TurnRow[], SqlError> => sql<TurnRow>`
    SELECT seq::float8, id, spec, progress FROM turngate.turns WHERE seq > ${afterSeq} ORDER BY turns.seq LIMIT ${FILL_ROWS}`;
  return Effect.gen(function* () {
    for (let rows = yield* page(0); rows.length > 0; rows = yield* page(rows.at(-1)?.seq ?? 0)) {
      const filled = rows.map((row) => valuesOf(FILLED_COLUMNS, recordOf(row)));
      yield* sql`
        UPDATE turngate.turns SET ${setToGiven(sql, FILLED_COLUMNS)} FROM ${givenRows(sql, FILLED_COLUMNS, filled)}
        WHERE turns.seq = given.seq AND turns.seq BETWEEN ${rows[0]?.seq} AND ${rows.at(-1)?.seq}`;
    }
  });
}

/** Rewrites the records of an older format, whether they were stored here or have just been copied here. */
export function upgradeRecords(sql: PostgresSession["sql"]): Effect.Effect<void, SqlError> {
  const page = (beforeSeq: number): Effect.Effect<readonly TurnRow[], SqlError> => sql<TurnRow>`
    SELECT seq::float8, id, spec, progress FROM turngate.turns WHERE seq < ${beforeSeq} ORDER BY turns.seq DESC LIMIT ${FILL_ROWS}`;
  return Effect.gen(function* () {
    const upgrade = new Upgrade(yield* sql<EntryRow>`SELECT key, value FROM turngate.entries`);
    const entries = upgrade.entries();
    yield* sql`
      UPDATE turngate.entries SET value = given.value
      FROM unnest(${column(entries, "key")}::text[], ${column(entries, "value")}::text[]) AS given (key, value)
      WHERE entries.key = given.key`;
    for (let rows = yield* page(Number.MAX_SAFE_INTEGER); rows.length > 0; rows = yield* page(rows.at(-1)?.seq ?? 0)) {
      const changed = upgrade.turns(rows);
      yield* sql`
        UPDATE turngate.turns SET progress = given.progress
        FROM unnest(${column(changed, "seq")}::bigint[], ${column(changed, "progress")}::text[]) AS given (seq, progress)
        WHERE turns.seq = given.seq AND turns.seq BETWEEN ${rows.at(-1)?.seq} AND ${rows[0]?.seq}`;
    }
  });
}

/** Brings the `turngate` schema up to date, all or nothing. A foreign or newer one is refused untouched. */
export function migrate({ sql, place, worded }: PostgresSession): Effect.Effect<void, TurngateError> {
  const refuse = (problem: string): Effect.Effect<never, TurngateError> =>
    Effect.fail(new TurngateError("unusable_store", `The schema "turngate" in ${place} ${problem}`));

  return Effect.gen(function* () {
    yield* sql`SELECT pg_advisory_xact_lock(${LOCK_SPACE}, ${MIGRATION_LOCK})`;
    const tables = yield* sql<{ tablename: string }>`SELECT tablename FROM pg_tables WHERE schemaname = 'turngate'`;
    if (tables.length === 0) {
      const schemas = yield* sql`SELECT FROM pg_namespace WHERE nspname = 'turngate'`;
      if (schemas.length === 0) yield* sql`CREATE SCHEMA turngate`;
      yield* sql`CREATE TABLE turngate.schema_version AS SELECT 0 AS version`;
    } else if (!OWN_TABLES.every((name) => tables.some(({ tablename }) => tablename === name))) {
      return yield* refuse("is not turngate's. Choose another database.");
    }
    const version = (yield* sql<{ version: number }>`SELECT version FROM turngate.schema_version`)[0]?.version ?? 0;
    const migrations = readMigrations("postgres");
    if (version > migrations.length) {
      const versions = `schema version ${version}; this release reads up to ${migrations.length}`;
      return yield* refuse(`is from a newer turngate (${versions}). Upgrade turngate.`);
    }
    if (version === migrations.length) return;
    // A server checks the version only as it connects, so one that is connected would go on writing the older format.
    const servers = yield* sql`
      SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = database
      WHERE locktype = 'advisory' AND classid = ${HOST_LOCK_SPACE} AND datname = current_database()`;
    if (servers.length > 0) {
      const cause = `Servers of an older turngate are using ${place} (schema version ${version})`;
      const message = `${cause}. Stop them all, then start this release, which upgrades it to ${migrations.length}.`;
      return yield* Effect.fail(new TurngateError("locked", message));
    }
    for (const migration of migrations.slice(version)) yield* sql.unsafe(migration);
    if (version < FILTERS_VERSION) yield* fillFilters(sql);
    if (version < UPGRADE_VERSION) yield* upgradeRecords(sql);
    if (version > 0) yield* sql`ANALYZE turngate.turns`;
    yield* sql`UPDATE turngate.schema_version SET version = ${migrations.length}`;
  }).pipe(sql.withTransaction, worded);
}
