import { cut, type SessionEvent, type SessionSource, type StoredSpec } from "@turngate/contracts";
import { leaseOf, wasTold } from "../clocks/leases.ts";
import { submit } from "../commands/submit.ts";
import { renew } from "../holders/lapses.ts";
import { isHeavy } from "../hosts/weights.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import { type Command, CommandUse, type Session, type Work } from "../state/session.ts";
import { findSession, forgetSession, isAtWork, openSession, saveSession, workOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";
import { MAX_COMMANDS, reviewCommands, settle, takeOverDaemons, toolOf } from "./commands.ts";
import { forgetReadNotes, keepWait, noteDelays, takeNotes } from "./notes.ts";
import { enclosureOf, parentOfTurn } from "./owners.ts";
import { endWork, followRecord, releaseCommands, reviewWork, setAsking } from "./work.ts";

const MAX_SUBAGENTS = 1000;
const HOOK_PIDS_KEPT = 64;
/** With more tools than this running, a listing after each one's end would cost too much, so the next sample notices the end. */
const FEW_TOOLS = 64;

interface Heard {
  /** The turn or the tool that the hook must wait for, or be refused by. */
  awaited?: LiveTurn;
  /** A call with a tool has come back, and only a listing can tell whether its command goes on. */
  needsListing: boolean;
  /** What the model is to read with a tool's result, or with a prompt. */
  note?: string;
}

/** Takes in one event of an agent's hooks. */
export function hear(state: State, event: SessionEvent & { host?: string }): Heard {
  const { type, source, hookPid } = event;
  const host = state.host(event.host);
  const needsSlot = type === "prompt" || type === "tool-start";
  const isWorthKeeping = needsSlot || (source.process !== undefined && !["end", "close", "abandon"].includes(type));
  if (!isWorthKeeping && findSession(state, host, source) === undefined) return { needsListing: false };
  const session = openSession(state, host, source);
  if (type === "open" && session.record.label === undefined) session.record.isClosed = true;
  describe(state, host, session, source);
  session.revision++;
  if (hookPid !== undefined) noteHook(state, session, hookPid);
  let awaited: LiveTurn | undefined;
  let note: string | undefined;
  try {
    forgetReadNotes(state, session, event);
    awaited = apply(state, session, event);
    note = takeNotes(session, event);
  } finally {
    reviewWork(state, session);
    // With no process to look for, a command's call is all that there is of it.
    if (source.process === undefined) reviewCommands(state, session);
    for (const each of new Set([session, ...session.company])) saveSession(state, each);
    forgetIfOver(state, session);
  }
  const mayHaveEnded = session.commands.some((each) => each.returnedAtMs !== undefined && toolOf(state, each));
  return { awaited, note, needsListing: mayHaveEnded && host.tools.holders.size <= FEW_TOOLS };
}

/** An idle session is kept for as long as its process lives. A closed one gives way to another on the same process. */
export function forgetIfOver(state: State, session: Session): void {
  const { process, isClosed } = session.record;
  if (session.turns.size > 0 || session.commands.length > 0 || isAtWork(state, session)) return;
  const hasCompany = process !== undefined && state.sessions.of(session.host, process).length > 1;
  if (process === undefined || (isClosed && hasCompany)) forgetSession(state, session);
}

function describe(state: State, host: Host, session: Session, source: SessionSource): void {
  const { record } = session;
  Object.assign(record, {
    ...source,
    recordPath: source.recordPath ?? record.recordPath,
    cwd: source.cwd ?? record.cwd,
  });
  if (record.label !== undefined) return;
  for (const other of record.process ? state.sessions.of(host, record.process) : [])
    if (other !== session) forgetIfOver(state, other);
  const name = source.project === undefined ? source.title : `${source.title} in ${cut(source.project, 60)}`;
  state.sessions.name(session, name);
}

/** A listing may have shown the hook's process before its event came. */
function noteHook(state: State, session: Session, pid: number): void {
  session.hookPids = [...session.hookPids.slice(1 - HOOK_PIDS_KEPT), pid];
  const { process } = session.record;
  for (const { commands } of process ? state.sessions.of(session.host, process) : [])
    for (const command of commands) command.branches = command.branches.filter((branch) => branch.pid !== pid);
}

function apply(state: State, session: Session, event: SessionEvent): LiveTurn | undefined {
  const { type, subagent, outcome, activity } = event;
  if (type === "open") return undefined;
  if (type === "abandon") return void abandon(state, session, event.id);
  // After an interrupt that has not been noticed yet, a new prompt must not inherit the slot.
  if (type === "prompt" && subagent === undefined) followRecord(state, session, activity);
  session.heardAtMs = state.presence.nowMs;
  if (type === "tool-end") noteReturn(state, session, event);
  if (type === "close") session.record.isClosed = true;
  const needsSlot = type === "prompt" || type === "tool-start";
  const { work, turn } = workOf(state, session) ?? (needsSlot ? begin(state, session, event) : {});
  if (work === undefined || turn === undefined) return undefined;
  setAsking(session, type === "asking");
  // What the record said before a prompt that waits is no news once that starts.
  if (type === (turn.isStarted ? "asking" : "prompt")) work.activity = activity ?? work.activity;

  if (subagent !== undefined) hearSubagent(state, session, work, event, subagent);
  else if (type === "end" || type === "close") endWork(state, session, outcome ?? work.answer?.outcome ?? "cancelled");
  else if (needsSlot) {
    if (type === "prompt" && work.answer === undefined && turn.isStarted && session.record.recordPath)
      work.mayFollowUp = true;
    work.answer = undefined;
  } else if (type === "stop" && turn.isStarted) {
    // While a prompt waits, a `stop` can only be a late one of the prompt before.
    work.answer = { outcome: outcome ?? "completed", atMs: state.time.nowMs };
    work.subagents = event.subagents?.slice(0, MAX_SUBAGENTS) ?? work.subagents;
    releaseCommands(state, session, (each) => each === undefined);
  }
  if (!needsSlot) return undefined;
  const isLetThrough = turn.isStarted && turn.progress.stop === undefined;
  const awaited = (type === "tool-start" && isLetThrough && openCommand(state, session, work, turn, event)) || turn;
  if (session.turns.has(awaited)) renew(state, awaited);
  return awaited;
}

/** A new turn for the session, unless a `turngate run` or a program around the agent holds one for it. */
function begin(state: State, session: Session, event: SessionEvent): { work: Work; turn: LiveTurn } {
  const { host, record } = session;
  const { mode, agent, threadId, label } = record;
  const isShared = mode === "shared";
  // A shared process has the environment of whichever terminal started it, so its turn id proves nothing.
  const whereabouts = { host, line: event.line ?? [], turnId: isShared ? undefined : event.outerTurnId };
  const isOwn = ({ record: other }: Session): boolean =>
    other.agent !== undefined && other.process?.pid === record.process?.pid;
  const around = enclosureOf(state, whereabouts, isOwn);
  const isHeldAround = around.turn !== undefined && !around.turn.progress.heldBySession;
  const parent = isHeldAround ? undefined : parentOfTurn(around);
  const [tool] = around.tools;
  let isResumedInside = false;
  for (let above = parent ?? null; above !== null; above = above.parent)
    isResumedInside ||= above.spec.threadId === threadId;
  const spec: StoredSpec = {
    profile: agent,
    label,
    ...(!isResumedInside && { threadId }),
    ...(parent && { parentId: parent.id, blocksParent: true }),
    ...(parent && tool && parent !== tool && { callerId: tool.id }),
    ...((mode === "interactive" || isShared) && { priority: "interactive" }),
  };
  const turn = isHeldAround && !isShared ? (around.turn as LiveTurn) : submitFor(state, session, event.id, spec);
  const answer = { outcome: "completed" as const, atMs: state.time.nowMs };
  const outerToolIds = tool && around.tools.map(({ id }) => id);
  record.work = { turnId: turn.id, outerToolIds, answer, subagents: [], activity: event.activity };
  Object.assign(record, { isClosed: undefined, isForced: undefined });
  return { work: record.work, turn };
}

function submitFor(state: State, session: Session, id: string, spec: StoredSpec): LiveTurn {
  return submit(state, { id, spec, origin: session.host.label, heldBy: session }, () => undefined);
}

function hearSubagent(state: State, session: Session, work: Work, { type }: SessionEvent, subagent: string): void {
  if (["subagent-end", "stop", "end", "close"].includes(type)) {
    work.subagents = work.subagents.filter((each) => each !== subagent);
    releaseCommands(state, session, (each) => each === subagent);
  } else if (["subagent-start", "prompt", "tool-start"].includes(type)) {
    if (!work.subagents.includes(subagent) && work.subagents.length < MAX_SUBAGENTS) work.subagents.push(subagent);
  }
}

const openCall = ({ commands }: Session, callId: string | undefined): Command | undefined =>
  commands.find((command) => command.callId === callId && command.returnedAtMs === undefined);

/** Gives the command's tool, if it is heavy. A repeated event finds the same one. */
function openCommand(
  state: State,
  session: Session,
  work: Work,
  turn: LiveTurn,
  event: SessionEvent,
): LiveTurn | undefined {
  const { id, callId, command: kind, subagent } = event;
  const known = openCall(session, callId);
  for (const each of session.commands)
    if (each.subagent === subagent) each.isPassed = each === known ? undefined : true;
  if (known !== undefined && !known.isSettled && (known.toolId === undefined || toolOf(state, known)))
    return toolOf(state, known);
  if (known !== undefined) {
    known.returnedAtMs = state.time.nowMs;
    settle(state, session, known, "cancelled");
  }
  if (kind === undefined || callId === undefined || session.commands.length >= MAX_COMMANDS) return undefined;
  const outerTool = work.outerToolIds?.map((toolId) => state.turns.get(toolId)).find((tool) => tool?.isStarted);
  const spec = { kind: "tool" as const, parentId: (outerTool ?? turn).id, profile: kind.profile, label: kind.label };
  const tool = isHeavy(state, kind) ? submitFor(state, session, id, spec) : undefined;
  const { nowMs } = state.time;
  const use = new CommandUse(nowMs, false);
  use.turnId = turn.id;
  const command: Command = {
    callId,
    kind,
    subagent,
    toolId: tool?.id,
    releasedAtMs: tool ? undefined : nowMs,
    branches: [],
    use,
  };
  takeOverDaemons(session, command);
  session.commands.push(command);
  return tool;
}

function noteReturn(state: State, session: Session, { callId }: SessionEvent): void {
  const command = openCall(session, callId);
  if (command === undefined) return;
  Object.assign(command, { returnedAtMs: state.time.nowMs, hasRun: true });
  keepWait(state, command, toolOf(state, command));
  noteDelays(state, session, command);
  // The agent gave up on the hook, and ran the command with no room kept for it.
  if (toolOf(state, command)?.isStarted === false) settle(state, session, command, "cancelled");
}

/** A person who gives up on a wait takes it out of the line, unless another hook waits for it or was let through. */
function abandon(state: State, session: Session, id: string): void {
  const turn = state.turns.get(id);
  if (turn === undefined || !session.turns.has(turn) || wasTold(state, turn) || leaseOf(state, turn).openWaits > 0)
    return;
  const command = session.commands.find(({ toolId }) => toolId === id);
  if (command === undefined) endWork(state, session, "cancelled");
  else settle(state, session, command, "cancelled");
}
