import type { HostReadings, HostSample, Pressure, Signalled } from "@turngate/contracts";
import type { Sensors } from "../sensors.ts";
import { StandInProcesses } from "./processes.ts";

const TIB = 2 ** 40;
/** Readings that give each level under the default thresholds. */
const MEMORY_STALLS: Record<Pressure, number | null> = { calm: 0, elevated: 5, severe: 100, unknown: null };

/** A machine that reads as it is told to. Its processes are numbers, and none is ever signalled. */
export class StandInHost {
  private readings: Required<HostReadings> = {
    totalBytes: TIB,
    availableBytes: Infinity,
    cores: 1024,
    cpuPercent: 0,
    pressure: "calm",
    processes: {},
  };
  readonly processes: StandInProcesses;

  readonly sensors: Sensors = {
    sample: async () => this.sample(),
    availableBytes: async () => this.sample().memory?.availableBytes,
    close: async () => undefined,
  };

  constructor(nowMs: () => number) {
    this.processes = new StandInProcesses(nowMs);
  }

  signalled(): Signalled {
    return this.processes.signalled();
  }

  set(readings: HostReadings): void {
    const given = Object.entries(readings).filter(([, value]) => value !== undefined);
    this.readings = { ...this.readings, ...structuredClone(Object.fromEntries(given)) };
    this.processes.set(this.readings.processes);
  }

  private sample(): HostSample {
    const { totalBytes, availableBytes, cores, cpuPercent, pressure } = this.readings;
    return {
      readings: { memoryFull: MEMORY_STALLS[pressure], cpu: Math.min(100, cpuPercent) },
      memory: { totalBytes, availableBytes: Math.max(0, Math.min(totalBytes, availableBytes)) },
      cores,
    };
  }
}
