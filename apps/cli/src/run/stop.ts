import type { ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Gate } from "@turngate/gate";

/** How long a stop is put off for a server that does not say which kind it is. */
const ANSWER_MS = 2000;

const hasExited = (child: ChildProcess): boolean => child.exitCode !== null || child.signalCode !== null;

async function killTree(child: ChildProcess): Promise<void> {
  const { processes } = await import("@turngate/host");
  const root = await processes.identify(child.pid ?? 0);
  // Until its exit has been seen, the pid cannot be another process's.
  if (root !== null && !hasExited(child)) await processes.killTree(root);
}

/**
 * Stops the command of a turn that was asked to stop. A forced stop must not begin with `terminate`: a command that
 * died of it would hand its children to init, where the server, which is looking for them, could not find them.
 */
export async function stopCommand(
  gate: Pick<Gate, "get">,
  turnId: string,
  child: ChildProcess,
  terminate: () => void,
): Promise<void> {
  try {
    const turn = await Promise.race([gate.get(turnId), sleep(ANSWER_MS, undefined, { ref: false })]);
    if (turn?.stop === "forced") await killTree(child);
  } catch {
    // The command is told to stop all the same.
  }
  if (!hasExited(child)) terminate();
}
