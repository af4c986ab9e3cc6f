import { execFile } from "node:child_process";
import { promisify } from "node:util";

export type RunProgram = (file: string, args: string[], timeoutMs?: number) => Promise<string>;

/** For the programs that measure. They are slowest when memory is shortest, which is when their answer matters most. */
export const MEASURING_TIMEOUT_MS = 60_000;

/** Runs a program with no shell and gives its output, which neither the locale nor the time zone may change. */
export async function runProgram(file: string, args: string[], timeoutMs: number = 5000): Promise<string> {
  const { stdout } = await promisify(execFile)(file, args, {
    env: { ...process.env, LC_ALL: "C", TZ: "UTC" },
    timeout: timeoutMs,
    killSignal: "SIGKILL",
    maxBuffer: 16 * 1024 * 1024,
  });
  return stdout;
}
