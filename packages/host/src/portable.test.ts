import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { openPortableSensors } from "./portable.ts";
import { macosTable } from "./processes/portable-tables.ts";
import { VM_STAT } from "./testing/samples.ts";

test("a healthy Mac with almost no free pages has room, and a failed probe is not calm", {
  timeout: 30_000,
}, async () => {
  let level: number | undefined = 1;
  const run = async (file: string) => {
    if (level === undefined) throw new Error("timed out");
    return file.endsWith("sysctl") ? `kern.memorystatus_vm_pressure_level: ${level}\n` : VM_STAT;
  };
  const sensors = await openPortableSensors("darwin", run, 32 * 2 ** 30);
  const healthy = await sensors.sample();
  expect(healthy.readings.macosLevel).toBe(1);
  expect((healthy.memory?.availableBytes ?? 0) / 2 ** 30).toBeCloseTo(7.8, 1);
  expect(healthy.cores).toBe(availableParallelism());
  level = 4;
  expect((await sensors.sample()).readings.macosLevel).toBe(4);
  level = undefined;
  expect(await sensors.sample()).toMatchObject({ readings: { macosLevel: null, availableMemory: null }, memory: null });
});

test("other systems get memory and CPU load from systeminformation", { timeout: 30_000 }, async () => {
  const { readings, memory } = await (await openPortableSensors("freebsd")).sample();
  expect(readings).toStrictEqual({ availableMemory: expect.any(Number), cpu: expect.any(Number) });
  expect(memory?.totalBytes).toBeGreaterThan(0);
});

test("on a Mac a process's size includes its compressed pages", async () => {
  const table = macosTable(async (file) =>
    file.endsWith("top")
      ? "Processes: 2 total\n\nPID    MEM\n12     200M+\n13     1024K\n"
      : ["12 1 12 Ss 102400", "13 12 12 S 4096"]
          .map((line) => `${line} 1:02.50 ?? Fri Dec  4 08:00:00 2026 /a/b c\n`)
          .join(""),
  );
  const entries = await table.list();
  expect(entries[0]).toMatchObject({ name: "b c", cpuMs: 62_500, sessionId: 12, startTime: "Fri Dec 4 08:00:00 2026" });
  await expect.poll(() => table.sizes(entries)).toEqual([200 * 2 ** 20, 4 * 2 ** 20]);
});
