import { processKey } from "@turngate/contracts";
import { parseField } from "../linux/formats.ts";
import type { ProcessEntry } from "./process-table.ts";

const MIB = 2 ** 20;
/** The kernel walks every page to tell a proportional size, so the bytes that it is asked to walk are rationed. */
const WALKED_BYTES_PER_MS = 2 * MIB;
const MAX_CREDIT_BYTES = 4096 * MIB;
/** What the reading of a file costs, however small the process. */
const MIN_COST_BYTES = 32 * MIB;
/** A process this small is counted whole. */
const SMALL_BYTES = MIB;

export interface Resident {
  bytes: number;
  hasSharedMemory: boolean;
}

/** A process's proportional share (PSS) of its anonymous and shared memory. Kernels before 5.3 add its mapped files. */
export function parseProportionalBytes(rollup: string): number | null {
  const kib = parseField(rollup, "Pss_Anon") ?? parseField(rollup, "Pss");
  return kib === null ? null : (kib + (parseField(rollup, "Pss_Shmem") ?? 0)) * 1024;
}

/** Takes off each process's resident size the part that is other processes' share of it. */
export class SharedPages {
  readonly #readRollup: (pid: number) => Promise<string>;
  readonly #nowMs: () => number;
  #known = new Map<string, { othersBytes: number; atMs: number }>();
  #creditBytes = MAX_CREDIT_BYTES;
  #creditedAtMs = 0;

  constructor(readRollup: (pid: number) => Promise<string>, nowMs: () => number = () => performance.now()) {
    this.#readRollup = readRollup;
    this.#nowMs = nowMs;
  }

  async countOnce(entries: readonly ProcessEntry[], residents: (Resident | null)[]): Promise<(number | null)[]> {
    const atMs = this.#nowMs();
    const earnedBytes = (atMs - this.#creditedAtMs) * WALKED_BYTES_PER_MS;
    this.#creditBytes = Math.min(MAX_CREDIT_BYTES, this.#creditBytes + earnedBytes);
    this.#creditedAtMs = atMs;

    const bytesByPid = new Map(entries.map(({ pid }, index) => [pid, residents[index]?.bytes ?? 0]));
    const forkers = new Set(entries.filter(({ isFork }) => isFork).map(({ parentPid }) => parentPid));
    const sharers = entries.flatMap((entry, index) => {
      const { bytes = 0, hasSharedMemory = false } = residents[index] ?? {};
      if (bytes < SMALL_BYTES || !(entry.isFork || hasSharedMemory || forkers.has(entry.pid))) return [];
      // Until it has been read, a fork is taken to share all that it can: a peak that is too high would be learned.
      const othersBytes = entry.isFork ? Math.min(bytes, bytesByPid.get(entry.parentPid) ?? 0) : 0;
      return [{ entry, bytes, share: this.#known.get(processKey(entry)) ?? { othersBytes, atMs: -1 } }];
    });
    this.#known = new Map(sharers.map(({ entry, share }) => [processKey(entry), share]));

    for (const { entry, bytes, share } of sharers.sort((a, b) => a.share.atMs - b.share.atMs)) {
      if (this.#creditBytes <= 0) break;
      this.#creditBytes -= Math.max(bytes, MIN_COST_BYTES);
      const ownBytes = parseProportionalBytes(await this.#readRollup(entry.pid));
      // One that cannot be read counts whole, unless it has only ended since the last reading.
      if (ownBytes !== null || share.atMs < 0) share.othersBytes = Math.max(0, bytes - (ownBytes ?? bytes));
      share.atMs = atMs;
    }
    const shares = new Map(sharers.map(({ entry, share }) => [entry, share]));
    return entries.map((entry, index) => {
      const resident = residents[index];
      return resident ? Math.max(0, resident.bytes - (shares.get(entry)?.othersBytes ?? 0)) : null;
    });
  }
}
