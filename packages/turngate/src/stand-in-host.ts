import type { MachineService } from "@turngate/admission";
import { type HostSample, isJsonObject, PRESSURES, type Pressure, type ProcessIdentity } from "@turngate/contracts";
import { checkOptions } from "@turngate/gate";
import type { HostReadings } from "./host-readings.ts";

const TIB = 2 ** 40;
/** Readings that give each level under the default thresholds. */
const MEMORY_STALLS: Record<Pressure, number | null> = { calm: 0, elevated: 5, severe: 100, unknown: null };

const isAmount = (value: unknown): boolean => typeof value === "number" && value >= 0 && value < Infinity;
const isUse = (use: unknown): boolean =>
  isJsonObject(use) &&
  Object.entries(use).every(([name, value]) => ["bytes", "cores"].includes(name) && isAmount(value ?? 0));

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
  /** How often each pid has ended, which stands for its start time: one that comes back is another process. */
  private readonly endings = new Map<number, number>();
  private readonly dead = new Set<number>();

  readonly sensors: MachineService["sensors"] = { sample: async () => this.sample(), close: async () => undefined };

  readonly processes: MachineService["processes"] = {
    identify: async (pid) => (this.dead.has(pid) ? null : { pid, startTime: String(this.endings.get(pid) ?? 0) }),
    isAlive: async (process) => this.isAlive(process),
    ancestorsOf: async () => [],
    measure: async ({ measure: turns, watch = [] }) => ({
      processes: () => ({
        ageMs: 0,
        ageErrorMs: 0,
        trees: watch.map(({ process }) => {
          const isAlive = this.isAlive(process);
          const { bytes = 0, cores = 0 } = (isAlive && this.readings.processes[process.pid]) || {};
          return { ...process, isAlive, ageMs: 0, bytes, cores, branches: [] };
        }),
      }),
      gone: turns.flatMap(([, process]) => (this.isAlive(process) ? [] : process)),
      trees: turns.flatMap(([id, process]): [string, number, number][] => {
        const use = this.isAlive(process) ? this.readings.processes[process.pid] : undefined;
        return use === undefined ? [] : [[id, Math.round(use.bytes ?? 0), use.cores ?? 0]];
      }),
    }),
    killTree: async (process) => {
      if (!this.isAlive(process)) return 0;
      this.end(process.pid);
      return 1;
    },
  };

  set(readings: HostReadings): void {
    const amount = [isAmount, "a number, 0 or more"] as const;
    checkOptions(readings, {
      totalBytes: amount,
      // A replay that overflows has less than nothing left.
      availableBytes: [Number.isFinite, "a number"],
      cores: [(value) => isAmount(value) && value !== 0, "a number above 0"],
      cpuPercent: amount,
      pressure: [(value) => PRESSURES.includes(value as Pressure), `one of ${PRESSURES.join(", ")}`],
      processes: [(value) => isJsonObject(value) && Object.values(value).every(isUse), "{ [pid]: { bytes, cores } }"],
    });
    const before = this.readings.processes;
    const given = Object.entries(readings).filter(([, value]) => value !== undefined);
    this.readings = { ...this.readings, ...structuredClone(Object.fromEntries(given)) };
    const { processes } = this.readings;
    for (const pid of Object.keys(before)) if (!(pid in processes)) this.end(Number(pid));
    for (const pid of Object.keys(processes)) if (!(pid in before)) this.dead.delete(Number(pid));
  }

  private sample(): HostSample {
    const { totalBytes, availableBytes, cores, cpuPercent, pressure } = this.readings;
    return {
      readings: { memoryFull: MEMORY_STALLS[pressure], cpu: Math.min(100, cpuPercent) },
      memory: { totalBytes, availableBytes: Math.max(0, Math.min(totalBytes, availableBytes)) },
      cores,
    };
  }

  private isAlive({ pid, startTime }: ProcessIdentity): boolean {
    return !this.dead.has(pid) && startTime === String(this.endings.get(pid) ?? 0);
  }

  private end(pid: number): void {
    if (this.dead.has(pid)) return;
    this.dead.add(pid);
    this.endings.set(pid, (this.endings.get(pid) ?? 0) + 1);
  }
}
