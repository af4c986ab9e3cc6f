import { type EndReason, endReasons, type ProcessIdentity, stopReasonOf } from "@turngate/contracts";
import { isSameProcess } from "../clocks/leases.ts";
import { graceMsOf, runEndsAtMs } from "../clocks/timeouts.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import { forceSession, sessionOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";
import { update } from "../turns/indexes.ts";
import { end, hasPassedLimit } from "../turns/lifecycle.ts";

// A request to stop is the holder's to follow. A timeout and a forced stop are not: after the grace, the turn is evicted.

/** An evicted process is killed at each sample, for this long at most. If it lives on, status names it. */
const KILL_FOR_MS = 60_000;
const MAX_EVICTED = 1000;

export function requestStop(state: State, turn: LiveTurn, reason?: EndReason): void {
  if (turn.progress.stop !== undefined) return;
  update(state, turn, (progress) => {
    progress.stop = "requested";
    progress.stopReason = reason;
  });
}

export function force(state: State, turn: LiveTurn, cause: { operatedBy?: string; reason?: EndReason } = {}): void {
  if (turn.progress.stop === "forced") return;
  const session = sessionOf(state, turn);
  if (session !== undefined && turn.kind === "turn") forceSession(state, session);
  update(state, turn, (progress) => {
    progress.stop = "forced";
    progress.operatedBy = cause.operatedBy;
    if (!hasPassedLimit(progress)) progress.stopReason = cause.reason;
    progress.evictAtAwakeMs ??= state.awakeMs + graceMsOf(state, turn);
  });
  for (const call of [...(turn.dependents ?? [])].filter(({ isCall }) => isCall)) {
    if (call.isStarted) requestStop(state, call);
    else end(state, call, "cancelled", endReasons.parentEnded(turn.id));
  }
}

export function stopAndFail(state: State, turn: LiveTurn, reason: EndReason, atAwakeMs: number): void {
  if (turn.progress.evictAtAwakeMs !== undefined) return;
  update(state, turn, (progress) => {
    progress.stop = "requested";
    progress.stopReason = reason;
    progress.evictAtAwakeMs = atAwakeMs + graceMsOf(state, turn);
  });
}

/** Has a process that no live turn stands for killed at each of the host's next samples. */
export function killLater(state: State, host: Host, ownerId: string, process: ProcessIdentity, isRunaway?: true): void {
  const untilMs = state.time.nowMs + KILL_FOR_MS;
  const earlier = (host.record.evicted ?? []).slice(1 - MAX_EVICTED);
  host.record.evicted = [...earlier, isRunaway ? [ownerId, process, untilMs, true] : [ownerId, process, untilMs]];
  state.saveHost(host);
}

/** Has the turn's process killed, if it may be. Says what became of it. */
function dispose(state: State, host: Host, turn: LiveTurn): string {
  const { process, embeddedIn, stop } = turn.progress;
  const session = sessionOf(state, turn);
  if (session?.record.process !== undefined && process === undefined) {
    if (turn.kind === "turn") forceSession(state, session);
    return `its session's process, ${session.record.process.pid}, is killed unless it also serves others`;
  }
  if (process === undefined) return "no process was registered to kill, so its work may still be running";
  if (host.monitor.hasEnded(process)) return `its process, ${process.pid}, has ended`;
  const isShared = [...host.measured].some(
    (other) => other.progress.stop !== "forced" && other !== turn && isSameProcess(process, other.progress.process),
  );
  if (isShared || isSameProcess(process, embeddedIn))
    return `process ${process.pid} could not be killed, since it also serves others`;
  killLater(state, host, turn.id, process);
  return stop === "forced" ? `process ${process.pid} could not be killed` : `process ${process.pid} was sent a kill`;
}

function evict(state: State, turn: LiveTurn): void {
  const { code, message } = stopReasonOf(turn.progress) as EndReason;
  const fate = dispose(state, state.host(turn.progress.host), turn);
  turn.progress.stop = "forced";
  end(state, turn, "cancelled", { code, message: `${message}, and its holder did not finish in time: ${fate}` });
}

/** Acts on every timeout and grace that has run out. */
export function enforceTimeouts(state: State): void {
  for (const turn of state.idleTimeouts.takeDue(state.presence.nowMs)) {
    const isWaitingForOthers = turn.dependents?.size || turn.calls?.size;
    // Its idle time begins anew when one of those ends.
    if (!isWaitingForOthers && turn.progress.stop !== "forced")
      stopAndFail(state, turn, endReasons.idleTimeout(turn.spec.idleTimeoutMs ?? 0), state.awakeMs);
  }
  for (const turn of state.runTimeouts.takeDue(state.awakeMs)) {
    if (turn.progress.evictAtAwakeMs !== undefined) evict(state, turn);
    else stopAndFail(state, turn, endReasons.runTimeout(turn.spec.runTimeoutMs ?? 0), runEndsAtMs(state, turn));
  }
}

/** Call after each of the host's reports. */
export function forgetEvicted(state: State, host: Host): void {
  const { evicted = [] } = host.record;
  const left = evicted.filter(([, process, untilMs]) => state.time.nowMs < untilMs && !host.monitor.hasEnded(process));
  if (left.length === evicted.length) return;
  host.record.evicted = left.length === 0 ? undefined : left;
  state.saveHost(host);
}
