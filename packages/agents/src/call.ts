import type { AgentEvent } from "./event.ts";

export const HOOK_PATH = "/hooks";

export const HOOK_BOUNDS = {
  /** Characters of a shell command that are looked at. */
  commandLength: 16_384,
  /** The server writes a line at least this often while a hook waits. */
  heartbeatMs: 5000,
} as const;

/** What `turngate hook` sends. Sent again after an outage, it finds the same turn. */
export interface HookCall extends AgentEvent {
  agent: string;
  /** The hook's own process and its parent, from which the server finds the agent's. */
  pid?: number;
  parentPid?: number;
  /** The variables that the agent gives its hooks say that it has no terminal. */
  isHeadless?: boolean;
  /** The turn of a `turngate run` around the agent. */
  outerTurnId?: string;
}

/** One line of the server's reply. A reply that ends before `isDone` was cut short. */
export interface HookLine {
  /** Why the hook waits. */
  waiting?: string;
  isDone?: boolean;
  /** Why the prompt or the command is not to run. */
  refusal?: string;
  /** What the model is to read. */
  note?: string;
  error?: string;
}
