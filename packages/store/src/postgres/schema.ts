import { TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { readMigrations } from "../migrations.ts";
import type { Session } from "./session.ts";

/** The first half of every advisory lock's key: "TGAT" in ASCII. */
export const LOCK_SPACE = 0x54474154;
const MIGRATION_LOCK = 0;
export const LEADER_LOCK = 1;
/** Every release has these. Other programs have a `schema_version` too, so it alone proves nothing. */
const OWN_TABLES = ["schema_version", "fleet", "turns"];

/** Brings the `turngate` schema up to date, all or nothing. A foreign or newer one is refused untouched. */
export function migrate({ run, place }: Session): Effect.Effect<void, TurngateError> {
  const refuse = (problem: string): Effect.Effect<never, TurngateError> =>
    Effect.fail(new TurngateError("unusable_store", `The schema "turngate" in ${place} ${problem}`));

  const upgrade = Effect.gen(function* () {
    yield* run("SELECT pg_advisory_xact_lock($1, $2)", LOCK_SPACE, MIGRATION_LOCK);
    const tables = yield* run<{ tablename: string }>("SELECT tablename FROM pg_tables WHERE schemaname = 'turngate'");
    if (tables.length === 0) {
      const schemas = yield* run("SELECT FROM pg_namespace WHERE nspname = 'turngate'");
      if (schemas.length === 0) yield* run("CREATE SCHEMA turngate");
      yield* run("CREATE TABLE turngate.schema_version AS SELECT 0 AS version");
    } else if (!OWN_TABLES.every((name) => tables.some(({ tablename }) => tablename === name))) {
      return yield* refuse("is not turngate's. Choose another database.");
    }
    const [{ version } = { version: 0 }] = yield* run<{ version: number }>(
      "SELECT version FROM turngate.schema_version",
    );
    const migrations = readMigrations("postgres");
    if (version > migrations.length) {
      const versions = `schema version ${version}; this release reads up to ${migrations.length}`;
      return yield* refuse(`is from a newer turngate (${versions}). Upgrade turngate.`);
    }
    if (version === migrations.length) return;
    for (const migration of migrations.slice(version)) yield* run(migration);
    yield* run("UPDATE turngate.schema_version SET version = $1", migrations.length);
  });

  return run("BEGIN").pipe(
    Effect.andThen(upgrade),
    Effect.andThen(run("COMMIT")),
    Effect.onError(() => Effect.ignore(run("ROLLBACK"))),
    Effect.asVoid,
  );
}
