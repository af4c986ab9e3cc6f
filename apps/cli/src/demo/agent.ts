import { spawn } from "node:child_process";
import type { RunningTurn } from "@turngate/gate";

/** Holds some memory for a while. It also ends when its input closes, so it cannot outlive a killed demo. */
const PROGRAM = `
const [durationMs, bytes] = process.argv.slice(1).map(Number);
globalThis.held = Buffer.alloc(bytes, 1);
process.stdin.on("end", () => process.exit(1)).resume();
setTimeout(() => process.exit(0), durationMs);
`;

/** Runs a stand-in for an agent as the turn's process. Settles only once that process is gone. */
export async function runAgent(turn: RunningTurn, durationMs: number, bytes: number): Promise<void> {
  turn.signal.throwIfAborted();
  const child = spawn(process.execPath, ["-e", PROGRAM, String(durationMs), String(bytes)], {
    // Out of the terminal's group, so that Ctrl-C cancels its turn rather than failing it.
    detached: true,
    windowsHide: true,
    stdio: ["pipe", "ignore", "ignore"],
    signal: turn.signal,
  });
  // Both a failure to start and an abort go on to "close".
  const closed = new Promise((resolve) => child.on("error", () => undefined).on("close", resolve));
  // The registration only adds the memory reading and Force stop, and is refused if the process has already ended.
  if (child.pid !== undefined) await turn.registerProcess(child.pid).catch(() => undefined);
  if ((await closed) !== 0) throw new Error("The agent was stopped");
}
