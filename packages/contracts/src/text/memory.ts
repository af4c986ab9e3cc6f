import type { Report } from "../reads/report.ts";
import type { HostStatus, MemoryStatus } from "../reads/status.ts";
import type { Turn } from "../turn.ts";
import { formatBytes, formatDuration } from "./format.ts";
import { counted } from "./sessions.ts";

const MIB = 2 ** 20;

/** In whole MiB: `available - promised - kept = spare`, exactly. */
export interface MemorySum {
  available: number;
  promised: number;
  kept: number;
  spare: number;
  /** What `kept` is made of. */
  keptFor: string;
}

/** Spare is worked out from the rounded terms, so that a person can check the sum as it is shown. */
export function memorySumOf(memory: MemoryStatus): MemorySum {
  const mib = (bytes: number): number => Math.round(bytes / MIB);
  const [available, promised] = [mib(memory.availableBytes), mib(memory.promisedBytes)];
  const [floor, tools] = [mib(memory.floorBytes), mib(memory.toolRoomBytes)];
  const peaks = Math.max(0, mib(memory.reserveBytes) - floor);
  const kept = floor + peaks + tools;
  const keptFor = [
    `${floor} MiB floor`,
    ...(peaks > 0 ? [`${peaks} MiB for unusual peaks`] : []),
    ...(tools > 0 ? [`${tools} MiB for tools`] : []),
  ].join(" + ");
  return { available, promised, kept, spare: available - promised - kept, keptFor };
}

/** The state of a host's guard, to follow "Guard: ". The culprit's name is a user's text. */
export function describeGuard({ guard, memory, silent }: HostStatus): string {
  if (silent) return "unknown, since the host is silent";
  if (!guard) return "off";
  if (!memory) return "on, but idle, since this host's memory cannot be read";
  const { isShort, paused, culprit, pauseBelowBytes } = guard;
  return [
    isShort
      ? `memory is short, with ${formatBytes(memory.availableBytes)} available`
      : `watching, and pauses growing commands below ${formatBytes(pauseBelowBytes)} of room`,
    ...(paused.length > 0 ? [`${counted(paused.length, "command")} paused`] : []),
    ...(culprit ? [`${culprit.name} holds ${formatBytes(culprit.bytes)}`] : []),
  ].join(" · ");
}

/** A turn's agent is never paused, but one of its commands may be. */
export function describePause({ paused, kind }: Turn): string | undefined {
  if (!paused) return undefined;
  return `${kind === "tool" ? "Paused" : "One of its commands is paused"} until there is memory for it`;
}

/** What the guard did to a report's turns and tools, if anything. */
export function describeGuarded({ guard: { paused, pausedMs, ended } }: Report): string | undefined {
  const acts = [
    ...(paused > 0 ? [`paused ${paused} of them, for ${formatDuration(pausedMs)} in all`] : []),
    ...(ended > 0 ? [`ended ${ended}${paused > 0 ? "" : " of them"} for lack of memory`] : []),
  ];
  return acts.length === 0 ? undefined : `The guard ${acts.join(", and ")}.`;
}
