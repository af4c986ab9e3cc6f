export const MIB = 1024 * 1024;

export const pressure = (some: number, full: number) =>
  `some avg10=${some.toFixed(2)} avg60=0.00 avg300=0.31 total=4121665\n` +
  `full avg10=${full.toFixed(2)} avg60=0.00 avg300=0.06 total=1394483\n`;

export const meminfo = (totalMib: number, availableMib: number) =>
  `MemTotal:  ${totalMib * 1024} kB\nMemFree:  1 kB\nMemAvailable:  ${availableMib * 1024} kB\n`;

/** A `stat` file from each CPU's busy and idle ticks. */
export function cpuStat(...cpus: [number, number][]) {
  const line = (id: number | string, busy: number, idle: number) => `cpu${id} ${busy} 0 0 ${idle} 0 0 0 0 0 0\n`;
  const sum = (column: 0 | 1) => cpus.reduce((total, cpu) => total + cpu[column], 0);
  return line(" ", sum(0), sum(1)) + cpus.map(([busy, idle], id) => line(id, busy, idle)).join("");
}

export const arcstats = (sizeMib: number, floorMib: number) =>
  `name  type data\nhdr_size  4  7\nc_min  4  ${floorMib * MIB}\nsize  4  ${sizeMib * MIB}\n`;

/** From a public report of a healthy Mac with 32 GiB. */
export const VM_STAT = `Mach Virtual Memory Statistics: (page size of 16384 bytes)
Pages free:                                4086.
Pages active:                            907567.
Pages inactive:                          903543.
Pages speculative:                         3126.
Pages throttled:                              0.
Pages wired down:                        136227.
Pages purgeable:                          20526.
File-backed pages:                       487429.
Anonymous pages:                        1326807.
Pages stored in compressor:              292837.
Pages occupied by compressor:            108121.
`;

export const PROCESS_STAT = "42 (a) Z 9 (b\n) S 7 42 42 0 -1 4194304 1 0 0 0 0 0 0 0 20 0 1 0 5555 100 10\n";
