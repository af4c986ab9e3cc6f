import { type Activity, endReasons } from "@turngate/contracts";
import type { Session } from "../state/session.ts";
import { workOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";
import { end } from "../turns/lifecycle.ts";
import { closeSuspension, openSuspension } from "../turns/suspension.ts";
import { settle, toolOf } from "./commands.ts";

/** With no event and no command running for this long, the slot is lent. */
export const SILENCE_MS = 5 * 60_000;
/** How long after an answer a message that was typed mid-turn may take to begin. */
const FOLLOW_UP_MS = 1500;
const LENDING_KEY = "agent";

/** The agent, or one of its subagents, waits for these commands no longer. Those that run go on in the background. */
export function releaseCommands(
  state: State,
  session: Session,
  isAmong: (subagent: string | undefined) => boolean,
): void {
  for (const command of session.commands) {
    if (!isAmong(command.subagent)) continue;
    command.returnedAtMs ??= state.time.nowMs;
    if (toolOf(state, command)?.isStarted === false) settle(state, session, command, "cancelled");
  }
}

export function endWork(state: State, session: Session, outcome: "completed" | "failed" | "cancelled"): void {
  const turn = workOf(state, session)?.turn;
  releaseCommands(state, session, () => true);
  session.record.work = undefined;
  if (turn === undefined || !session.turns.has(turn)) return;
  if (!turn.isStarted) return end(state, turn, "cancelled");
  const reasons = { completed: undefined, failed: endReasons.agentFailed(), cancelled: endReasons.interrupted() };
  end(state, turn, outcome, turn.progress.stop === undefined ? reasons[outcome] : undefined);
}

/** Follows the agent's own record, which tells what no hook does: an interrupt, an error, a permission that was given. */
export function followRecord(state: State, session: Session, activity: Activity | undefined): void {
  const { work, turn } = workOf(state, session) ?? {};
  if (work === undefined || !turn?.isStarted) return;
  const isNews = activity && (activity.state !== work.activity?.state || activity.sinceMs !== work.activity.sinceMs);
  work.activity = activity ?? work.activity;
  if (work.answer !== undefined) {
    if (!work.mayFollowUp || state.time.nowMs - work.answer.atMs < FOLLOW_UP_MS) return;
    if (activity !== undefined && activity.state !== "idle") work.answer = undefined;
    else work.mayFollowUp = undefined;
  } else if (isNews && activity.state === "idle") {
    endWork(state, session, activity.outcome ?? "completed");
  } else if (isNews) {
    session.heardAtMs = state.presence.nowMs;
    setAsking(session, activity.state === "asking");
  }
}

export function setAsking({ record: { work }, commands }: Session, isAsking: boolean): void {
  if (work !== undefined) work.isAsking = isAsking || undefined;
  for (const command of isAsking ? commands : []) if (command.returnedAtMs === undefined) command.wasAsked = true;
}

/** A command that has had no process for minutes was denied, or waits for a person. It is still found if it runs. */
function giveUpUnusedRoom(state: State, session: Session): void {
  for (const command of session.commands) {
    const tool = toolOf(state, command);
    if (!tool?.isStarted || command.returnedAtMs !== undefined || session.record.process === undefined) continue;
    command.releasedAtMs ??= tool.progress.startedAtMs;
    // When its processes were last seen is not stored, so after a restart the count begins again.
    const { seenAtMs, isPartial, activity } = command.use;
    const usedAtMs = seenAtMs ?? (isPartial && command.branches.length > 0 ? activity.atMs : command.releasedAtMs);
    const unusedMs = Math.min(state.time.nowMs - (usedAtMs ?? 0), state.presence.nowMs - state.presence.wokeAtMs);
    if (unusedMs <= SILENCE_MS) continue;
    command.toolId = undefined;
    end(state, tool, "cancelled", tool.progress.stop === undefined ? endReasons.interrupted() : undefined);
  }
}

/** Brings the session's turn in line with all that is known: it ends, lends its slot, or takes it back. */
export function reviewWork(state: State, session: Session): void {
  const { work, turn } = workOf(state, session) ?? {};
  if (work === undefined || turn === undefined) {
    if (session.record.work !== undefined) endWork(state, session, "cancelled");
    return;
  }
  // A hook that an outage cut off has not come back for its place in line.
  if (turn.progress.away) return endWork(state, session, "cancelled");
  for (const command of session.commands)
    if (toolOf(state, command)?.progress.away) settle(state, session, command, "cancelled");
  if (work.answer !== undefined && work.subagents.length === 0 && !work.mayFollowUp)
    return endWork(state, session, work.answer.outcome);
  if (!turn.isStarted) session.heardAtMs = state.presence.nowMs;
  giveUpUnusedRoom(state, session);
  if (!turn.isStarted || !session.turns.has(turn)) return;
  const isLent = work.isAsking || state.presence.nowMs - session.heardAtMs > SILENCE_MS;
  // The same conversation goes on in another terminal, and a slot can be lent where a place in a thread cannot.
  if (isLent && turn.thread?.queue.first !== undefined) return endWork(state, session, "cancelled");
  if (isLent) openSuspension(state, turn, { key: LENDING_KEY });
  else closeSuspension(state, turn, { key: LENDING_KEY });
}
