import { closeSync, openSync, readSync } from "node:fs";

const MAX_OPEN = 256;
/** Nobody closes a process table, so its files close by themselves once it has stopped measuring. */
const CLOSE_AFTER_MS = 15_000;

/** Keeps the `stat` files of measured processes open, since opening one costs nearly as much as reading it. */
export class StatFiles {
  readonly #descriptors = new Map<number, number>();
  readonly #buffer = Buffer.allocUnsafe(4096);
  #timer: NodeJS.Timeout | undefined;

  /** `undefined` when it is not open, or its process has ended. An open file never tells of a later process with that pid. */
  read(pid: number): string | undefined {
    const descriptor = this.#descriptors.get(pid);
    if (descriptor === undefined) return undefined;
    try {
      return this.#buffer.toString("utf8", 0, readSync(descriptor, this.#buffer, 0, this.#buffer.length, 0));
    } catch {
      this.#close(pid, descriptor);
      return undefined;
    }
  }

  keepOnly(pids: readonly number[]): void {
    const kept = new Set(pids.slice(0, MAX_OPEN));
    for (const [pid, descriptor] of this.#descriptors) if (!kept.has(pid)) this.#close(pid, descriptor);
    for (const pid of kept) {
      try {
        if (!this.#descriptors.has(pid)) this.#descriptors.set(pid, openSync(`/proc/${pid}/stat`, "r"));
      } catch {
        // It has ended since it was listed.
      }
    }
    clearTimeout(this.#timer);
    if (kept.size > 0) this.#timer = setTimeout(() => this.keepOnly([]), CLOSE_AFTER_MS).unref();
  }

  #close(pid: number, descriptor: number): void {
    this.#descriptors.delete(pid);
    closeSync(descriptor);
  }
}
