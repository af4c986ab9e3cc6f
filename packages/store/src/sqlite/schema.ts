import { statSync } from "node:fs";
import { TurngateError } from "@turngate/contracts";
import type Sqlite from "better-sqlite3";
import { FILLED_COLUMNS, valuesOf } from "../columns.ts";
import { FILTERS_VERSION } from "../filters.ts";
import { readMigrations } from "../migrations.ts";
import { type EntryRow, recordOf, type TurnRow } from "../rows.ts";
import { UPGRADE_VERSION, Upgrade } from "../upgrade.ts";
import { openSqlite } from "./driver.ts";
import { codeOf, damaged, foreign, storageFailure } from "./failures.ts";
import { FILL_TURN } from "./statements.ts";

export const DATABASE_FILE = "turngate.db";
/** "TGAT" in ASCII. */
const APPLICATION_ID = 0x54474154;
const SMALLEST_PAGE_BYTES = 512;
const FILL_ROWS = 1000;

export const versionOf = (db: Sqlite.Database): number => Number(db.pragma("user_version", { simple: true }));

export function reading<A>(file: string, use: (db: Sqlite.Database) => A): A {
  const db = openSqlite(file, { readonly: true });
  try {
    return use(db);
  } finally {
    db.close();
  }
}

/** Throws for a foreign, newer or damaged file. It only reads: a writer would checkpoint the file on closing. */
export function inspect(file: string): void {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats === undefined || (stats.isFile() && stats.size === 0)) return;
    // SQLite would take a one-byte file for an empty database and overwrite it.
    if (!stats.isFile() || stats.size < SMALLEST_PAGE_BYTES) throw foreign(file);
    reading(file, (db) => check(file, db));
  } catch (error) {
    const code = codeOf(error);
    if (code === "SQLITE_NOTADB") throw foreign(file);
    if (code.startsWith("SQLITE_CORRUPT")) throw damaged(file, "SQLite finds it malformed");
    throw code === "SQLITE_ERROR" ? damaged(file, "its tables cannot be read") : storageFailure(file, error);
  }
}

function check(file: string, db: Sqlite.Database): void {
  const application = db.pragma("application_id", { simple: true });
  const version = versionOf(db);
  // A first start that was killed before its migration leaves an empty database.
  if (application === 0 && version === 0 && db.prepare("SELECT 1 FROM sqlite_schema").get() === undefined) return;
  if (application !== APPLICATION_ID) throw foreign(file);
  const known = readMigrations("sqlite").length;
  if (version > known) {
    const cause = `${file} is from a newer turngate (schema version ${version}; this release reads up to ${known})`;
    throw new TurngateError("unusable_store", `${cause}. Upgrade turngate, or choose another data directory.`);
  }
  if (version < 1) throw damaged(file, "it has no schema version");
  const verdict = String(db.pragma("quick_check(1)", { simple: true }));
  if (verdict !== "ok") throw damaged(file, verdict);
  db.exec("SELECT 1 FROM turns, payloads, entries LIMIT 0");
}

function fillFilters(db: Sqlite.Database): void {
  const page = db.prepare<[number], TurnRow>(
    `SELECT seq, id, spec, progress FROM turns WHERE seq > ? ORDER BY seq LIMIT ${FILL_ROWS}`,
  );
  const fill = db.prepare(FILL_TURN);
  for (let rows = page.all(0); rows.length > 0; rows = page.all(rows.at(-1)?.seq ?? Infinity)) {
    for (const row of rows) fill.run(valuesOf(FILLED_COLUMNS, recordOf(row)));
  }
}

function upgradeRecords(db: Sqlite.Database): void {
  const upgrade = new Upgrade(db.prepare<[], EntryRow>("SELECT key, value FROM entries").all());
  const setEntry = db.prepare("UPDATE entries SET value = :value WHERE key = :key");
  for (const entry of upgrade.entries()) setEntry.run(entry);
  const page = db.prepare<[number], TurnRow>(
    `SELECT seq, id, spec, progress FROM turns WHERE seq < ? ORDER BY seq DESC LIMIT ${FILL_ROWS}`,
  );
  const setProgress = db.prepare("UPDATE turns SET progress = :progress WHERE seq = :seq");
  for (let rows = page.all(Infinity); rows.length > 0; rows = page.all(rows.at(-1)?.seq ?? 0)) {
    for (const row of upgrade.turns(rows)) setProgress.run(row);
  }
}

/** Applies the missing migrations, all or none. */
export function migrate(db: Sqlite.Database): void {
  const migrations = readMigrations("sqlite");
  const version = versionOf(db);
  const missing = migrations.slice(version);
  if (missing.length === 0) return;
  db.transaction(() => {
    for (const migration of missing) db.exec(migration);
    if (version < FILTERS_VERSION) fillFilters(db);
    if (version < UPGRADE_VERSION) upgradeRecords(db);
    db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
  }).immediate();
}
