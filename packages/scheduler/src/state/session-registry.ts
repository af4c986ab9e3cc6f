import { BOUNDS, type ProcessIdentity, processKey, TurngateError } from "@turngate/contracts";
import type { Host, LiveTurn } from "./model.ts";
import { Session, type SessionRecord, type Work } from "./session.ts";
import { ENTRY, type State } from "./state.ts";

type Naming = { threadId: string; agent?: string; process?: ProcessIdentity };

/** A lone host's key has no name in it, so its sessions outlast a change of the machine's name. */
function idOf({ key }: Host, { threadId, agent = "", process }: Naming): string {
  return [key.slice(ENTRY.host.length), process ? processKey(process) : "", agent, threadId].join("\t");
}

export function findSession(state: State, host: Host, naming: Naming): Session | undefined {
  return state.sessions.byId.get(idOf(host, naming));
}

export function sessionOf(state: State, { progress }: LiveTurn): Session | undefined {
  return progress.sessionId === undefined ? undefined : state.sessions.byId.get(progress.sessionId);
}

export function loadSession(state: State, id: string, record: SessionRecord): Session {
  const times = { nowMs: state.time.nowMs, heardAtMs: state.presence.nowMs };
  const session = new Session(id, state.host(record.host), record, times);
  session.storedJson = JSON.stringify(record);
  state.sessions.add(session);
  return session;
}

/** The session of this process and thread, which is made if there is none. */
export function openSession(state: State, host: Host, naming: Naming): Session {
  const known = findSession(state, host, naming);
  if (known !== undefined) {
    state.sessions.add(known);
    return known;
  }
  if (state.sessions.byId.size >= BOUNDS.sessions) forgetSession(state, longestIdle(state));
  const { threadId, agent, process } = naming;
  const session = loadSession(state, idOf(host, naming), { host: host.label, threadId, agent, process });
  session.storedJson = "";
  return session;
}

function longestIdle(state: State): Session {
  for (const session of state.sessions.byId.values())
    if (session.turns.size === 0 && !isAtWork(state, session)) return session;
  throw new TurngateError("queue_full", `${BOUNDS.sessions} sessions are at work or waiting already; try again later`);
}

/** Stores the session if it has changed. */
export function saveSession(state: State, session: Session): void {
  const json = JSON.stringify(session.toRecord());
  if (json === session.storedJson || state.sessions.byId.get(session.id) !== session) return;
  session.storedJson = json;
  state.journal.entry(ENTRY.session + session.id, JSON.parse(json));
}

export function forgetSession(state: State, session: Session): void {
  state.sessions.delete(session);
  if (session.storedJson !== "") state.journal.entry(ENTRY.session + session.id, null);
}

export function forceSession(state: State, session: Session): void {
  session.record.isForced = true;
  saveSession(state, session);
}

/** The session's work and its turn, unless that turn has ended, by whatever cause. */
export function workOf(state: State, { record: { work } }: Session): { work: Work; turn: LiveTurn } | undefined {
  const turn = work && state.turns.get(work.turnId);
  return turn && { work, turn };
}

export function isAtWork(state: State, session: Session): boolean {
  if (workOf(state, session) || session.commands.some(({ isSettled }) => !isSettled)) return true;
  for (const turn of session.turns) if (turn.isStarted) return true;
  return false;
}
