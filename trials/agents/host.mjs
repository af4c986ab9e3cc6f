import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { processesWith, usedKib } from "./processes.mjs";

/** The readings of a calm host of `totalGib`. Its memory goes to the processes that run `script`, and to `take`. */
export function standInHost(dir, script, totalGib = 16) {
  const totalKib = totalGib * 2 ** 20;
  const [procfs, cgroup] = [join(dir, "proc"), join(dir, "cgroup")];
  for (const folder of [procfs, cgroup]) mkdirSync(folder, { recursive: true });
  let takenKib = 0;
  const followed = [];
  function write() {
    const pids = [...processesWith(`\0${script}\0`), ...followed];
    const left = pids.reduce((sum, pid) => sum - usedKib(pid), totalKib - takenKib);
    writeFileSync(join(dir, "next"), `MemTotal: ${totalKib} kB\nMemFree: ${left} kB\nMemAvailable: ${left} kB\n`);
    renameSync(join(dir, "next"), join(procfs, "meminfo"));
  }
  write();
  setInterval(write, 100).unref();
  /** From now on, what these gain or give back shows too. */
  function follow(pids) {
    followed.push(...pids);
    for (const pid of pids) takenKib -= usedKib(pid);
  }
  return {
    follow,
    flags: ["--procfs", procfs, "--cgroup", cgroup],
    take: (bytes) => (takenKib += Math.round(bytes / 1024)),
  };
}
