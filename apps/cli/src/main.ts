// Hooks run twice for each tool call, so this file is built with all that a hook needs, and nothing of other commands.
import { exitCodeOf } from "./arguments.ts";
import { command as hook } from "./hook/hook.ts";

/** To an agent, 2 means that the prompt is to be dropped. */
const HOOK_FAILURE_CODE = 1;

const args = process.argv.slice(2);
const done =
  args[0] === "hook"
    ? exitCodeOf(() => hook(args.slice(1)), HOOK_FAILURE_CODE)
    : import("./dispatch.ts").then(({ dispatch }) => dispatch(args));

// A command that is left with nothing to wait for has not succeeded.
process.exitCode = 1;
void done.then((code) => (process.exitCode = code));
