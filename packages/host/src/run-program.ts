import { execFile } from "node:child_process";
import { promisify } from "node:util";

export type RunProgram = (file: string, args: string[]) => Promise<string>;

/** Runs a program with no shell and gives its output, which neither the locale nor the time zone may change. */
export async function runProgram(file: string, args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(file, args, {
    env: { ...process.env, LC_ALL: "C", TZ: "UTC" },
    timeout: 5000,
    killSignal: "SIGKILL",
    maxBuffer: 16 * 1024 * 1024,
  });
  return stdout;
}
