import { TurngateError } from "./errors.ts";
import type { Activity, Ancestor, ProcessIdentity, ResourceUse } from "./host.ts";
import type { AtMost, Count, FilePath, Label, Name, Pid, Time } from "./values.ts";

export const SESSION_EVENTS = [
  /** The agent has started, and has no prompt yet. */
  "open",
  /** A prompt is about to be worked on. It waits for its turn. */
  "prompt",
  /** A tool is about to run. It waits if the session has no slot, or if its command is heavy. */
  "tool-start",
  "tool-end",
  /** The agent waits for a person. */
  "asking",
  /** The person has answered. */
  "working",
  "subagent-start",
  "subagent-end",
  /** The agent has answered. Its subagents may still be at work. */
  "stop",
  /** All of the session's work is over. */
  "end",
  /** The conversation is closed. The agent may live on with another. */
  "close",
  /** A hook that was kept waiting has gone, so what it waited for is not wanted. */
  "abandon",
] as const;
export type SessionEventType = (typeof SESSION_EVENTS)[number];

export const AGENT_MODES = ["interactive", "headless", "shared"] as const;
/** A `shared` process serves several terminals, so it stands for none of them. */
export type AgentMode = (typeof AGENT_MODES)[number];

export const WEIGHTS = ["heavy", "light", "unknown"] as const;
export type Weight = (typeof WEIGHTS)[number];

/** What the text of a shell command says of it. It holds none of the command's arguments. */
export interface CommandKind {
  profile: Name;
  label: Label;
  /** By the user's patterns, or else by the built-in list. */
  weight: Weight;
  /** A pattern of the user's gave the weight, so no measurement changes it. */
  isPinned?: boolean;
  /** The profiles of a script's commands, each as if it ran alone. */
  parts?: AtMost<200, readonly Name[]>;
  /** It hands its work to a daemon, so its own processes say little of its size. */
  usesDaemon?: boolean;
}

/** Whose event it is. With the process, the thread makes a session. */
export interface SessionSource {
  agent: Name;
  threadId: Name;
  /** The agent's name for people. */
  title: Name;
  mode?: AgentMode;
  project?: Name;
  cwd?: FilePath;
  /** The outermost launcher of the agent, or else the agent. Absent when it cannot be seen from the server. */
  process?: ProcessIdentity;
  agentProcess?: ProcessIdentity;
  /** Variables, as `NAME=value`, that the agent gives its commands. */
  marks?: AtMost<8, readonly Label[]>;
  /** The file in which the agent records what it is doing. */
  recordPath?: FilePath;
}

/** What any agent's hook event comes to. It may be late, repeated or lost. */
export interface SessionEvent {
  type: SessionEventType;
  source: SessionSource;
  /** The id for a turn or a tool that the event submits. With `abandon`, that of the one that was waited for. */
  id: Name;
  /** The subagent that it comes from, or is about. */
  subagent?: Name;
  /** With `stop`: the subagents that are still at work, where the agent lists them. */
  subagents?: AtMost<1000, readonly Name[]>;
  /** Pairs a tool's start with its end. */
  callId?: Name;
  command?: CommandKind;
  /** With `stop`, `end` and `close`. Default: completed. */
  outcome?: "failed" | "cancelled";
  /** What the agent's record said as the event came. */
  activity?: Activity;
  /** The agent's child that runs the hook, and so is no command. */
  hookPid?: Pid;
  /** The agent's process and those above it, and the turn that its environment names. */
  line?: AtMost<256, Ancestor[]>;
  outerTurnId?: Name;
}

/** The started work beneath which a process runs. */
export interface Owner {
  /** The parent for a turn that the process submits. */
  parentOfTurn: Name | null;
  /** The parent for a tool, which is the innermost tool around the process if there is one. */
  parentOfTool: Name | null;
  /** The label of the innermost session or turn, even one that is idle. */
  label: Label | null;
}

/** One process of a session, with all that it started. */
export interface ProcessStatus extends ResourceUse {
  pid: Pid;
  /** A command's label, or else the name of the largest program in it. */
  name: string;
  ageMs: number;
}

export interface CommandStatus extends ProcessStatus {
  /** A `quiet` one, such as a dev server, no longer counts as work. */
  state: "running" | "paused" | "quiet";
  /** The tool that holds room for it, if it is heavy. */
  toolId: Name | null;
}

/** A session, or a started turn that has registered a process. Its use is the sum of its parts. */
export interface SessionStatus extends ResourceUse {
  id: string;
  label: string;
  /** `null` unless the agent's hooks report it. */
  agent: Name | null;
  threadId: Name | null;
  project: Name | null;
  terminal: Name | null;
  /** An `ended` session has died, and is listed for its leftovers. */
  state: "idle" | "waiting" | "working" | "asking" | "ended";
  /** Its started turn, or else one that waits. */
  turnId: Name | null;
  pid: Pid | null;
  ageMs: number | null;
  /** The agent's own processes. Sessions that share them have an even share each. */
  own: ResourceUse;
  helpers: readonly ProcessStatus[];
  commands: readonly CommandStatus[];
  leftovers: readonly ProcessStatus[];
}

/** What has been learned of one kind of turn or command. */
export interface Profile {
  name: Name;
  /** How many measured runs are remembered. */
  runs: Count;
  usualBytes: number | null;
  largestBytes: number | null;
  cores: number | null;
  /** For an agent's shell command, what its measurements say. With `null`, the built-in list decides. */
  weight: "heavy" | "light" | null;
  lastRunAt: Time;
}

/** The command names its own process and turn in these, so that the server can tell when an agent runs it. */
export const CALLER_HEADERS = { pid: "x-turngate-caller-pid", turnId: "x-turngate-caller-turn" } as const;

export function refusalInside(label: string): TurngateError {
  return new TurngateError(
    "forbidden",
    `This command is the operator's, and was run from inside ${label}. Run it in another terminal, or allow this there with: turngate settings set agentsMayOperate=true`,
  );
}
