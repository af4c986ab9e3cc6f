import { type ChildProcess, spawn } from "node:child_process";
import { BOUNDS, cut, messageOf, plain, TurngateError } from "@turngate/contracts";
import { type Gate, hasCode, type RunningTurn, withEndCode } from "@turngate/gate";
import { INHERITED_STDIO } from "../run/descriptors.ts";
import { describeEnding, type Ending } from "../run/ending.ts";
import type { TurnEnv } from "../run/gateway-env.ts";
import { keepingIgnored } from "../run/ignored-signals.ts";
import { guardNotesOf, wakeFor } from "../run/pauses.ts";
import { startFailure } from "../run/start-failure.ts";
import { Stop } from "../run/stop.ts";
import type { Progress } from "./progress.ts";

/** Something that a job left behind may hold its output open for ever. */
const LAST_OUTPUT_MS = 500;

/** A job ran, and did not exit with 0. */
export class JobFailure extends Error {
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(describeEnding(ending));
    this.ending = ending;
  }
}

export function commandFor(template: string[], line: string): string[] {
  if (!template.some((word) => word.includes("{}"))) return [...template, line];
  return template.map((word) => word.replaceAll("{}", () => line));
}

export function labelFor(template: string, line: string): string {
  return cut(plain(template.replaceAll("{}", () => line)), BOUNDS.labelLength);
}

function signalJob(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (process.platform === "win32" || child.pid === undefined) child.kill();
    else if (process.kill(-child.pid, signal)) wakeFor(signal, -child.pid);
  } catch {
    // It ended a moment ago.
  }
}

interface Setting {
  gate: Gate;
  env: NodeJS.ProcessEnv;
  turnEnv: TurnEnv;
  onServersHost: boolean;
  /** Where the jobs' standard output goes. */
  stdout: 1 | 2;
  progress: Progress;
}

/** Each job leads a process group, so it gets a signal once, from here, whoever sent it and however. */
export class Jobs {
  readonly #setting: Setting;
  readonly #running = new Set<ChildProcess>();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  signal(signal: NodeJS.Signals): void {
    for (const child of this.#running) signalJob(child, signal);
  }

  /** Resolves if the command exits with 0. */
  async run([file = "", ...args]: string[], turn: RunningTurn): Promise<void> {
    const { gate, env, turnEnv, onServersHost, stdout, progress } = this.#setting;
    const variables = await turnEnv(turn);
    turn.signal.throwIfAborted();
    const child = spawn(...keepingIgnored(file, args), {
      stdio: ["ignore", progress.covers(stdout) ? "pipe" : stdout, progress.covers(2) ? "pipe" : 2, ...INHERITED_STDIO],
      env: { ...env, ...variables, TURNGATE_TURN_ID: turn.id },
      detached: process.platform !== "win32",
    });
    const exited = new Promise<Ending>((resolve, reject) => {
      child.on("exit", (code, signal) => resolve(signal ?? code ?? 0));
      child.on("error", (error) => {
        if (child.pid === undefined) reject(withEndCode("exit", new Error(startFailure(file, error).cause)));
      });
    });
    const closed = new Promise((resolve) => child.on("close", resolve));
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", progress.output);
    this.#running.add(child);
    let stop: Stop | undefined;
    const terminate = (): void => signalJob(child, "SIGTERM");
    turn.signal.addEventListener("abort", () => {
      const { reason } = turn.signal;
      if (!this.#running.has(child) || !(reason instanceof TurngateError)) return;
      if (hasCode(reason, "cancelled", "timed_out", "out_of_memory", "budget_exceeded"))
        stop = new Stop(gate, turn.id, { child, isRegistered: onServersHost, terminate });
      else progress.note(`${reason.message} The job runs on, but is no longer counted.`);
    });
    if (child.pid !== undefined && onServersHost) {
      turn.registerProcess(child.pid).catch((error) => {
        if (this.#running.has(child)) progress.note(`A job's process is not registered: ${messageOf(error)}`);
      });
    }
    const ending = await exited.finally(() => stop?.done).finally(() => this.#running.delete(child));
    await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, LAST_OUTPUT_MS).unref())]);
    if (ending === 0) return;
    if (typeof ending === "number" || ending === "SIGKILL")
      for (const note of await guardNotesOf(gate, turn.id)) progress.note(note);
    throw withEndCode("exit", new JobFailure(ending));
  }
}
