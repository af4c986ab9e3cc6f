import type { EndReason, Outcome, TimelineBar } from "@turngate/contracts";
import { wallMsOf } from "../clocks/timestamp.ts";
import type { Command, Session } from "../state/session.ts";
import type { State } from "../state/state.ts";

// A light command has no tool, and so no record in history. The timeline is told of it apart.

/** None for a command that has a tool, whose bar stands for it. */
export function barOfCommand(state: State, session: Session, command: Command): Omit<TimelineBar, "id"> | undefined {
  const { toolId, releasedAtMs, kind, use } = command;
  if (toolId !== undefined || releasedAtMs === undefined) return undefined;
  const startedMs = wallMsOf(releasedAtMs, state.time);
  return {
    kind: "command",
    label: kind?.label ?? use.programName,
    threadId: session.record.threadId || undefined,
    parentId: use.turnId ?? session.record.work?.turnId,
    submittedMs: startedMs,
    startedMs,
    peakBytes: use.peakBytes || undefined,
    pauses: use.pausedWallMs?.map(([fromMs, toMs]) => ({ fromMs, toMs })),
  };
}

export function noteCommandEnd(
  state: State,
  session: Session,
  command: Command,
  outcome: Outcome,
  endReason?: EndReason,
): void {
  const { returnedAtMs, hasRun, branches, use } = command;
  const bar = barOfCommand(state, session, command);
  // With no sign that it ran, it was denied.
  if (bar === undefined || (!hasRun && branches.length === 0)) return;
  // Its end is noticed at the next listing, which may be a second after the last sign of it.
  const lastSignMs = Math.max(returnedAtMs ?? -Infinity, use.seenAtMs ?? -Infinity);
  const endedAtMs = endReason === undefined && Number.isFinite(lastSignMs) ? lastSignMs : state.time.nowMs;
  state.journal.endedCommands.push({ ...bar, endedMs: wallMsOf(endedAtMs, state.time), outcome, endReason });
}
