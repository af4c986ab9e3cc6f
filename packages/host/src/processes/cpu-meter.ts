import type { Listing, ProcessEntry } from "./process-table.ts";

/** CPU time is counted in ticks, so a mean reaches back past any sample that is younger than this. */
const MIN_SPAN_MS = 500;
/** A process that has only just begun is taken to be this old. */
const MIN_AGE_MS = 100;

/** The cores that some processes use together. */
export class CpuMeter {
  #usedMs = 0;
  readonly #marks: { atMs: number; usedMs: number }[] = [];

  get usedMs(): number {
    return this.#usedMs;
  }

  get hasBegun(): boolean {
    return this.#marks.length > 0;
  }

  begin(atMs: number): void {
    this.#marks.push({ atMs, usedMs: 0 });
  }

  add(cpuMs: number): void {
    this.#usedMs += cpuMs;
  }

  /** The mean since the last reading that is old enough, or since the beginning. */
  read(atMs: number): number {
    while (atMs - (this.#marks[1]?.atMs ?? atMs) >= MIN_SPAN_MS) this.#marks.shift();
    const [since = { atMs, usedMs: 0 }] = this.#marks;
    this.#marks.push({ atMs, usedMs: this.#usedMs });
    return (this.#usedMs - since.usedMs) / Math.max(MIN_AGE_MS, atMs - since.atMs);
  }
}

export const totalCpuMs = (entry: ProcessEntry): number => entry.cpuMs + entry.childrenCpuMs;

/**
 * The CPU time that processes have used between two listings. The kernel adds all of a child's time to the parent
 * that waits for it. That covers children that were never listed, but those that were must not count twice.
 */
export class CpuLedger {
  #before = new Map<number, ProcessEntry>();
  /** By parent, the time of ended children that it did not show yet. A listing is not taken in one instant. */
  #lateMs = new Map<number, number>();

  /** Gives nothing for a process that was not among the last `entries`. */
  advance(entries: readonly ProcessEntry[], listing: Listing): Map<ProcessEntry, number> {
    const countedMs = new Map<ProcessEntry, number>();
    for (const ended of this.#before.values()) {
      if (listing.find(ended)) continue;
      const line = new Set([ended]);
      for (const at of line) {
        const heir = listing.find(at);
        if (heir) countedMs.set(heir, (countedMs.get(heir) ?? 0) + totalCpuMs(ended));
        else line.add(this.#before.get(at.parentPid) ?? at);
      }
    }
    const usedMs = new Map<ProcessEntry, number>();
    const lateMs = new Map<number, number>();
    for (const entry of entries) {
      const before = this.#before.get(entry.pid);
      if (before?.startTime !== entry.startTime) continue;
      const gainedMs = Math.max(0, entry.childrenCpuMs - before.childrenCpuMs - (this.#lateMs.get(entry.pid) ?? 0));
      const unseenMs = gainedMs - (countedMs.get(entry) ?? 0);
      if (unseenMs < 0) lateMs.set(entry.pid, -unseenMs);
      usedMs.set(entry, Math.max(0, entry.cpuMs - before.cpuMs) + Math.max(0, unseenMs));
    }
    this.#before = new Map(entries.map((entry) => [entry.pid, entry]));
    this.#lateMs = lateMs;
    return usedMs;
  }
}
