import { availablePercent, combine, type Memory, mapReading, type Reading } from "../reading.ts";
import type { CgroupLevel } from "./cgroup-layout.ts";
import { parseCount, parseField, parseLimit, parseMeminfo, parseReclaimable, parseReclaimableArc } from "./formats.ts";
import type { SensorFiles } from "./sensor-files.ts";

const FILES = {
  1: { limits: ["memory.limit_in_bytes"], usage: "memory.usage_in_bytes" },
  2: { limits: ["memory.max", "memory.high"], usage: "memory.current" },
};

/** `measured` is false for a limit whose usage is not known: it bounds the bytes, but has no percentage. */
type Room = Memory & { measured: boolean };

export async function readMemory(
  files: SensorFiles,
  procfs: string,
  levels: CgroupLevel[],
): Promise<{ memory: Reading<Memory>; percentAvailable: Reading<number>; swapFreeBytes?: number }> {
  const meminfo = await files.read(`${procfs}/meminfo`);
  const rooms = [await hostRoom(files, procfs, meminfo)];
  for (const [depth, { folder, versions }] of levels.entries()) {
    for (const version of versions) rooms.push(await cgroupRoom(files, folder, version, depth === levels.length - 1));
  }
  const isHostTightest = rooms.every((room) => !room || room.availableBytes >= (rooms[0]?.availableBytes ?? 0));
  const hostSwapBytes = 1024 * (parseField(meminfo ?? "", "SwapFree") ?? 0);
  const swapFreeBytes =
    isHostTightest || hostSwapBytes === 0 ? hostSwapBytes : Math.min(hostSwapBytes, await cgroupSwap(files, levels));
  return {
    ...(swapFreeBytes > 0 && { swapFreeBytes }),
    memory: combine<Memory>(rooms, (...known) => ({
      totalBytes: Math.min(...known.map((room) => room.totalBytes)),
      availableBytes: Math.min(...known.map((room) => room.availableBytes)),
    })),
    percentAvailable: combine(rooms.filter((room) => room?.measured !== false).map(availablePercent), Math.min),
  };
}

/** The swap that the cgroups may still fill. None, unless one of them says how much. */
async function cgroupSwap(files: SensorFiles, levels: CgroupLevel[]): Promise<number> {
  const rooms: number[] = [];
  for (const { folder, versions } of levels) {
    const read = async (name: string, parse: (text: string) => number | null): Promise<number> =>
      mapReading(await files.read(`${folder}/memory.${name}`), parse) ?? Number.NaN;
    const left = async (limit: string, usage: string): Promise<number> =>
      (await read(limit, parseLimit)) - (await read(usage, parseCount));
    if (versions.includes(2)) rooms.push(await left("swap.max", "swap.current"));
    if (!versions.includes(1)) continue;
    // Version 1 limits memory and swap together.
    const both = await left("memsw.limit_in_bytes", "memsw.usage_in_bytes");
    rooms.push(
      (await read("swappiness", parseCount)) === 0 ? 0 : both - (await left("limit_in_bytes", "usage_in_bytes")),
    );
  }
  const known = rooms.filter((bytes) => !Number.isNaN(bytes));
  return known.length === 0 ? 0 : Math.min(...known);
}

async function hostRoom(files: SensorFiles, procfs: string, meminfo: Reading<string>): Promise<Reading<Room>> {
  const memory = mapReading(meminfo, parseMeminfo);
  const arc = mapReading(await files.read(`${procfs}/spl/kstat/zfs/arcstats`), parseReclaimableArc) ?? 0;
  return mapReading(memory, ({ totalBytes, availableBytes }) => ({
    totalBytes,
    availableBytes: Math.min(totalBytes, availableBytes + arc),
    measured: true,
  }));
}

/** Never `null`: where a cgroup's file is blank or odd, the host's figures stand. */
async function cgroupRoom(files: SensorFiles, folder: string, version: 1 | 2, isTop: boolean): Promise<Reading<Room>> {
  const limits: Reading<number>[] = [];
  for (const name of FILES[version].limits) limits.push(mapReading(await files.read(`${folder}/${name}`), parseLimit));
  if (version === 1 && isTop) {
    // Version 1 tells of limits on ancestors that are not mounted here.
    const inherited = parseField((await files.read(`${folder}/memory.stat`)) ?? "", "hierarchical_memory_limit");
    if (inherited !== null) limits.push(parseLimit(String(inherited)));
  }
  const limit = Math.min(...limits.map((bytes) => bytes ?? Infinity));
  if (limit === Infinity) return undefined;

  const usage = mapReading(await files.read(`${folder}/${FILES[version].usage}`), parseCount);
  const stat = await files.read(`${folder}/memory.stat`);
  // Without its statistics a cgroup full of cache would read as a cgroup with no room.
  const cache = stat === undefined ? 0 : parseReclaimable(stat ?? "");
  if (typeof usage !== "number" || cache === null) return { totalBytes: limit, availableBytes: limit, measured: false };
  return { totalBytes: limit, availableBytes: Math.max(0, limit - Math.max(0, usage - cache)), measured: true };
}
