import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { diagnose, openSensors } from "../index.ts";
import { arcstats, cpuStat, MIB, meminfo, pressure } from "../testing/samples.ts";
import { openLinuxSensors } from "./sensors.ts";

type Files = Record<string, string | number>;

/** In the files' text, `@` stands for the temporary folder. */
async function host(files: Files, { discover = false } = {}) {
  const root = mkdtempSync(join(tmpdir(), "turngate-host-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (changes: Files) => {
    for (const [name, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, "next"), String(text).replaceAll("@", root));
      renameSync(join(root, "next"), join(root, name));
    }
  };
  for (const name of ["proc", "cg"]) mkdirSync(join(root, name));
  write(files);
  let nowMs = 0;
  const sensors = await openLinuxSensors(join(root, "proc"), discover ? undefined : join(root, "cg"), () => nowMs);
  const sample = (changes: Files = {}) => {
    write(changes);
    nowMs += 1000;
    return sensors.sample();
  };
  return { root, sample, read: async (changes?: Files) => (await sample(changes)).readings };
}

test("a container's swap counts as far as its own limit allows", async () => {
  const withSwap = { "proc/meminfo": `${meminfo(8000, 6000)}SwapFree: ${1000 * 1024} kB\n` };
  const v2 = await host({
    ...withSwap,
    "cg/cgroup.controllers": "memory",
    "cg/memory.max": 500 * MIB,
    "cg/memory.current": 400 * MIB,
  });
  const swapMib = async ({ sample }: typeof v2, changes?: Files) => ((await sample(changes)).swapFreeBytes ?? 0) / MIB;
  expect(await swapMib(v2)).toBe(0);
  expect(await swapMib(v2, { "cg/memory.swap.max": 300 * MIB, "cg/memory.swap.current": 100 * MIB })).toBe(200);
  expect(await swapMib(v2, { "cg/memory.swap.max": "max" })).toBe(1000);
  expect(await swapMib(v2, { "cg/memory.swap.max": 0 })).toBe(0);
  const v1 = await host({
    ...withSwap,
    "cg/memory.limit_in_bytes": 500 * MIB,
    "cg/memory.usage_in_bytes": 400 * MIB,
    "cg/memory.memsw.limit_in_bytes": 800 * MIB,
    "cg/memory.memsw.usage_in_bytes": 450 * MIB,
  });
  expect(await swapMib(v1)).toBe(250);
  expect(await swapMib(v1, { "cg/memory.swappiness": 0 })).toBe(0);
});

describe("pressure", () => {
  test("empty folders give nothing from the real host", async () => {
    for (const discover of [true, false]) {
      expect(await (await host({}, { discover })).sample()).toStrictEqual({ readings: {}, memory: null });
    }
  });

  test("each signal comes from its own file and line", async () => {
    const { read } = await host({
      "proc/pressure/memory": pressure(1.5, 0.25),
      "proc/pressure/io": pressure(50, 35),
      "cg/memory.pressure": pressure(60, 25),
    });
    expect(await read()).toStrictEqual({ memorySome: 1.5, memoryFull: 0.25, ioFull: 35, cgroupMemoryFull: 25 });
  });

  test("a sensor appears, is garbled, vanishes and returns", async () => {
    const { read, root } = await host({});
    expect(await read()).toStrictEqual({});
    expect(await read({ "proc/pressure/io": pressure(9, 8) })).toEqual({ ioFull: 8 });
    expect(await read({ "proc/pressure/io": "full avg10=1x" })).toEqual({ ioFull: null });
    rmSync(join(root, "proc/pressure"), { recursive: true });
    expect(await read()).toEqual({ ioFull: null });
    expect(await read({ "proc/pressure/io": pressure(9, 2) })).toEqual({ ioFull: 2 });
  });

  test("a pipe, a folder or an oversized file is unreadable and spoils no other signal", async () => {
    const { read, root } = await host({
      "proc/pressure/io/inside": "",
      "proc/meminfo": meminfo(100, 50),
      "cg/memory.pressure": pressure(1, 1) + " ".repeat(5 * MIB),
    });
    execFileSync("mkfifo", [join(root, "proc/pressure/memory")]);
    const unreadable = { memorySome: null, memoryFull: null, ioFull: null, cgroupMemoryFull: null };
    expect(await read()).toEqual({ ...unreadable, availableMemory: 50 });
  });
});

describe("memory", () => {
  test("the lower limit binds, and inactive cache is room", async () => {
    const { sample, read } = await host({ "proc/meminfo": meminfo(1000, 500), "cg/memory.max": "max\n" });
    expect((await sample()).memory).toEqual({ totalBytes: 1000 * MIB, availableBytes: 500 * MIB });
    expect(
      await sample({
        "cg/memory.max": 200 * MIB,
        "cg/memory.high": 100 * MIB,
        "cg/memory.current": 95 * MIB,
        "cg/memory.stat": `active_file 0\ninactive_file ${15 * MIB}\n`,
      }),
    ).toEqual({ readings: { availableMemory: 20 }, memory: { totalBytes: 100 * MIB, availableBytes: 20 * MIB } });
    expect(await read({ "proc/meminfo": meminfo(1000, 30) })).toEqual({ availableMemory: 3 });
    expect(await read({ "cg/memory.current": 150 * MIB })).toEqual({ availableMemory: 0 });
  });

  test.each([
    ["memory.max", "memory.current", "active_file 700\ninactive_file 100\nslab_reclaimable 100\n"],
    [
      "memory.limit_in_bytes",
      "memory.usage_in_bytes",
      "active_file 1\ntotal_active_file 800\ntotal_inactive_file 100\n",
    ],
  ])("all that can be reclaimed is room under %s", async (limit, usage, stat) => {
    const { read } = await host({ [`cg/${limit}`]: 1000, [`cg/${usage}`]: 1000, "cg/memory.stat": stat });
    expect(await read()).toEqual({ availableMemory: 90 });
  });

  test.each(["memory.max", "memory.current", "memory.stat", "cpu.max", "cpu.stat"])(
    "the host's figures stand when %s is blank or odd",
    async (name) => {
      const { sample } = await host({
        "proc/meminfo": meminfo(1000, 500),
        "proc/stat": cpuStat([0, 1]),
        "cg/memory.max": 2000 * MIB,
        "cg/memory.current": 100 * MIB,
        "cg/memory.stat": "inactive_file 0\n",
        "cg/cpu.max": "200000 100000",
        "cg/cpu.stat": "usage_usec 1",
      });
      for (const text of ["", "\n", "what"]) {
        expect(await sample({ "proc/stat": cpuStat([30, 71]), [`cg/${name}`]: text })).toEqual({
          readings: { availableMemory: 50, cpu: 30 },
          memory: { totalBytes: 1000 * MIB, availableBytes: 500 * MIB },
          cores: 1,
        });
      }
    },
  );

  test("a limit without usage bounds the bytes alone", async () => {
    const { sample } = await host({ "proc/meminfo": meminfo(1000, 500), "cg/memory.max": 100 * MIB });
    const memory = { totalBytes: 100 * MIB, availableBytes: 100 * MIB };
    expect(await sample()).toEqual({ readings: { availableMemory: 50 }, memory });
  });

  test("version 1 has its own unlimited, and inherits limits", async () => {
    const { read } = await host({ "cg/memory.limit_in_bytes": "9223372036854771712", "cg/memory.usage_in_bytes": 90 });
    expect(await read()).toStrictEqual({});
    const stat = "inactive_file 1\nhierarchical_memory_limit 100\ntotal_inactive_file 20\n";
    expect(await read({ "cg/memory.stat": stat })).toEqual({ availableMemory: 30 });
  });

  test("a given cgroup's parent binds only when it is a cgroup", async () => {
    const parent = { "memory.max": 100, "memory.current": 90 };
    expect(await (await host(parent)).read()).toStrictEqual({});
    expect(await (await host({ ...parent, "cgroup.procs": "" })).read()).toEqual({ availableMemory: 10 });
  });

  test("the ZFS cache above its floor is room", async () => {
    const { read } = await host({ "proc/meminfo": meminfo(100, 2), "proc/spl/kstat/zfs/arcstats": arcstats(60, 10) });
    expect(await read()).toEqual({ availableMemory: 52 });
  });
});

describe("finding the cgroup", () => {
  const unified = (root = "/", point = "@/cg") => `46 36 0:42 ${root} ${point} rw shared:1 - cgroup2 cgroup2 rw\n`;
  const v1 = (name: string) => `40 36 0:36 / @/${name} rw - cgroup cgroup rw,${name}\n`;
  const find = (cgroup: string, mounts: string, files: Files) =>
    host({ "proc/self/cgroup": cgroup, "proc/self/mountinfo": mounts, ...files }, { discover: true });
  const stalled = { "cg/memory.pressure": pressure(9, 7) };

  test("an ancestor's limit binds", async () => {
    const { read } = await find("0::/a/b\n", unified(), {
      "cg/a/b/memory.pressure": pressure(9, 7),
      "cg/a/b/memory.max": "max",
      "cg/a/memory.max": 100,
      "cg/a/memory.current": 75,
    });
    expect(await read()).toEqual({ cgroupMemoryFull: 7, availableMemory: 25 });
  });

  test("the true root has no pressure of its own, but the top of a namespace has", async () => {
    expect(await (await find("0::/\n", unified(), stalled)).read()).toStrictEqual({});
    expect(await (await host({ ...stalled, "cg/cgroup.controllers": "" })).read()).toStrictEqual({});
    const namespace = await find("0::/\n", unified(), { ...stalled, "cg/cgroup.type": "domain" });
    expect(await namespace.read()).toEqual({ cgroupMemoryFull: 7 });
  });

  test("a mount of a subtree, at a path with a space", async () => {
    const { read } = await find("0::/box/a\n", unified("/box", "@/c\\040g"), {
      "c g/a/memory.pressure": pressure(9, 7),
    });
    expect(await read()).toEqual({ cgroupMemoryFull: 7 });
  });

  test("a cgroup that no mount shows is not watched", async () => {
    expect(await (await find("0::/../cg\n", unified(), stalled)).read()).toStrictEqual({});
    expect(await (await find("0::/boxed\n", unified("/box"), stalled)).read()).toStrictEqual({});
  });

  test("a hybrid host keeps each controller in its own hierarchy", async () => {
    const mounts = unified() + v1("memory") + v1("cpu") + v1("cpuacct");
    const { read } = await find("4:memory:/m\n2:cpuacct:/c\n1:cpu:/c\n0::/u\n", mounts, {
      "cg/u/memory.pressure": pressure(9, 7),
      "memory/m/memory.limit_in_bytes": 100,
      "memory/m/memory.usage_in_bytes": 60,
      "cpu/c/cpu.cfs_quota_us": "25000\n",
      "cpu/c/cpu.cfs_period_us": "50000\n",
      "cpuacct/c/cpuacct.usage": 1e9,
    });
    expect(await read({ "cpuacct/c/cpuacct.usage": 1.25e9 })).toEqual({
      cgroupMemoryFull: 7,
      availableMemory: 40,
      cpu: 50,
    });
  });
});

describe("cpu", () => {
  test("load is measured between samples, and repeats while the counters stand still", async () => {
    const { read } = await host({ "proc/stat": cpuStat([100, 100]) });
    expect(await read()).toStrictEqual({});
    expect(await read({ "proc/stat": cpuStat([190, 110]) })).toEqual({ cpu: 90 });
    expect(await read()).toEqual({ cpu: 90 });
    expect(await read({ "proc/stat": "cpu what" })).toEqual({ cpu: null });
    expect(await read({ "proc/stat": cpuStat([200, 200]) })).toEqual({ cpu: 10 });
  });

  test("counters that are all zero are no sensor", async () => {
    const { read } = await host({ "proc/stat": cpuStat([0, 0]) });
    await read();
    expect(await read()).toStrictEqual({});
  });

  test("only allowed CPUs count", async () => {
    const { read } = await host({
      "proc/stat": cpuStat([1, 1], [1, 1]),
      "proc/self/status": "Cpus_allowed_list:\t1,4-7\n",
    });
    expect(await read({ "proc/stat": cpuStat([1, 101], [101, 1]) })).toEqual({ cpu: 100 });
    const widened = { "proc/stat": cpuStat([1, 201], [201, 1]), "proc/self/status": "Cpus_allowed_list:\t0-1\n" };
    expect(await read(widened)).toEqual({ cpu: 50 });
  });

  test("the cores are the allowed CPUs, or a quota below them", async () => {
    const { sample } = await host({ "proc/stat": cpuStat([1, 1], [1, 1], [1, 1]) });
    expect((await sample()).cores).toBe(3);
    expect((await sample({ "proc/self/status": "Cpus_allowed_list:\t1-7\n" })).cores).toBe(2);
    expect((await sample({ "cg/cpu.max": "400000 100000" })).cores).toBe(2);
    expect((await sample({ "cg/cpu.max": "150000 100000" })).cores).toBe(1.5);
  });

  test("the worse of host and quota wins, and a cgroup that falls idle calms down", async () => {
    const { read } = await host({
      "proc/stat": cpuStat([0, 1]),
      "cg/cpu.max": "50000 100000",
      "cg/cpu.stat": "usage_usec 1",
    });
    expect(await read({ "proc/stat": cpuStat([10, 91]), "cg/cpu.stat": "usage_usec 450001" })).toEqual({ cpu: 90 });
    expect(await read()).toEqual({ cpu: 90 });
    expect(await read({ "proc/stat": cpuStat([30, 171]) })).toEqual({ cpu: 20 });
  });
});

test.each([
  { full: 91, inFlight: 0, isStuck: true },
  { full: 91, inFlight: 4, isStuck: false },
  { full: 1, inFlight: 0, isStuck: false },
])("a diagnosis names I/O pressure that no disk explains: %o", async ({ full, inFlight, isStuck }) => {
  const diskstats = ` 8 0 sda 1 2 3 4 5 6 7 8 ${inFlight} 900 11\n`;
  const { root } = await host({ "proc/pressure/io": pressure(full, full), "proc/diskstats": diskstats });
  const { advice } = await diagnose({ procfs: join(root, "proc") });
  expect(advice.some((line) => /looks stuck.*pacing\.ioFull/.test(line))).toBe(isStuck);
});

describe("openSensors", () => {
  test.each(["procfs", "cgroup"])("names %s when it is not a folder", async (field) => {
    for (const path of [join(import.meta.dirname, "missing"), import.meta.filename, ""]) {
      await expect(openSensors({ [field]: path })).rejects.toMatchObject({ code: "invalid_request", field });
    }
  });

  test("this host's first sample has memory and CPU load", async () => {
    const sensors = await openSensors({});
    const { readings, memory } = await sensors.sample();
    expect(Object.values(readings)).not.toContain(null);
    expect(readings.cpu).toBeGreaterThanOrEqual(0);
    expect(memory?.availableBytes).toBeGreaterThan(0);
    await sensors.close();
  });

  test.runIf(process.platform === "linux")("leaves no file open once closed", async () => {
    const before = readdirSync("/proc/self/fd").length;
    const sensors = await openSensors({});
    for (let count = 0; count < 3; count++) expect((await sensors.sample()).memory).not.toBeNull();
    await sensors.close();
    await sensors.sample();
    expect(readdirSync("/proc/self/fd")).toHaveLength(before);
  });
});
