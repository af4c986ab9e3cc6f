import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Long enough for an install from git, which builds the package and may compile SQLite. */
const TIMEOUT_MS = 20 * 60_000;

// `npm run` exports the checkout's own paths and programs, which a user's shell would not have.
const isInherited = ([name]) => !/^(TURNGATE_|NODE_PATH$|npm_(package_|lifecycle_|config_(local_)?prefix$))/.test(name);
const baseEnv = Object.fromEntries(Object.entries(process.env).filter(isInherited));

/** Starts a program from PATH. `ended` gives its standard output, or rejects with all that it wrote. */
export function start(command, args, { cwd, env }) {
  const child = spawn(command, args, { cwd, env: { ...baseEnv, ...env }, timeout: TIMEOUT_MS });
  const written = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => (written[stream] += chunk));
  const ended = once(child, "close").then(([code, signal]) => {
    if (code === 0) return written.stdout.trim();
    throw new Error(`${command} ${args.join(" ")} ended with ${signal ?? code}\n${written.stdout}${written.stderr}`);
  });
  // It may fail before the caller awaits it.
  ended.catch(() => undefined);
  return { child, ended, written };
}

export function run(command, args, options) {
  const { child, ended } = start(command, args, options);
  child.stdin.end();
  return ended;
}

/** The first line of a started program's standard output that matches. */
export async function lineFrom({ child, ended }, pattern) {
  const found = new Promise((resolve) => {
    createInterface({ input: child.stdout }).on("line", (line) => pattern.test(line) && resolve(line));
  });
  const line = await Promise.race([found, ended.then(() => undefined)]);
  if (line === undefined) throw new Error(`${child.spawnargs.join(" ")} ended without printing ${pattern}`);
  return line;
}
