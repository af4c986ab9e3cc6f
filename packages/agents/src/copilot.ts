import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import {
  type Agent,
  type Calls,
  type Config,
  type Env,
  EXIT_HOOK_MS,
  parseRecord,
  type Running,
  TELLING_HOOK_MS,
  textAt,
  WAITING_HOOK_MS,
  WRITTEN_BY_SETUP,
} from "./agent.ts";
import { valueAt } from "./config.ts";
import type { AgentEvent } from "./event.ts";

// Running

/** Each event has two names. Only under these does its payload say which it is. */
const TYPES = new Map<unknown, AgentEvent["type"]>([
  ["UserPromptSubmit", "prompt"],
  ["PreToolUse", "tool-start"],
  ["Notification", "asking"],
  ["PostToolUse", "tool-end"],
  ["PostToolUseFailure", "tool-end"],
  ["Stop", "stop"],
  ["ErrorOccurred", "subagent-end"],
  ["SessionEnd", "close"],
]);

/** The lines of its transcript that change what it is doing. */
const MARK = /^\{"type":"(abort|session\.error|permission\.(requested|completed)|user\.message|assistant\.turn_\w+)"/;
/** An abort cancels the questions that are open, and these may be written after it. */
const CANCELLED_QUESTION = /^\{"type":"permission\.completed".*"kind":"cancelled"/;

const sessionsOf = (env: Env): string => join(config.folder(env, homedir()), "session-state");
const transcriptOf = (session: string, env: Env): string => join(sessionsOf(env), session, "events.jsonl");

/**
 * The session that a subagent works for. One that another subagent started names only that, which has no folder. Its session is
 * then the one last written to, of those that the process has locked.
 */
function sessionAbove(parent: string, env: Env): string | undefined {
  const folder = sessionsOf(env);
  if (existsSync(join(folder, parent))) return parent;
  const writtenAtMs = (id: string): number => statSync(transcriptOf(id, env), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((id) => existsSync(join(folder, id, `inuse.${env.COPILOT_LOADER_PID}.lock`)))
    .sort((one, other) => writtenAtMs(other) - writtenAtMs(one))[0];
}

const running: Running = {
  hooks: [
    { event: "UserPromptSubmit", timeoutMs: WAITING_HOOK_MS },
    { event: "PreToolUse", timeoutMs: WAITING_HOOK_MS },
    { event: "Notification", matcher: "permission_prompt|elicitation_dialog", timeoutMs: TELLING_HOOK_MS },
    { event: "PostToolUse", timeoutMs: WAITING_HOOK_MS },
    { event: "PostToolUseFailure", timeoutMs: WAITING_HOOK_MS },
    { event: "Stop", timeoutMs: TELLING_HOOK_MS },
    { event: "ErrorOccurred", timeoutMs: TELLING_HOOK_MS },
    { event: "SessionEnd", timeoutMs: EXIT_HOOK_MS },
  ],
  decode(payload, env) {
    const [type, subagent] = [TYPES.get(payload.hook_event_name), textAt(payload, "agent_id")];
    // A subagent that fails has no `Stop`. Whether the agent's own error ends its turn, the transcript says.
    if (type === undefined || (type === "subagent-end" && subagent === undefined)) return undefined;
    // A notification names whoever asks, which may be a subagent.
    const parent = textAt(payload, "parent_agent_id") ?? textAt(payload, "sessionId");
    const session = parent === undefined ? textAt(payload, "session_id") : sessionAbove(parent, env);
    if (session === undefined) return undefined;
    // It wakes itself with a prompt when background work ends, and drops any note that is given with that one.
    const isOwnPrompt = type === "prompt" && textAt(payload, "prompt")?.startsWith("<system_notification>");
    return {
      type: isOwnPrompt ? "tool-start" : type,
      session,
      subagent,
      command: payload.tool_name === "Bash" ? textAt(payload, "tool_input", "command") : undefined,
      cwd: textAt(payload, "cwd"),
      record: transcriptOf(session, env),
      outcome: type === "close" && payload.reason === "error" ? "failed" : undefined,
    };
  },
  modeOf: (args) => (args.some((arg) => /^(-p|--prompt(=.*)?)$/s.test(arg)) ? "headless" : "interactive"),
  marks: (session) => [`COPILOT_AGENT_SESSION_ID=${session}`],
  progress: (message) => ({ type: "progress", message, temporary: true }),
  notice: (message) => ({ type: "progress", message }),
  note: (additionalContext) => ({ additionalContext }),
  refusal: (reason, of) => ({
    decision: "block",
    reason,
    ...(of === "command" && { permissionDecision: "deny", permissionDecisionReason: reason }),
  }),
  // No hook ends a turn that is interrupted, is refused a permission, or meets an error.
  readRecord(text) {
    const lines = text.trimEnd().split("\n");
    // A prompt that is taken back before its reply begins is cut from the transcript, which then ends with this line.
    const isTakenBack = /^\{"type":"session\.usage_checkpoint".*"rewind"/.test(lines.at(-1) ?? "");
    const line = isTakenBack
      ? lines.at(-1)
      : lines.findLast((each) => MARK.test(each) && !CANCELLED_QUESTION.test(each));
    const { type, timestamp, agentId } = parseRecord(line ?? "");
    const sinceMs = Date.parse(String(timestamp));
    if (type === "permission.requested") return { state: "asking", sinceMs };
    if (type === "permission.completed") return { state: "busy", sinceMs };
    if (agentId !== undefined) return undefined;
    if (type === "session.error") return { state: "idle", sinceMs, outcome: "failed" };
    return type === "abort" || isTakenBack ? { state: "idle", sinceMs, outcome: "cancelled" } : undefined;
  },
};

// Calls

const calls: Calls = {
  sessionHeaders: [],
};

// Config

function hooksFile(command: string): string {
  // It denies a tool whose hook exits with any other code than 0, so a shell stays to hide even a crash.
  const bash = `(${command}); exit 0`;
  const hooks = running.hooks.map(({ event, matcher, timeoutMs }) => [
    event,
    [{ type: "command", matcher, bash, timeoutSec: timeoutMs / 1000 }],
  ]);
  return `${JSON.stringify({ $comment: WRITTEN_BY_SETUP, version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
}

const config: Config = {
  folder: (env, home) => env.COPILOT_HOME || join(home, ".copilot"),
  hooksFile: "hooks/turngate.json",
  wiring: { ownFile: hooksFile },
  routes: () => ["Its calls are not routed: it takes another provider's address only from COPILOT_PROVIDER_BASE_URL."],
  nextStep: "Restart the sessions that are open.",
  obstacle(read) {
    const file = ["settings.json", "config.json"].find((each) => valueAt(read(each), "disableAllHooks") === true);
    return file && `Remove disableAllHooks from ${file}.`;
  },
};

export const copilot: Agent = {
  name: "copilot",
  title: "Copilot CLI",
  aliases: [],
  environment: { own: /^COPILOT_.*$/, needed: ["COPILOT_HOME"] },
  running,
  calls,
  config,
};
