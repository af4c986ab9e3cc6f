import { readdir, readFile } from "node:fs/promises";
import type { ProcessIdentity } from "@turngate/contracts";
import { runProgram } from "./run-program.ts";

export interface ProcessEntry extends ProcessIdentity {
  parentPid: number;
  state: "running" | "stopped" | "dead";
}

/** Both methods reject when the table cannot be read, which is not the same as a process being gone. */
export interface ProcessTable {
  find(pid: number): Promise<ProcessEntry | null>;
  list(): Promise<ProcessEntry[]>;
}

const FILES_AT_ONCE = 16;
const GONE_OR_HIDDEN = new Set(["ENOENT", "ESRCH", "EACCES", "EPERM"]);

export function processTableOf(platform: NodeJS.Platform): ProcessTable {
  if (platform === "linux") return procfsTable();
  return platform === "win32" ? windowsTable() : psTable();
}

/** The start time counts ticks since boot, so it takes the boot's id to be unique. */
export function parseProcessStat(text: string, bootId: string): ProcessEntry | null {
  // The name may hold spaces, parentheses and newlines; nothing after it holds a parenthesis.
  const pid = /^(\d{1,10}) \(/.exec(text)?.[1];
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  const [letter = "", parent = ""] = fields;
  const ticks = fields[19] ?? "";
  if (pid === undefined || !/^\d{1,10}$/.test(parent) || !/^\d+$/.test(ticks)) return null;
  // A process whose first thread has ended shows as a zombie while its other threads work on.
  const state = letter === "Z" && Number(fields[17]) > 1 ? "running" : stateOf(letter);
  return { pid: Number(pid), parentPid: Number(parent), state, startTime: `${bootId}:${ticks}` };
}

export function parsePs(text: string): ProcessEntry[] {
  return text.split("\n").flatMap((line) => {
    const [pid = "", parent = "", state = "", ...started] = line.trim().split(/\s+/);
    if (!/^\d{1,10}$/.test(pid) || !/^\d{1,10}$/.test(parent) || started.length === 0) return [];
    return [{ pid: Number(pid), parentPid: Number(parent), state: stateOf(state), startTime: started.join(" ") }];
  });
}

function stateOf(letters: string): ProcessEntry["state"] {
  if (/^[ZX]/.test(letters)) return "dead";
  return /^[Tt]/.test(letters) ? "stopped" : "running";
}

async function readUnlessGone(path: string): Promise<string> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    if (GONE_OR_HIDDEN.has((error as NodeJS.ErrnoException).code ?? "")) return "";
    throw error;
  }
}

function procfsTable(): ProcessTable {
  let bootId: string | undefined;
  async function find(pid: number): Promise<ProcessEntry | null> {
    bootId ??= (await readUnlessGone("/proc/sys/kernel/random/boot_id")).trim();
    return parseProcessStat(await readUnlessGone(`/proc/${pid}/stat`), bootId);
  }
  return {
    find,
    async list() {
      const pids = (await readdir("/proc")).filter((name) => /^\d+$/.test(name)).map(Number);
      const entries: (ProcessEntry | null)[] = [];
      while (pids.length > 0) entries.push(...(await Promise.all(pids.splice(0, FILES_AT_ONCE).map(find))));
      return entries.filter((entry) => entry !== null);
    },
  };
}

function psTable(): ProcessTable {
  const columns = ["pid", "ppid", "state", "lstart"].flatMap((name) => ["-o", `${name}=`]);
  return tableOf(async () => parsePs(await runProgram("/bin/ps", ["-A", ...columns])));
}

function windowsTable(): ProcessTable {
  return tableOf(async () => {
    const { list } = await (await import("systeminformation")).processes();
    return list.map(({ pid, parentPid, started }) => ({
      pid,
      parentPid,
      state: "running",
      startTime: started,
    }));
  });
}

function tableOf(list: ProcessTable["list"]): ProcessTable {
  return { list, find: async (pid) => (await list()).find((entry) => entry.pid === pid) ?? null };
}
