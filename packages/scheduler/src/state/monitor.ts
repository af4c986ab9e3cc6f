import {
  type HostSample,
  type Leftover,
  type PacingSettings,
  PRESSURE_SIGNALS,
  type Pressure,
  type PressureSignal,
  type ProcessIdentity,
  type ProcessReport,
  type ProcessTree,
  processKey,
  type SignalName,
  type SignalStatus,
  type Threshold,
  type Unowned,
} from "@turngate/contracts";
import { Guard } from "./guard.ts";
import type { Observed } from "./series.ts";

/** After this many unreadable samples in a row, a signal is unknown and holds no turn. */
const MISSES_TO_UNKNOWN = 6;
const SAMPLE_INTERVAL_MS = 1000;

const SEVERITY: Record<Pressure, number> = { calm: 0, unknown: 1, elevated: 2, severe: 3 };
const MEMORY_STALL_SIGNALS: readonly SignalName[] = ["memorySome", "memoryFull", "macosLevel"];

interface Signal extends SignalStatus {
  misses: number;
}

function isPast(name: SignalName, value: number, threshold: Threshold | null, alreadyIn: boolean): boolean {
  if (threshold === null) return false;
  const line = alreadyIn ? threshold.stay : threshold.enter;
  return name === "availableMemory" ? value < line : value >= line;
}

function judge(name: SignalName, value: number, before: Pressure, pacing: PacingSettings): Pressure {
  const { elevated, severe } = name === "cpu" ? { elevated: pacing.cpuBusy, severe: null } : pacing[name];
  if (isPast(name, value, severe, before === "severe")) return "severe";
  return isPast(name, value, elevated, before === "severe" || before === "elevated") ? "elevated" : "calm";
}

/** Turns one host's samples into levels, with hysteresis. Nothing here is stored. */
export class Monitor {
  pressure: Pressure = "unknown";
  /** The signal that gives the pressure its level. */
  worst: PressureSignal = "memorySome";
  cpuBusy = false;
  memory: HostSample["memory"] = null;
  sampledAtMs = 0;
  reportedAtMs = -Infinity;
  /** When it last reported, on the clock of `Presence`; before its first report, when it became known. */
  heardAtMs: number;
  /** The start times of the measured processes that have ended, by pid. */
  gone = new Map<number, string>();
  /** Since when the pressure has been severe. */
  severeSinceMs = 0;
  cores: number | undefined;
  leftovers: readonly Leftover[] = [];
  /** The last listing of the watched processes, by root. */
  trees = new Map<string, ProcessTree>();
  listedAtMs = 0;
  ageErrorMs = 1000;
  unowned: Unowned | null = null;
  readonly guard = new Guard();
  /** What has been seen of started turns, by id. */
  readonly observed = new Map<string, Observed>();
  /** The cores used since the last sample by turns that have ended since. */
  endedCores = 0;
  /** The percent of the CPU that known work took at the last two samples. One is too few: the host is read after its processes. */
  private explained = [0, 0];
  private memoryMisses = 0;
  private readonly known = new Map<SignalName, Signal>();

  constructor(heardAtMs: number) {
    this.heardAtMs = heardAtMs;
  }

  treeOf(root: ProcessIdentity | undefined): ProcessTree | undefined {
    return root && this.trees.get(processKey(root));
  }

  noteListing({ trees, ageMs, ageErrorMs, unowned }: ProcessReport, nowMs: number): void {
    this.trees = new Map(trees.map((tree) => [processKey(tree), tree]));
    this.listedAtMs = nowMs - ageMs;
    this.ageErrorMs = ageErrorMs;
    this.unowned = unowned ?? null;
  }

  hasEnded({ pid, startTime }: ProcessIdentity): boolean {
    return this.gone.get(pid) === startTime;
  }

  /** Whether nothing but I/O makes the pressure severe. */
  get isOnlyIoSevere(): boolean {
    return this.signals.every(({ name, level }) => (level === "severe") === (name === "ioFull"));
  }

  /** The signals in force. Available memory is only a stand-in for a host that cannot tell of stalls. */
  get signals(): SignalStatus[] {
    const hasStalls = MEMORY_STALL_SIGNALS.some((name) => (this.known.get(name)?.level ?? "unknown") !== "unknown");
    return [...PRESSURE_SIGNALS, "cpu" as const].flatMap((name) => {
      const signal = this.known.get(name);
      if (signal === undefined || (name === "availableMemory" && hasStalls)) return [];
      return [{ name, value: signal.value, level: signal.level }];
    });
  }

  noteEnd(cores: number, startedAtMs: number, nowMs: number): void {
    const sinceSampleMs = nowMs - Math.max(startedAtMs, this.reportedAtMs);
    this.endedCores += cores * Math.min(1, sinceSampleMs / SAMPLE_INTERVAL_MS);
  }

  /** `explainedCores`: of the CPU's load, what known work accounts for. Only the rest can make it busy. */
  observe(sample: HostSample, explainedCores: number, pacing: PacingSettings, nowMs: number): void {
    this.cores = sample.cores ?? this.cores;
    this.leftovers = sample.leftovers ?? [];
    this.explained = [this.explained[1] ?? 0, (100 * explainedCores) / (this.cores ?? Infinity)];
    this.endedCores = 0;
    for (const name of new Set([...this.known.keys(), ...(Object.keys(sample.readings) as SignalName[])])) {
      const signal = this.known.get(name) ?? { name, value: null, level: "unknown", misses: 0 };
      this.known.set(name, signal);
      const value = sample.readings[name] ?? null;
      signal.misses = value === null ? signal.misses + 1 : 0;
      if (value !== null || signal.misses >= MISSES_TO_UNKNOWN) signal.value = value;
    }
    this.reportedAtMs = nowMs;
    this.memoryMisses = sample.memory === null ? this.memoryMisses + 1 : 0;
    if (sample.memory !== null || this.memoryMisses >= MISSES_TO_UNKNOWN) this.memory = sample.memory;
    if (sample.memory !== null) this.sampledAtMs = nowMs;
    this.judgeBy(pacing);
  }

  judgeBy(pacing: PacingSettings): void {
    for (const signal of this.known.values()) {
      const excused = signal.name === "cpu" ? Math.max(...this.explained) : 0;
      signal.level =
        signal.value === null ? "unknown" : judge(signal.name, signal.value - excused, signal.level, pacing);
    }
    this.cpuBusy = this.known.get("cpu")?.level === "elevated";
    let worst: SignalStatus | undefined;
    for (const signal of this.signals) {
      if (signal.name === "cpu") continue;
      // Of two at one level the later is named: a full stall says more than a partial one.
      if (worst === undefined || SEVERITY[signal.level] >= SEVERITY[worst.level]) worst = signal;
    }
    if (this.pressure !== "severe") this.severeSinceMs = this.reportedAtMs;
    this.pressure = worst?.level ?? "unknown";
    if (worst !== undefined) this.worst = worst.name as PressureSignal;
  }
}
