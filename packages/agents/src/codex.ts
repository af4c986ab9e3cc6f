import { join } from "node:path";
import {
  type Agent,
  addedContext,
  type Calls,
  type Config,
  parseRecord,
  type Running,
  TELLING_HOOK_MS,
  textAt,
  WAITING_FOR_ROOM,
  WAITING_FOR_TURN,
  WAITING_HOOK_MS,
} from "./agent.ts";
import { handlerInSeconds, valueAt } from "./config.ts";
import type { AgentEvent } from "./event.ts";

// Running

const TYPES = new Map<unknown, AgentEvent["type"]>([
  ["UserPromptSubmit", "prompt"],
  ["PreToolUse", "tool-start"],
  ["PermissionRequest", "asking"],
  ["PostToolUse", "tool-end"],
  ["SubagentStart", "subagent-start"],
  ["SubagentStop", "subagent-end"],
  ["Stop", "stop"],
  ["Interrupt", "end"],
  ["SessionEnd", "close"],
]);

/** The longest that Codex allows a hook which runs as work is torn down. */
const CLOSING_HOOK_MS = 3000;

const running: Running = {
  hooks: [
    { event: "UserPromptSubmit", timeoutMs: WAITING_HOOK_MS, statusMessage: WAITING_FOR_TURN },
    { event: "PreToolUse", timeoutMs: WAITING_HOOK_MS, statusMessage: WAITING_FOR_ROOM },
    { event: "PermissionRequest", timeoutMs: TELLING_HOOK_MS },
    { event: "PostToolUse", timeoutMs: WAITING_HOOK_MS },
    { event: "SubagentStart", timeoutMs: TELLING_HOOK_MS },
    { event: "SubagentStop", timeoutMs: TELLING_HOOK_MS },
    { event: "Stop", timeoutMs: TELLING_HOOK_MS },
    { event: "Interrupt", timeoutMs: CLOSING_HOOK_MS },
    { event: "SessionEnd", timeoutMs: CLOSING_HOOK_MS },
  ],
  decode(payload) {
    const [type, session] = [TYPES.get(payload.hook_event_name), textAt(payload, "session_id")];
    if (type === undefined || session === undefined) return undefined;
    const subagent = textAt(payload, "agent_id");
    return {
      type,
      session,
      subagent,
      toolId: textAt(payload, "tool_use_id"),
      command: payload.tool_name === "Bash" ? textAt(payload, "tool_input", "command") : undefined,
      cwd: textAt(payload, "cwd"),
      // A subagent has a transcript of its own.
      record: subagent === undefined ? textAt(payload, "transcript_path") : undefined,
      outcome: payload.hook_event_name === "Interrupt" ? "cancelled" : undefined,
    };
  },
  modeOf(args) {
    if (args.includes("app-server") || args.includes("mcp-server")) return "shared";
    return args.some((arg) => /^(exec|e|review)$/.test(arg)) ? "headless" : "interactive";
  },
  marks: (session) => [`CODEX_THREAD_ID=${session}`],
  notice: (systemMessage) => ({ systemMessage }),
  note: addedContext,
  refusal: (reason) => ({ decision: "block", reason }),
  readRecord(text) {
    const line = text.split("\n").findLast((each) => /"type":"(task_started|task_complete|turn_aborted)"/.test(each));
    const { timestamp, type, payload } = parseRecord(line ?? "");
    if (type !== "event_msg") return undefined;
    const sinceMs = Date.parse(String(timestamp));
    const { type: mark, error } = payload as { type?: string; error?: unknown };
    if (mark === "task_started") return { state: "busy", sinceMs };
    return { state: "idle", sinceMs, outcome: mark === "turn_aborted" ? "cancelled" : error ? "failed" : undefined };
  },
};

// Calls

const calls: Calls = {
  sessionHeaders: ["session-id"],
  sessionInMcpMeta: ["x-codex-turn-metadata", "session_id"],
};

// Config

const config: Config = {
  folder: (env, home) => env.CODEX_HOME || join(home, ".codex"),
  hooksFile: "hooks.json",
  variables: { file: ".env", path: [] },
  wiring: { handler: handlerInSeconds },
  routes(read, env) {
    const file = "config.toml";
    const provider = textAt(read(file), "model_provider") ?? "openai";
    if (provider !== "openai") {
      const path = ["model_providers", provider, "base_url"];
      const otherwise = textAt(read(file), ...path);
      return otherwise === undefined ? [] : [{ provider, file, path, otherwise }];
    }
    // A plan's calls go to another host than a key's.
    const hasKey = textAt(read("auth.json"), "OPENAI_API_KEY") ?? env.CODEX_API_KEY;
    const hasPlan = !hasKey && valueAt(read("auth.json"), "tokens");
    if (!hasKey && !hasPlan && textAt(read(file), "openai_base_url") === undefined) return [];
    const otherwise = hasPlan ? "https://chatgpt.com/backend-api/codex" : "https://api.openai.com/v1";
    return [{ provider: hasPlan ? "chatgpt" : provider, file, path: ["openai_base_url"], otherwise }];
  },
  nextStep: "Start codex, and trust the new hooks when it asks. Until then they do not run, in `codex exec` either.",
  trusts: (read, group, handler) =>
    Object.entries(valueAt(read("config.toml"), "hooks", "state") ?? {}).some(
      ([key, state]) =>
        key.endsWith(`hooks.json:user_prompt_submit:${group}:${handler}`) &&
        textAt(state, "trusted_hash") !== undefined &&
        valueAt(state, "enabled") !== false,
    ),
  obstacle(read) {
    const off = ["hooks", "codex_hooks"].find((name) => valueAt(read("config.toml"), "features", name) === false);
    return off && `Remove "${off} = false" from [features] in config.toml.`;
  },
};

export const codex: Agent = {
  name: "codex",
  title: "Codex",
  aliases: ["codex.js"],
  environment: { own: /^CODEX_.*$/, needed: ["CODEX_HOME", "CODEX_CA_CERTIFICATE"] },
  running,
  calls,
  config,
};
