import {
  type CpuStatus,
  describePacing,
  type Expectation,
  formatCores,
  type HostStatus,
  type MemoryStatus,
  memorySumOf,
  type TurnForecast,
} from "@turngate/contracts";
import { NONE, section, short } from "./cells.ts";

const MIB = 2 ** 20;

/** Every amount is in one unit, so that the sums can be checked. */
const mib = (bytes: number): string => `${Math.round(bytes / MIB)} MiB`;
const cores = (amount: number): string => String(Math.round(amount * 100) / 100);

function memoryLines(memory: MemoryStatus, promises: readonly TurnForecast[]): string[] {
  const { available, promised, kept, spare, keptFor } = memorySumOf(memory);
  const listedBytes = promises.reduce((sum, each) => sum + each.memory.promised, 0);
  return [
    `  Memory: ${available} MiB available - ${promised} MiB promised - ${kept} MiB kept = ${spare} MiB spare`,
    `  Kept: ${keptFor}`,
    ...(listedBytes - memory.promisedBytes >= MIB
      ? ["  Promised: a person's prompt is next, so only what is promised to other prompts counts"]
      : []),
  ];
}

function cpuLine({ cores: total, usedCores, promisedCores, spareCores }: CpuStatus): string {
  // The status gives no figure for the allowance above the cores, nor for the tools' share, only what they leave.
  const rest = Math.round((spareCores - (total - usedCores - promisedCores)) * 100) / 100;
  const others = rest < 0 ? `- ${cores(-rest)} for tools, net of leeway` : `+ ${cores(rest)} leeway`;
  return `  CPU: ${formatCores(total)} - ${cores(usedCores)} used - ${cores(promisedCores)} promised ${others} = ${cores(spareCores)} spare`;
}

function nextLine({ id, kind, label, memory, cpu }: TurnForecast): string {
  const needs = `${mib(memory.expected)} (${memory.basis}) and ${formatCores(cpu.expected)} (${cpu.basis})`;
  return `  Next: ${kind} ${short(label ?? id, 40)} needs ${needs}`;
}

function promiseCells({ expected, basis, used, promised }: Expectation, format: (amount: number) => string): string[] {
  return [`${format(expected)} ${basis}`, used === null ? NONE : format(used), format(promised)];
}

function promiseRow({ id, kind, label, profile, memory, cpu }: TurnForecast): string[] {
  const name = `${short(label ?? id, 32)}${kind === "tool" ? " (tool)" : ""}`;
  return [name, ...promiseCells(memory, mib), ...promiseCells(cpu, cores), short(profile, 48)];
}

/** What is promised to those that the status does not list, so that the columns add up. */
function othersRows({ promises, memory, cpu }: HostStatus): string[][] {
  const bytes = promises.reduce((left, each) => left - each.memory.promised, memory?.promisedBytes ?? 0);
  const amount = promises.reduce((left, each) => left - each.cpu.promised, cpu?.promisedCores ?? 0);
  if (bytes < MIB && amount < 0.01) return [];
  return [["all others", NONE, NONE, mib(Math.max(0, bytes)), NONE, NONE, cores(Math.max(0, amount)), NONE]];
}

/** The sums behind a host's verdict on the next in line. */
export function forecastLines(host: HostStatus, inFleet: boolean): string[] {
  const { name, paceByHostLoad, memory, cpu, next, promises } = host;
  if ((memory ?? cpu) === null) return [];
  const pacing = describePacing(host);
  return [
    "",
    `Forecast${inFleet ? ` for ${short(name, 60)}` : ""}${paceByHostLoad ? "" : " (not applied: pacing is off)"}`,
    ...(memory ? memoryLines(memory, promises) : []),
    ...(cpu ? [cpuLine(cpu)] : []),
    ...(next ? [nextLine(next)] : []),
    ...(pacing ? [`  ${pacing}`] : []),
    ...section(
      ["PROMISED TO", "MEMORY EXPECTED", "USED", "PROMISED", "CORES EXPECTED", "USED", "PROMISED", "PROFILE"],
      [...promises.map(promiseRow), ...othersRows(host)],
    ),
  ];
}
