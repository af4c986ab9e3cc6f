import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { type Agent, agentNamed } from "@turngate/agents";
import { say } from "../terminal/output.ts";
import { PASSED_SIGNALS, startChild } from "./child.ts";
import type { Ending } from "./ending.ts";
import { onSignals } from "./ignored-signals.ts";

function isWired({ name, config }: Agent): boolean {
  try {
    const text = readFileSync(join(config.folder(process.env, homedir()), config.hooksFile), "utf8");
    return new RegExp(`\\bhook\\W+${name}\\b`).test(text);
  } catch {
    return false;
  }
}

/** The agent that this command starts, if it stays open between prompts and its hooks gate each of them. */
export function gatedByPrompt(file: string, args: string[]): Agent | undefined {
  const agent = agentNamed(basename(file));
  if (agent === undefined || !isWired(agent)) return undefined;
  const mode = agent.running.modeOf(args, {});
  const hasTerminal = process.getBuiltinModule("node:tty").isatty(0);
  return mode === "shared" || (mode === "interactive" && hasTerminal) ? agent : undefined;
}

/** A turn around such an agent would hold a slot while it is idle, and its prompts would wait for that slot. */
export function runWithoutTurn({ title }: Agent, file: string, args: string[]): Promise<Ending> {
  say(`${title} is gated prompt by prompt, so \`run\` takes no turn, and its options do not apply.`);
  const child = startChild(file, args, process.env);
  onSignals(PASSED_SIGNALS, (signal) => void child.relay(signal));
  return child.ended;
}
