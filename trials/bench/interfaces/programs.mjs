// The command and the hooks. Each gives its features by name.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { BARE_ENVIRONMENT, CLI } from "../../gateway/built-server.mjs";
import { KNOWN_ID, SEARCH } from "./inputs.mjs";

async function node(args, { dataDir }, input = "") {
  const env = { ...BARE_ENVIRONMENT, HOME: dataDir, TURNGATE_DATA_DIR: dataDir };
  const running = promisify(execFile)(process.execPath, args, { env, maxBuffer: Infinity });
  running.child.stdin.end(input);
  return (await running).stdout;
}

export const bareNode = ({ server }) => node(["-e", "0"], server);

export function command({ server, inputs: { items } }) {
  const turngate = (...args) => node([CLI, ...args], server);
  const nested = (...flags) => turngate("run", "--", process.execPath, CLI, "run", ...flags, "--", "true");
  let cap = 500;
  return {
    "a turn": () => turngate("run", "--", "true"),
    "a turn with a child": () => nested(),
    "a turn with a tool": () => nested("--tool"),
    "a batch": () => node([CLI, "batch", "-", "--", "true"], server, items.join("\n")),
    "read a turn": () => turngate("show", KNOWN_ID),
    status: () => turngate("status"),
    top: () => turngate("top", "--once"),
    history: () => turngate("history", "--state", "ended"),
    search: () => turngate("history", "--search", SEARCH),
    report: () => turngate("report"),
    "change a setting": () => turngate("settings", "set", `maxRunningTurns=${(cap ^= 1)}`),
  };
}

/** They make this process an agent's, which may not operate, so they are timed last. */
export function hooks({ server, inputs: { payload, script } }) {
  const send = async (...events) => {
    for (const event of events) {
      const input = JSON.stringify({ session_id: "bench", cwd: server.dataDir, ...event });
      const reply = await node([CLI, "hook", "claude"], server, input);
      if (reply !== "{}\n") throw new Error(`A hook said: ${reply}`);
    }
  };
  const text = JSON.stringify(payload);
  const [prompt, stop] = [{ hook_event_name: "UserPromptSubmit", prompt: text }, { hook_event_name: "Stop" }];
  let calls = 0;
  return {
    "a turn": () => send(prompt, stop),
    "a turn with a tool": () => {
      const tool = { tool_name: "Bash", tool_use_id: `call-${calls++}`, tool_input: { command: script } };
      const after = { hook_event_name: "PostToolUse", ...tool, tool_response: { stdout: text } };
      return send(prompt, { hook_event_name: "PreToolUse", ...tool }, after, stop);
    },
    status: () => node([CLI, "status", "--line"], server, JSON.stringify({ session_id: "bench" })),
  };
}
