import { guardMessages, type SessionEvent } from "@turngate/contracts";
import type { LiveTurn } from "../state/model.ts";
import type { Command, Note, Session } from "../state/session.ts";
import { workOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";

// What the model reads of its commands: that one waited, was paused or was ended, which it could take for a fault in the code.

const MAX_NOTES = 8;
const WORTH_A_NOTE_MS = 1000;

export function leaveNote({ record }: Session, { subagent }: Command, text: string): void {
  if (record.agent !== undefined) record.notes = [...(record.notes ?? []).slice(1 - MAX_NOTES), { text, subagent }];
}

/** Call before a command's tool ends, which may be before its call comes back. */
export function keepWait(state: State, { use }: Command, tool: LiveTurn | undefined): void {
  if (tool === undefined) return;
  const waits = Object.entries(tool.waits.read(state.time.nowMs) ?? {});
  use.waitedMs = waits.reduce((sum, [, ms]) => sum + ms, 0);
  use.waitedFor = waits.sort(([, a], [, b]) => b - a)[0]?.[0];
}

export function noteDelays(state: State, session: Session, command: Command): void {
  const { kind, use, callId } = command;
  const { waitedMs, waitedFor } = use;
  const label = kind?.label ?? "";
  const what =
    waitedFor === "tool_limit" ? "other heavy commands to end" : waitedFor === "host_cpu" ? "the CPU" : "memory";
  if (waitedMs >= WORTH_A_NOTE_MS) leaveNote(session, command, guardMessages.waitedNote(label, waitedMs, what));
  // The agent's own timeout may bring the call back in the middle of a pause.
  const paused = session.host.monitor.guard.paused.find(
    ({ sighting }) => sighting.sessionId === session.id && sighting.callId === callId,
  );
  const pausedMs = use.pausedMs + state.time.nowMs - (paused?.pause?.sinceMs ?? state.time.nowMs);
  if (pausedMs >= WORTH_A_NOTE_MS)
    leaveNote(session, command, guardMessages.pausedNote(label, pausedMs, paused?.bytes ?? use.pausedAtBytes));
}

/** A prompt may be dropped while it waits, so the notes that go with it are kept until the model shows that it has run. */
export function forgetReadNotes(state: State, session: Session, { type }: SessionEvent): void {
  const hasRun = ["tool-start", "tool-end", "stop"].includes(type) && workOf(state, session)?.turn.isStarted;
  if (hasRun) keepNotes(session, ({ isOffered }) => !isOffered);
}

/** The model reads with a tool's result, and with a prompt. What a subagent has left unread at its end goes to the agent. */
export function takeNotes(session: Session, { type, subagent, callId }: SessionEvent): string | undefined {
  const { notes = [], work } = session.record;
  const readerOf = (note: Note): string | undefined => work?.subagents.find((each) => each === note.subagent);
  const isResult = type === "tool-end" || (type === "working" && callId !== undefined);
  const due = isResult || type === "prompt" ? notes.filter((note) => readerOf(note) === subagent) : [];
  if (due.length === 0) return undefined;
  const offered = type === "prompt" ? due.map((note): Note => ({ ...note, isOffered: true })) : [];
  session.record.notes = [...notes, ...offered];
  keepNotes(session, (note) => !due.includes(note));
  return due.map(({ text }) => text).join("\n");
}

function keepNotes({ record }: Session, isKept: (note: Note) => boolean): void {
  const kept = record.notes?.filter(isKept);
  record.notes = kept?.length ? kept : undefined;
}
