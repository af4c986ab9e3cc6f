import type { Agent } from "./agent.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export type { Agent, Env, Hook, Route, Setting } from "./agent.ts";
export { HOOK_BOUNDS, HOOK_PATH, type HookCall, type HookLine } from "./call.ts";
export { valueAt } from "./config.ts";
export type { AgentEvent } from "./event.ts";
export { describeProcess, isShell, type ProcessDescription, startOf } from "./processes.ts";

/** Every hook loads this package, so it imports no library. */
export const AGENTS: readonly Agent[] = [claude, codex, opencode, gemini];

export function agentNamed(name: unknown): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}
