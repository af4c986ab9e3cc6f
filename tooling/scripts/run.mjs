import { spawn } from "node:child_process";
import { constants } from "node:os";
import { delimiter, join } from "node:path";
import { root } from "../layout.mjs";

/** For setup steps: standard output belongs to the server, the benchmark or `npm pack`. */
export const TO_STDERR = ["ignore", 2, 2];

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

const TOOL_SETTINGS = {
  // turbo looks for pnpm on the path, and the pinned one is here.
  PATH: `${join(root, "node_modules/.bin")}${delimiter}${process.env.PATH}`,
  TURBO_TELEMETRY_DISABLED: "1",
};

/** Runs one step in the repository's root. A step that fails or is interrupted ends this process with its status. */
export function run(command, args, stdio = "inherit") {
  return new Promise((resolve) => {
    const child = spawn(command, args, { cwd: root, env: { ...process.env, ...TOOL_SETTINGS }, stdio });
    let interruption;
    const forward = (signal) => {
      interruption = signal;
      child.kill(signal);
    };
    for (const signal of SIGNALS) process.on(signal, forward);
    child.on("error", (error) => {
      console.error(`Could not run ${command}: ${error.message}`);
      process.exit(1);
    });
    child.on("exit", (code, signal) => {
      for (const each of SIGNALS) process.off(each, forward);
      const endedBy = interruption ?? signal;
      if (endedBy) process.exit(128 + constants.signals[endedBy]);
      if (code !== 0) process.exit(code);
      resolve();
    });
  });
}
