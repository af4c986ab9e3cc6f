import type { MachineService } from "@turngate/admission";
import { type HostSample, isJsonObject, PRESSURES, type Pressure } from "@turngate/contracts";
import { checkOptions } from "@turngate/gate";
import type { HostReadings, Signalled } from "./host-readings.ts";
import { StandInProcesses } from "./stand-in-processes.ts";

const TIB = 2 ** 40;
/** Readings that give each level under the default thresholds. */
const MEMORY_STALLS: Record<Pressure, number | null> = { calm: 0, elevated: 5, severe: 100, unknown: null };

const isAmount = (value: unknown): boolean => typeof value === "number" && value >= 0 && value < Infinity;
const isUse = (use: unknown): boolean =>
  isJsonObject(use) &&
  Object.entries(use).every(([name, value]) => ["bytes", "cores", "parent"].includes(name) && isAmount(value ?? 0));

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

  readonly sensors: MachineService["sensors"] = {
    sample: async () => this.sample(),
    availableBytes: async () => this.sample().memory?.availableBytes,
    close: async () => undefined,
  };

  constructor(clock: MachineService["clock"]) {
    this.processes = new StandInProcesses(() => clock.monotonicMs());
  }

  signalled(): Signalled {
    return this.processes.signalled();
  }

  set(readings: HostReadings): void {
    const amount = [isAmount, "a number, 0 or more"] as const;
    checkOptions(readings, {
      totalBytes: amount,
      // A replay that overflows has less than nothing left.
      availableBytes: [Number.isFinite, "a number"],
      cores: [(value) => isAmount(value) && value !== 0, "a number above 0"],
      cpuPercent: amount,
      pressure: [(value) => PRESSURES.includes(value as Pressure), `one of ${PRESSURES.join(", ")}`],
      processes: [
        (value) => isJsonObject(value) && Object.values(value).every(isUse),
        "{ [pid]: { bytes, cores, parent } }",
      ],
    });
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
