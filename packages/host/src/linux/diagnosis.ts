import { setTimeout as sleep } from "node:timers/promises";
import type { HostSample } from "@turngate/contracts";
import type { Findings } from "../sensors.ts";
import { type CgroupLayout, givenCgroup, ownCgroup } from "./cgroup-layout.ts";
import { parseCpuQuota, parseDiskstats, parseLimit } from "./formats.ts";
import { SensorFiles } from "./sensor-files.ts";

/** gVisor gives every sandbox this made-up kernel build. */
const GVISOR_VERSION = "#1 SMP Sun Jan 10 15:06:54 PST 2016";
const CONTAINER_MOUNTS = /^\S+ \S+ \S+ \S+ \/ .* - (?:fuse[.-])?overlay| \/etc\/hostname /m;
const MEMORY_LIMITS = ["memory.max", "memory.high", "memory.limit_in_bytes"];
const CPU_QUOTAS = ["cpu.max", "cpu.cfs_quota_us"];
/** The default threshold at which I/O pressure begins to slow starts. */
const HIGH_IO_PERCENT = 10;
const IGNORE_IO = ["elevated", "severe"].map((level) => `'pacing.ioFull.${level}={"enter":100,"stay":100}'`);
const DISK_WATCH_MS = 500;
/** A disk that is busy for less of the time than this cannot explain a stall. */
const IDLE_DISK_SHARE = 0.05;

function pressureFix(version: string, procfs: string): string {
  if (version.includes(GVISOR_VERSION)) return "gVisor has none: run the server outside the sandbox to get it.";
  if (/microsoft/i.test(version)) {
    return 'On WSL2, run "wsl --update", put "kernelCommandLine = psi=1" under [wsl2] in .wslconfig, then run "wsl --shutdown".';
  }
  const [major = Infinity, minor = 0] = /version (\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [];
  // RHEL 8 carries it on 4.18.
  if ((major < 4 || (major === 4 && minor < 20)) && !version.includes(".el8")) return "It needs Linux 4.20 or later.";
  const fix = "Add psi=1 to the kernel's command line and reboot; the kernel needs CONFIG_PSI.";
  return procfs === "/proc" ? fix : `Check that ${procfs} is the host's /proc. ${fix}`;
}

function cgroupAdvice(layout: CgroupLayout, hasHostPressure: boolean): string {
  if (layout.memory.some(({ versions }) => !versions.includes(2))) {
    return "Memory is under cgroup v1, which has limits but no pressure. Boot with systemd.unified_cgroup_hierarchy=1 for v2.";
  }
  if (layout.memory.length === 0) return "No cgroup is visible. Mount /sys/fs/cgroup, or name one with --cgroup DIR.";
  if (layout.pressureFolder === undefined) {
    return "The watched cgroup is the root, whose pressure is the host's. Name the agents' own with --cgroup DIR.";
  }
  const fix = hasHostPressure ? "It needs cgroup v2, and 1 in its cgroup.pressure." : "It needs cgroup v2 and PSI.";
  return `The watched cgroup reports no pressure. ${fix}`;
}

/** False when the disks cannot be seen. */
async function disksAreIdle(files: SensorFiles, procfs: string): Promise<boolean> {
  const read = async (): Promise<ReturnType<typeof parseDiskstats>> =>
    parseDiskstats((await files.read(`${procfs}/diskstats`)) ?? "");
  const before = await read();
  if (before.size === 0) return false;
  await sleep(DISK_WATCH_MS);
  return [...(await read())].every(([name, { busyMs, inFlight }]) => {
    const earlier = before.get(name) ?? { busyMs, inFlight };
    return busyMs - earlier.busyMs < IDLE_DISK_SHARE * DISK_WATCH_MS && Math.min(inFlight, earlier.inFlight) === 0;
  });
}

/** The files among `names` that set a limit, or that exist and cannot be read. */
async function limitFiles(
  files: SensorFiles,
  levels: { folder: string }[],
  names: string[],
  parse: (text: string) => number | null,
): Promise<string[]> {
  const found: string[] = [];
  for (const path of levels.flatMap(({ folder }) => names.map((name) => `${folder}/${name}`))) {
    const text = await files.read(path);
    if (text !== undefined && (text === null || parse(text) !== Infinity)) found.push(path);
  }
  return found;
}

/** Like the sensors, looks only under `procfs` and the cgroup's folders. */
export async function diagnoseLinux(
  procfs: string,
  cgroup: string | undefined,
  { readings }: HostSample,
): Promise<Findings> {
  const files = new SensorFiles();
  try {
    const layout = cgroup === undefined ? await ownCgroup(files, procfs) : await givenCgroup(files, cgroup);
    const version = (await files.read(`${procfs}/version`)) ?? "";
    const memoryLimits = await limitFiles(files, layout.memory, MEMORY_LIMITS, parseLimit);
    const hasPressure = readings.memorySome !== undefined;

    const advice: string[] = [];
    if (!hasPressure) {
      const standIn = typeof readings.availableMemory === "number" ? ", so available memory stands in for it" : "";
      advice.push(`The kernel reports no pressure (PSI)${standIn}. ${pressureFix(version, procfs)}`);
    }
    if (readings.cgroupMemoryFull === undefined) advice.push(cgroupAdvice(layout, hasPressure));
    if ((readings.ioFull ?? 0) >= HIGH_IO_PERCENT && (await disksAreIdle(files, procfs))) {
      advice.push(
        `I/O pressure looks stuck: it reads ${readings.ioFull}% while the disks are idle, and slows every start. A program that waits in io_uring, as some terminals do, or on a network mount counts as stalled. Close it, or put the signal out of reach: turngate settings set ${IGNORE_IO.join(" ")}`,
      );
    }
    if (readings.cpu === undefined) {
      advice.push("The CPU counters are missing or stand still, as in gVisor, so a busy CPU slows no start.");
    }
    if (CONTAINER_MOUNTS.test((await files.read(`${procfs}/self/mountinfo`)) ?? "")) {
      const limit = memoryLimits.length > 0 ? "" : " Give it a memory limit to forecast against its own share.";
      advice.push(
        `This looks like a container: pressure and meminfo describe the machine around it, and only its own processes can be measured.${limit}`,
      );
    }
    const sources = {
      memorySome: [`${procfs}/pressure/memory`],
      memoryFull: [`${procfs}/pressure/memory`],
      cgroupMemoryFull: layout.pressureFolder === undefined ? [] : [`${layout.pressureFolder}/memory.pressure`],
      ioFull: [`${procfs}/pressure/io`],
      availableMemory: [`${procfs}/meminfo`, ...memoryLimits],
      cpu: [`${procfs}/stat`, ...(await limitFiles(files, layout.cpu, CPU_QUOTAS, parseCpuQuota))],
    };
    return { sources, advice };
  } finally {
    files.close();
  }
}
