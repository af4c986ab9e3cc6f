import type { EndCause } from "@turngate/contracts";
import type { Grower } from "../state/guard.ts";

// The guard's rules, as a pure function of what was just measured.
//
// 1. Commands that grow are served oldest first. One is paused when the room left would not cover its next step and
//    what the older ones may yet take. The oldest may go on below the usual line, so that one can finish.
// 2. A paused command goes on once there is room for it again.
// 3. When waiting cannot help, a command gets a last try in all the room that is left, and is ended if that is too little.
// 4. An agent or a helper is killed only as the last step.

const MIB = 2 ** 20;
/** How long a shortage may take to pass by itself, before a command with nothing to wait for is ended. */
const GRACE_MS = 2000;
/** A command that grows may take this multiple of its recent growth again. */
const CLAIM_FACTOR = 2;
/** Added to every command's age when lost work is weighed, so that size decides among young ones. */
const RESTART_COST_MS = 10_000;

export interface Situation<Subject extends Grower> {
  nowMs: number;
  roomBytes: number;
  pauseBelowBytes: number;
  /** The host is stalled on memory, which may well pass once the commands stand still. */
  isStalled: boolean;
  /** The room has shrunk in the last seconds. */
  isFalling: boolean;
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
  /** Those that go on only because waiting cannot help them. */
  lastTries: Subject[];
  end?: { subject: Subject; cause: EndCause };
}

const endBelowBytes = ({ pauseBelowBytes }: Situation<Grower>): number => Math.min(128 * MIB, pauseBelowBytes / 4);

/** Ending a command that is small, or small beside what another program took, would free too little to help. */
const isWorthEnding = ({ pauseBelowBytes }: Situation<Grower>, { bytes, othersGainBytes }: Grower): boolean =>
  bytes >= Math.max(pauseBelowBytes, othersGainBytes) / 4;

/** The oldest's line is below the others'. Small commands are paused last: most end in seconds, and paused they pile up. */
function keptFrom(situation: Situation<Grower>, command: Grower, claimedBytes: number | undefined): number {
  const line = situation.pauseBelowBytes;
  if (command.bytes < line / 4) return endBelowBytes(situation) * (command.pause ? 1.5 : 1);
  const kept = claimedBytes === undefined ? (line * 3) / 4 : line + claimedBytes;
  // A paused command needs a margin more, so that it does not stop and go.
  return kept + (command.pause ? line / 4 : 0);
}

/** It is paused, and nothing that could make room is going on. */
function isStuck(situation: Situation<Grower>, { pause, isOnLastTry, othersGainBytes }: Grower): boolean {
  const { nowMs, isStalled, freeableBytes, pauseBelowBytes } = situation;
  if (pause === undefined || (nowMs - pause.sinceMs < GRACE_MS && !isOnLastTry)) return false;
  // Another program that has grown, such as the user's own build, may shrink again.
  return !isStalled && freeableBytes < pauseBelowBytes / 4 && othersGainBytes < pauseBelowBytes / 2;
}

export function decide<Subject extends Grower>(situation: Situation<Subject>): Decision<Subject> {
  const { commands, roomBytes, pauseBelowBytes, maxPauseMs, isStalled } = situation;
  const decision: Decision<Subject> = { paused: new Set(), lastTries: [] };
  // At the very end a large command counts even if it does not grow, since something else does.
  const isAtTheEnd = situation.isFalling && roomBytes < endBelowBytes(situation);
  const contenders = commands
    .filter(
      (command) =>
        command.pause ||
        (command.isGrowing && command.bytes >= pauseBelowBytes / 16) ||
        (isAtTheEnd && isWorthEnding(situation, command)),
    )
    .sort((a, b) => a.startedAtMs - b.startedAtMs);
  let claimedBytes: number | undefined;
  for (const command of contenders) {
    const fitsAbove = (keptBytes: number): boolean => !isStalled && roomBytes - command.stepBytes >= keptBytes;
    const isOverdue = command.pausedMs >= maxPauseMs;
    const isLastTry = command.isOnLastTry || isOverdue || (claimedBytes === undefined && isStuck(situation, command));
    if (!fitsAbove(keptFrom(situation, command, claimedBytes))) {
      // One that has waited its longest and is too small to end goes on, whatever the room.
      const goesOn =
        (isLastTry && fitsAbove(endBelowBytes(situation))) || (isOverdue && !isWorthEnding(situation, command));
      if (goesOn) decision.lastTries.push(command);
      else decision.paused.add(command);
    }
    claimedBytes = (claimedBytes ?? 0) + CLAIM_FACTOR * command.recentBytes;
  }
  if (!situation.isEnding)
    decision.end = commandToEnd(situation, decision, contenders[0]) ?? runawayToKill(situation, decision);
  return decision;
}

function commandToEnd<Subject extends Grower>(
  situation: Situation<Subject>,
  { paused }: Decision<Subject>,
  oldest: Subject | undefined,
): Decision<Subject>["end"] {
  const { nowMs, roomBytes, maxPauseMs } = situation;
  const endable = [...paused].filter((command) => command.pause && isWorthEnding(situation, command));
  const line = endBelowBytes(situation);
  const hasFallen = endable.some(({ pause }) => roomBytes < (pause?.roomBytes ?? 0) - line / 4);
  const isRunningOut = roomBytes < line && (hasFallen || roomBytes < line / 2);
  const overdue = endable.filter(({ pausedMs }) => pausedMs >= maxPauseMs);
  const isTooLarge = oldest !== undefined && paused.has(oldest) && isStuck(situation, oldest);
  const worth = ({ bytes, startedAtMs, pausedMs }: Grower): number =>
    bytes / (nowMs - startedAtMs - pausedMs + RESTART_COST_MS);
  const [subject] = (isRunningOut || isTooLarge ? endable : overdue).sort((a, b) => worth(b) - worth(a));
  return subject && { subject, cause: isTooLarge ? "tooLarge" : isRunningOut ? "runningOut" : "pausedTooLong" };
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
