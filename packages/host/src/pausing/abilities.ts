import { execFile } from "node:child_process";
import { promisify } from "node:util";

const TIMEOUT_MS = 5000;

export interface GuardAbilities {
  canPause: boolean;
  /** Whether a command can be made the kernel's first choice to kill. `null` except on Linux with a shell. */
  canRaiseOomScore: boolean | null;
}

const succeeds = (script: string): Promise<boolean> =>
  promisify(execFile)("/bin/sh", ["-c", script], { env: { PATH: "/usr/bin:/bin" }, timeout: TIMEOUT_MS }).then(
    () => true,
    () => false,
  );

/** Tries, in a shell of its own, what the watchdog and the pauser need. Nothing is paused without a watchdog. */
export async function tryGuardAbilities(): Promise<GuardAbilities> {
  const { platform } = process;
  const canPause = platform !== "win32" && (await succeeds("sleep 0 && kill -s CONT $$"));
  const canRaiseOomScore =
    platform === "linux" && canPause ? await succeeds("echo 1000 > /proc/$$/oom_score_adj") : null;
  return { canPause, canRaiseOomScore };
}
