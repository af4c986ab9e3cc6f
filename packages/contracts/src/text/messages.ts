import type { SignalName } from "../host.ts";
import type { HostStatus } from "../reads/status.ts";
import type { TurnKind } from "../turn.ts";
import { formatDuration } from "./format.ts";

export const SIGNAL_LABELS: Record<SignalName, string> = {
  memorySome: "memory pressure (some)",
  memoryFull: "memory pressure (full)",
  cgroupMemoryFull: "cgroup memory pressure",
  ioFull: "I/O pressure",
  macosLevel: "macOS memory pressure",
  availableMemory: "available memory",
  cpu: "CPU load",
};

function describeLoad(signal: SignalName, level: string): string {
  if (signal === "cpu") return "the CPU is busy with work that the forecast does not count";
  if (signal === "availableMemory") return `available memory is ${level === "severe" ? "very low" : "low"}`;
  return `${SIGNAL_LABELS[signal]} is ${level}`;
}

/** Pacing is a limit of its own, so a turn may wait although the forecast leaves room for it. */
export function describePacing({ paceByHostLoad, pressure, cpuBusy }: HostStatus): string | undefined {
  const isPressed = pressure === "severe" || pressure === "elevated";
  if (!paceByHostLoad || !(isPressed || cpuBusy)) return undefined;
  const cause = isPressed ? `pressure is ${pressure}` : "the CPU is busy";
  return `Whatever is spare, pacing ${pressure === "severe" ? "holds" : "slows"} starts while ${cause}`;
}

const kept = (slots: number): string => (slots > 0 ? `, ${slots} kept for older work` : "");

/** The sentence for each cause of a wait. */
function resets(atMs: number, inMs: number): string {
  const time = new Date(atMs + 30_000).toISOString().slice(0, 16).replace("T", " ");
  return `it resets at ${time} UTC, in ${formatDuration(inMs)}`;
}

export const waitMessages = {
  held: (): string => "Held until it is released",
  preparing: (): string => "Preparing: not ready to start yet",
  threadOrder: (): string => "Waiting for an earlier turn on this thread",
  callerAway: (): string => "Waiting for its caller to come back",
  workerAway: (worker: string): string => `Waiting for worker ${worker} to attach`,
  backoff: (inMs: number): string => `Backing off: retrying in ${formatDuration(inMs)}`,
  paused: (): string => "Paused by the operator",
  tenantPaused: (tenant: string): string => `Tenant ${tenant} is paused`,
  cooldown: (name: string, inMs: number): string => `${name} is rate-limiting: retrying in ${formatDuration(inMs)}`,
  /** Without `usedPercent`, it is spent. */
  window: (provider: string, name: string, usedPercent: number | undefined, atMs: number, inMs: number): string => {
    const use =
      usedPercent === undefined ? "is spent" : `is ${Math.floor(usedPercent)}% used, which holds background turns`;
    return `${provider}'s ${name} window ${use}: ${resets(atMs, inMs)}`;
  },
  budget: (name: string, per: string, atMs: number, inMs: number): string =>
    `The budget of ${name} for the ${per} is spent: ${resets(atMs, inMs)}`,
  rampingUp: (name: string): string => `${name} was rate-limiting: ramping up again`,
  concurrency: (name: string, used: number, limit: number, keptSlots: number): string =>
    `Waiting for ${name}: ${used} of ${limit} in use${kept(keptSlots)}`,
  rate: (name: string, unit: "requests" | "tokens", perMinute: number): string =>
    `Waiting for ${name}: its ${perMinute} ${unit} a minute are spent`,
  capacity: (running: number, cap: number, keptSlots: number): string =>
    `Waiting for a free slot: ${running} of ${cap} running${kept(keptSlots)}`,
  interactiveSlots: (running: number, cap: number, slots: number): string =>
    `Waiting for a free slot: ${running} of ${cap} running, ${slots} kept for interactive turns`,
  callerInTheWay: (message: string): string =>
    `${message}. Only the turn that asked for this one is in the way: use turn.delegate, which lends its slot`,
  hostSevere: (signal: SignalName): string => `Waiting for the host to recover: ${describeLoad(signal, "severe")}`,
  hostPaced: (signal: SignalName, intervalMs: number): string =>
    `Starting one turn every ${formatDuration(intervalMs)}: ${describeLoad(signal, "elevated")}`,
  guard: (cause: string): string => `Waiting for memory, which is about to run out: ${cause}`,
  /** Adds what is in the way, and the one setting that would change it. */
  withCause: (message: string, inTheWay: string | undefined, setting: string | undefined): string =>
    `${message}${inTheWay ? `. In the way: ${inTheWay}` : ""}${setting ? `. Setting: ${setting}` : ""}`,
  hostSilent: (host: string): string => `Waiting for host ${host} to report`,
  toolLimit: (running: number, cap: number): string => `Waiting for a tool to finish: ${running} of ${cap} running`,
  noRoom: (resource: string, needed: string, spare: string): string =>
    `Waiting for ${resource}: needs about ${needed}, ${spare} to spare`,
  roomKept: (resource: string, keptFor: TurnKind, needed: string): string =>
    `Waiting for ${resource}: ${keptFor === "tool" ? "a waiting tool" : "an older turn"} needs about ${needed}`,
  delegated: (name: string, childMessage: string | undefined): string =>
    childMessage === undefined
      ? `Waiting for ${name} to finish`
      : `Waiting for ${name}, which is queued. ${childMessage}`,
  suspended: (): string => "Suspended until it is resumed",
  starting: (): string => "About to start",
};
