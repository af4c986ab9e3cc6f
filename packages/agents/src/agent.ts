import { type Activity, type AgentMode, isJsonObject } from "@turngate/contracts";
import type { AgentEvent } from "./event.ts";

export type Env = Readonly<Record<string, string | undefined>>;
export type Payload = Readonly<Record<string, unknown>>;

/** One event to wire to `turngate hook NAME`. */
export interface Hook {
  event: string;
  /** The tools that it is for, in the agent's own pattern syntax. Default: all. */
  matcher?: string;
  timeoutMs: number;
  /** What the agent shows while the hook runs. Only a hook that may wait has one. */
  statusMessage?: string;
}

/** How an agent's prompts are gated. */
export interface Running {
  /** The first is that of a prompt. */
  hooks: readonly Hook[];
  /** `undefined` for an event that says nothing about a turn. */
  decode(payload: Payload, env: Env): AgentEvent | undefined;
  /** Whether an event that belongs to no turn comes before a call to the provider, and can stop it as it can a prompt. */
  precedesCall?(payload: Payload): boolean;
  /** By the agent's command line, or by the variables that it gives its hooks. */
  modeOf(args: readonly string[], env: Env): AgentMode;
  /** Variables, as `NAME=value`, that the agent gives its shell commands. An orphan that has one is known for theirs. */
  marks(session: string, pid: number): string[];
  /** A line that a waiting hook prints each time its reason or its place changes, where the agent shows such lines. */
  progress?(message: string): object;
  /** The hook's output that shows the user a message, and lets the agent go on. */
  notice(message: string): object;
  /** The hook's output that drops a prompt or a command which was removed while it waited. */
  refusal(message: string, of: "prompt" | "command"): object;
  /** The hook's output that has the model read a note, with the prompt or the tool's result that the payload tells of. */
  note(message: string, payload: Payload): object;
  /** Reads the end of the file that an event names as its `record`. */
  readRecord?(text: string, session: string): Activity | undefined;
}

/** How an agent's calls to its provider name their session. Names are in lower case, and the first one present counts. */
export interface Calls {
  sessionHeaders: readonly string[];
  /** Where its calls to an MCP server name their session, within `_meta`. */
  sessionInMcpMeta?: readonly string[];
}

/** A value in one of an agent's files. The name of the file tells its format: JSON, TOML or `.env`. */
export interface Setting {
  file: string;
  path: readonly string[];
  value: unknown;
}

/** What a file in the agent's folder holds, or `undefined` if there is none. */
export type ReadFile = (file: string) => unknown;

/** Where an agent keeps the address of a provider. */
export interface Route {
  provider: string;
  file: string;
  path: readonly string[];
  /** The address that the agent calls when the file names none. */
  otherwise: string;
  /** What makes the agent wait longer for a reply's headers. */
  timeouts?: readonly Setting[];
  /** The agent's environment wins over the file. Otherwise the file would overrule a variable that names another vendor. */
  yieldsToEnv?: boolean;
  /** How the agent differs at any address but its vendor's own: the settings that make up for it, and what stays lost. */
  vendor?: { address: string; restoring: readonly Setting[]; lost: string };
}

/** Where and how an agent is set up. Files are named from `folder`. */
export interface Config {
  folder(env: Env, home: string): string;
  /** The file that wires the hooks. */
  hooksFile: string;
  /** Where its files set environment variables for it, such as a proxy's. */
  variables?: Omit<Setting, "value">;
  /** What `hooksFile` holds: an entry for each hook among the user's, or a program or a list of hooks that is all turngate's. */
  wiring:
    | { handler(hook: Hook, command: string): object }
    | { plugin(command: readonly string[]): string }
    | { ownFile(command: string): string };
  /** Has the agent show the output of a shell command. */
  statusLine?(command: string): Setting;
  /** A text in the list tells the user of calls that its files cannot route. */
  routes(read: ReadFile, env: Env): (Route | string)[];
  /** The variable in which the agent's hooks see the address that its session calls. */
  addressVariable?: string;
  /** The arguments that make one session call an address, whatever its files say. */
  overrideAddress?(address: string): string;
  /** What the user must do before new hooks run. */
  nextStep: string;
  /** The fix, if the user's own settings keep the hooks from running. */
  obstacle?(read: ReadFile): string | undefined;
  /** The cause and the fix, if the agent runs no hook when it is started in this folder. */
  obstacleIn?(folder: string, read: ReadFile, env: Env): string | undefined;
  /** For an agent that runs no hook until the user trusts it: whether they have trusted the prompt's hook at this place. */
  trusts?(read: ReadFile, group: number, handler: number): boolean;
}

/** All that is particular to one agent. */
export interface Agent {
  /** Its program, its profile, and the argument of `turngate hook`. */
  name: string;
  title: string;
  /** What else its process may be called: its package, or its script. */
  aliases: readonly string[];
  /** The variables that it gives its children, which a server must not inherit, and those that a server needs for its sake. */
  environment: { own: RegExp; needed: readonly string[] };
  running: Running;
  calls: Calls;
  config: Config;
}

/** An agent goes ahead when a hook times out, so one that may wait is given a day. */
export const WAITING_HOOK_MS = 86_400_000;
/** Longer than a hook takes to start a server and give up on it. One that is killed sooner leaves its slot held. */
export const TELLING_HOOK_MS = 120_000;
/** The hook of a session's end starts no server, and must not keep the agent from exiting. */
export const EXIT_HOOK_MS = 10_000;

/** By this, `setup` knows a file that is all its own. */
export const WRITTEN_BY_SETUP = "Written by `turngate setup`, and removed by `turngate setup --remove`.";

export const WAITING_FOR_TURN = "turngate: waiting for a turn (`turngate status` says why)";
export const WAITING_FOR_ROOM = "turngate: waiting for room to run this (`turngate status` says why)";

/** The text at a path in a payload, if there is any. */
export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = path.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
  return typeof found === "string" && found !== "" ? found : undefined;
}

export const addedContext: Running["note"] = (additionalContext, payload) => ({
  hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext },
});

/** A record may be read while it is half written. */
export function parseRecord(text: string): Payload {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}
