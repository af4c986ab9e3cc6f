import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The files of a Linux host and one cgroup, calm until `set` says otherwise. */
export function fakeHost(dir: string, { psi = true, totalKib = 16_000_000 } = {}) {
  const write = (path: string, text: string) => {
    const file = join(dir, path);
    mkdirSync(dirname(file), { recursive: true });
    // The server must never see half a file.
    writeFileSync(`${file}.new`, text);
    renameSync(`${file}.new`, file);
  };
  const pressure = (path: string, some: number, full: number) => {
    const line = (kind: string, value: number) => `${kind} avg10=${value.toFixed(2)} avg60=0.00 avg300=0.00 total=1\n`;
    if (psi) write(path, line("some", some) + line("full", full));
  };
  const set = ({ memorySome = 0, memoryFull = 0, cgroupMemoryFull = 0, ioFull = 0, availableMemory = 80 }) => {
    pressure("proc/pressure/memory", memorySome, memoryFull);
    pressure("proc/pressure/io", ioFull, ioFull);
    pressure("cgroup/memory.pressure", cgroupMemoryFull, cgroupMemoryFull);
    const available = Math.round((totalKib * availableMemory) / 100);
    write("proc/meminfo", `MemTotal: ${totalKib} kB\nMemFree: 1000 kB\nMemAvailable: ${available} kB\n`);
  };
  write("cgroup/cgroup.controllers", "memory\n");
  write("cgroup/memory.max", "max\n");
  write("cgroup/memory.high", "max\n");
  write("cgroup/memory.current", "0\n");
  write("cgroup/memory.stat", "inactive_file 0\n");
  set({});
  return { set, flags: ["--procfs", join(dir, "proc"), "--cgroup", join(dir, "cgroup")] };
}
