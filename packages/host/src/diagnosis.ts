import type { HostSample, SignalName } from "@turngate/contracts";
import { diagnoseLinux } from "./linux/diagnosis.ts";
import { locateSensors, openSensors } from "./open-sensors.ts";
import { type GuardAbilities, tryGuardAbilities } from "./pausing/abilities.ts";
import { openProcesses } from "./processes/processes.ts";
import type { Findings, SensorOptions } from "./sensors.ts";

interface SensorReport {
  name: SignalName;
  state: "works" | "missing" | "unreadable";
  value: number | null;
  /** The files or programs that it reads, or looked for. */
  sources: string[];
}

export interface Diagnosis {
  sensors: SensorReport[];
  memory: HostSample["memory"];
  processTrees: { works: boolean; source: string; error: string | null };
  /** The guard can act only where it can read the memory and measure the process trees. */
  guard: GuardAbilities & { canAct: boolean };
  /** What is missing or misleading here, each with its fix. */
  advice: string[];
}

function diagnosePortable(): Findings {
  const library = ["systeminformation"];
  if (process.platform === "darwin") {
    return { sources: { macosLevel: ["sysctl"], availableMemory: ["vm_stat"], cpu: library }, advice: [] };
  }
  const advice = ["This system reports no memory stalls, so available memory stands in for pressure."];
  return { sources: { availableMemory: library, cpu: library }, advice };
}

async function tryProcessTrees(): Promise<Diagnosis["processTrees"]> {
  const { platform } = process;
  const source = platform === "linux" ? "/proc" : platform === "win32" ? "systeminformation" : "ps";
  try {
    const processes = openProcesses();
    const self = await processes.identify(process.pid);
    const bytes = self && (await processes.measure({ measure: [["self", self]] })).trees?.[0]?.[1];
    return { works: Boolean(bytes), source, error: bytes ? null : "it shows no memory for this process" };
  } catch (error) {
    return { works: false, source, error: (error as Error).message };
  }
}

/** Takes one sample as a server would, and explains it. Rejects as `openSensors` does. */
export async function diagnose(options: SensorOptions): Promise<Diagnosis> {
  const { procfs, cgroup } = await locateSensors(options);
  const opened = await openSensors(options);
  const sample = await opened.sample().finally(() => opened.close());
  const { sources, advice } = procfs === undefined ? diagnosePortable() : await diagnoseLinux(procfs, cgroup, sample);
  const sensors = (Object.keys(sources) as SignalName[]).map((name): SensorReport => {
    const value = sample.readings[name];
    const state = value === undefined ? "missing" : value === null ? "unreadable" : "works";
    return { name, state, value: value ?? null, sources: sources[name] ?? [] };
  });
  if (sensors.some(({ state }) => state === "unreadable")) {
    advice.push("An unreadable sensor holds no turn. Check that this user may read its source, and what that holds.");
  }
  if (sample.memory === null) advice.push("Without available memory there is no memory forecast. Set a cap instead.");
  const processTrees = await tryProcessTrees();
  if (!processTrees.works) {
    advice.push("Without process trees no peak is learned. Declare each turn's size, as in run --memory 2G.");
  }
  const guard = { canAct: sample.memory !== null && processTrees.works, ...(await tryGuardAbilities()) };
  if (!guard.canPause && process.platform !== "win32") {
    advice.push("The guard pauses nothing without /bin/sh, and sleep in /usr/bin or /bin. Install them.");
  }
  if (guard.canRaiseOomScore === false) {
    advice.push(
      "oom_score_adj cannot be written, so a burst too fast for the guard may cost another program. Mount /proc writable.",
    );
  }
  return { sensors, memory: sample.memory, processTrees, guard, advice };
}
