import { access, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { TurngateError } from "@turngate/contracts";
import { openLinuxSensors } from "./linux/sensors.ts";
import { openPortableSensors } from "./portable.ts";
import type { SensorOptions, Sensors } from "./sensors.ts";

/** Opens this host's sensors. Rejects with `invalid_request` when a given folder does not exist. */
export async function openSensors(options: SensorOptions): Promise<Sensors> {
  const { procfs, cgroup } = await locateSensors(options);
  return shareSamples(
    await (procfs === undefined ? openPortableSensors(process.platform) : openLinuxSensors(procfs, cgroup)),
  );
}

/** The checked, absolute folders. `procfs` is left out only where the host has none. */
export async function locateSensors(options: SensorOptions): Promise<SensorOptions> {
  const given = await folderOf("procfs", options.procfs, "/proc");
  const cgroup = await folderOf("cgroup", options.cgroup, "this process's own cgroup");
  const procfs = given ?? ((await hasProcfs()) ? "/proc" : undefined);
  if (procfs === undefined && cgroup !== undefined) {
    const message = "cgroup needs a procfs, and this host has none: give procfs too, or leave cgroup out";
    throw new TurngateError("invalid_request", message, { field: "cgroup" });
  }
  return { procfs, cgroup };
}

async function hasProcfs(): Promise<boolean> {
  if (process.platform !== "linux") return false;
  return access("/proc/self").then(
    () => true,
    () => false,
  );
}

async function folderOf(field: string, path: string | undefined, fallback: string): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory()) return resolve(path);
  const fault = found === undefined ? "does not exist or cannot be reached" : "is not a folder";
  const message = `${field} ${JSON.stringify(path)} ${fault}: give an existing folder, or leave it out to use ${fallback}`;
  throw new TurngateError("invalid_request", message, { field });
}

/** Callers that overlap share one sample, so that CPU counters are always compared in the order they were read. */
function shareSamples(sensors: Sensors): Sensors {
  let pending: ReturnType<Sensors["sample"]> | undefined;
  return {
    sample: () =>
      (pending ??= sensors.sample().finally(() => {
        pending = undefined;
      })),
    availableBytes: () => sensors.availableBytes(),
    close: () => sensors.close(),
  };
}
