import { fstatSync, readFileSync, readlinkSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import { isShell } from "@turngate/agents";

// A signal that the caller ignores must stay ignored, here and in the command. Node resets every signal before any
// program runs, and again in each child, so what the caller did is worked out from the traces that it leaves.

/** Shells name the program that they ran in `_`. GNU nohup also replaces a terminal on standard input with a file that cannot be read. */
function isUnderNohup(): boolean {
  if (basename(process.env._ ?? "") === "nohup") return true;
  try {
    if (fstatSync(0).rdev === statSync("/dev/null").rdev) readSync(0, Buffer.alloc(1));
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EBADF";
  }
}

/**
 * What the parent ignores and so has passed on. Some ignore a signal only for themselves: an interactive shell,
 * which puts each job in a group of its own, and a program that waits in system(3).
 */
function ignoredByParent(): NodeJS.Signals[] {
  if (process.platform !== "linux") return [];
  const statusOf = (pid: number | "self"): Record<string, string> =>
    Object.fromEntries(
      readFileSync(`/proc/${pid}/status`, "utf8")
        .split("\n")
        .map((line) => line.split(":\t")),
    );
  try {
    const { NSpgid, SigIgn = "0" } = statusOf(process.ppid);
    const isScript = isShell(basename(readlinkSync(`/proc/${process.ppid}/exe`))) && NSpgid === statusOf("self").NSpgid;
    const { signals } = process.getBuiltinModule("node:os").constants;
    const passedOn: NodeJS.Signals[] = isScript ? ["SIGHUP", "SIGINT", "SIGTERM", "SIGUSR1", "SIGUSR2"] : ["SIGHUP"];
    return passedOn.filter((name) => (BigInt(`0x${SigIgn}`) >> BigInt(signals[name] - 1)) & 1n);
  } catch {
    // The parent has ended, or is hidden from this user.
    return [];
  }
}

const IGNORED: ReadonlySet<NodeJS.Signals> = new Set([
  ...ignoredByParent(),
  ...(isUnderNohup() ? (["SIGHUP"] as const) : []),
]);
for (const signal of IGNORED) process.on(signal, () => undefined);

/** Listens for those of these signals that the caller does not ignore. */
export function onSignals(signals: readonly NodeJS.Signals[], listener: (signal: NodeJS.Signals) => void): void {
  for (const signal of signals) if (!IGNORED.has(signal)) process.on(signal, () => listener(signal));
}

/** What to spawn, so that the command ignores what the caller does. It keeps the pid of what is spawned. */
export function keepingIgnored(file: string, args: string[]): [file: string, args: string[]] {
  if (IGNORED.size === 0) return [file, args];
  const names = [...IGNORED].map((signal) => signal.slice(3)).join(" ");
  return ["/bin/sh", ["-c", `trap '' ${names}; exec "$@"`, "turngate", file, ...args]];
}
