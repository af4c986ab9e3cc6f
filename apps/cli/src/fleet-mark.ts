import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@turngate/contracts";
import { say } from "./terminal/output.ts";

const MARK = "moved-to-fleet";
const TEXT = "This directory's queue has moved to PostgreSQL. turngate.db is as it was before the move.\n";

/** A host that joins a fleet keeps its old SQLite file, and nothing in that file says that it is stale. */
export function hasMovedToFleet(dataDir: string): boolean {
  return existsSync(join(dataDir, MARK));
}

/** Serving the old file would run its waiting turns a second time. */
export function refuseStaleQueue(dataDir: string): void {
  if (!hasMovedToFleet(dataDir)) return;
  throw new Error(
    `The queue of ${dataDir} has moved to PostgreSQL: set TURNGATE_STORE to rejoin the fleet. To serve alone from the queue as it was before the move, whose turns may have run since, delete ${join(dataDir, MARK)}.`,
  );
}

/** Never throws, since the move itself has succeeded. */
export function markMovedToFleet(dataDir: string): void {
  const path = join(dataDir, MARK);
  try {
    if (existsSync(join(dataDir, "turngate.db"))) writeFileSync(path, TEXT);
  } catch (error) {
    say(`Cannot write ${path}: ${messageOf(error)}`);
  }
}
