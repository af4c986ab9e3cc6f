import { spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import type { Revival } from "./revival.ts";

const SUPERVISOR = fileURLToPath(new URL("supervisor.js", import.meta.url));
const SMALL_AND_IDLE = ["--max-semi-space-size=1", "--v8-pool-size=1"];
const REPLACE_AFTER_MS = 5000;

/** Keeps a supervisor beside this server. The function that is returned dismisses it, for a clean close. */
export function startSupervisor(revival: Revival): () => void {
  let pipe: Writable | undefined;
  let timer: NodeJS.Timeout | undefined;
  const start = (): void => {
    const child = spawn(process.execPath, [...SMALL_AND_IDLE, SUPERVISOR, JSON.stringify(revival)], {
      detached: true,
      windowsHide: true,
      stdio: ["pipe", "ignore", "inherit"],
    });
    // A start that fails closes too.
    child.on("error", () => undefined).unref();
    child.once("close", () => {
      if (pipe !== undefined) timer = setTimeout(start, REPLACE_AFTER_MS).unref();
    });
    pipe = child.stdin.on("error", () => undefined);
  };
  start();
  return () => {
    clearTimeout(timer);
    pipe?.end("\n");
    pipe = undefined;
  };
}
