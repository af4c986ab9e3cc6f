import { type Branch, type EndReason, endReasons, type ProcessTree, processKey } from "@turngate/contracts";
import { isSameProcess } from "../clocks/leases.ts";
import { learnCommand } from "../hosts/weights.ts";
import type { LiveTurn } from "../state/model.ts";
import { type Command, CommandUse, type Session } from "../state/session.ts";
import type { State } from "../state/state.ts";
import { end } from "../turns/lifecycle.ts";
import { noteCommandEnd } from "./command-bars.ts";
import { keepWait, leaveNote, noteDelays } from "./notes.ts";

// No hook wraps a command, so none can name its process. A command's processes are the agent's children that started
// between the hook that let it through and the one that reported its end, with all their descendants.

/** How long a command that was let through may take to show among the processes. */
const APPEAR_MS = 3000;
/** How long a command in the background must be quiet before it no longer counts as work. */
const QUIET_MS = 10_000;
/** A process's start and an event's time are read from different clocks. */
const CLOCK_SLACK_MS = 30;
/** Of one command, the latest are remembered. */
const MAX_BRANCHES = 16;
/** Of one session. Further commands run ungated, and count as helpers. */
export const MAX_COMMANDS = 64;

export const toolOf = (state: State, { toolId }: Command): LiveTurn | undefined =>
  toolId === undefined ? undefined : state.turns.get(toolId);

/** The command's processes that lived at the host's last listing. */
export function livingBranches({ host, record }: Session, { branches }: Command): Branch[] {
  const listed = host.monitor.treeOf(record.process)?.branches ?? [];
  return listed.filter((branch) => branches.some((each) => isSameProcess(each, branch)));
}

/** A heavy command is let through by the start of its tool. */
const releasedAtMs = (state: State, command: Command): number | undefined =>
  (command.releasedAtMs ??= toolOf(state, command)?.progress.startedAtMs);

/** The commands that were open when a process started, the one that was let through first at the front. */
export function openAt(state: State, commands: Command[], startedAtMs: number, errorMs: number): Command[] {
  const wasOpen = (command: Command): boolean =>
    command.kind !== undefined &&
    !(command.isSettled && command.returnedAtMs === undefined) &&
    (releasedAtMs(state, command) ?? Infinity) <= startedAtMs + errorMs &&
    (command.returnedAtMs ?? Infinity) >= startedAtMs - CLOCK_SLACK_MS;
  return commands.filter(wasOpen).sort((a, b) => (a.releasedAtMs ?? 0) - (b.releasedAtMs ?? 0));
}

/**
 * Gives each new branch of an agent's process to a command of its sessions. Commands that have no process yet are served
 * first, in order. With fewer branches than commands the last are, since the earlier ones may have been denied.
 */
export function claimBranches(
  state: State,
  sessions: Session[],
  tree: ProcessTree,
  listedAtMs: number,
  errorMs: number,
): void {
  const commands = sessions.flatMap((session) => session.commands);
  const claimed = new Set(commands.flatMap(({ branches }) => branches.map(processKey)));
  const hookPids = new Set(sessions.flatMap((session) => session.hookPids));
  const unclaimed = tree.branches.filter((branch) => !claimed.has(processKey(branch)) && !hookPids.has(branch.pid));
  unclaimed.sort((a, b) => b.ageMs - a.ageMs || a.pid - b.pid);
  for (const [index, { pid, startTime, ageMs }] of unclaimed.entries()) {
    const open = openAt(state, commands, listedAtMs - ageMs, errorMs);
    const vacant = open.filter(({ branches }) => branches.length === 0);
    const awaited = vacant.filter(({ returnedAtMs }) => returnedAtMs === undefined);
    const likeliest = awaited.length > 0 ? awaited : vacant;
    const command =
      likeliest[Math.max(0, likeliest.length - (unclaimed.length - index))] ??
      open.at(-1) ??
      unannounced(state, sessions, `${pid}`, listedAtMs - ageMs, errorMs);
    if (command === undefined) continue;
    // A command that got its process by a guess may still be this one's.
    const possible = vacant.length > 0 ? open.filter((each) => vacant.includes(each) || each.rivals) : open;
    noteRivals(command, sessions, (session) => possible.some((each) => session.commands.includes(each)));
    command.branches = [...command.branches.slice(1 - MAX_BRANCHES), { pid, startTime }];
  }
}

function noteRivals(command: Command, sessions: Session[], isPossible: (session: Session) => boolean): void {
  const isRival = (session: Session): boolean => command.rivals?.includes(session.id) || isPossible(session);
  const rivals = sessions.filter((session) => !session.commands.includes(command) && isRival(session));
  command.rivals = rivals.length > 0 ? rivals.map(({ id }) => id) : undefined;
}

/** A process with no hooks announces nothing. What it starts during a turn is taken for a command. */
function unannounced(
  state: State,
  sessions: Session[],
  callId: string,
  startedAtMs: number,
  errorMs: number,
): Command | undefined {
  const startedByMs = startedAtMs + errorMs;
  if (sessions.some(({ record }) => record.agent !== undefined)) return undefined;
  const wasAtWork = ({ turns }: Session): boolean =>
    [...turns].some(({ progress }) => (progress.startedAtMs ?? Infinity) <= startedByMs);
  const session = sessions.find((each) => each.commands.length < MAX_COMMANDS && wasAtWork(each));
  if (session === undefined) return undefined;
  const use = new CommandUse(state.time.nowMs, false);
  use.turnId = [...session.turns].find(({ isStarted }) => isStarted)?.id;
  const command: Command = { callId, releasedAtMs: startedByMs, returnedAtMs: startedByMs, branches: [], use };
  session.commands.push(command);
  noteRivals(command, sessions, (each) => wasAtWork(each) || each.workedUntilMs >= startedAtMs - CLOCK_SLACK_MS);
  return command;
}

/** Takes in what the last listing shows of a command. */
export function measureCommand(state: State, session: Session, command: Command): void {
  const { use } = command;
  const living = livingBranches(session, command);
  use.bytes = living.reduce((sum, { bytes }) => sum + bytes, 0);
  use.cores = living.reduce((sum, { cores }) => sum + cores, 0);
  if (living.length === 0) return;
  use.seenAtMs = state.time.nowMs;
  use.programName = living[0]?.name;
  use.peakBytes = Math.max(use.peakBytes, use.bytes);
  // A daemon that an earlier command started brings only the time that it uses from now on.
  for (const branch of living)
    use.cpuMs.set(processKey(branch), branch.cpuMs - (use.cpuMsBefore.get(processKey(branch)) ?? 0));
  // A paused command only looks quiet.
  const isPaused = session.host.monitor.guard.paused.some(
    ({ sighting }) => sighting.sessionId === session.id && sighting.callId === command.callId,
  );
  use.activity.note(state.time.nowMs, use.bytes, isPaused ? 1 : use.cores);
}

/** A build tool's daemon stays on after the command that started it. It works for the next such command, and is charged to that. */
export function takeOverDaemons(session: Session, command: Command): void {
  const programOf = ({ kind }: Command): string | undefined =>
    kind?.usesDaemon ? kind.label.split(" ")[0] : undefined;
  for (const earlier of programOf(command) === undefined ? [] : session.commands) {
    if (earlier.returnedAtMs === undefined || programOf(earlier) !== programOf(command)) continue;
    for (const branch of livingBranches(session, earlier))
      command.use.cpuMsBefore.set(processKey(branch), branch.cpuMs);
    command.branches.push(...earlier.branches.splice(0));
  }
}

/** Ends a command's tool, and learns from it. It stays in the session for as long as its processes live. */
export function settle(state: State, session: Session, command: Command, outcome: "completed" | "cancelled"): void {
  if (command.isSettled) return;
  const tool = toolOf(state, command);
  const isWhole = outcome === "completed" && tool?.progress.stop === undefined;
  releasedAtMs(state, command);
  command.isSettled = true;
  if (tool?.isStarted) keepWait(state, command, tool);
  if (tool !== undefined) end(state, tool, isWhole ? "completed" : "cancelled", reasonFor(tool, isWhole));
  noteCommandEnd(state, session, command, outcome);
  const livesOn = livingBranches(session, command).length > 0;
  learnCommand(state, command, isWhole && session.record.process !== undefined, livesOn);
}

const reasonFor = (
  { isStarted, progress }: LiveTurn,
  isWhole: boolean,
): ReturnType<typeof endReasons.interrupted> | undefined =>
  isWhole || !isStarted || progress.stop !== undefined ? undefined : endReasons.interrupted();

export function notePause({ use }: Command, pausedMs: number, bytes: number): void {
  use.pausedMs += pausedMs;
  use.pausedAtBytes = bytes;
}

/** The size that it reached is learned, so that a second try waits for room. */
export function endForMemory(state: State, session: Session, command: Command, reason: EndReason, note: string): void {
  const tool = toolOf(state, command);
  if (!command.isSettled) noteCommandEnd(state, session, command, "failed", reason);
  command.isSettled = true;
  command.use.pausedMs = 0;
  if (tool !== undefined) end(state, tool, "failed", reason);
  learnCommand(state, command, false, false, true);
  leaveNote(session, command, note);
}

/** How a command has ended, if it has. Call only with a listing that was taken after the session's last event. */
function outcomeOf(state: State, session: Session, command: Command): "completed" | "cancelled" | undefined {
  const { use, branches, returnedAtMs, hasRun, isPassed, wasAsked, kind } = command;
  const { nowMs } = state.time;
  const sinceMs = releasedAtMs(state, command);
  if (sinceMs === undefined)
    return toolOf(state, command) === undefined || returnedAtMs !== undefined ? "cancelled" : undefined;
  if (livingBranches(session, command).length > 0) {
    // While the agent waits for it, a command may well be quiet, as is one whose daemon does the work.
    const quietMs =
      returnedAtMs !== undefined ? QUIET_MS : kind?.usesDaemon ? Infinity : session.host.settings.memory.rampMs;
    const awakeMs = state.presence.nowMs - state.presence.wokeAtMs;
    return Math.min(nowMs - use.activity.atMs, awakeMs) >= quietMs ? "completed" : undefined;
  }
  if (returnedAtMs !== undefined) return hasRun || branches.length > 0 ? "completed" : "cancelled";
  if (session.record.work?.isAsking || nowMs - Math.max(sinceMs, use.seenAtMs ?? use.activity.atMs) < APPEAR_MS)
    return undefined;
  if (branches.length > 0 && !wasAsked) return "completed";
  return isPassed ? "cancelled" : undefined;
}

/** Settles the commands that have ended or gone quiet, and forgets those of which nothing is left. */
export function reviewCommands(state: State, session: Session): void {
  for (const command of session.commands) {
    const outcome = command.isSettled ? undefined : outcomeOf(state, session, command);
    if (outcome !== undefined) settle(state, session, command, outcome);
  }
  const isOver = (command: Command): boolean =>
    command.isSettled === true && livingBranches(session, command).length === 0;
  // The hook that reports its end is yet to come.
  for (const command of session.commands.filter(isOver))
    if (command.returnedAtMs === undefined && command.branches.length > 0) noteDelays(state, session, command);
  session.commands = session.commands.filter((command) => !isOver(command));
}
