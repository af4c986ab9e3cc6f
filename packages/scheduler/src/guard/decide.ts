import type { EndCause } from "@turngate/contracts";

// The guard's rules, as a pure function of what was just measured.
//
// 1. Commands that grow are served oldest first. One is paused when the room left would not cover its next step and
//    what the older ones may yet take. The oldest may go on down to half the usual line, so that one can finish.
// 2. A paused command goes on once there is room for it again.
// 3. A command is ended only when waiting cannot help. An agent or a helper is killed only as the last step.

const MIB = 2 ** 20;
/** How long a shortage may take to pass by itself, before a command with nothing to wait for is ended. */
const GRACE_MS = 5000;
/** A command that grows may take this multiple of its recent growth again. */
const CLAIM_FACTOR = 2;
/** Added to every command's age when lost work is weighed, so that size decides among young ones. */
const RESTART_COST_MS = 10_000;

/** A command, an agent or a helper. */
export interface Grower {
  bytes: number;
  startedAtMs: number;
  isGrowing: boolean;
  /** What it gained between the last two listings in which it ran, and in about the last quarter of a minute. */
  stepBytes: number;
  recentBytes: number;
  /** What programs with no owner have gained since it started. */
  othersGainBytes: number;
  /** Set while it is paused: since when, and the most room that there has been since. */
  pause?: { sinceMs: number; roomBytes: number };
  /** How long it has been paused in this shortage. */
  pausedMs: number;
  /** It has been paused for as long as a command may be, and was let go on. */
  isExcused: boolean;
}

export interface Situation<Subject extends Grower> {
  nowMs: number;
  roomBytes: number;
  pauseBelowBytes: number;
  /** The host is stalled on memory, which may well pass once the commands stand still. */
  isStalled: boolean;
  /** What work that is going on will free when it ends. */
  freeableBytes: number;
  /** The last command that was ended has yet to give its memory back. */
  isEnding: boolean;
  maxPauseMs: number;
  commands: readonly Subject[];
  /** Agents and helpers, which are never paused. */
  residents: readonly Subject[];
  /** The largest process with no owner. Unset until the host has been looked at closely. */
  largestUnownedBytes: number | undefined;
}

export interface Decision<Subject> {
  paused: Set<Subject>;
  /** Those that go on only because they may not be paused any longer. */
  excused: Subject[];
  end?: { subject: Subject; cause: EndCause };
}

/** A sixteenth of the memory, from 128 MiB to 1 GiB. */
export const pauseBelowBytesOf = (totalBytes: number): number =>
  Math.round(Math.min(1024 * MIB, Math.max(128 * MIB, totalBytes / 16), totalBytes / 4));

const endBelowBytes = ({ pauseBelowBytes }: Situation<Grower>): number => Math.min(128 * MIB, pauseBelowBytes / 4);

/** Ending a command that is small, or small beside what another program took, would free too little to help. */
const isWorthEnding = ({ pauseBelowBytes }: Situation<Grower>, { bytes, othersGainBytes }: Grower): boolean =>
  bytes >= Math.max(pauseBelowBytes, othersGainBytes) / 4;

/** The oldest's line is half the others'. A paused command needs a margin more, so that it does not stop and go. */
function shortfall(situation: Situation<Grower>, command: Grower, claimedBytes: number | undefined): number {
  const { roomBytes, pauseBelowBytes: line } = situation;
  const kept = claimedBytes === undefined ? line / 2 : line + claimedBytes;
  return kept + command.stepBytes + (command.pause ? line / 4 : 0) - roomBytes;
}

export function decide<Subject extends Grower>(situation: Situation<Subject>): Decision<Subject> {
  const { commands, pauseBelowBytes, maxPauseMs } = situation;
  const decision: Decision<Subject> = { paused: new Set(), excused: [] };
  const contenders = commands
    .filter(({ bytes, isGrowing, pause }) => pause !== undefined || (isGrowing && bytes >= pauseBelowBytes / 16))
    .sort((a, b) => a.startedAtMs - b.startedAtMs);
  let claimedBytes: number | undefined;
  for (const command of contenders) {
    const hasWaitedEnough = command.isExcused || command.pausedMs >= maxPauseMs;
    // One that has waited its longest goes on like the oldest, and if it is too small to end, whatever the room.
    const isShort = shortfall(situation, command, hasWaitedEnough ? undefined : claimedBytes) > 0;
    if (isShort && (!hasWaitedEnough || isWorthEnding(situation, command))) decision.paused.add(command);
    else if (hasWaitedEnough && !command.isExcused) decision.excused.push(command);
    claimedBytes = (claimedBytes ?? 0) + CLAIM_FACTOR * command.recentBytes;
  }
  if (situation.isEnding) return decision;
  const [oldest] = contenders;
  if (oldest !== undefined && isStuck(situation, decision, oldest) && mayTryOnce(situation, oldest))
    decision.paused.delete(oldest);
  else decision.end = commandToEnd(situation, decision, oldest) ?? runawayToKill(situation, decision);
  return decision;
}

/** The oldest is paused, and nothing that could make room is going on. */
function isStuck(situation: Situation<Grower>, { paused }: Decision<Grower>, oldest: Grower): boolean {
  const { nowMs, isStalled, freeableBytes, pauseBelowBytes } = situation;
  if (!paused.has(oldest) || nowMs - (oldest.pause?.sinceMs ?? nowMs) < GRACE_MS) return false;
  // Another program that has grown, such as the user's own build, may shrink again.
  return !isStalled && freeableBytes < pauseBelowBytes / 4 && oldest.othersGainBytes < pauseBelowBytes / 2;
}

/** It was paused on a guess at its next step. Before it is given up, it gets the room that is left, if that is half a step. */
const mayTryOnce = (situation: Situation<Grower>, oldest: Grower): boolean =>
  shortfall(situation, oldest, undefined) <= oldest.stepBytes / 2;

function commandToEnd<Subject extends Grower>(
  situation: Situation<Subject>,
  decision: Decision<Subject>,
  oldest: Subject | undefined,
): Decision<Subject>["end"] {
  const { nowMs, roomBytes, maxPauseMs } = situation;
  const endable = [...decision.paused].filter((command) => command.pause && isWorthEnding(situation, command));
  const line = endBelowBytes(situation);
  const hasFallen = endable.some(({ pause }) => roomBytes < (pause?.roomBytes ?? 0) - line / 4);
  const isRunningOut = roomBytes < line && (hasFallen || roomBytes < line / 2);
  const overdue = endable.filter(({ pausedMs }) => pausedMs >= maxPauseMs);
  const isTooLarge = oldest !== undefined && isStuck(situation, decision, oldest);
  const worth = ({ bytes, startedAtMs, pausedMs }: Grower): number =>
    bytes / (nowMs - startedAtMs - pausedMs + RESTART_COST_MS);
  const [subject] = (isRunningOut || isTooLarge ? endable : overdue).sort((a, b) => worth(b) - worth(a));
  return subject && { subject, cause: isRunningOut ? "runningOut" : isTooLarge ? "tooLarge" : "pausedTooLong" };
}

function runawayToKill<Subject extends Grower>(
  situation: Situation<Subject>,
  { paused }: Decision<Subject>,
): Decision<Subject>["end"] {
  const { roomBytes, residents, commands, largestUnownedBytes = Infinity } = situation;
  const [largest] = residents.toSorted((a, b) => b.bytes - a.bytes);
  if (!largest?.isGrowing || roomBytes - largest.stepBytes >= endBelowBytes(situation)) return undefined;
  const isLargest = largest.bytes > largestUnownedBytes && commands.every(({ bytes }) => bytes < largest.bytes);
  const hasOtherRemedy = [...paused].some((command) => isWorthEnding(situation, command));
  return isLargest && !hasOtherRemedy ? { subject: largest, cause: "runaway" } : undefined;
}
