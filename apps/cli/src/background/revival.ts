import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Set for a start that replaces a dead server: how many such starts have come in quick succession. */
export const REVIVALS = "TURNGATE_REVIVALS";

const markOf = (dataDir: string): string => join(dataDir, "server.wanted");

/** Whether a background server should be running: one was started, and neither `stop` nor a plain `serve` came since. */
export const isWanted = (dataDir: string): boolean => existsSync(markOf(dataDir));

export function setWanted(dataDir: string, wanted: boolean): void {
  if (wanted) writeFileSync(markOf(dataDir), "");
  else rmSync(markOf(dataDir), { force: true });
}

const ATTEMPT_EVERY_MS = 30_000;

/** Whether a caller that comes every few seconds may try a start now. The mark holds the time of the last attempt. */
export function claimAttempt(dataDir: string): boolean {
  try {
    if (Math.abs(Date.now() - Number(readFileSync(markOf(dataDir), "utf8"))) < ATTEMPT_EVERY_MS) return false;
    // "r+" does not bring back a mark that `stop` has just removed.
    writeFileSync(markOf(dataDir), String(Date.now()), { flag: "r+" });
    return true;
  } catch {
    return false;
  }
}

export interface Revival {
  cli: string;
  dataDir: string;
  args: readonly string[];
  count: number;
}

/** Runs `serve --detach` in a session of its own, so that it goes on if its caller is killed. */
export function revive({ cli, dataDir, args, count }: Revival, env: NodeJS.ProcessEnv): ChildProcess {
  return spawn(process.execPath, [cli, "serve", "--detach", ...args, "--data-dir", dataDir], {
    detached: true,
    windowsHide: true,
    env: { ...env, [REVIVALS]: String(count) },
    stdio: "ignore",
  });
}
