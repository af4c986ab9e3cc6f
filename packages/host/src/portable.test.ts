import { expect, test } from "vitest";
import { openPortableSensors } from "./portable.ts";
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
  expect(healthy.readings.availableMemory).toBeCloseTo(43.4, 1);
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
