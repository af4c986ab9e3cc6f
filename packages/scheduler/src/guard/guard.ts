import {
  type EndCause,
  type GuardAct,
  type GuardOrders,
  guardMessages,
  type HostSample,
  type ProcessIdentity,
} from "@turngate/contracts";
import { timestamp } from "../clocks/timestamp.ts";
import { force, killLater } from "../holders/stops.ts";
import { endForMemory, notePause, toolOf } from "../sessions/commands.ts";
import { pauseBelowBytesOf, Watched } from "../state/guard.ts";
import type { Host } from "../state/model.ts";
import type { Command, Session } from "../state/session.ts";
import { saveSession, sessionOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";
import { decide } from "./decide.ts";
import { sightingsOn } from "./sightings.ts";

const MIB = 2 ** 20;
const ACTS_KEPT = 20;
const PAUSES_KEPT = 16;
/** The share of the time that all tasks must have been stalled, over at least so long, and how long that is remembered. */
const STALL_SHARE = 0.2;
const STALL_SPAN_MS = 200;
const STALL_HOLD_MS = 3000;
/** A shortage that has stopped deepening for this long, with nothing paused, is left to pacing. */
const FALLING_MS = 3000;
/** How long an ended command has to give its memory back before the next is ended. */
const ENDING_MS = 1000;
/** What is still listed this long after it was ended is guarded again. */
const DYING_MS = 3000;
/** How long a paused command that is asked to stop may run, to do so. */
const STOPPING_MS = 5000;
/** Memory is read often enough to catch a burst of this speed, within these bounds. */
const BURST_BYTES_PER_MS = 2 * MIB;
const LOOK_MS = { least: 25, most: 1000 };

/** Swap is room too, at half its worth, for as long as moving pages there does not stall the host. */
function readRoom(
  state: State,
  { monitor }: Host,
  sample: HostSample,
  availableBytes: number,
  line: number,
): { roomBytes: number; isStalled: boolean } {
  const { guard } = monitor;
  const { stalledMs, swapFreeBytes = 0, readings } = sample;
  const spanMs = state.awakeMs - (guard.stall?.atAwakeMs ?? -Infinity);
  if (stalledMs !== undefined && spanMs >= STALL_SPAN_MS) {
    if (stalledMs - (guard.stall?.totalMs ?? stalledMs) > STALL_SHARE * spanMs) guard.stalledAtMs = state.time.nowMs;
    guard.stall = { totalMs: stalledMs, atAwakeMs: state.awakeMs };
  }
  if (readings.macosLevel === 4) guard.stalledAtMs = state.time.nowMs;
  // With plenty available, a stall is some cgroup's own affair.
  const isStalled = state.time.nowMs - guard.stalledAtMs < STALL_HOLD_MS && availableBytes < 2 * line;
  if (!isStalled) return { roomBytes: availableBytes + swapFreeBytes / 2, isStalled };
  return { roomBytes: Math.min(availableBytes + swapFreeBytes / 2, 0.4 * line), isStalled };
}

function commandOf(state: State, { sighting }: Watched): { session: Session; command: Command } | undefined {
  const session = sighting.sessionId === undefined ? undefined : state.sessions.byId.get(sighting.sessionId);
  const command = session?.commands.find(
    ({ callId, branches }) => callId === sighting.callId && branches.some(({ pid }) => pid === sighting.tops[0]?.pid),
  );
  return session && command && { session, command };
}

const turnOf = (state: State, { sighting: { turnId } }: Watched): ReturnType<State["turns"]["get"]> =>
  turnId === null ? undefined : state.turns.get(turnId);

type Facts = Omit<GuardAct, "act" | "message">;

function factsOf(state: State, host: Host, { sighting: { label, owner, turnId, threadId, bytes } }: Watched): Facts {
  const availableBytes = host.monitor.memory?.availableBytes ?? 0;
  return { at: timestamp(state.time.wallMs), label, owner, turnId, threadId, bytes: Math.round(bytes), availableBytes };
}

function record(
  state: State,
  host: Host,
  watched: Watched,
  act: GuardAct["act"],
  say: (facts: Facts) => string,
  cause?: EndCause,
): void {
  const facts = factsOf(state, host, watched);
  const entry = { ...facts, act, message: say(facts) };
  host.monitor.guard.acts = [entry, ...host.monitor.guard.acts.slice(0, ACTS_KEPT - 1)];
  state.journal.guardActs.push({ ...entry, host: host.label, pid: watched.sighting.tops[0]?.pid, cause });
  const turn = turnOf(state, watched);
  if (turn !== undefined) state.journal.show(turn);
}

/** The start of a pause writes nothing, since the disk may be what is stalled. Its end does. */
function closePause(state: State, watched: Watched): number {
  const pausedMs = state.time.nowMs - (watched.pause?.sinceMs ?? state.time.nowMs);
  watched.pause = undefined;
  const [turn, found] = [turnOf(state, watched), commandOf(state, watched)];
  const { wallMs } = state.time;
  for (const kept of pausedMs > 0 ? [turn?.progress, found?.command.use] : [])
    if (kept) kept.pausedWallMs = [...(kept.pausedWallMs ?? []).slice(1 - PAUSES_KEPT), [wallMs - pausedMs, wallMs]];
  if (pausedMs > 0 && turn !== undefined) {
    turn.progress.pausedMs = (turn.progress.pausedMs ?? 0) + pausedMs;
    state.journal.store(turn);
  }
  if (found !== undefined) notePause(found.command, pausedMs, watched.bytes);
  return pausedMs;
}

function resume(state: State, host: Host, watched: Watched): void {
  const pausedMs = closePause(state, watched);
  record(state, host, watched, "resumed", (facts) => guardMessages.resumed(facts, pausedMs));
}

function end(state: State, host: Host, watched: Watched, cause: EndCause): void {
  const { sighting } = watched;
  closePause(state, watched);
  watched.endedAtMs = state.time.nowMs;
  record(
    state,
    host,
    watched,
    sighting.isCommand ? "ended" : "killed",
    (facts) => guardMessages.ended(facts, cause),
    cause,
  );
  const facts = factsOf(state, host, watched);
  const reason = guardMessages.endReason(facts, cause);
  const [turn, found] = [turnOf(state, watched), commandOf(state, watched)];
  const isWholeTree = sighting.targets[0]?.branch === undefined;
  // An agent may work in the turn of a script or a program around it, which has not run away.
  const holder = turn && (turn.progress.process ?? sessionOf(state, turn)?.record.process);
  const isOwnTurn = holder?.pid === sighting.tops[0]?.pid;
  if (found !== undefined) {
    endForMemory(state, found.session, found.command, reason, guardMessages.endedNote(facts, cause));
    saveSession(state, found.session);
  } else if (turn !== undefined && isWholeTree && isOwnTurn) force(state, turn, { reason });
  // An agent's commands die with it.
  for (const { commands } of isWholeTree ? state.sessions.of(host, sighting.tops[0] as ProcessIdentity) : [])
    for (const tool of commands.map((command) => toolOf(state, command)))
      if (tool?.isStarted) force(state, tool, { reason });
  for (const top of sighting.tops) killLater(state, host, sighting.turnId ?? "guard", top, true);
}

/** Work that waits for a paused command, or for a start that the shortage holds, frees nothing. Nor does a resident agent. */
function freeableBytes(state: State, { monitor }: Host, all: Watched[]): number {
  const heldUp = new Set(
    all.flatMap((watched) => (watched.pause ? [turnOf(state, watched), turnOf(state, watched)?.parent] : [])),
  );
  const willEnd = (watched: Watched): boolean => {
    const turn = turnOf(state, watched);
    const { isCommand, isAtWork } = watched.sighting;
    if (isCommand) return isAtWork && watched.pause === undefined && !(turn?.kind === "tool" && heldUp.has(turn));
    const isWaiting = [...(turn?.dependents?.representatives() ?? [])].some(({ isStarted }) => !isStarted);
    return turn?.progress.process !== undefined && turn.progress.state === "running" && !heldUp.has(turn) && !isWaiting;
  };
  // Another program that keeps a core busy is most likely a build, and will end too.
  const busyPrograms = monitor.unowned?.programs.filter(({ cores }) => cores >= 1) ?? [];
  return [...all.filter(willEnd), ...busyPrograms].reduce((sum, { bytes }) => sum + bytes, 0);
}

/** The program, agent or helper that has taken the memory, unless a command has. */
function culpritOf({ monitor }: Host, all: Watched[]): Host["monitor"]["guard"]["culprit"] {
  const [grower] = all
    .filter(({ isGrowing, pause }) => isGrowing || pause)
    .sort((a, b) => b.recentBytes - a.recentBytes);
  if (grower !== undefined && grower.recentBytes >= grower.othersGainBytes) {
    const { isCommand, label, owner, bytes } = grower.sighting;
    return isCommand ? null : { name: label === owner ? label : `${label}, a helper of ${owner}`, bytes };
  }
  const [program] = monitor.unowned?.programs ?? [];
  // Memory may also go where no process shows it, such as into a tmpfs.
  const isLarge = program !== undefined && program.bytes >= pauseBelowBytesOf(monitor.memory?.totalBytes ?? 0) / 2;
  return isLarge ? { name: program.name, bytes: program.bytes } : null;
}

/** Call after each of the host's reports. Without a fresh listing, what is paused stays so for as long as it may. */
export function guard(state: State, host: Host, sample: HostSample, isListed: boolean): void {
  const { monitor, settings } = host;
  const own = monitor.guard;
  const { nowMs } = state.time;
  if (!settings.memory.guard || monitor.memory === null) {
    for (const watched of own.paused) resume(state, host, watched);
    Object.assign(own, { watched: new Map(), isShort: false, culprit: null, roomBytes: Infinity });
    return;
  }
  const { totalBytes, availableBytes } = monitor.memory;
  const line = pauseBelowBytesOf(totalBytes);
  const { roomBytes, isStalled } = readRoom(state, host, sample, availableBytes, line);
  if (roomBytes < own.roomBytes - MIB) own.fellAtMs = nowMs;
  // Room that only flickers falls again and again, but does not reach a new low.
  if (Math.max(roomBytes, own.roomBytes) >= line || roomBytes < own.lowest.bytes - MIB)
    own.lowest = { bytes: roomBytes, atMs: nowMs };
  own.roomBytes = roomBytes;
  if (isListed) act(state, host, line, isStalled);
  else resumeOverdue(state, host);
  const all = [...own.watched.values()];
  const isPausing = all.some(({ pause }) => pause !== undefined);
  if (isPausing) own.pausingAtMs = state.presence.nowMs;
  own.isShort = isPausing || (roomBytes < line && nowMs - own.lowest.atMs < FALLING_MS);
  own.culprit = own.isShort || roomBytes < line ? culpritOf(host, all) : null;
}

/** Nothing is ended on an old listing, so a command whose time is up goes on. */
function resumeOverdue(state: State, host: Host): void {
  const { guard: own } = host.monitor;
  const spanMs = state.awakeMs - own.decidedAtAwakeMs;
  for (const watched of own.paused) {
    if (watched.pausedMs + spanMs < host.settings.memory.maxPauseMs) continue;
    watched.pausedMs += spanMs;
    resume(state, host, watched);
  }
}

function act(state: State, host: Host, pauseBelowBytes: number, isStalled: boolean): void {
  const { guard: own, memory, unowned } = host.monitor;
  const { nowMs } = state.time;
  const { roomBytes } = own;
  const sightings = sightingsOn(state, host);
  const usedBytes = (memory?.totalBytes ?? 0) - (memory?.availableBytes ?? 0);
  const othersBytes = sightings.reduce((left, { bytes }) => left - bytes, usedBytes);
  const spanMs = state.awakeMs - own.decidedAtAwakeMs;
  own.decidedAtAwakeMs = state.awakeMs;
  const before = own.watched;
  own.watched = new Map(sightings.map((seen) => [seen.key, before.get(seen.key) ?? new Watched(seen, nowMs)]));
  for (const seen of sightings) own.watched.get(seen.key)?.see(seen, nowMs, spanMs, { roomBytes, othersBytes });
  for (const [key, gone] of before) if (!own.watched.has(key) && gone.pause) closePause(state, gone);

  const all = [...own.watched.values()];
  for (const watched of all) if (watched.pause) heedStop(state, host, watched);
  // The order to kill it may have been lost with a commit.
  for (const watched of all) if (nowMs - (watched.endedAtMs ?? nowMs) >= DYING_MS) watched.endedAtMs = undefined;
  const isLiving = ({ endedAtMs, sparedUntilMs }: Watched): boolean =>
    endedAtMs === undefined && sparedUntilMs <= nowMs;
  const living = all.filter(isLiving);
  // What is on its way out is beyond the guard's reach, like a program with no owner, and may be larger than any agent.
  const leavingBytes = [
    ...all.flatMap((watched) => (isLiving(watched) ? [] : watched.bytes)),
    ...(host.record.evicted ?? []).map(([, process]) => host.monitor.treeOf(process)?.bytes ?? 0),
  ];
  const decision = decide({
    nowMs,
    roomBytes,
    pauseBelowBytes,
    isStalled,
    isFalling: nowMs - own.fellAtMs < FALLING_MS,
    freeableBytes: all.some(({ pause }) => pause) ? freeableBytes(state, host, living) : 0,
    // The guard before a restart may have ended something just now.
    isEnding: nowMs - (own.endedAtMs ??= nowMs) < ENDING_MS,
    maxPauseMs: host.settings.memory.maxPauseMs,
    commands: living.filter(({ sighting }) => sighting.isCommand),
    residents: living.filter(({ sighting }) => !sighting.isCommand),
    largestUnownedBytes: unowned
      ? Math.max(0, ...leavingBytes, ...unowned.programs.map(({ largestBytes }) => largestBytes))
      : undefined,
  });
  for (const watched of decision.lastTries) watched.isOnLastTry = true;
  if (decision.end !== undefined) {
    own.endedAtMs = nowMs;
    end(state, host, decision.end.subject, decision.end.cause);
  }
  // Newest first for a pause, and oldest first to go on.
  const byAge = living.filter(({ endedAtMs }) => endedAtMs === undefined).sort((a, b) => a.startedAtMs - b.startedAtMs);
  for (const watched of byAge) if (watched.pause && !decision.paused.has(watched)) resume(state, host, watched);
  for (const watched of byAge.reverse()) {
    if (watched.pause || !decision.paused.has(watched)) continue;
    watched.pause = { sinceMs: nowMs, roomBytes };
    record(state, host, watched, "paused", guardMessages.paused);
  }
}

/** A paused command cannot act on a signal. An agent's has no holder to signal it, and the agent waits for it, so it is killed. */
function heedStop(state: State, host: Host, watched: Watched): void {
  const turn = turnOf(state, watched);
  if ((turn?.progress.stop ?? (turn?.kind === "tool" ? turn.parent?.progress.stop : undefined)) === undefined) return;
  resume(state, host, watched);
  watched.sparedUntilMs = state.time.nowMs + STOPPING_MS;
  // One that may be another thread's is killed only when that is forced too.
  if (turn?.progress.heldBySession && commandOf(state, watched)?.command.rivals === undefined)
    for (const top of watched.sighting.tops) killLater(state, host, turn.id, top);
}

export function guardOrders({ monitor, settings }: Host, isAtWork: boolean): GuardOrders | undefined {
  const { guard: own, memory } = monitor;
  if (!settings.memory.guard || memory === null) return undefined;
  const line = pauseBelowBytesOf(memory.totalBytes);
  const spareBytes = Math.max(0, Math.min(own.roomBytes, memory.availableBytes + line) - line / 2);
  const commands = [...own.watched.values()].filter(({ sighting }) => sighting.isCommand);
  const stepBytes = Math.max(0, ...commands.map((watched) => (watched.pause ? 0 : watched.gainBytes)));
  const lookMs = isAtWork || own.isShort ? (spareBytes - stepBytes) / BURST_BYTES_PER_MS : Infinity;
  return {
    commands: commands.flatMap(({ sighting }) => sighting.targets),
    paused: own.paused.flatMap(({ sighting }) => sighting.targets),
    lookEveryMs: Math.round(Math.min(LOOK_MS.most, Math.max(LOOK_MS.least, lookMs))),
    sampleBelowBytes: Math.round(memory.availableBytes - Math.max(line / 16, spareBytes / 5)),
    isUrgent: own.isShort || (own.roomBytes < 2 * line && [...own.watched.values()].some(({ isGrowing }) => isGrowing)),
  };
}
