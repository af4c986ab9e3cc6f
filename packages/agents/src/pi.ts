import { join } from "node:path";
import { type Agent, type Calls, type Config, type Running, textAt } from "./agent.ts";
import { valueAt } from "./config.ts";
import type { AgentEvent } from "./event.ts";
import { type Answer, type CallHook, pluginFile, throughPlugin } from "./plugin.ts";

// Running

interface Context {
  cwd: string;
  mode: string;
  hasUI: boolean;
  /** Present while pi works. Esc aborts it. */
  signal?: AbortSignal;
  model?: { baseUrl?: string };
  sessionManager: { getSessionId(): string };
  ui: { notify(message: string, level: "warning"): void; setWidget(key: string, lines: string[] | undefined): void };
  abort(): void;
}

interface Events {
  session_start: unknown;
  session_before_compact: unknown;
  session_shutdown: unknown;
  message_end: { message: { role: string; stopReason?: string } };
  context: unknown;
  before_provider_headers: { headers: Record<string, string> };
  tool_call: { toolName: string; toolCallId: string; input: { command?: string } };
  tool_result: { toolCallId: string; content: object[] };
  ui_prompt_start: unknown;
  ui_prompt_end: unknown;
  agent_settled: { aborted?: boolean };
}

interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  sendMessage(message: { customType: string; content: string; display: boolean }, how: { deliverAs: "steer" }): void;
}

/** pi blocks a tool whose handler throws, so nothing here may. */
function extension(callHook: CallHook, pi: Pi): void {
  let told: Promise<unknown> = Promise.resolve();
  let isAtWork = false;
  let outcome: AgentEvent["outcome"];

  /** A context throws once its session has been replaced, which a late answer may find. */
  const draw = (act: () => void): void => {
    try {
      act();
    } catch {
      // Nobody is left to read it.
    }
  };
  const warn = (context: Context, message: string): void =>
    draw(() => (context.hasUI ? context.ui.notify(message, "warning") : console.error(message)));

  /** Calls go out after all that was told before them, since pi does not await every event. */
  async function ask(context: Context, event: object, signal?: AbortSignal): Promise<Answer> {
    const { cwd, mode, sessionManager } = context;
    const whole = { ...event, session: sessionManager.getSessionId(), cwd };
    let hasWaited = false;
    const onWait = (message: string): void => {
      if (context.hasUI) draw(() => context.ui.setWidget("turngate", [message]));
      else if (!hasWaited) warn(context, message);
      hasWaited = true;
    };
    await told;
    const answer = await callHook(whole, { onWait, signal, env: { TURNGATE_PI_MODE: mode } });
    if (hasWaited) draw(() => context.ui.setWidget("turngate", undefined));
    if (answer.notice) warn(context, answer.notice);
    return answer;
  }
  const tell = (context: Context, event: Partial<AgentEvent>) => (told = ask(context, event).catch(() => undefined));

  /** It waits within pi's run, where the prompt is on the screen, Esc works, and `agent_settled` is sure to follow. */
  async function takeTurn(context: Context): Promise<void> {
    if (isAtWork || context.signal === undefined) return;
    isAtWork = true;
    const { refusal, note } = await ask(context, { type: "prompt" }, context.signal);
    if (note) pi.sendMessage({ customType: "turngate", content: note, display: true }, { deliverAs: "steer" });
    if (!refusal) return;
    warn(context, refusal);
    context.abort();
  }

  pi.on("session_start", (_, context) => void (context.hasUI && tell(context, { type: "open" })));
  pi.on("message_end", async ({ message: { role, stopReason } }, context) => {
    if (role === "assistant") outcome = stopReason === "error" ? "failed" : undefined;
    if (role === "user" || role === "custom") await takeTurn(context);
  });
  // For a run that begins with no message.
  pi.on("context", (_, context) => takeTurn(context));
  pi.on("session_before_compact", async (_, context) => {
    const { refusal } = await ask(context, { type: "compact" });
    if (refusal) warn(context, refusal);
    return refusal ? { cancel: true } : undefined;
  });
  pi.on("before_provider_headers", ({ headers }, { model, sessionManager }) => {
    if (model?.baseUrl?.includes("/gateway/")) headers["x-pi-session-id"] = sessionManager.getSessionId();
  });
  pi.on("tool_call", async ({ toolName, toolCallId: toolId, input }, context) => {
    const command = toolName === "bash" ? input.command : undefined;
    const { refusal } = await ask(context, { type: "tool-start", toolId, command }, context.signal);
    return refusal ? { block: true, reason: refusal } : undefined;
  });
  pi.on("tool_result", async ({ toolCallId: toolId, content }, context) => {
    const { note } = await ask(context, { type: "tool-end", toolId });
    return note ? { content: [...content, { type: "text", text: note }] } : undefined;
  });
  pi.on("ui_prompt_start", (_, context) => void (isAtWork && tell(context, { type: "asking" })));
  pi.on("ui_prompt_end", (_, context) => void (isAtWork && tell(context, { type: "working" })));
  pi.on("agent_settled", async ({ aborted }, context) => {
    isAtWork = false;
    await tell(context, aborted ? { type: "end", outcome: "cancelled" } : { type: "stop", outcome });
  });
  pi.on("session_shutdown", async (_, context) => void (await tell(context, { type: "close" })));
}

const running: Running = {
  ...throughPlugin,
  precedesCall: (payload) => payload.type === "compact",
  // It writes its name over its command line, so the extension passes the mode on.
  modeOf(args, env) {
    const mode = env.TURNGATE_PI_MODE ?? args[args.indexOf("--mode") + 1];
    return mode === "print" || mode === "json" || args.includes("-p") || args.includes("--print")
      ? "headless"
      : "interactive";
  },
  marks: (session) => [`PI_SESSION_ID=${session}`],
  progress: (waiting) => ({ waiting }),
};

// Calls

const calls: Calls = {
  sessionHeaders: ["x-pi-session-id"],
};

// Config

const ANTHROPIC = "https://api.anthropic.com";
const USUAL = new Map([
  ["anthropic", ANTHROPIC],
  ["openai", "https://api.openai.com/v1"],
]);

const config: Config = {
  folder: (env, home) => env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, () => home) || join(home, ".pi", "agent"),
  hooksFile: "extensions/turngate.js",
  wiring: { plugin: (command) => pluginFile("default", extension, command) },
  routes(read) {
    const file = "models.json";
    const chosen = textAt(read("settings.json"), "defaultProvider") ?? [];
    const timeouts = [{ file: "settings.json", path: ["httpIdleTimeoutMs"], value: 0 }];
    const vendor = {
      address: ANTHROPIC,
      restoring: [],
      lost: "Anthropic's message threads, so each call carries the whole conversation",
    };
    return [...new Set([chosen, Object.keys(valueAt(read(file), "providers") ?? {})].flat())].flatMap((provider) => {
      const path = ["providers", provider, "baseUrl"];
      const own = textAt(read(file), ...path);
      const otherwise = USUAL.get(provider) ?? own;
      return otherwise === undefined ? [] : [{ provider, file, path, otherwise, timeouts, vendor }];
    });
  },
  nextStep: "Restart the sessions that are open.",
};

export const pi: Agent = {
  name: "pi",
  title: "pi",
  aliases: ["pi-coding-agent", "pi-rpc"],
  environment: { own: /^(PI_.*|AI_AGENT|TURNGATE_PI_MODE)$/, needed: ["PI_CODING_AGENT_DIR"] },
  running,
  calls,
  config,
};
