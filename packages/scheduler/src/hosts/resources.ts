import {
  formatBytes,
  formatCores,
  type HostSettings,
  type StoredSpec,
  type TurnRecord,
  type WaitReason,
} from "@turngate/contracts";
import { pauseBelowBytesOf } from "../state/guard.ts";
import type { Host } from "../state/model.ts";
import type { ResourceName, Series } from "../state/series.ts";
import { ENTRY } from "../state/state.ts";

const GIB = 2 ** 30;
/** Jobs that fill the cores exactly are measured a little over. It also lets light turns in beside them. */
const CPU_SLACK_CORES = 0.25;
/** A program's start-up says little about the rest of it. */
const CPU_RAMP_MS = 2000;
/** A real prompt to a resident agent takes about 50 MiB. */
const UNKNOWN_GROWTH_BYTES = GIB / 16;

/** Its agent is in memory already, whether or not it can be measured, so the turn takes only what that grows by. */
export const isResident = ({ spec, progress }: TurnRecord): boolean =>
  progress.sessionId !== undefined && spec.kind !== "tool";

/** The guard holds commands above its line, so a person's prompt may use half of what is below. A floor that was set stands. */
export function promptFloorOf({ settings: { memory }, monitor }: Host): number {
  if (!memory.guard || memory.floorBytes !== null) return Infinity;
  return pauseBelowBytesOf(monitor.memory?.totalBytes ?? 0) / 2;
}

/** What is particular to one thing that turns use up. The forecast is the same for all. */
export interface Resource {
  name: ResourceName;
  label: string;
  reason: WaitReason;
  /** The setting that turns its forecast off. */
  setting: string;
  /** The beginning of the keys under which its profiles are stored. */
  entry: string;
  /** What is promised where all turns are alike, as a multiple of what they took. */
  headroom: number;
  format(amount: number): string;
  isForecast(settings: HostSettings): boolean;
  /** How long a turn takes to show its size. */
  rampMs(settings: HostSettings): number;
  /** The multiple of the shared reserve that is kept. */
  caution(settings: HostSettings): number;
  declared(spec: StoredSpec, host: Host): number | undefined;
  /** What is expected of a turn with nothing declared or learned. */
  unknown(turn: TurnRecord, host: Host): number;
  /** The one figure that says how much a turn took. */
  sizeOf(series: Series): number;
  /** What is not in use, and how much of it is never promised. `undefined` where that cannot be read. */
  supply(host: Host, usedByTurns: number): { available: number; floor: number } | undefined;
}

/** Too little memory kills, so a turn's size is its peak, and there is a reserve. */
export const MEMORY: Resource = {
  name: "memory",
  label: "memory",
  reason: "host_memory",
  setting: "memory.forecast",
  entry: ENTRY.profile,
  // A sample a second misses the very top of a peak.
  headroom: 1.05,
  format: formatBytes,
  isForecast: ({ memory }) => memory.forecast,
  rampMs: ({ memory }) => memory.rampMs,
  caution: ({ memory }) => memory.caution,
  declared: (spec) => spec.memoryBytes,
  unknown(turn, { settings, monitor }) {
    const ofNewProcess =
      settings.memory.defaultTurnBytes ?? Math.min(GIB, Math.round((monitor.memory?.totalBytes ?? Infinity) / 4));
    return isResident(turn) ? Math.min(UNKNOWN_GROWTH_BYTES, ofNewProcess) : ofNewProcess;
  },
  sizeOf: ({ peak }) => peak,
  supply({ settings, monitor: { memory } }) {
    if (memory === null) return undefined;
    const most = settings.memory.guard ? 1.25 * GIB : 2 * GIB;
    const floor = settings.memory.floorBytes ?? Math.min(most, Math.round(memory.totalBytes / 10));
    return { available: memory.availableBytes, floor };
  },
};

/** Too little CPU only slows, so a turn's size is its mean, and there is no reserve. Others' load is left to pacing. */
export const CPU: Resource = {
  name: "cpu",
  label: "CPU",
  reason: "host_cpu",
  setting: "cpu.forecast",
  entry: ENTRY.cpuProfile,
  headroom: 1,
  format: formatCores,
  isForecast: ({ cpu }) => cpu.forecast,
  rampMs: ({ memory }) => Math.min(memory.rampMs, CPU_RAMP_MS),
  caution: () => 0,
  declared: ({ cpuCores }, { monitor }) => cpuCores && Math.min(cpuCores, monitor.cores ?? Infinity),
  unknown: ({ spec: { kind, isCommand } }) => (kind === "tool" || isCommand ? 1 : 0),
  sizeOf: ({ mean }) => mean,
  supply: ({ monitor: { cores } }, usedByTurns) =>
    cores === undefined ? undefined : { available: cores + CPU_SLACK_CORES - usedByTurns, floor: 0 },
};

export const RESOURCES: readonly Resource[] = [MEMORY, CPU];
