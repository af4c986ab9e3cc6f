import { existsSync, statSync, writeFileSync } from "node:fs";
import type { SqlError } from "@effect/sql/SqlError";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { connect, type Run } from "./connection.ts";
import type { DatabaseOptions } from "./protocol.ts";
import { migrate } from "./schema.ts";

const BUSY_TIMEOUT_MS = 2000;
const CHECKPOINT_PAGES = 2000;
/** Above the size at which a checkpoint runs, so that the log is cut only after a reader has made it grow. */
const LOG_LIMIT_BYTES = 16 * 1024 * 1024;

/** Opens a file that `inspect` has accepted, and brings its schema up to date. */
export function openDatabase({ file, durability }: DatabaseOptions): Effect.Effect<Run, SqlError, Scope.Scope> {
  return Effect.gen(function* () {
    // SQLite would let every user read the payloads. Its log takes the mode of this file.
    if (!existsSync(file)) writeFileSync(file, "", { flag: "a", mode: 0o600 });
    const run = yield* connect(file, "write");
    yield* run(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    // Killed while switching to WAL, a new file must leave no rollback journal: `inspect` could not replay it.
    if (statSync(file).size === 0) yield* run("PRAGMA journal_mode = MEMORY");
    yield* run("PRAGMA journal_mode = WAL");
    yield* run(`PRAGMA synchronous = ${durability === "full" ? "FULL" : "NORMAL"}`);
    // A plain fsync on macOS leaves the data in the drive's cache.
    yield* run(`PRAGMA fullfsync = ${durability === "full" ? "ON" : "OFF"}`);
    yield* run("PRAGMA checkpoint_fullfsync = ON");
    yield* run(`PRAGMA wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    yield* run(`PRAGMA journal_size_limit = ${LOG_LIMIT_BYTES}`);
    yield* run("PRAGMA temp_store = MEMORY");
    yield* migrate(run);
    return run;
  });
}
