import type { spawn as Spawn } from "node:child_process";
import { SESSION_EVENTS } from "@turngate/contracts";
import { type Running, textAt, WRITTEN_BY_SETUP } from "./agent.ts";

/** One line of what `turngate hook` prints for a plugin. */
export interface Answer {
  waiting?: string;
  notice?: string;
  refusal?: string;
  note?: string;
}

interface HookOptions {
  onWait(message: string): void;
  /** Gives up the wait. */
  signal?: AbortSignal;
  env?: Record<string, string>;
}

/** Sends an event to `turngate hook`. It never rejects: if that cannot be run, the first answer has a notice. */
export type CallHook = (event: object, options: HookOptions) => Promise<Answer>;

/** Its source is copied into each plugin, so it may use nothing but its arguments. */
function hookCaller(spawn: typeof Spawn, [program = "", ...args]: readonly string[]): CallHook {
  let hasWarned = false;
  const run: CallHook = (event, { onWait, signal, env }) =>
    new Promise((resolve, reject) => {
      const hook = spawn(program, args, { stdio: "pipe", signal, env: { ...process.env, ...env } });
      let answer: Answer = {};
      let rest = "";
      hook.on("error", reject).on("close", (code) => (code === 0 ? resolve(answer) : reject(new Error())));
      hook.stdout.setEncoding("utf8").on("data", (chunk) => {
        const lines = (rest + chunk).split("\n");
        rest = lines.pop() ?? "";
        try {
          for (const line of lines.filter((each) => each.startsWith("{"))) {
            answer = JSON.parse(line);
            if (answer.waiting) onWait(answer.waiting);
          }
        } catch (error) {
          reject(error);
        }
      });
      hook.stderr.on("data", (chunk) => {
        if (String(chunk).startsWith("turngate")) onWait(String(chunk).trim());
      });
      hook.stdin.on("error", () => undefined).end(JSON.stringify(event));
    });
  return (event, options) =>
    run(event, options).catch(() => {
      if (hasWarned || options.signal?.aborted) return {};
      hasWarned = true;
      return { notice: "turngate cannot be run, so prompts are not gated" };
    });
}

/**
 * The whole of a plugin's file. `command` is the program and arguments that run `turngate hook`. The source of `plugin` is
 * copied, so it may use nothing but its arguments.
 */
export function pluginFile(
  exported: string,
  plugin: (callHook: CallHook, host: never) => unknown,
  command: readonly string[],
): string {
  return `// ${WRITTEN_BY_SETUP}
import { spawn } from "node:child_process";

export ${exported} async (host) => (${plugin})((${hookCaller})(spawn, ${JSON.stringify(command)}), host);
`;
}

/** A plugin takes the place of hooks, and speaks turngate's own terms. */
export const throughPlugin: Omit<Running, "modeOf" | "marks"> = {
  hooks: [],
  decode(payload) {
    const [type, session] = [SESSION_EVENTS.find((each) => each === payload.type), textAt(payload, "session")];
    if (type === undefined || type === "abandon" || session === undefined) return undefined;
    return {
      type,
      session,
      subagent: textAt(payload, "subagent"),
      toolId: textAt(payload, "toolId"),
      command: textAt(payload, "command"),
      cwd: textAt(payload, "cwd"),
      outcome: payload.outcome === "failed" || payload.outcome === "cancelled" ? payload.outcome : undefined,
    };
  },
  notice: (notice) => ({ notice }),
  note: (note) => ({ note }),
  refusal: (refusal) => ({ refusal }),
};
