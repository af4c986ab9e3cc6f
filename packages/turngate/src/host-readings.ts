import { type HostReadings, isJsonObject, PRESSURES, type Pressure } from "@turngate/contracts";
import { checkOptions } from "@turngate/gate";

const isAmount = (value: unknown): boolean => typeof value === "number" && value >= 0 && value < Infinity;
const isUse = (use: unknown): boolean =>
  isJsonObject(use) &&
  Object.entries(use).every(([name, value]) =>
    name === "name"
      ? typeof (value ?? "") === "string"
      : ["bytes", "cores", "parent"].includes(name) && isAmount(value ?? 0),
  );

export function checkReadings(readings: HostReadings): void {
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
}
