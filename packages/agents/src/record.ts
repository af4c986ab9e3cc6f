import { constants, open } from "node:fs/promises";
import type { Activity } from "@turngate/contracts";
import { agentNamed } from "./index.ts";

/** A transcript grows without bound, and only its end says what the agent is doing. */
const TAIL_BYTES = 256 * 1024;

/** Empty for a file that cannot be read. */
async function readTail(path: string): Promise<string> {
  // Opening a named pipe would otherwise wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(() => undefined);
  if (file === undefined) return "";
  try {
    const { size } = await file.stat();
    const length = Math.min(size, TAIL_BYTES);
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, size - length);
    return buffer.toString("utf8", 0, bytesRead);
  } catch {
    return "";
  } finally {
    await file.close();
  }
}

/** What an agent's own file says that a session is doing, if it says anything. */
export async function readActivity(
  agent: string | undefined,
  session: string,
  path: string,
): Promise<Activity | undefined> {
  const activity = agentNamed(agent)?.running.readRecord?.(await readTail(path), session);
  return Number.isFinite(activity?.sinceMs) ? activity : undefined;
}
