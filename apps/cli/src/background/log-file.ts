import { fstatSync, ftruncateSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MAX_LOG_BYTES = 1024 * 1024;

export const logPathOf = (dataDir: string): string => join(dataDir, "server.log");

/** Moves a full log to `server.log.1`. It is emptied in place, since it is the server's standard error. */
export function trimLog(dataDir: string, descriptor: number): void {
  try {
    if (fstatSync(descriptor).size < MAX_LOG_BYTES) return;
    try {
      // Another start may empty it meanwhile, and `copyFileSync` would then never return.
      const lines = readFileSync(logPathOf(dataDir));
      if (lines.length >= MAX_LOG_BYTES) writeFileSync(`${logPathOf(dataDir)}.1`, lines, { mode: 0o600 });
    } finally {
      ftruncateSync(descriptor);
    }
  } catch {
    // Losing old lines is no reason to stop serving.
  }
}

export function openLog(dataDir: string): number {
  const descriptor = openSync(logPathOf(dataDir), "a", 0o600);
  trimLog(dataDir, descriptor);
  return descriptor;
}
