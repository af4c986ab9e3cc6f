import { readFileSync } from "node:fs";

const MS_PER_TICK = 10;

/** The sum of two neighbouring fields of `/proc/PID/stat`, as proc(5) numbers them. */
function ticksMs(pid, field) {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const fields = stat.slice(stat.lastIndexOf(")")).split(" ");
  return (Number(fields[field - 2]) + Number(fields[field - 1])) * MS_PER_TICK;
}

export const cpuMsOf = (pid) => ticksMs(pid, 14);

/** Of this process's children that have ended. It moves in ticks, so only a mean of many differences is exact. */
export const childrenCpuMs = () => ticksMs("self", 16);
