import { messageOf, type TurnSpec } from "@turngate/contracts";
import { type Gate, hasCode, type RunningTurn, withEndCode } from "@turngate/gate";
import { type Child, PASSED_SIGNALS, startChild } from "./child.ts";
import { describeEnding, type Ending, endAs, TIMED_OUT } from "./ending.ts";
import type { TurnEnv } from "./gateway-env.ts";
import { onSignals } from "./ignored-signals.ts";
import { guardNotesOf } from "./pauses.ts";
import { createWaitReport } from "./wait-report.ts";

const TURNGATE_FAILED = 125;
/** How long an interrupted wrapper goes on trying to tell the server. After that, the lease tells it. */
const FAREWELL_MS = 5000;

export interface Job {
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  turnEnv: TurnEnv;
  spec: TurnSpec;
  /** Whether our pids mean the same processes to the server. */
  onServersHost: boolean;
  /** What to tell the user once the turn has started, before the command has the terminal. */
  noticesOf?(turnId: string): Promise<string[]>;
}

/** Waits for a turn, runs the command in it, and says how this process should end. */
export async function wrap(gate: Gate, job: Job): Promise<Ending> {
  const report = createWaitReport();
  const leaving = new AbortController();
  let running: Child | undefined;
  let ending: Ending | undefined;
  let hasTimedOut = false;

  const onSignal = (signal: NodeJS.Signals): void => {
    if (running !== undefined) return void running.relay(signal);
    report.clear();
    const final = ending ?? signal;
    if (leaving.signal.aborted) endAs(final);
    ending = final;
    setTimeout(() => endAs(final), FAREWELL_MS);
    leaving.abort();
  };

  const onTurnAborted = ({ id, signal: { reason } }: RunningTurn): void => {
    if (running === undefined) return;
    if (hasCode(reason, "cancelled", "timed_out", "out_of_memory", "budget_exceeded")) {
      hasTimedOut = hasCode(reason, "timed_out");
      // An end for memory is told last, beneath whatever the command still prints.
      if (!hasCode(reason, "out_of_memory"))
        report.note(hasCode(reason, "cancelled") ? "The turn was asked to stop." : messageOf(reason));
      running.stop(gate, id, job.onServersHost);
    } else {
      report.note(`${messageOf(reason)} The command runs on, but is no longer counted.`);
    }
  };

  const work = async (turn: RunningTurn): Promise<void> => {
    report.clear();
    for (const notice of (await job.noticesOf?.(turn.id)) ?? []) report.note(notice);
    const turnEnv = await job.turnEnv(turn);
    leaving.signal.throwIfAborted();
    turn.signal.throwIfAborted();
    running = startChild(job.file, job.args, { ...job.env, ...turnEnv, TURNGATE_TURN_ID: turn.id });
    turn.signal.addEventListener("abort", () => onTurnAborted(turn));
    if (running.pid !== undefined && job.onServersHost) {
      turn.registerProcess(running.pid).catch((error) => {
        // A command that has already ended has nothing to register.
        if (running !== undefined) report.note(`The command's process is not registered: ${messageOf(error)}`);
      });
    }
    const { ended, whyNotStarted } = running;
    ending = await ended;
    running = undefined;
    if (ending === 0) return;
    if (typeof ending === "number" || ending === "SIGKILL")
      for (const note of await guardNotesOf(gate, turn.id)) report.note(note);
    throw (
      turn.signal.reason ??
      withEndCode("exit", new Error(whyNotStarted() ?? `The command failed: ${describeEnding(ending)}`))
    );
  };

  onSignals(PASSED_SIGNALS, onSignal);
  try {
    await gate.run(
      {
        ...job.spec,
        signal: leaving.signal,
        onWait: (waitingOn) => (waitingOn === null ? report.clear() : report.waiting(waitingOn)),
        onConnection: (connected) => {
          // While the command runs, the terminal is the command's.
          if (running === undefined) report.note(connected ? "The server is back." : "Lost the server. Trying again.");
        },
      },
      work,
    );
  } catch (error) {
    report.clear();
    // Past its grace, a turn ends without its work. The command is being killed, perhaps by this process alone.
    ending ??= await running?.ended;
    if (hasTimedOut) return TIMED_OUT;
    if (hasCode(error, "out_of_memory")) {
      report.note(messageOf(error));
      return "SIGKILL";
    }
    // A command that was told to stop may well exit with 0.
    if (ending !== undefined && hasCode(error, "budget_exceeded")) return ending || 1;
    if (ending !== undefined && !hasCode(error, "timed_out")) return ending;
    report.note(messageOf(error));
    return hasCode(error, "expired", "timed_out") ? TIMED_OUT : TURNGATE_FAILED;
  }
  return hasTimedOut ? TIMED_OUT : (ending ?? TURNGATE_FAILED);
}
