import { basename } from "node:path";
import { processKey } from "@turngate/contracts";
import { MEASURING_TIMEOUT_MS, type RunProgram, runProgram } from "../run-program.ts";
import { type ProcessEntry, type ProcessTable, stateOf } from "./process-table.ts";

/** `top` costs far more than `ps`, and idle pages are compressed slowly. */
const FOOTPRINT_INTERVAL_MS = 5000;
/** While memory is short, pages are compressed as fast as they are taken, and only the footprint shows growth. */
const URGENT_FOOTPRINT_INTERVAL_MS = 300;
const TOP_ARGUMENTS = ["-l", "1", "-F", "-stats", "pid,mem"];
const PS_COLUMNS = ["pid", "ppid", "pgid", "stat", "rss", "time", "tty", "lstart", "ucomm"];
const PS_LINE =
  /^ *(\d{1,10}) +(\d{1,10}) +(\d{1,10}) +(\S+) +(\S+) +(\S+) +(\S+) +(\w+ +\w+ +\d+ +[\d:]+ +\d{4})(?: +(.*))?$/gm;

/** Reads `[days-][hours:]minutes:seconds`. */
function parseCpuMs(text: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = text.split(/[-:]/).map(Number).reverse();
  return 1000 * (seconds + 60 * (minutes + 60 * (hours + 24 * days))) || 0;
}

export function parsePs(text: string, nowMs: number): ProcessEntry[] {
  return [...text.matchAll(PS_LINE)].map(
    ([, pid, parent, group, state = "", kib = "", time = "", terminal = "", started = "", command = ""]) => ({
      pid: Number(pid),
      parentPid: Number(parent),
      state: stateOf(state),
      startTime: started.replace(/ +/g, " "),
      name: basename(command.trim()),
      ageMs: Math.max(0, nowMs - Date.parse(`${started} UTC`) || 0),
      cpuMs: parseCpuMs(time),
      childrenCpuMs: 0,
      terminal: /^[?-]/.test(terminal) ? undefined : terminal,
      groupId: Number(group),
      sessionId: state.includes("s") ? Number(pid) : undefined,
      residentBytes: /^\d{1,12}$/.test(kib) ? Number(kib) * 1024 : 0,
    }),
  );
}

/** The bytes by pid, from lines such as `412  135M+`. */
export function parseFootprints(text: string): Map<number, number> {
  const lines = text.matchAll(/^ *(\d{1,10})\*? +(\d{1,12}(?:\.\d+)?)([BKMGT])[+-]? *$/gm);
  return new Map(
    [...lines].map(([, pid, size, unit = ""]) => [Number(pid), Number(size) * 1024 ** "BKMGT".indexOf(unit)]),
  );
}

export function psTable(run: RunProgram = runProgram): ProcessTable {
  const columns = PS_COLUMNS.flatMap((name) => ["-o", `${name}=`]);
  return tableOf(async (pids) => {
    const which = pids === undefined ? ["-A"] : ["-p", pids.join(",")];
    const timeoutMs = pids === undefined ? MEASURING_TIMEOUT_MS : undefined;
    const text = await run("/bin/ps", [...which, "-ww", ...columns], timeoutMs).catch((error) => {
      // That is how `ps` says that none of them lives.
      if (pids !== undefined && error.code === 1) return "";
      throw error;
    });
    return parsePs(text, Date.now());
  });
}

/** The resident size that `ps` gives leaves out compressed pages. The footprint that `top` gives has them. */
export function macosTable(run: RunProgram = runProgram): ProcessTable {
  let footprints = new Map<string, { bytes: number; residentBytes: number }>();
  let refreshedAtMs = -Infinity;
  async function refresh(entries: readonly ProcessEntry[]): Promise<void> {
    refreshedAtMs = Infinity;
    const text = await run("/usr/bin/top", TOP_ARGUMENTS, MEASURING_TIMEOUT_MS).catch(() => undefined);
    refreshedAtMs = performance.now();
    if (text === undefined) return;
    const found = parseFootprints(text);
    footprints = new Map(
      entries.map((entry) => [
        processKey(entry),
        { bytes: found.get(entry.pid) ?? 0, residentBytes: entry.residentBytes ?? 0 },
      ]),
    );
  }
  /** What has become resident since the last footprint is growth. What has left was compressed, as far as is known. */
  function sizeOf(entry: ProcessEntry): number {
    const { residentBytes = 0 } = entry;
    const known = footprints.get(processKey(entry));
    return Math.max(residentBytes, known ? known.bytes + Math.max(0, residentBytes - known.residentBytes) : 0);
  }
  return {
    ...psTable(run),
    isCostly: true,
    // `ps` joins the arguments and the variables with spaces, so a value that has one is cut short.
    environmentOf: (pid) =>
      run("/bin/ps", ["-E", "-ww", "-o", "command=", "-p", String(pid)]).then(
        (text) => text.match(/(?<= )\w+=\S*/g) ?? undefined,
        () => undefined,
      ),
    async commandLinesOf(pids) {
      const text = await run("/bin/ps", ["-ww", "-o", "pid=", "-o", "command=", "-p", pids.join(",")]).catch(() => "");
      const lines = text.matchAll(/^ *(\d{1,10}) +(.*)$/gm);
      return new Map(Array.from(lines, ([, pid, line = ""]) => [Number(pid), line.split(" ")]));
    },
    async sizes(entries, isUrgent) {
      const intervalMs = isUrgent ? URGENT_FOOTPRINT_INTERVAL_MS : FOOTPRINT_INTERVAL_MS;
      // No sample waits for `top`.
      if (entries.length > 0 && performance.now() - refreshedAtMs >= intervalMs) void refresh(entries);
      return entries.map(sizeOf);
    },
  };
}

export function windowsTable(): ProcessTable {
  /** The library tells a share of all CPUs since its last call, from which each process's time is added up. */
  let cpuMsOf = new Map<string, number>();
  let listedAtMs = performance.now();
  return tableOf(async () => {
    const { list } = await (await import("systeminformation")).processes();
    const machineMs = (performance.now() - listedAtMs) * (await import("node:os")).cpus().length;
    listedAtMs = performance.now();
    const entries = list.map(
      ({ pid, parentPid, started, memRss, name, cpu }): ProcessEntry => ({
        pid,
        parentPid,
        state: "running",
        startTime: started,
        name,
        ageMs: Math.max(0, Date.now() - Date.parse(started) || 0),
        cpuMs: (cpuMsOf.get(processKey({ pid, startTime: started })) ?? 0) + ((cpu || 0) / 100) * machineMs,
        childrenCpuMs: 0,
        residentBytes: memRss * 1024,
      }),
    );
    cpuMsOf = new Map(entries.map((entry) => [processKey(entry), entry.cpuMs]));
    return entries;
  });
}

function tableOf(list: ProcessTable["list"]): ProcessTable {
  return {
    ageErrorMs: 1000,
    isCostly: false,
    list,
    sizes: async (entries) => entries.map((entry) => entry.residentBytes ?? null),
    environmentOf: async () => [],
  };
}
