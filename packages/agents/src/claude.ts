import { homedir } from "node:os";
import { join } from "node:path";
import {
  type Agent,
  addedContext,
  type Calls,
  type Config,
  EXIT_HOOK_MS,
  type Payload,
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
  ["PostToolUseFailure", "tool-end"],
  ["SubagentStart", "subagent-start"],
  ["SubagentStop", "subagent-end"],
  ["Stop", "stop"],
  ["StopFailure", "stop"],
  ["SessionStart", "open"],
  ["SessionEnd", "close"],
]);

/** A shell left in the background, such as a dev server, is not the agent at work. */
function subagentsOf({ background_tasks: tasks }: Payload): string[] | undefined {
  if (!Array.isArray(tasks)) return undefined;
  return tasks
    .filter((task) => /agent/.test(textAt(task, "type") ?? "") && textAt(task, "status") === "running")
    .flatMap((task) => textAt(task, "id") ?? []);
}

const running: Running = {
  hooks: [
    { event: "UserPromptSubmit", timeoutMs: WAITING_HOOK_MS, statusMessage: WAITING_FOR_TURN },
    { event: "PreToolUse", timeoutMs: WAITING_HOOK_MS, statusMessage: WAITING_FOR_ROOM },
    { event: "PermissionRequest", timeoutMs: TELLING_HOOK_MS },
    { event: "PostToolUse", timeoutMs: WAITING_HOOK_MS },
    { event: "PostToolUseFailure", timeoutMs: WAITING_HOOK_MS },
    { event: "SubagentStart", timeoutMs: TELLING_HOOK_MS },
    { event: "SubagentStop", timeoutMs: TELLING_HOOK_MS },
    { event: "Stop", timeoutMs: TELLING_HOOK_MS },
    { event: "StopFailure", timeoutMs: TELLING_HOOK_MS },
    { event: "PreCompact", matcher: "manual", timeoutMs: TELLING_HOOK_MS },
    { event: "SessionStart", timeoutMs: TELLING_HOOK_MS },
    { event: "SessionEnd", timeoutMs: EXIT_HOOK_MS },
  ],
  decode(payload, env) {
    const [type, session] = [TYPES.get(payload.hook_event_name), textAt(payload, "session_id")];
    if (type === undefined || session === undefined) return undefined;
    return {
      type,
      session,
      subagent: textAt(payload, "agent_id"),
      toolId: textAt(payload, "tool_use_id"),
      command: payload.tool_name === "Bash" ? textAt(payload, "tool_input", "command") : undefined,
      cwd: textAt(payload, "cwd"),
      record: env.CLAUDE_PID && join(config.folder(env, homedir()), "sessions", `${env.CLAUDE_PID}.json`),
      subagents: subagentsOf(payload),
      outcome: payload.hook_event_name === "StopFailure" ? "failed" : undefined,
    };
  },
  precedesCall: (payload) => payload.hook_event_name === "PreCompact",
  modeOf: (args, env) =>
    args.includes("-p") || args.includes("--print") || env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk")
      ? "headless"
      : "interactive",
  marks: (_session, pid) => [`CLAUDE_PID=${pid}`],
  notice: (systemMessage) => ({ systemMessage }),
  note: addedContext,
  refusal: (reason, of) =>
    of === "prompt"
      ? { decision: "block", reason }
      : {
          hookSpecificOutput: {
            hookEventName: "PreToolUse",
            permissionDecision: "deny",
            permissionDecisionReason: reason,
          },
        },
  readRecord(text, session) {
    const { sessionId, status, statusUpdatedAt } = parseRecord(text);
    const sinceMs = new Date(statusUpdatedAt as string | number).getTime();
    if (sessionId !== session || Number.isNaN(sinceMs)) return undefined;
    if (status === "idle") return { state: "idle", sinceMs, outcome: "cancelled" };
    if (status === "waiting") return { state: "asking", sinceMs };
    return status === "busy" ? { state: "busy", sinceMs } : undefined;
  },
};

// Calls

const calls: Calls = {
  sessionHeaders: ["x-claude-code-session-id"],
};

// Config

const ANTHROPIC = "https://api.anthropic.com";

const config: Config = {
  folder: (env, home) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
  hooksFile: "settings.json",
  variables: { file: "settings.json", path: ["env"] },
  wiring: { handler: handlerInSeconds },
  statusLine: (command) => ({
    file: "settings.json",
    path: ["statusLine"],
    value: { type: "command", command, refreshInterval: 5 },
  }),
  routes(read, env) {
    const cloud = ["BEDROCK", "VERTEX", "FOUNDRY"]
      .map((name) => `CLAUDE_CODE_USE_${name}`)
      .find((name) => /^(1|true)$/.test(String(valueAt(read("settings.json"), "env", name) ?? env[name])));
    if (cloud) return [`Its calls are not routed, since ${cloud} is set.`];
    return [
      {
        provider: "anthropic",
        file: "settings.json",
        path: ["env", "ANTHROPIC_BASE_URL"],
        otherwise: env.ANTHROPIC_BASE_URL || ANTHROPIC,
        timeouts: Object.entries({
          API_FORCE_IDLE_TIMEOUT: "0",
          API_TIMEOUT_MS: String(WAITING_HOOK_MS),
          CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS: String(WAITING_HOOK_MS),
        }).map(([name, value]) => ({ file: "settings.json", path: ["env", name], value })),
        vendor: {
          address: ANTHROPIC,
          // Brings back the shared prompt cache and three betas.
          restoring: [{ file: "settings.json", path: ["env", "_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL"], value: "1" }],
          lost: "Remote Control, Message Threads (so each call carries the whole conversation), your organisation's remote settings and policy, and Artifacts",
        },
      },
    ];
  },
  addressVariable: "ANTHROPIC_BASE_URL",
  overrideAddress: (address) =>
    `--settings '${JSON.stringify({ env: { ANTHROPIC_BASE_URL: address.replaceAll("'", "%27") } })}'`,
  nextStep: "Restart the sessions that are open.",
  obstacle: (read) =>
    valueAt(read("settings.json"), "disableAllHooks") === true
      ? "Remove disableAllHooks from settings.json."
      : undefined,
};

export const claude: Agent = {
  name: "claude",
  title: "Claude Code",
  aliases: ["claude-code"],
  environment: { own: /^CLAUDE(CODE|_.*)$/, needed: ["CLAUDE_CONFIG_DIR"] },
  running,
  calls,
  config,
};
