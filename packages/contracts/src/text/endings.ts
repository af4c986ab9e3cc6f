import type { Progress } from "../records.ts";
import type { EndReason } from "../turn.ts";
import { formatDuration } from "./format.ts";

/** The code and the sentence for each cause of an end. */
export const endReasons = {
  error: (): EndReason => ({ code: "error", message: "Its holder reported a failure" }),
  removed: (): EndReason => ({ code: "removed", message: "It was removed while it waited" }),
  stopped: (): EndReason => ({ code: "stopped", message: "It was asked to stop" }),
  forced: (by = "The operator"): EndReason => ({ code: "forced", message: `${by} forced it to stop` }),
  agentFailed: (): EndReason => ({ code: "error", message: "The agent failed, or its process ended" }),
  interrupted: (): EndReason => ({ code: "stopped", message: "Interrupted" }),
  runTimeout: (ms: number): EndReason => ({
    code: "run_timeout",
    message: `It ran for longer than ${formatDuration(ms)}`,
  }),
  idleTimeout: (ms: number): EndReason => ({
    code: "idle_timeout",
    message: `It showed no sign of work for ${formatDuration(ms)}`,
  }),
  budgetExceeded: (id: string, maxTokens: number): EndReason => ({
    code: "budget_exceeded",
    message: `Turn ${id} used more than its ${maxTokens} tokens`,
  }),
  waitTimeout: (): EndReason => ({ code: "wait_timeout", message: "It did not start within its wait timeout" }),
  holderLost: (): EndReason => ({ code: "holder_lost", message: "Its holder vanished" }),
  attemptsExhausted: (attempts: number): EndReason => ({
    code: "attempts_exhausted",
    message: `Its worker vanished, and it has had ${attempts} ${attempts === 1 ? "attempt" : "attempts"}`,
  }),
  parentEnded: (parentId: string): EndReason => ({
    code: "parent_ended",
    message: `Its parent, turn ${parentId}, stopped waiting for it`,
  }),
  deadlock: (): EndReason => ({
    code: "deadlock",
    message: "It needed a slot that only its own end could free: raise the limit",
  }),
};

export function stopReasonOf({ stop, stopReason, operatedBy }: Progress): EndReason | null {
  if (stop === undefined) return null;
  return stopReason ? { ...stopReason } : stop === "forced" ? endReasons.forced(operatedBy) : endReasons.stopped();
}

/** A reason is stored only if it says more than the outcome and the stop do. This gives it in either case. */
export function endReasonOf(progress: Progress): EndReason | null {
  const { outcome, endReason, startedWallMs } = progress;
  if (outcome === undefined || outcome === "completed") return null;
  if (endReason !== undefined) return { ...endReason };
  if (outcome === "expired") return endReasons.waitTimeout();
  if (outcome === "lost") return endReasons.holderLost();
  const unasked = outcome === "failed" ? "error" : startedWallMs === undefined ? "removed" : "stopped";
  return stopReasonOf(progress) ?? endReasons[unasked]();
}
