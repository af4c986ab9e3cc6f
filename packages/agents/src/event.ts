import type { SessionEventType } from "@turngate/contracts";

/** What any agent's hook event comes to. It never holds a prompt's text. */
export interface AgentEvent {
  type: Exclude<SessionEventType, "abandon">;
  session: string;
  /** The subagent that it comes from, or is about. */
  subagent?: string;
  /** Pairs a tool's start with its end. */
  toolId?: string;
  /** The text of a shell command. */
  command?: string;
  cwd?: string;
  /** The file in which the agent records what it is doing. */
  record?: string;
  /** With `stop`: the subagents that are still at work, where the agent lists them. */
  subagents?: readonly string[];
  /** With `stop`, `end` and `close`. Default: completed. */
  outcome?: "failed" | "cancelled";
}
