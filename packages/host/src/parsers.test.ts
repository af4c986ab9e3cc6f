import * as FastCheck from "effect/FastCheck";
import { expect, test } from "vitest";
import * as linux from "./linux/formats.ts";
import { parsePressureLevel, parseVmStat } from "./macos.ts";
import { parseFootprints, parsePs } from "./processes/portable-tables.ts";
import { parseProcessMemory, parseProcessStat } from "./processes/procfs-table.ts";
import { parseProportionalBytes } from "./processes/shared-pages.ts";
import { arcstats, cpuStat, meminfo, PROCESS_STAT, pressure, VM_STAT } from "./testing/samples.ts";

const PIECES = [..."0123456789 \n\t\0:.,-()/\\=é", "NaN", "1e999", "9".repeat(400), "max", " - ", "\ud800"];

const PARSERS: [string, (text: string) => unknown, string][] = [
  ["count", linux.parseCount, "1234\n"],
  ["limit", linux.parseLimit, "9223372036854771712\n"],
  ["field", (text) => linux.parseField(text, "usage_usec"), "usage_usec 12\n"],
  ["pressure", (text) => linux.parsePressure(text, "full"), pressure(3, 2)],
  ["meminfo", linux.parseMeminfo, meminfo(100, 50)],
  ["arcstats", linux.parseReclaimableArc, arcstats(60, 10)],
  ["quota", linux.parseCpuQuota, "50000 100000\n"],
  ["ticks", linux.parseCpuTicks, cpuStat([1, 2], [3, 4])],
  ["affinity", linux.parseAllowedCpus, "Cpus_allowed_list:\t0-3,8\n"],
  ["memberships", linux.parseMemberships, "2:cpu,cpuacct:/a\n0::/b\n"],
  ["mounts", linux.parseCgroupMounts, "1 2 0:3 / /a\\040b rw - cgroup cgroup rw,cpu\n"],
  ["sysctl", parsePressureLevel, "kern.memorystatus_vm_pressure_level: 2\n"],
  ["vm_stat", (text) => parseVmStat(text, 2 ** 35), VM_STAT],
  ["process stat", (text) => parseProcessStat(text, "boot", 60_000), PROCESS_STAT],
  ["process memory", parseProcessMemory, "VmRSS:\t 9 kB\nRssAnon:\t 4 kB\nRssShmem:\t 1 kB\n"],
  ["ps", (text) => parsePs(text, 2e12), "  12  1 12 Ss 2048 0:01.50 ttys003 Fri Dec  4 08:00:00 2026 /bin/a b\n"],
  ["top", parseFootprints, "PID MEM\n12  135M+\n"],
  ["rollup", parseProportionalBytes, "Pss: 9 kB\nPss_Anon: 4 kB\nPss_Shmem: 1 kB\n"],
  ["memory.stat", linux.parseReclaimable, "active_file 1\ninactive_file 2\n"],
  ["diskstats", linux.parseDiskstats, " 8 0 sda 1 2 3 4 5 6 7 8 0 900 11\n"],
];

function numbersIn(value: unknown): number[] {
  if (typeof value === "number") return [value];
  if (value === null || typeof value !== "object") return [];
  return (value instanceof Map ? [...value.values()] : Object.values(value)).flatMap(numbersIn);
}

test.each(PARSERS)("the %s parser gives no error, NaN or negative number for damaged text", (_, parse, valid) => {
  expect(parse(valid)).not.toBeNull();
  const edit = FastCheck.tuple(FastCheck.nat(), FastCheck.nat(3), FastCheck.constantFrom(...PIECES));
  const edits = FastCheck.array(edit, { minLength: 1, maxLength: 8 });
  const damaged = FastCheck.tuple(
    FastCheck.oneof({ arbitrary: FastCheck.constant(valid), weight: 9 }, FastCheck.constant("")),
    edits,
  ).map(([start, edits]) =>
    edits.reduce((text, [place, removed, piece]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + piece + text.slice(at + removed);
    }, start),
  );
  FastCheck.assert(
    FastCheck.property(damaged, (text) => numbersIn(parse(text)).every((number) => number >= 0)),
    { numRuns: 1000 },
  );
});

test("a process's name cannot pose as its other fields", () => {
  const entry = { pid: 42, parentPid: 7, state: "running", startTime: "boot:5555" };
  expect(parseProcessStat(PROCESS_STAT, "boot", 60_000)).toMatchObject({ ...entry, name: "a) Z 9 (b\n", ageMs: 4450 });
});

test("a process's mapped files are not its memory, unless the kernel gives only the sum", () => {
  expect(parseProcessMemory("VmRSS:\t 90 kB\nRssAnon:\t 4 kB\nRssFile:\t 85 kB\nRssShmem:\t 1 kB\n")?.bytes).toBe(
    5 * 1024,
  );
  expect(parseProcessMemory("VmRSS:\t 90 kB\n")?.bytes).toBe(90 * 1024);
});

test("a kernel thread is not listed", () => {
  const stat = (flags: number) => `2 (kthreadd) S 0 0 0 0 -1 ${flags} 0 0 0 0 0 0 0 0 20 0 1 0 5 0 0`;
  expect(parseProcessStat(stat(0x208040), "boot", 60_000)).toBeNull();
  expect(parseProcessStat(stat(0x8040), "boot", 60_000)?.pid).toBe(2);
});
