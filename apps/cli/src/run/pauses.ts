import { formatDuration } from "@turngate/contracts";
import type { Gate } from "@turngate/gate";

/** A server that is slow to explain a failure does not hold up the exit. */
const EXPLAIN_MS = 2000;

/**
 * A process that the guard has paused takes no signal but a kill until it goes on. So a signal that asks for an end is
 * followed by this, as a shell does for a stopped job. `pid` is as for kill(2).
 */
export function wakeFor(signal: NodeJS.Signals, pid: number): void {
  if (process.platform === "win32" || signal.startsWith("SIGUSR")) return;
  try {
    process.kill(pid, "SIGCONT");
  } catch {
    // It has ended.
  }
}

/** What the guard did beneath a command that has failed, which sees only that a child was slow or was killed. Never rejects. */
export function guardNotesOf(gate: Gate, turnId: string): Promise<string[]> {
  const ask = async (): Promise<string[]> => {
    const { pausedMs, stopReason } = await gate.get(turnId);
    if (!pausedMs || stopReason !== null) return [];
    const acts = (await gate.status()).hosts.flatMap(({ guard }) => guard?.acts ?? []);
    const ended = acts.filter((each) => each.turnId === turnId && each.act === "ended").reverse();
    if (ended.length > 0) return ended.map(({ message }) => `${message}.`);
    return [`The command was paused for ${formatDuration(pausedMs)}, because the machine was short of memory.`];
  };
  const late = new Promise<string[]>((resolve) => setTimeout(resolve, EXPLAIN_MS, []).unref());
  return Promise.race([ask().catch(() => []), late]);
}
