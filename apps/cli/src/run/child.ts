import { type ChildProcess, spawn } from "node:child_process";
import { messageOf } from "@turngate/contracts";
import type { Gate } from "@turngate/gate";
import { say } from "../terminal/output.ts";
import { INHERITED_STDIO } from "./descriptors.ts";
import type { Ending } from "./ending.ts";
import { startGroupWitness } from "./group-witness.ts";
import { keepingIgnored } from "./ignored-signals.ts";
import { wakeFor } from "./pauses.ts";
import { startFailure } from "./start-failure.ts";
import { Stop } from "./stop.ts";

export const PASSED_SIGNALS: readonly NodeJS.Signals[] =
  process.platform === "win32"
    ? ["SIGINT", "SIGBREAK"]
    : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"];

export interface Child {
  /** Missing when the command could not be started. */
  pid: number | undefined;
  /** After a stop, it also waits for the processes that the command started. */
  ended: Promise<Ending>;
  /** Known once `ended` has resolved. */
  whyNotStarted(): string | undefined;
  /** Passes on a signal that this process received, unless the command received it too. */
  relay(signal: NodeJS.Signals): Promise<void>;
  /** Does what the stop of its turn asks for. */
  stop(gate: Gate, turnId: string, isRegistered: boolean): void;
}

/** Some commands, such as `timeout`, leave for a group of their own, which then has their pid for its id. */
function leadsGroup(pid: number | undefined): boolean {
  if (pid === undefined || process.platform === "win32") return false;
  try {
    return process.kill(-pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** The command stays in our process group, so that it keeps the terminal, and job control treats both as one. */
export function startChild(file: string, args: string[], env: NodeJS.ProcessEnv): Child {
  const witness = startGroupWitness(PASSED_SIGNALS);
  let child: ChildProcess | undefined;
  let stop: Stop | undefined;
  let whyNotStarted: string | undefined;
  const failedToStart = (error: unknown): Ending => {
    const { cause, exitCode } = startFailure(file, error);
    whyNotStarted = cause;
    say(`${file}: ${cause}`);
    return exitCode;
  };
  const ended = new Promise<Ending>((resolve, reject) => {
    child = spawn(...keepingIgnored(file, args), { stdio: ["inherit", "inherit", "inherit", ...INHERITED_STDIO], env });
    child.on("exit", (code, signal) => resolve(signal ?? code ?? 0));
    // Once it runs, an error only means that a signal could not be sent, and the turn must stay held.
    child.on("error", (error) => (child?.pid === undefined ? reject(error) : say(messageOf(error))));
  });
  return {
    pid: child?.pid,
    ended: ended
      .catch(failedToStart)
      .finally(() => stop?.done)
      .finally(witness.close),
    whyNotStarted: () => whyNotStarted,
    relay: async (signal) => {
      const [isShared, isLeader] = [await witness.sharedByGroup(signal), leadsGroup(child?.pid)];
      const received = isShared && !isLeader;
      // Once the command has ended, the signal is for what a stop still waits for.
      if (!received && !child?.kill(signal)) stop?.signal(signal);
      else if (child?.pid !== undefined) wakeFor(signal, received ? 0 : isLeader ? -child.pid : child.pid);
    },
    stop: (gate, turnId, isRegistered) => {
      if (child === undefined) return;
      stop ??= new Stop(gate, turnId, { child, isRegistered, terminate: () => child?.kill("SIGTERM") });
    },
  };
}
