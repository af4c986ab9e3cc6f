import { statSync } from "node:fs";
import type { SqlError } from "@effect/sql/SqlError";
import { TurngateError } from "@turngate/contracts";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import { readMigrations } from "../migrations.ts";
import { connect, type Run, type Sql, transaction } from "./connection.ts";
import { codeOf, damaged, foreign, storageFailure } from "./failures.ts";

/** "TGAT" in ASCII. */
const APPLICATION_ID = 0x54474154;
const SMALLEST_PAGE_BYTES = 512;

/** Refuses a foreign, newer or damaged file. It only reads: a writer would checkpoint the file on closing. */
export function inspect(file: string): Effect.Effect<void, TurngateError> {
  return Effect.gen(function* () {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats === undefined || (stats.isFile() && stats.size === 0)) return;
    // SQLite would take a one-byte file for an empty database and overwrite it.
    if (!stats.isFile() || stats.size < SMALLEST_PAGE_BYTES) return yield* Effect.fail(foreign(file));
    yield* check(file, yield* connect(file, "read"));
  }).pipe(
    Effect.scoped,
    Effect.catchAllCause((cause) => Effect.fail(refusal(file, Cause.squash(cause)))),
  );
}

function check(file: string, run: Run): Effect.Effect<void, TurngateError | SqlError> {
  return Effect.gen(function* () {
    const application = yield* pragma<number>(run, "application_id");
    const version = yield* pragma<number>(run, "user_version");
    const objects = yield* run("SELECT name FROM sqlite_schema");
    // A first start that was killed before its migration leaves this.
    if (application === 0 && version === 0 && objects.length === 0) return;
    if (application !== APPLICATION_ID) return yield* Effect.fail(foreign(file));
    const known = readMigrations("sqlite").length;
    if (version > known) {
      const cause = `${file} is from a newer turngate (schema version ${version}; this release reads up to ${known})`;
      const mend = "Upgrade turngate, or choose another data directory.";
      return yield* Effect.fail(new TurngateError("unusable_store", `${cause}. ${mend}`));
    }
    if (version < 1) return yield* Effect.fail(damaged(file, "it has no schema version"));
    const verdict = yield* pragma<string>(run, "quick_check(1)");
    if (verdict !== "ok") return yield* Effect.fail(damaged(file, verdict));
    yield* run("SELECT 1 FROM turns, payloads, entries LIMIT 0");
  });
}

function refusal(file: string, error: unknown): TurngateError {
  const code = codeOf(error);
  if (code === "SQLITE_NOTADB") return foreign(file);
  if (code.startsWith("SQLITE_CORRUPT")) return damaged(file, "SQLite finds it malformed");
  if (code === "SQLITE_ERROR") return damaged(file, "its tables cannot be read");
  return storageFailure(file, error);
}

function pragma<A>(run: Run, name: string): Sql<A> {
  return Effect.map(run<Record<string, A>>(`PRAGMA ${name}`), (rows) => Object.values(rows[0] ?? {})[0] as A);
}

/** Applies the missing migrations, all or none. In their files a statement ends with a semicolon at a line's end. */
export function migrate(run: Run): Sql<void> {
  return Effect.gen(function* () {
    const files = readMigrations("sqlite");
    const missing = files.slice(yield* pragma<number>(run, "user_version"));
    if (missing.length === 0) return;
    const statements = missing
      .flatMap((migration) => migration.split(/;\s*$/m))
      .filter((statement) => statement.trim() !== "")
      .concat(`PRAGMA application_id = ${APPLICATION_ID}`, `PRAGMA user_version = ${files.length}`);
    yield* transaction(
      run,
      statements.map((statement) => Effect.suspend(() => run(statement))),
    );
  });
}
