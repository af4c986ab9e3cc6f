import type { Command } from "./arguments.ts";

interface Entry {
  name: string;
  summary: string;
  /** Loaded on use, so that a waiting `run` holds nothing of the server. */
  load(): Promise<{ command: Command }>;
  /** The exit code of every failure, for a command whose other codes belong to someone else. */
  failureCode?: number;
}

export const COMMANDS: readonly Entry[] = [
  { name: "setup", summary: "Gate the coding agents on this machine", load: () => import("./commands/setup.ts") },
  { name: "serve", summary: "Start the server", load: () => import("./commands/serve.ts") },
  { name: "stop", summary: "Stop the server", load: () => import("./commands/stop.ts") },
  {
    name: "run",
    summary: "Wait for a turn, then run a command",
    load: () => import("./commands/run.ts"),
    failureCode: 125,
  },
  { name: "batch", summary: "Run a command for each line of a list", load: () => import("./commands/batch.ts") },
  { name: "status", summary: "Show hosts, quotas and turns", load: () => import("./commands/status.ts") },
  { name: "top", summary: "Show memory and CPU by session", load: () => import("./commands/sessions/top.ts") },
  {
    name: "clean",
    summary: "End what dead sessions have left running",
    load: () => import("./commands/sessions/clean.ts"),
  },
  {
    name: "profiles",
    summary: "List or forget what has been learned of commands",
    load: () => import("./commands/sessions/profiles.ts"),
  },
  { name: "history", summary: "List turns, newest first", load: () => import("./commands/history/history.ts") },
  { name: "show", summary: "Show what happened to a turn", load: () => import("./commands/history/show.ts") },
  { name: "open", summary: "Open the dashboard, signed in", load: () => import("./commands/open.ts") },
  { name: "report", summary: "Show what history says about the limits", load: () => import("./commands/report.ts") },
  { name: "doctor", summary: "Check the sensors and the agents' wiring", load: () => import("./commands/doctor.ts") },
  { name: "settings", summary: "Show or change the settings", load: () => import("./commands/settings.ts") },
  {
    name: "providers",
    summary: "Add, list or remove the gateway's providers",
    load: () => import("./commands/providers/providers.ts"),
  },
  { name: "cooldown", summary: "List, set or clear cooldowns", load: () => import("./commands/cooldown.ts") },
  {
    name: "start-now",
    summary: "Start a waiting turn past every limit",
    load: () => import("./commands/controls/start-now.ts"),
  },
  {
    name: "cancel",
    summary: "End a waiting turn, or ask a running one to stop",
    load: () => import("./commands/controls/cancel.ts"),
  },
  {
    name: "force-stop",
    summary: "Kill a running turn's processes, or a thread's sessions",
    load: () => import("./commands/controls/force-stop.ts"),
  },
  { name: "hold", summary: "Set a waiting turn or thread aside", load: () => import("./commands/controls/hold.ts") },
  {
    name: "unhold",
    summary: "Put a held turn or thread back in line",
    load: () => import("./commands/controls/unhold.ts"),
  },
  { name: "update", summary: "Change a waiting turn", load: () => import("./commands/controls/update.ts") },
  { name: "move", summary: "Reorder a thread's waiting turns", load: () => import("./commands/controls/move.ts") },
  {
    name: "tokens",
    summary: "Replace the tokens, with no downtime",
    load: () => import("./commands/controls/tokens.ts"),
  },
  { name: "backup", summary: "Copy the store into one file", load: () => import("./commands/backup.ts") },
  { name: "store", summary: "Copy a SQLite store into PostgreSQL", load: () => import("./commands/store.ts") },
  {
    name: "hook",
    summary: "Gate an agent's prompts; `turngate setup` wires it",
    load: () => import("./hook/hook.ts"),
  },
  { name: "mcp", summary: "Serve MCP on standard input and output", load: () => import("./commands/mcp.ts") },
  {
    name: "demo",
    summary: "Watch stand-in agents queue on a scratch server",
    load: () => import("./commands/demo.ts"),
  },
];

export function overview(): string {
  const width = Math.max(...COMMANDS.map(({ name }) => name.length));
  return `Usage: turngate COMMAND [OPTIONS]

Decides when each agent's turn may start, so that many can share one machine.

Commands:
${COMMANDS.map(({ name, summary }) => `  ${name.padEnd(width)}  ${summary}`).join("\n")}

To look around:
  turngate demo

To gate the coding agents on this machine:
  turngate setup

To gate any command:
  turngate serve --max-running 2
  turngate run -- my-agent          (in other shells)

"turngate COMMAND --help" lists a command's options; "turngate --version" prints the version.`;
}
