import { BOUNDS, PRESSURE_SIGNALS, type PressureSignal } from "@turngate/contracts";
import { type Range, SECONDS } from "./numbers.ts";

/** A number in the settings. Left empty, it returns to its default. */
export interface Value {
  /** Its keys, joined by dots. */
  path: string;
  label: string;
  hint?: string;
  /** What an empty field stands for, where the default is no number. */
  empty?: string;
  range: Range;
}

const READING: Range = { min: 0, max: 100, fraction: true };
const MEBIBYTES: Range = { min: 0, scale: 2 ** 20 };

export const INTERACTIVE_SLOTS: Value = {
  path: "interactiveSlots",
  label: "Slots kept for interactive turns",
  hint: "Out of the limit on running turns. One slot is always left to the others.",
  range: { min: 0, max: BOUNDS.maxRunningTurns },
};

export const CAUTION: Value = {
  path: "memory.caution",
  label: "Memory caution",
  hint: "Multiplies the memory that pacing keeps for unusual peaks. 2 doubles it, and 0 keeps only the floor.",
  range: READING,
};

export const MAX_PAUSE: Value = {
  path: "memory.maxPauseMs",
  label: "Longest pause (seconds)",
  hint: "After this, the guard ends a paused command that still has no room, unless it is too small to matter.",
  range: SECONDS,
};

export const MEMORY: Value[] = [
  {
    path: "memory.defaultTurnBytes",
    label: "Unknown turn (MiB)",
    hint: "Expected of a turn with nothing declared or learned.",
    empty: "Automatic",
    range: MEBIBYTES,
  },
  { path: "memory.floorBytes", label: "Floor (MiB)", hint: "Always kept free.", empty: "Automatic", range: MEBIBYTES },
  { path: "memory.rampMs", label: "Ramp (seconds)", hint: "The time a new turn is given to grow.", range: SECONDS },
];

const threshold = (path: string, name: string): Value[] => [
  { path: `pacing.${path}.enter`, label: `${name} at`, range: READING },
  { path: `pacing.${path}.stay`, label: `${name} until`, range: READING },
];

const SIGNAL_TITLES: Record<PressureSignal, string> = {
  memorySome: "Some tasks stalled on memory (%)",
  memoryFull: "All tasks stalled on memory (%)",
  cgroupMemoryFull: "The cgroup stalled on memory (%)",
  ioFull: "All tasks stalled on I/O (%)",
  macosLevel: "Memory pressure level on macOS",
  availableMemory: "Available memory (%)",
};

export const PACING: [title: string, values: Value[]][] = [
  ["Pace", [{ path: "pacing.intervalMs", label: "Between slowed starts (seconds)", range: { ...SECONDS, min: 1 } }]],
  ["CPU (%)", threshold("cpuBusy", "Busy")],
  ...PRESSURE_SIGNALS.map((signal): [string, Value[]] => [
    SIGNAL_TITLES[signal],
    [...threshold(`${signal}.elevated`, "Elevated"), ...threshold(`${signal}.severe`, "Severe")],
  ]),
];

export const QUEUE: Value[] = [
  {
    path: "maxWaiting",
    label: "Most turns waiting",
    hint: "Past this, a new turn is refused.",
    range: { min: 1, max: BOUNDS.maxWaiting },
  },
  {
    path: "stopGraceMs",
    label: "Stop grace (seconds)",
    hint: "How long a slot is kept after a timeout or a forced stop.",
    range: SECONDS,
  },
  {
    path: "historyMs",
    label: "History (days)",
    hint: "Older ended turns are deleted.",
    range: { ...SECONDS, scale: 86_400_000 },
  },
  {
    path: "maxHistory",
    label: "History (turns)",
    hint: "Past this, the oldest are deleted. Requests and tools are counted apart.",
    range: { min: 0 },
  },
];
