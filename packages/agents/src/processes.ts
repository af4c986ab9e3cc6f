import { readFileSync } from "node:fs";
import { uptime } from "node:os";
import { basename } from "node:path";
import type { Env } from "./agent.ts";

export interface ProcessDescription {
  pid: number;
  parentPid: number;
  args: string[];
}

const PS_TIMEOUT_MS = 2000;
const MS_PER_TICK = 10;

export const isShell = (program = ""): boolean => /^-?(sh|bash|dash|ash|zsh|ksh|fish)$/.test(basename(program));

/** A field of `/proc/PID/stat`, as proc(5) numbers them. */
function statField(pid: number, field: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  return Number(stat.slice(stat.lastIndexOf(")")).split(" ")[field - 2]);
}

function fromProcfs(pid: number): ProcessDescription {
  const parentPid = statField(pid, 4);
  return { pid, parentPid, args: readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0") };
}

async function ps(pid: number, ...options: string[]): Promise<string> {
  const run = process.getBuiltinModule("node:util").promisify(process.getBuiltinModule("node:child_process").execFile);
  const { stdout } = await run("/bin/ps", ["-ww", ...options, "-p", String(pid)], { timeout: PS_TIMEOUT_MS });
  return stdout.trim();
}

async function fromPs(pid: number): Promise<ProcessDescription> {
  const [parentPid, ...args] = (await ps(pid, "-o", "ppid=,args=")).split(/\s+/);
  return { pid, parentPid: Number(parentPid), args };
}

/** `undefined` for a process that has ended, and where the system does not tell. */
export async function describeProcess(pid: number): Promise<ProcessDescription | undefined> {
  try {
    return process.platform === "linux" ? fromProcfs(pid) : await fromPs(pid);
  } catch {
    return undefined;
  }
}

const envOf = (entries: string[]): Env =>
  Object.fromEntries(entries.map((entry) => /^(\w+)=(.*)$/s.exec(entry)?.slice(1) ?? []).filter(([name]) => name));

/** When a process started, and its environment before it changed any variable. `undefined` as for `describeProcess`. */
export async function startOf(pid: number): Promise<{ atMs: number; env: Env } | undefined> {
  try {
    if (process.platform === "linux") {
      const atMs = Date.now() - uptime() * 1000 + statField(pid, 22) * MS_PER_TICK;
      return { atMs, env: envOf(readFileSync(`/proc/${pid}/environ`, "utf8").split("\0")) };
    }
    const [elapsed = "", ...words] = (await ps(pid, "-E", "-o", "etime=,args=")).split(/\s+/);
    const [seconds = 0, minutes = 0, hours = 0, days = 0] = elapsed.split(/[-:]/).map(Number).reverse();
    return { atMs: Date.now() - (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000, env: envOf(words) };
  } catch {
    return undefined;
  }
}
