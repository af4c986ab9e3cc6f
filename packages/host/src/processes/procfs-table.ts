import { closeSync, openSync, readSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { parseField } from "../linux/formats.ts";
import { type ProcessEntry, type ProcessTable, stateOf } from "./process-table.ts";
import { type Resident, SharedPages } from "./shared-pages.ts";
import { StatFiles } from "./stat-files.ts";

const SLICE_MS = 2;
const MAX_FILE_BYTES = 64 * 1024;
const GONE_OR_HIDDEN = new Set(["ENOENT", "ESRCH", "EACCES", "EPERM"]);
/** The kernel shows times at 100 ticks a second, whatever its own rate. */
const TICK_MS = 10;
/** Good enough for a size that is only compared with its last value. */
const USUAL_PAGE_BYTES = 4096;
/** Of the fifty that follow the name. */
const STAT_FIELDS_USED = 22;
/** A kernel thread is not read again for this long, unless its pid has been missing from a listing. */
const PASS_OVER_MS = 10_000;
const PF_FORKNOEXEC = 0x40;
const PF_KTHREAD = 0x200000;

/** The name of a terminal's device number. Pseudo-terminals have the major numbers from 136. */
function terminalOf(device: number): string | undefined {
  const [major, minor] = [(device >> 8) & 0xfff, (device & 0xff) | ((device >> 12) & 0xfff00)];
  if (major >= 136 && major <= 143) return `pts/${(major - 136) * 256 + minor}`;
  return major === 4 ? `tty${minor}` : undefined;
}

/** The start time counts ticks since boot, so it takes the boot's id to be unique. */
export function parseProcessStat(text: string, bootId: string, uptimeMs: number): ProcessEntry | null {
  // The name may hold spaces, parentheses and newlines; nothing after it holds a parenthesis.
  const pid = /^(\d{1,10}) \(/.exec(text)?.[1];
  const nameEnd = text.lastIndexOf(")");
  const fields = text.slice(nameEnd + 2).split(" ", STAT_FIELDS_USED);
  const [letter = "", parent = ""] = fields;
  const ticks = fields[19] ?? "";
  if (pid === undefined || !/^\d{1,10}$/.test(parent) || !/^\d+$/.test(ticks)) return null;
  const count = (index: number): number => Math.max(0, Number(fields[index]) || 0);
  // A kernel thread is no turn's. Beside a turn in session 0, it would be asked for its environment at every sample.
  if ((count(6) & PF_KTHREAD) !== 0) return null;
  return {
    pid: Number(pid),
    parentPid: Number(parent),
    // A process whose first thread has ended shows as a zombie while its other threads work on.
    state: letter === "Z" && count(17) > 1 ? "running" : stateOf(letter),
    startTime: `${bootId}:${ticks}`,
    name: text.slice(pid.length + 2, nameEnd),
    ageMs: Math.max(0, uptimeMs - count(19) * TICK_MS),
    cpuMs: (count(11) + count(12)) * TICK_MS,
    childrenCpuMs: (count(13) + count(14)) * TICK_MS,
    groupId: count(2),
    sessionId: count(3),
    isFork: (count(6) & PF_FORKNOEXEC) !== 0,
    residentBytes: count(21) * USUAL_PAGE_BYTES,
    terminal: terminalOf(count(4)),
  };
}

/**
 * What MemAvailable loses to a process: its anonymous and shared memory, with what is in swap. Mapped files stay available, and every agent
 * maps the same ones. `status` counts in KiB whatever the page size. gVisor and kernels before 4.5 give only the sum.
 */
export function parseProcessMemory(status: string): Resident | null {
  const sharedKib = parseField(status, "RssShmem") ?? 0;
  const kib = parseField(status, "RssAnon") ?? parseField(status, "VmRSS");
  return kib === null
    ? null
    : { bytes: (kib + sharedKib + (parseField(status, "VmSwap") ?? 0)) * 1024, hasSharedMemory: sharedKib > 0 };
}

function readUnlessGone(path: string, buffer: Buffer): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    return buffer.toString("utf8", 0, readSync(descriptor, buffer));
  } catch (error) {
    if (GONE_OR_HIDDEN.has((error as NodeJS.ErrnoException).code ?? "")) return "";
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** For the files that wait for a lock on the process's memory, which may take long. */
function readInPool(path: string): Promise<string> {
  const late = new Promise<string>((resolve) => setTimeout(resolve, 1000, "").unref());
  return Promise.race([readFile(`/proc/${path}`, "utf8").catch(() => ""), late]);
}

/** Reading procfs directly costs a fraction of the trips through the thread pool, but must let other work in. */
async function mapInSlices<A, B>(items: readonly A[], convert: (item: A) => B): Promise<B[]> {
  const results: B[] = [];
  let sliceEndsAtMs = performance.now() + SLICE_MS;
  for (const item of items) {
    results.push(convert(item));
    if (performance.now() < sliceEndsAtMs) continue;
    await nextTurn();
    sliceEndsAtMs = performance.now() + SLICE_MS;
  }
  return results;
}

interface Sized {
  entry: ProcessEntry;
  resident: Resident | null;
}

export function procfsTable(): ProcessTable {
  const buffer = Buffer.allocUnsafe(MAX_FILE_BYTES);
  const read = (path: string): string => readUnlessGone(`/proc/${path}`, buffer);
  const sharedPages = new SharedPages((pid) => readInPool(`${pid}/smaps_rollup`));
  const statFiles = new StatFiles();
  let kernelThreads = { pids: new Set<number>(), sinceMs: -Infinity };
  let bootId: string | undefined;
  let known = new Map<number, Sized>();
  return {
    ageErrorMs: 3 * TICK_MS,
    isCostly: false,
    async list(only) {
      const pids = only ?? (await readdir("/proc")).filter((name) => /^\d+$/.test(name)).map(Number);
      const boot = (bootId ??= read("sys/kernel/random/boot_id").trim());
      const uptimeMs = Number.parseFloat(read("uptime")) * 1000 || 0;
      const isKnown = only === undefined && performance.now() - kernelThreads.sinceMs < PASS_OVER_MS;
      const found = { pids: new Set<number>(), sinceMs: isKnown ? kernelThreads.sinceMs : performance.now() };
      const entries = await mapInSlices(pids, (pid) => {
        const text = isKnown && kernelThreads.pids.has(pid) ? undefined : (statFiles.read(pid) ?? read(`${pid}/stat`));
        const entry = text === undefined ? null : parseProcessStat(text, boot, uptimeMs);
        if (entry === null && text !== "") found.pids.add(pid);
        return entry;
      });
      if (only === undefined) kernelThreads = found;
      return entries.filter((entry) => entry !== null);
    },
    async sizes(entries) {
      statFiles.keepOnly(entries.map(({ pid }) => pid));
      // `status` is dear to read, and says nothing new while the resident size in `stat` stands still.
      const sized = await mapInSlices(entries, (entry): [number, Sized] => {
        const before = known.get(entry.pid);
        if (before?.entry.startTime === entry.startTime && before.entry.residentBytes === entry.residentBytes)
          return [entry.pid, before];
        const resident = parseProcessMemory(read(`${entry.pid}/status`));
        return [entry.pid, { entry, resident }];
      });
      known = new Map(sized);
      return sharedPages.countOnce(
        entries,
        sized.map(([, { resident }]) => resident),
      );
    },
    async commandLinesOf(pids) {
      const texts = await Promise.all(pids.map((pid) => readInPool(`${pid}/cmdline`)));
      return new Map(pids.map((pid, index) => [pid, texts[index]?.split("\0") ?? []]));
    },
    environmentOf: async (pid) => (await readInPool(`${pid}/environ`)).match(/[^\0]+/g) ?? undefined,
  };
}
