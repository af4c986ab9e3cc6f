import { join } from "node:path";
import { type Agent, type Calls, type Config, type Running, textAt } from "./agent.ts";
import { valueAt } from "./config.ts";
import type { AgentEvent } from "./event.ts";
import { type Answer, type CallHook, pluginFile, throughPlugin } from "./plugin.ts";

// Running

interface PluginInput {
  directory: string;
  client: { tui: { showToast(toast: { body: { message: string; variant: string } }): Promise<unknown> } };
}

interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
}

interface Part {
  id?: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  callID?: string;
  state?: { error?: string };
}

/** Its own tools give `output`, and an MCP server's give `content`. */
interface ToolResult {
  output?: string;
  content?: Part[];
}

interface BusEvent {
  type: string;
  properties: { sessionID?: string; info?: { id: string; parentID?: string }; error?: { name?: string } };
}

function plugin(callHook: CallHook, { client, directory }: PluginInput) {
  const parents = new Map<string, string>();
  const outcomes = new Map<string, AgentEvent["outcome"]>();
  /** The sessions of the commands that have not come back, and the last notes on those that failed, by call. */
  const open = new Map<string, string>();
  const notes = new Map<string, string>();
  const notesKept = 100;
  let told: Promise<unknown> = Promise.resolve();

  const show = (message: string): void => {
    client.tui.showToast({ body: { message, variant: "info" } }).catch(() => undefined);
  };
  const rootOf = (id: string): string => (parents.has(id) ? rootOf(parents.get(id) as string) : id);

  const send = async (id: string, event: Partial<AgentEvent>): Promise<Answer> => {
    // A toast lasts 5 s, and nothing else on the screen shows that a prompt waits.
    let reminder: NodeJS.Timeout | undefined;
    const onWait = (message: string): void => {
      show(message);
      clearInterval(reminder);
      reminder = setInterval(show, 4000, message);
    };
    const subagent = parents.has(id) ? id : undefined;
    const answer = await callHook({ ...event, session: rootOf(id), subagent, cwd: directory }, { onWait });
    clearInterval(reminder);
    if (answer.notice) show(answer.notice);
    return answer;
  };

  // OpenCode does not await `event`, so a turn's end could otherwise be overtaken by the next prompt.
  const tell = (id: string, event: Partial<AgentEvent>) => (told = told.then(() => send(id, event)));
  /** Resolves with the note for the model, if there is one. */
  const ask = async (id: string, event: Partial<AgentEvent>): Promise<string | undefined> => {
    const { refusal, note } = await told.then(() => send(id, event));
    if (refusal) throw new Error(refusal);
    return note;
  };

  // There is no session until the first prompt, but the process is worth showing.
  void tell("new", { type: "open" });
  return {
    async "chat.message"({ sessionID }: { sessionID: string }, message: { parts: Part[] }): Promise<void> {
      const text = await ask(sessionID, { type: "prompt" });
      const last = text && message.parts.findLast(({ type }) => type === "text");
      // Parts are ordered by their ids, and a synthetic one is not shown as the user's words.
      if (last) message.parts.push({ ...last, id: `${last.id}t`, text, synthetic: true });
    },
    async "tool.execute.before"(
      { tool, sessionID, callID }: ToolCall,
      call: { args?: { command?: string } },
    ): Promise<void> {
      await ask(sessionID, {
        type: "tool-start",
        toolId: callID,
        command: tool === "bash" ? call.args?.command : undefined,
      });
      if (tool === "bash") open.set(callID, sessionID);
    },
    async "tool.execute.after"({ sessionID, callID }: ToolCall, result?: ToolResult): Promise<void> {
      open.delete(callID);
      const text = await ask(sessionID, { type: "tool-end", toolId: callID });
      if (!text || !result) return;
      if (result.content) result.content.push({ type: "text", text });
      else result.output = `${result.output ?? ""}\n\n${text}`;
    },
    // A command that is killed fails its call, with no `tool.execute.after`. This runs before each request, and stores nothing.
    async "experimental.chat.messages.transform"(
      _: unknown,
      { messages }: { messages: { parts: Part[] }[] },
    ): Promise<void> {
      for (const part of messages.flatMap(({ parts }) => parts)) {
        const { callID = "", state } = part;
        if (state?.error === undefined) continue;
        const id = open.get(callID);
        open.delete(callID);
        // It may also have been denied, so it is not reported as having run.
        const fresh = id && (await ask(id, { type: "working", toolId: callID }));
        if (fresh) notes.set(callID, fresh);
        const note = notes.get(callID);
        if (note && !state.error.endsWith(note)) part.state = { ...state, error: `${state.error}\n\n${note}` };
      }
      for (const callID of [...notes.keys()].slice(0, -notesKept)) notes.delete(callID);
    },
    async event({ event: { type, properties } }: { event: BusEvent }): Promise<void> {
      const { sessionID: id = "", info, error } = properties;
      if (type === "session.created" && info?.parentID) parents.set(info.id, info.parentID);
      if (type === "session.deleted" && info) parents.delete(info.id);
      if (type === "session.error") outcomes.set(id, error?.name === "MessageAbortedError" ? "cancelled" : "failed");
      if (type === "permission.asked" || type === "question.asked") await tell(id, { type: "asking" });
      if (type === "permission.replied" || type === "question.replied") await tell(id, { type: "working" });
      if (type !== "session.idle") return;
      for (const [callID, session] of open) if (session === id) open.delete(callID);
      const outcome = outcomes.get(id);
      outcomes.delete(id);
      await tell(id, { type: parents.has(id) ? "subagent-end" : "stop", outcome });
    },
    // `opencode run` exits as soon as it has answered. If it went before its end was told, it would seem to have died.
    async dispose(): Promise<void> {
      await told;
    },
  };
}

const running: Running = {
  ...throughPlugin,
  modeOf(args) {
    if (args.includes("run")) return "headless";
    return args.includes("serve") || args.includes("web") ? "shared" : "interactive";
  },
  marks: (_session, pid) => [`OPENCODE_PID=${pid}`],
};

// Calls

const calls: Calls = {
  sessionHeaders: ["x-opencode-parent-session-id", "x-opencode-session-id"],
};

// Config

const config: Config = {
  folder: (env, home) => env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode"),
  hooksFile: "plugins/turngate.js",
  wiring: { plugin: (command) => pluginFile("const Turngate =", plugin, command) },
  routes(read, env) {
    const file = read("opencode.jsonc") === undefined ? "opencode.json" : "opencode.jsonc";
    const usual = new Map([
      ["anthropic", env.ANTHROPIC_BASE_URL || "https://api.anthropic.com/v1"],
      ["openai", env.OPENAI_BASE_URL || "https://api.openai.com/v1"],
    ]);
    const chosen = textAt(read(file), "model")?.split("/")[0] ?? "anthropic";
    return [...new Set([chosen, ...Object.keys(valueAt(read(file), "provider") ?? {})])].flatMap((provider) => {
      const options = ["provider", provider, "options"];
      const path = [...options, "baseURL"];
      const otherwise = textAt(read(file), ...path) ?? usual.get(provider);
      const timeouts = [{ file, path: [...options, "headerTimeout"], value: false }];
      return otherwise === undefined ? [] : [{ provider, file, path, otherwise, timeouts }];
    });
  },
  nextStep: "Restart the sessions that are open.",
};

export const opencode: Agent = {
  name: "opencode",
  title: "OpenCode",
  aliases: ["opencode-ai"],
  environment: { own: /^OPENCODE(_.*)?$/, needed: ["OPENCODE_CONFIG_DIR"] },
  running,
  calls,
  config,
};
