import { parseField } from "./linux/formats.ts";
import type { Memory } from "./reading.ts";
import { MEASURING_TIMEOUT_MS, type RunProgram } from "./run-program.ts";

const LEVEL = "kern.memorystatus_vm_pressure_level";
const CRITICAL = 4;
/** The share of uncompressed memory at which macOS holds the file cache. It compresses rather than go below that. */
const KEPT_CACHE_SHARE = 1 / 7;
/** The share of pageable memory that the compressor may fill. The warning level begins near a half. */
const COMPRESSOR_SHARE = 0.6;
/** How many pages fit in one, until the compressor holds enough to tell, and at most: its count includes pages in swap. */
const RATIO = { assumed: 2, most: 3, knownFromShare: 0.01 };
/** How long a sample waits for a program, and how long the last answer stands in for one that is late. */
const ANSWER_MS = 1000;
const KEEP_MS = 5 * 60_000;

export function parsePressureLevel(text: string): number | null {
  const level = parseField(text, LEVEL);
  return level === 1 || level === 2 || level === 4 ? level : null;
}

/**
 * Room is what is free or purgeable, the file cache that macOS would give up, and what compression can still gain.
 * Inactive pages are not room: macOS keeps half of all pageable memory inactive, whatever programs hold. Nor is free
 * swap, since swap files are made on demand. Speculative pages are among the file-backed.
 */
export function parseVmStat(text: string, totalBytes: number, level: number | null = null): Memory | null {
  const pageBytes = Number(/page size of (\d{1,9}) bytes/.exec(text)?.[1]);
  const pages = (label: string): number => Number(new RegExp(`^${label}: +(\\d{1,15})\\.`, "m").exec(text)?.[1]);
  const [free, cached, anonymous] = [pages("Pages free"), pages("File-backed pages"), pages("Anonymous pages")];
  const [purgeable, compressor] = [pages("Pages purgeable"), pages("Pages occupied by compressor")];
  const uncompressed = free + cached + anonymous;
  const pageable = uncompressed + compressor;
  const ratio =
    compressor > RATIO.knownFromShare * pageable
      ? Math.min(RATIO.most, Math.max(1, pages("Pages stored in compressor") / compressor))
      : RATIO.assumed;
  const compressible = Math.min(anonymous - purgeable, (COMPRESSOR_SHARE * pageable - compressor) * ratio);
  const gain = level === CRITICAL ? 0 : Math.max(0, compressible) * (1 - 1 / ratio);
  const room = free + purgeable + Math.max(0, cached - KEPT_CACHE_SHARE * uncompressed) + gain;
  const availableBytes = Math.min(totalBytes, Math.round(room) * pageBytes);
  return Number.isNaN(availableBytes) ? null : { totalBytes, availableBytes };
}

/**
 * Gives a program's output, or its last one while it is late or cannot start for lack of memory: a sensor that slows
 * down under pressure must not read as no pressure. One runs at a time, and a late answer is kept for the next call.
 */
function outputOf(run: RunProgram, file: string, args: string[]): () => Promise<string> {
  let last = { text: "", atMs: -Infinity };
  let answered: Promise<void> | undefined;
  const ask = (resolve: () => void): void => {
    const timer = setTimeout(resolve, last.text === "" ? 5 * ANSWER_MS : ANSWER_MS);
    const keep = (text: string): void => void (last = { text, atMs: performance.now() });
    void run(file, args, MEASURING_TIMEOUT_MS)
      .then(keep, (error) => error.killed || error.code === "ENOMEM" || error.code === "EAGAIN" || keep(""))
      .finally(() => {
        clearTimeout(timer);
        answered = undefined;
        resolve();
      });
  };
  return async () => {
    await (answered ??= new Promise(ask));
    return performance.now() - last.atMs < KEEP_MS ? last.text : "";
  };
}

export interface MacosMemory {
  read(): Promise<{ level: number | null; memory: Memory | null }>;
  /** Runs one program rather than two, and takes the level to be as it was. */
  glance(): Promise<Memory | null>;
}

export function openMacosMemory(run: RunProgram, totalBytes: number): MacosMemory {
  const [sysctl, vmStat] = [outputOf(run, "/usr/sbin/sysctl", [LEVEL]), outputOf(run, "/usr/bin/vm_stat", [])];
  let level: number | null = null;
  return {
    async read() {
      const [levelText, pagesText] = await Promise.all([sysctl(), vmStat()]);
      level = parsePressureLevel(levelText);
      return { level, memory: parseVmStat(pagesText, totalBytes, level) };
    },
    glance: async () => parseVmStat(await vmStat(), totalBytes, level),
  };
}
