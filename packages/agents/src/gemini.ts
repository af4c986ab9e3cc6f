import { join } from "node:path";
import {
  type Agent,
  addedContext,
  type Calls,
  type Config,
  EXIT_HOOK_MS,
  parseRecord,
  type Running,
  TELLING_HOOK_MS,
  textAt,
  WAITING_FOR_ROOM,
  WAITING_FOR_TURN,
  WAITING_HOOK_MS,
} from "./agent.ts";
import { valueAt } from "./config.ts";
import type { AgentEvent } from "./event.ts";
import { untrustedFolder } from "./gemini-trust.ts";

// Running

const TYPES = new Map<unknown, AgentEvent["type"]>([
  ["BeforeAgent", "prompt"],
  ["BeforeTool", "tool-start"],
  ["Notification", "asking"],
  ["AfterTool", "tool-end"],
  ["AfterAgent", "stop"],
  ["SessionStart", "open"],
  ["SessionEnd", "close"],
]);

const running: Running = {
  hooks: [
    { event: "BeforeAgent", timeoutMs: WAITING_HOOK_MS, statusMessage: WAITING_FOR_TURN },
    { event: "BeforeTool", timeoutMs: WAITING_HOOK_MS, statusMessage: WAITING_FOR_ROOM },
    { event: "Notification", timeoutMs: TELLING_HOOK_MS },
    { event: "AfterTool", timeoutMs: WAITING_HOOK_MS },
    { event: "AfterAgent", timeoutMs: TELLING_HOOK_MS },
    { event: "SessionStart", timeoutMs: TELLING_HOOK_MS },
    { event: "SessionEnd", timeoutMs: EXIT_HOOK_MS },
  ],
  decode(payload) {
    const [type, session] = [TYPES.get(payload.hook_event_name), textAt(payload, "session_id")];
    if (type === undefined || session === undefined) return undefined;
    if (type === "asking" && payload.notification_type !== "ToolPermission") return undefined;
    return {
      type,
      session,
      command: payload.tool_name === "run_shell_command" ? textAt(payload, "tool_input", "command") : undefined,
      cwd: textAt(payload, "cwd"),
      record: textAt(payload, "transcript_path"),
    };
  },
  modeOf: (args) => (args.some((arg) => /^(-p|--prompt(=.*)?)$/s.test(arg)) ? "headless" : "interactive"),
  marks: () => ["GEMINI_CLI=1"],
  notice: (systemMessage) => ({ systemMessage }),
  note: addedContext,
  refusal: (reason) => ({ decision: "deny", reason }),
  // No hook fires on Esc, on Ctrl-C or on a refused permission. Each leaves this note, with no reply after it.
  // A prompt that was interrupted while it waited is written after its note. So is an earlier reply, again and under
  // the same id, once its interrupted command has ended.
  readRecord(text) {
    const lines = text.split("\n").filter((each) => /^\{"id":.*?"type":"gemini"|"Request cancelled\."/.test(each));
    // A map keeps each id where it first came.
    const line = [...new Map(lines.map((each) => [each.slice(0, each.indexOf(",")), each])).values()].at(-1);
    const { type, content, timestamp } = parseRecord(line ?? "");
    if (type !== "info" || content !== "Request cancelled.") return undefined;
    return { state: "idle", sinceMs: Date.parse(String(timestamp)), outcome: "cancelled" };
  },
};

// Calls

const calls: Calls = {
  sessionHeaders: [],
};

// Config

const config: Config = {
  folder: (env, home) => join(env.GEMINI_CLI_HOME || home, ".gemini"),
  hooksFile: "settings.json",
  variables: { file: ".env", path: [] },
  wiring: {
    // It shows a running hook's name, and has no message.
    handler: ({ timeoutMs, statusMessage }, command) => ({
      name: statusMessage ?? "turngate",
      type: "command",
      command,
      timeout: timeoutMs,
    }),
  },
  routes(read, env) {
    // Only these two logins call the address in the variable. With none chosen, it would take the variable for a login.
    const login = textAt(read("settings.json"), "security", "auth", "selectedType");
    if (login === undefined) {
      return [
        'Its calls are not routed, since it has no login yet. Start gemini, choose "Use Gemini API Key", and run this again.',
      ];
    }
    if (login !== "gemini-api-key" && login !== "gateway") {
      return [`Its calls are not routed: that needs an API key, and its login is "${login}".`];
    }
    // It reads only the first such file, so a new one would hide the key that is in the other.
    if (read(".env") === undefined && read("../.env") !== undefined) {
      return ["Its calls are not routed: first move its variables from ~/.env to ~/.gemini/.env."];
    }
    const variable = "GOOGLE_GEMINI_BASE_URL";
    const otherwise = env[variable] || "https://generativelanguage.googleapis.com";
    const timeouts = [{ file: ".env", path: ["GEMINI_API_HEADERS_TIMEOUT_MS"], value: String(WAITING_HOOK_MS) }];
    const route = { provider: "gemini", file: ".env", path: [variable], otherwise, timeouts, yieldsToEnv: true };
    return env[variable] ? [route, `To do: unset ${variable} in your shell, where it wins over the file.`] : [route];
  },
  addressVariable: "GOOGLE_GEMINI_BASE_URL",
  nextStep: "Restart the sessions that are open.",
  obstacleIn: untrustedFolder,
  obstacle: (read) =>
    valueAt(read("settings.json"), "hooksConfig", "enabled") === false
      ? "Set hooksConfig.enabled to true in settings.json."
      : undefined,
};

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  aliases: ["gemini-cli", "gemini.js"],
  environment: { own: /^GEMINI_(CLI|SESSION_ID)$/, needed: ["GEMINI_CLI_HOME"] },
  running,
  calls,
  config,
};
