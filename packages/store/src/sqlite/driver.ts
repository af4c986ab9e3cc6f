import { createRequire } from "node:module";
import type Sqlite from "better-sqlite3";

interface Driver {
  Database: typeof Sqlite;
  nativeBinding?: Sqlite.Options["nativeBinding"];
}

/** Version 13 crashes Node 20. */
const NEEDS_VERSION_12 = Number.parseInt(process.versions.node, 10) < 22;

/** The built package carries its own copy. The source has none, nor has a package made elsewhere for this Node 20. */
function loadDriver(): Driver {
  const load = createRequire(import.meta.url);
  try {
    if (!NEEDS_VERSION_12) return { Database: load("./sqlite/13/lib/index.js") };
    const nativeBinding = load(`./sqlite/12/${process.platform}-${process.arch}.node`);
    return { Database: load("./sqlite/12/lib/index.js"), nativeBinding };
  } catch {
    return { Database: load(NEEDS_VERSION_12 ? "better-sqlite3" : "better-sqlite3-13") };
  }
}

let driver: Driver | undefined;

export function openSqlite(file: string, options?: Sqlite.Options): Sqlite.Database {
  driver ??= loadDriver();
  return new driver.Database(file, { nativeBinding: driver.nativeBinding, ...options });
}
