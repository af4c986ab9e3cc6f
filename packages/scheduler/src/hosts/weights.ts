import type { CommandKind, Profile } from "@turngate/contracts";
import type { Command } from "../state/session.ts";
import { ENTRY, type State } from "../state/state.ts";
import { learn, samplesOf } from "./profiles.ts";

const MIB = 2 ** 20;
/** A command is heavy if any of its last runs reached either figure. */
const HEAVY = { bytes: 500 * MIB, cpuMs: 10_000 };
/** It is light, whatever the built-in list says, once it has run twice and those runs stayed below both. */
const SMALL = { bytes: 250 * MIB, cpuMs: 5000 };
const RUNS_JUDGED = 8;
const RUNS_TO_BE_LIGHT = 2;
/** A command that no listing showed is known to be small only if it was over this soon. */
export const TOO_SOON_TO_SAMPLE_MS = 2500;
/** One that ran this long on next to no CPU was waiting for something, whose size is not known. */
const LONG_RUN_MS = 10_000;
const WAITING_CORES = 0.02;

/** What a command's measurements say of it. */
export function measuredWeight(state: State, profile: string): Profile["weight"] {
  const recent = (entry: string): number[] =>
    samplesOf(state, entry, profile)
      .slice(-RUNS_JUDGED)
      .map(([size]) => size);
  const cpuTimes = recent(ENTRY.cpuTime);
  if (cpuTimes.length === 0) return null;
  const [bytes, cpuMs] = [Math.max(0, ...recent(ENTRY.profile)), Math.max(...cpuTimes)];
  if (bytes >= HEAVY.bytes || cpuMs >= HEAVY.cpuMs) return "heavy";
  return cpuTimes.length >= RUNS_TO_BE_LIGHT && bytes < SMALL.bytes && cpuMs < SMALL.cpuMs ? "light" : null;
}

/** The user's patterns decide first, then measurement, then the built-in list. */
export function isHeavy(state: State, { profile, weight, isPinned, parts = [] }: CommandKind): boolean {
  if (isPinned) return weight === "heavy";
  const measured = measuredWeight(state, profile);
  if (measured !== null) return measured === "heavy";
  return weight === "heavy" || parts.some((part) => measuredWeight(state, part) === "heavy");
}

/** Takes a command for heavy from that time on, with no figures to go by. */
export function learnHeavy(state: State, commands: readonly { profile: string; atMs: number }[]): void {
  for (const { profile, atMs } of commands)
    if (measuredWeight(state, profile) === null) learn(state, ENTRY.cpuTime, profile, [HEAVY.cpuMs, atMs, 0]);
}

/** Call as a command ends or goes quiet. What could not be seen whole can show that it is heavy, never that it is small. */
export function learnCommand(
  state: State,
  command: Command,
  isWhole: boolean,
  livesOn: boolean,
  ranOutOfMemory = false,
): void {
  const { kind, use, releasedAtMs = 0, returnedAtMs = 0, toolId } = command;
  if (kind === undefined) return;
  const { nowMs } = state.time;
  const cpuMs = [...use.cpuMs.values()].reduce((sum, each) => sum + each, 0);
  const ranMs = Math.max(1, Math.max(returnedAtMs, use.seenAtMs ?? 0) - releasedAtMs);
  const cores = Number((cpuMs / ranMs).toPrecision(4));
  const wasSeen =
    use.seenAtMs === undefined ? ranMs <= TOO_SOON_TO_SAMPLE_MS : ranMs < LONG_RUN_MS || cores >= WAITING_CORES;
  const isLarge = ranOutOfMemory || use.peakBytes >= HEAVY.bytes || cpuMs >= HEAVY.cpuMs;
  // That `ls` is small is no news, and would cost a write and a profile each time.
  const matters =
    toolId !== undefined || kind.weight === "heavy" || samplesOf(state, ENTRY.cpuTime, kind.profile).length > 0;
  const isMeasured = isWhole && !use.isPartial && !kind.usesDaemon;
  const showsWeight = isLarge || (matters && isMeasured && wasSeen);
  // A server or a watcher keeps its memory, so its size is news. Its quiet start says nothing of the work to come.
  if (!showsWeight && !(livesOn && isMeasured && !matters)) return;
  learn(state, ENTRY.profile, kind.profile, [use.peakBytes, nowMs, use.peakBytes]);
  learn(state, ENTRY.cpuProfile, kind.profile, [cores, nowMs, cores]);
  if (showsWeight)
    learn(state, ENTRY.cpuTime, kind.profile, [ranOutOfMemory ? Math.max(cpuMs, HEAVY.cpuMs) : cpuMs, nowMs, 0]);
}
