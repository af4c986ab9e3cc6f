import type { Agent } from "./agent.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";

export type { Agent, Env, Hook, Route, Setting } from "./agent.ts";
export { HOOK_BOUNDS, HOOK_PATH, type HookCall, type HookLine } from "./call.ts";
export { valueAt } from "./config.ts";
export type { AgentEvent } from "./event.ts";
export { describeProcess, isShell, type ProcessDescription, startOf } from "./processes.ts";

/** Every hook loads this package, so it imports no library. */
export const AGENTS: readonly Agent[] = [claude, codex, opencode, gemini, copilot, pi];

/** Agents that turngate cannot wire, and knows only by name. */
const UNWIRED = ["aider", "goose", "amp", "cursor-agent", "qwen"];

/** Whether a program takes a prompt as its first argument. */
export const takesPrompt = (program: string): boolean => agentNamed(program) !== undefined || UNWIRED.includes(program);

export function agentNamed(name: unknown): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

/** Whether a program, a script or a package is one of the agents, such as `codex` or `@google/gemini-cli`. */
export function isAgentProgram(name: string): boolean {
  const last = name.slice(name.lastIndexOf("/") + 1);
  return AGENTS.some((agent) => agent.name === last || agent.aliases.includes(last));
}
