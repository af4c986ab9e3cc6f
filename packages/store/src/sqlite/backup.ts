import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf, TurngateError } from "@turngate/contracts";
import { type Counts, countsQuery } from "../counts.ts";
import { codeOf, damaged } from "./failures.ts";
import { DATABASE_FILE, inspect, reading } from "./schema.ts";

export interface Backup extends Counts {
  file: string;
}

const refusal = (message: string): TurngateError => new TurngateError("invalid_request", message);
const taken = (file: string): TurngateError => refusal(`${file} exists. Choose another name, or add --force.`);
const isDirectory = (path: string): boolean => fs.existsSync(path) && fs.statSync(path).isDirectory();

function sourceIn(dataDir: string): string {
  const source = join(dataDir, DATABASE_FILE);
  const stats = fs.statSync(source, { throwIfNoEntry: false });
  if (stats === undefined && fs.existsSync(join(dataDir, "operator.token"))) {
    const cause = `${dataDir} has no ${DATABASE_FILE}: a fleet keeps its data in PostgreSQL`;
    throw refusal(`${cause}. Use pg_dump --schema turngate.`);
  }
  if (stats === undefined || stats.size === 0) {
    throw refusal(`There is no database in ${dataDir}. Name the server's data directory with --data-dir.`);
  }
  inspect(source);
  return source;
}

function checkTarget(file: string, dataDir: string, force: boolean): void {
  const folder = dirname(file);
  if (!isDirectory(folder)) throw refusal(`There is no directory ${folder}. Create it first.`);
  if (fs.realpathSync(folder) === fs.realpathSync(dataDir)) {
    throw refusal(`${file} is in the data directory itself. Choose a place outside it.`);
  }
  const existing = fs.lstatSync(file, { throwIfNoEntry: false });
  if (existing !== undefined && !existing.isFile()) throw refusal(`${file} is not a plain file. Choose another name.`);
  if (existing !== undefined && !force) throw taken(file);
  // SQLite would replay the other database's log into the copy.
  if (fs.existsSync(`${file}-wal`)) {
    throw refusal(`${file}-wal exists, so a database of that name is open or was left open. Choose another name.`);
  }
}

function flush(path: string, flags: "r" | "r+"): void {
  const descriptor = fs.openSync(path, flags);
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function publish(draft: string, file: string, force: boolean): void {
  flush(draft, "r+");
  try {
    // Unlike a rename, a link cannot replace a file that appeared while the copy was made.
    (force ? fs.renameSync : fs.linkSync)(draft, file);
  } catch (error) {
    if (force) throw error;
    if (fs.existsSync(file)) throw taken(file);
    // Some file systems have no links.
    fs.renameSync(draft, file);
  }
  try {
    flush(dirname(file), "r");
  } catch (error) {
    // Some systems cannot sync a directory.
    if (!/^(EINVAL|EPERM|EACCES|EISDIR|ENOTSUP)$/.test(codeOf(error))) throw error;
  }
}

/**
 * Copies the store as it stood at one commit into one checked file, whether or not a server has it open.
 * It blocks the thread while it copies, so call it from a process of its own.
 */
export async function backUp(options: { dataDir: string; to: string; force: boolean }): Promise<Backup> {
  const { to, force } = options;
  const dataDir = resolve(options.dataDir);
  const source = sourceIn(dataDir);
  const file = isDirectory(to) || to.endsWith("/") ? resolve(to, DATABASE_FILE) : resolve(to);
  checkTarget(file, dataDir, force);
  const draft = join(dirname(file), `turngate-${randomUUID()}.partial`);
  try {
    // SQLite fills an empty file and keeps its mode, so the payloads are never readable by others.
    fs.writeFileSync(draft, "", { mode: 0o600, flag: "wx" });
    reading(source, (database) => database.prepare("VACUUM INTO ?").run(draft));
    const counts = reading(draft, (copy) => {
      const verdict = String(copy.pragma("integrity_check(1)", { simple: true }));
      if (verdict !== "ok") throw damaged(source, `its copy fails the check: ${verdict}`);
      return copy.prepare(countsQuery("")).get() as Counts;
    });
    publish(draft, file, force);
    return { file, ...counts };
  } catch (cause) {
    if (cause instanceof TurngateError) throw cause;
    const fix = "Check that its directory is writable and that its disk has room.";
    throw new TurngateError("storage_failed", `Could not back up to ${file}: ${messageOf(cause)}. ${fix}`, { cause });
  } finally {
    for (const path of [draft, `${draft}-journal`]) if (fs.existsSync(path)) fs.rmSync(path);
  }
}
