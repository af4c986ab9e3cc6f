import { accessSync, chmodSync, constants, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, TurngateError } from "@turngate/contracts";
import type Sqlite from "better-sqlite3";
import { openSqlite } from "./driver.ts";
import { codeOf } from "./failures.ts";
import { DATABASE_FILE } from "./schema.ts";

const ATTEMPTS = 5;
const RETRY_MS = 20;
const STICKY = 0o1000;

/** A connection that was garbage collected would drop its lock. */
const held = new Set<Sqlite.Database>();

/**
 * Creates the data directory and owns it until the returned function is called or the process dies.
 * Nothing but SQLite may open the lock file: closing any descriptor of it drops the process's POSIX lock.
 * That is why the owner's pid is in another file.
 */
export async function ownDirectory(dataDir: string): Promise<() => void> {
  const pidFile = join(dataDir, "turngate.pid");
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  accessSync(dataDir, constants.R_OK | constants.W_OK | constants.X_OK);
  for (const name of [".", DATABASE_FILE, `${DATABASE_FILE}-wal`]) makePrivate(join(dataDir, name));
  // Two that arrive together can each make the other fail, and the winner needs a moment to write its pid.
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const lock = tryLock(join(dataDir, "turngate.lock"));
    if (lock !== undefined) {
      held.add(lock);
      bestEffort(() => writeFileSync(pidFile, `${process.pid}\n`));
      return () => {
        // The directory may have been deleted and made anew, for another owner.
        bestEffort(() => Number(readFileSync(pidFile, "utf8")) === process.pid && rmSync(pidFile));
        held.delete(lock);
        lock.close();
      };
    }
    await sleep(RETRY_MS * (0.5 + Math.random()));
  }
  const pid = Number(bestEffort(() => readFileSync(pidFile, "utf8")));
  const owner = pid > 0 ? `process ${pid}${pid === process.pid ? " (this one)" : ""}` : "another process";
  throw new TurngateError(
    "locked",
    `The data directory ${dataDir} is in use by ${owner}. Stop that turngate, with "turngate stop" if it is a server, or choose another data directory.`,
  );
}

/** What exists already may be open to others. A folder that is another user's, or everybody's like /tmp, is left so. */
function makePrivate(path: string): void {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found === undefined || found.uid !== process.geteuid?.()) return;
  if ((found.mode & 0o077) === 0 || (found.mode & STICKY) !== 0) return;
  // A file system that has no modes refuses.
  bestEffort(() => chmodSync(path, found.mode & 0o700));
}

export function unusableDirectory(dataDir: string, error: unknown): TurngateError {
  if (error instanceof TurngateError) return error;
  const isMissing =
    codeOf(error) === "MODULE_NOT_FOUND" || messageOf(error).startsWith("Could not locate the bindings file");
  if (isMissing || codeOf(error) === "ERR_DLOPEN_FAILED") {
    const cause = `SQLite's binary, better_sqlite3.node, is missing or does not load in Node ${process.versions.node}.`;
    const fix =
      "Install turngate again, from a package made with this Node on this system. On Node 20 you can install better-sqlite3@12 beside it instead.";
    return new TurngateError("storage_failed", `${cause} ${fix}`, { cause: error });
  }
  return new TurngateError(
    "storage_failed",
    `Cannot use ${dataDir} as the data directory (${messageOf(error)}). Choose a directory that this user can write to.`,
    { field: "dataDir", cause: error },
  );
}

function tryLock(file: string): Sqlite.Database | undefined {
  const lock = openSqlite(file, { timeout: 0 });
  try {
    // SQLite opens an unwritable file read-only, and would then take a lock that excludes nobody.
    accessSync(file, constants.W_OK);
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    if (codeOf(error).startsWith("SQLITE_BUSY")) return undefined;
    if (codeOf(error) !== "SQLITE_NOTADB") throw error;
    throw new TurngateError("unusable_store", `${file} is not turngate's lock file. Move it away.`);
  }
}

/** For what must stop nothing: the pid, for one, only words a message. */
function bestEffort<A>(action: () => A): A | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
