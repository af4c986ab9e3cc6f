import type { Memory } from "../reading.ts";

// Every parser takes any text, and gives `null` for what it does not understand.

/** Version 1 spells "no limit" as the largest page count that fits 63 bits. */
const UNLIMITED_FROM = 2 ** 62;

export function parseCount(text: string): number | null {
  const digits = text.trim();
  return /^\d{1,20}$/.test(digits) ? Number(digits) : null;
}

/** `Infinity` when there is no limit. */
export function parseLimit(text: string): number | null {
  if (["max", "-1"].includes(text.trim())) return Infinity;
  const count = parseCount(text);
  return count !== null && count >= UNLIMITED_FROM ? Infinity : count;
}

/** The number on the line `name 123` or `name: 123 kB`. */
export function parseField(text: string, name: string): number | null {
  const digits = new RegExp(`^${name}:?[ \\t]+(\\d{1,20})(?!\\S)`, "m").exec(text)?.[1];
  return digits === undefined ? null : Number(digits);
}

export function parsePressure(text: string, line: "some" | "full"): number | null {
  const avg10 = Number(new RegExp(`^${line}[ \\t]+avg10=(\\d+(?:\\.\\d+)?)(?!\\S)`, "m").exec(text)?.[1]);
  return avg10 <= 100 ? avg10 : null;
}

/** How long all tasks together have been stalled, ever. */
export function parseStalledMs(text: string): number | null {
  const digits = /^full .*\btotal=(\d{1,20})(?!\S)/m.exec(text)?.[1];
  return digits === undefined ? null : Number(digits) / 1000;
}

export function parseMeminfo(text: string): Memory | null {
  const total = parseField(text, "MemTotal");
  const available = parseField(text, "MemAvailable");
  if (!total || available === null) return null;
  return { totalBytes: total * 1024, availableBytes: Math.min(available, total) * 1024 };
}

/** The bytes of a cgroup's `memory.stat` that the kernel takes back before it kills: file cache, active too, and slab. */
export function parseReclaimable(stat: string): number | null {
  const parts = ["inactive_file", "active_file", "slab_reclaimable"].flatMap(
    // In version 1 only the totals include descendants.
    (name) => parseField(stat, `total_${name}`) ?? parseField(stat, name) ?? [],
  );
  return parts.length === 0 ? null : parts.reduce((sum, bytes) => sum + bytes);
}

/** By device, the milliseconds that it has spent on I/O, and the requests that it has in flight. */
export function parseDiskstats(text: string): Map<string, { busyMs: number; inFlight: number }> {
  const lines = text.matchAll(/^ *\d+ +\d+ (\S+)(?: \d+){8} (\d{1,20}) (\d{1,20})(?!\S)/gm);
  return new Map(
    [...lines].map(([, name = "", inFlight, busy]) => [name, { busyMs: Number(busy), inFlight: Number(inFlight) }]),
  );
}

/** The bytes that the ZFS cache would give back, which MemAvailable leaves out. */
export function parseReclaimableArc(text: string): number | null {
  const size = parseField(text, "size[ \\t]+\\d+");
  const floor = parseField(text, "c_min[ \\t]+\\d+");
  return size === null || floor === null ? null : Math.max(0, size - floor);
}

/** The cores that a quota of `quota period` allows; `Infinity` when there is none. */
export function parseCpuQuota(text: string): number | null {
  const [quotaText = "", periodText = "100000"] = text.trim().split(/\s+/);
  const quota = parseLimit(quotaText);
  const period = parseCount(periodText);
  return quota && period ? quota / period : null;
}

export interface CpuTicks {
  busy: number;
  idle: number;
}

/** Ticks by CPU number, with the sum of them under `"all"`. Stolen time is busy, since it is no room for work. */
export function parseCpuTicks(text: string): Map<number | "all", CpuTicks> | null {
  const cpus = new Map<number | "all", CpuTicks>();
  for (const [, id, columns = ""] of text.matchAll(/^cpu(\d*)[ \t]+(.*)$/gm)) {
    // The guest columns that follow are already counted in user and nice.
    const ticks = columns.trim().split(/\s+/, 8).map(parseCount);
    if (ticks.length < 4 || ticks.includes(null)) return null;
    const idle = (ticks[3] ?? 0) + (ticks[4] ?? 0);
    const total = ticks.reduce<number>((sum, count) => sum + (count ?? 0), 0);
    cpus.set(id ? Number(id) : "all", { busy: total - idle, idle });
  }
  return cpus.size > 0 ? cpus : null;
}

/** The inclusive ranges of CPU numbers that a process's `status` file allows. */
export function parseAllowedCpus(text: string): [number, number][] | null {
  const list = /^Cpus_allowed_list:[ \t]*(\S+)/m.exec(text)?.[1];
  if (list === undefined) return null;
  const ranges: [number, number][] = [];
  for (const part of list.split(",")) {
    const match = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(part);
    if (!match) return null;
    ranges.push([Number(match[1]), Number(match[2] ?? match[1])]);
  }
  return ranges;
}

/** A process's cgroup path by controller. The version 2 hierarchy has the empty name. */
export function parseMemberships(text: string): Map<string, string> {
  const paths = new Map<string, string>();
  for (const [, controllers = "", path = ""] of text.matchAll(/^\d+:([^:\n]*):(\/.*)$/gm)) {
    for (const controller of controllers.split(",")) paths.set(controller, path);
  }
  return paths;
}

export interface CgroupMount {
  /** The cgroup that appears at `point`. */
  root: string;
  point: string;
  /** Named as by `parseMemberships`. */
  controllers: string[];
}

export function parseCgroupMounts(text: string): CgroupMount[] {
  return text.split("\n").flatMap((line) => {
    const [mount = "", filesystem = ""] = line.split(" - ");
    const [, , , root, point] = mount.split(" ");
    const [type, , options = ""] = filesystem.split(" ");
    if (!root || !point || (type !== "cgroup" && type !== "cgroup2")) return [];
    const controllers = type === "cgroup2" ? [""] : options.split(",").filter(Boolean);
    return [{ root: unescapeOctal(root), point: unescapeOctal(point), controllers }];
  });
}

function unescapeOctal(path: string): string {
  return path.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
}
