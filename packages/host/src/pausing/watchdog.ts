import { type ChildProcess, spawn } from "node:child_process";

/** Less than ten seconds, and well above the time between two samples. */
const RELEASE_AFTER_S = 7;
export const REPEAT_AFTER_MS = 2000;

/** Each line that it reads lists all that are paused. It lets them go on when its input ends, or no next line comes in time. */
const SCRIPT = `trap '' HUP INT
while read -r line; do
  [ -z "$timer" ] || kill "$timer"
  pids=$line timer=
  [ -z "$pids" ] || { (sleep ${RELEASE_AFTER_S}; kill -s CONT $pids) & timer=$!; }
done
[ -z "$pids" ] || { kill -s CONT $pids; kill "$timer"; }`;

/**
 * No pause outlives the guard. This shell runs in a session of its own, takes about a megabyte, and needs nobody to
 * restart it: it acts when this process dies, however it dies, and when it hangs.
 */
export class Watchdog {
  #shell: ChildProcess | undefined;
  #told = { line: "", atMs: -Infinity };

  /** Call before any of them is stopped, in the order in which they are to go on. False if nobody would release them. */
  watch(pids: readonly number[]): boolean {
    const line = pids.join(" ");
    const isFresh = this.#shell !== undefined && performance.now() - this.#told.atMs < REPEAT_AFTER_MS;
    return (line === this.#told.line && (line === "" || isFresh)) || this.#tell(line);
  }

  /** Puts the release off, unless it has already come. */
  putOff(): void {
    const { line, atMs } = this.#told;
    if (line !== "" && performance.now() - atMs < 1000 * RELEASE_AFTER_S) this.#tell(line);
  }

  #tell(line: string): boolean {
    const shell = (this.#shell ??= this.#start());
    this.#told = { line, atMs: performance.now() };
    if (line === "") this.#shell = undefined;
    shell?.stdin?.[line === "" ? "end" : "write"](`${line}\n`);
    return shell !== undefined;
  }

  #start(): ChildProcess | undefined {
    try {
      const shell = spawn("/bin/sh", ["-c", SCRIPT], {
        detached: true,
        stdio: ["pipe", "ignore", "ignore"],
        env: { PATH: "/usr/bin:/bin" },
      });
      const forget = (): void => void (this.#shell === shell && (this.#shell = undefined));
      shell.on("error", forget).on("exit", forget).unref();
      shell.stdin?.on("error", forget);
      return shell.pid === undefined ? undefined : shell;
    } catch {
      // There may be too little memory left to start anything.
      return undefined;
    }
  }
}
