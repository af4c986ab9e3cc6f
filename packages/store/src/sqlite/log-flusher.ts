import { type FileHandle, open } from "node:fs/promises";
import type { Changes } from "@turngate/contracts";

// A guess at what a commit adds to the log: a page for the table and each index, and more for many rows.
const PAGES_PER_COMMIT = 4;
const ROWS_PER_PAGE = 2;
const FLUSH_PAGES = 500;

/**
 * Writes the log to the disk in the background, about a megabyte at a time. A checkpoint must sync the log, on the thread
 * that commits, and would otherwise stall it while all eight megabytes are written.
 */
export class LogFlusher {
  readonly #logFile: string;
  #log: FileHandle | undefined;
  #unflushedPages = 0;
  #flushing: Promise<void> | undefined;

  constructor(databaseFile: string) {
    this.#logFile = `${databaseFile}-wal`;
  }

  noteCommit({ added, updated }: Changes): void {
    this.#unflushedPages += PAGES_PER_COMMIT + (added.length + updated.length) / ROWS_PER_PAGE;
    if (this.#unflushedPages < FLUSH_PAGES || this.#flushing !== undefined) return;
    this.#unflushedPages = 0;
    // Nothing depends on a flush. If the disk fails, the checkpoint finds out for itself.
    this.#flushing = this.#flush()
      .catch(() => undefined)
      .then(() => {
        this.#flushing = undefined;
      });
  }

  /** Closing a file drops the process's locks on it, but SQLite takes none on the log. */
  async close(): Promise<void> {
    await this.#flushing;
    await this.#log?.close().catch(() => undefined);
    this.#log = undefined;
  }

  async #flush(): Promise<void> {
    this.#log ??= await open(this.#logFile, "r+");
    await this.#log.datasync();
  }
}
