import { setTimeout as sleep } from "node:timers/promises";
import { mapReading, type Reading, toSample } from "../reading.ts";
import type { Sensors } from "../sensors.ts";
import { givenCgroup, ownCgroup } from "./cgroup-layout.ts";
import { LinuxCpu } from "./cpu.ts";
import { parsePressure, parseStalledMs } from "./formats.ts";
import { readMemory } from "./memory.ts";
import { SensorFiles } from "./sensor-files.ts";

/** How long after its first CPU counters a sensor waits, so that the first sample has a span to measure. */
const CPU_BASELINE_MS = 100;

/** Reads only under `procfs` and the cgroup's folders, and spawns nothing. */
export async function openLinuxSensors(
  procfs: string,
  cgroup: string | undefined,
  nowMs: () => number = () => performance.now(),
): Promise<Sensors> {
  const files = new SensorFiles();
  const layout = cgroup === undefined ? await ownCgroup(files, procfs) : await givenCgroup(files, cgroup);
  const cpu = new LinuxCpu(files, procfs, layout.cpu, nowMs);
  await cpu.read();
  if (cpu.hasCounters) await sleep(CPU_BASELINE_MS);

  return {
    async sample() {
      const hostMemory = await files.read(`${procfs}/pressure/memory`);
      const hostIo = await files.read(`${procfs}/pressure/io`);
      const cgroupMemory = layout.pressureFolder && (await files.read(`${layout.pressureFolder}/memory.pressure`));
      const { memory, percentAvailable, ...swap } = await readMemory(files, procfs, layout.memory);
      const readings = {
        memorySome: avg10(hostMemory, "some"),
        memoryFull: avg10(hostMemory, "full"),
        cgroupMemoryFull: avg10(cgroupMemory, "full"),
        ioFull: avg10(hostIo, "full"),
        availableMemory: percentAvailable,
        cpu: await cpu.read(),
      };
      const stalledMs = parseStalledMs(cgroupMemory || hostMemory || "");
      return { ...toSample(readings, memory, cpu.cores), ...swap, ...(stalledMs && { stalledMs }) };
    },
    availableBytes: async () => (await readMemory(files, procfs, layout.memory)).memory?.availableBytes,
    close: async () => files.close(),
  };
}

function avg10(file: Reading<string>, line: "some" | "full"): Reading<number> {
  return mapReading(file, (text) => parsePressure(text, line));
}
