import { formatBytes, formatCores, type Program } from "@turngate/contracts";
import { forecastOf } from "../hosts/forecast.ts";
import { CPU, MEMORY, type Resource } from "../hosts/resources.ts";
import type { Shortage } from "../limits/limit.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import { nameOf } from "../state/name.ts";
import type { State } from "../state/state.ts";

/** The turn, command or program that takes most of a resource. Programs are known only after a close look. */
function largestUser(state: State, host: Host, resource: Resource): string | undefined {
  const { largest } = forecastOf(state, host, resource);
  const amountOf = ({ bytes, cores }: Program): number => (resource === CPU ? cores : bytes);
  const [program] = host.monitor.unowned?.programs.toSorted((a, b) => amountOf(b) - amountOf(a)) ?? [];
  const format = resource === CPU ? formatCores : formatBytes;
  if (program && amountOf(program) > (largest?.amount ?? 0)) return `${program.name} (${format(amountOf(program))})`;
  return largest && `${nameOf(largest.turn)} (${format(largest.amount)})`;
}

/** What is in the way of a wait, in a few words. `blockers` are the first of `shortage.blockedBy`, or all of them. */
export function causeOf(state: State, { lacking }: Shortage, blockers: LiveTurn[], isAll: boolean): string | undefined {
  if (lacking !== undefined) return largestUser(state, lacking.host, lacking.name === "cpu" ? CPU : MEMORY);
  const [first] = blockers.toSorted((a, b) => a.seq - b.seq);
  if (first === undefined || !isAll) return undefined;
  return blockers.length === 1 ? nameOf(first) : `${nameOf(first)} and ${blockers.length - 1} more`;
}
