import { type EndReason, endReasons, type Outcome, type Progress } from "@turngate/contracts";
import { leaseOf } from "../clocks/leases.ts";
import { touch } from "../clocks/timeouts.ts";
import { closeMeasurement } from "../hosts/measurement.ts";
import { promptShortfall } from "../limits/prompts.ts";
import { chargeStart, refund } from "../quotas/charges.ts";
import { Dependents, type LiveTurn } from "../state/model.ts";
import type { Placement } from "../state/placement.ts";
import { sessionOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";
import { block, indexNew, update } from "./indexes.ts";
import { keysHeldBy, renest, stillShared, toolsAbove } from "./nesting.ts";

const NONE: readonly string[] = [];

/** Makes a new or loaded turn known, and ties it to its parent. `indexNew` must follow. */
export function register(state: State, turn: LiveTurn): void {
  const { parentId, blocksParent, worker, threadId } = turn.spec;
  const callerId = turn.progress.insideToolId ?? turn.spec.callerId;
  state.turns.set(turn.id, turn);
  turn.arrival = ++state.arrivals;
  sessionOf(state, turn)?.turns.add(turn);
  if (worker !== undefined) state.turnsOfWorker.set(worker, (state.turnsOfWorker.get(worker) ?? new Set()).add(turn));
  if (threadId !== undefined && turn.kind !== "turn")
    state.besideThread.set(threadId, (state.besideThread.get(threadId) ?? new Set()).add(turn));
  const caller = callerId === undefined || callerId === turn.id ? undefined : state.turns.get(callerId);
  if (caller !== undefined) {
    turn.caller = caller;
    caller.calls = (caller.calls ?? new Set()).add(turn);
  }
  for (const id of turn.progress.coveredBy ?? NONE) {
    const cover = state.turns.get(id);
    if (cover !== undefined) cover.covered = (cover.covered ?? new Set()).add(turn);
  }
  const isDependent = parentId !== undefined && (blocksParent || turn.kind !== "turn") && !turn.progress.orphaned;
  const parent = isDependent ? state.turns.get(parentId) : undefined;
  if (parent === undefined) return;
  turn.parent = parent;
  parent.dependents = (parent.dependents ?? new Dependents()).add(turn);
  parent.parent?.dependents?.review(parent);
}

export function admit(state: State, turn: LiveTurn): void {
  register(state, turn);
  if (turn.parent !== null && turn.isBlockingChild) block(state, turn.parent, 1);
  indexNew(state, turn);
}

export function start(state: State, turn: LiveTurn, { host, instance }: Placement): void {
  const { nowMs, wallMs } = state.time;
  const { isPrompt } = turn;
  const goesAhead = isPrompt && promptShortfall(state, host, turn) !== undefined;
  const refusal = turn.lane?.lastRefusal;
  const ms = Math.round(nowMs - turn.inLineSinceMs);
  chargeStart(state, turn);
  // What was told of the attempt before stays, since this commit may fail and bring that attempt back.
  const lease = leaseOf(state, turn);
  lease.toldAttempt = Math.min(lease.toldAttempt, turn.progress.attempt);
  lease.isAbandoned = false;
  update(state, turn, (progress) => {
    progress.state = "running";
    progress.attempt++;
    progress.startedAtMs = nowMs;
    progress.startedWallMs = wallMs;
    progress.host = host.label;
    progress.instance = instance?.name;
    progress.overdue = undefined;
    if (refusal && ms > 0) progress.waitedFor = { reason: refusal.reason, name: refusal.name, ms };
  });
  // A worker's instances take turns: the first with room gets the next start.
  const instances = instance && state.presence.workers.get(instance.worker);
  if (instance && instances?.delete(instance.name)) instances.set(instance.name, instance);
  if (turn.kind !== "turn" || !host.settings.paceByHostLoad || (isPrompt && !goesAhead)) return;
  if (isPrompt) host.record.lastPromptAtMs = nowMs;
  else host.record.lastStartAtMs = nowMs;
  state.saveHost(host);
}

export function resume(state: State, turn: LiveTurn): void {
  update(state, turn, (progress) => {
    progress.state = "running";
    progress.overdue = undefined;
  });
}

export function hasTimedOut({ stopReason }: Progress): boolean {
  return stopReason?.code === "run_timeout" || stopReason?.code === "idle_timeout";
}

/** It was stopped for passing a limit of its own, and a later stop does not change that cause. */
export const hasPassedLimit = (progress: Progress): boolean =>
  hasTimedOut(progress) || progress.stopReason?.code === "budget_exceeded";

/** A turn that has passed a limit or run out of memory fails, whatever else is said of it. `reason` is needed where the outcome does not tell it. */
export function end(state: State, turn: LiveTurn, reported: Outcome, reason?: EndReason): void {
  const { parent, caller } = turn;
  // The holder may see its process die before it hears why.
  const wasKilled = turn.progress.stop === "forced" && reported === "failed";
  const outcome =
    hasPassedLimit(turn.progress) || turn.progress.stopReason?.code === "out_of_memory"
      ? "failed"
      : wasKilled
        ? "cancelled"
        : reported;
  closeMeasurement(state, turn, outcome === "completed");
  if (turn.isStarted && outcome !== "lost") noteDuration(state, turn);
  dismissDependents(state, turn);
  update(state, turn, (progress) => {
    progress.state = "ended";
    progress.outcome = outcome;
    if (reason !== undefined) progress.endReason = reason;
    progress.endedWallMs = state.time.wallMs;
    progress.charges = undefined;
    progress.suspensions = undefined;
    progress.embeddedIn = undefined;
  });
  state.turns.delete(turn.id);
  state.presence.leases.delete(turn.id);
  const session = sessionOf(state, turn);
  if (session?.turns.delete(turn) && turn.progress.startedAtMs !== undefined) session.workedUntilMs = state.time.nowMs;
  const { worker, threadId } = turn.spec;
  const ofWorker = worker === undefined ? undefined : state.turnsOfWorker.get(worker);
  if (ofWorker?.delete(turn) && ofWorker.size === 0) state.turnsOfWorker.delete(worker as string);
  const beside = threadId === undefined ? undefined : state.besideThread.get(threadId);
  if (beside?.delete(turn) && beside.size === 0) state.besideThread.delete(threadId as string);
  if (parent !== null) unlink(turn, parent);
  for (const id of turn.progress.coveredBy ?? NONE) state.turns.get(id)?.covered?.delete(turn);
  caller?.calls?.delete(turn);
  turn.caller = null;
  for (const owner of [parent, caller]) if (owner !== null) touch(state, owner);
}

function noteDuration(state: State, turn: LiveTurn): void {
  const durationMs = state.time.nowMs - (turn.progress.startedAtMs ?? 0);
  (turn.kind === "tool" ? turn.host?.tools : turn.host)?.durations.add(durationMs);
  for (const quota of turn.quotas) quota.durations.add(durationMs);
}

function unlink(turn: LiveTurn, parent: LiveTurn): void {
  parent.dependents?.delete(turn);
  parent.parent?.dependents?.review(parent);
  turn.parent = null;
}

/** Nobody is left to use their results: those that wait are cancelled, and those that run go on alone, but for a stopped turn's calls. */
function dismissDependents(state: State, turn: LiveTurn): void {
  if (turn.dependents === null) return;
  const wasHeld = keysHeldBy([turn, ...toolsAbove(turn.parent)]);
  for (const dependent of Array.from(turn.dependents)) {
    // An agent may leave a `turngate run` or another agent in the background when it answers.
    const isLeftBehind = turn.progress.heldBySession && turn.progress.stop === undefined && !dependent.isCall;
    if (!dependent.isStarted && !isLeftBehind) {
      end(state, dependent, "cancelled", endReasons.parentEnded(turn.id));
      continue;
    }
    update(state, dependent, (progress) => {
      progress.orphaned = true;
      if (dependent.isCall && turn.progress.stop !== undefined) progress.stop ??= "requested";
      unlink(dependent, turn);
    });
    renest(state, dependent, wasHeld, turn.isInteractive && !dependent.isInteractive);
  }
}

/** Returns a started turn to waiting, with its age. One that was asked to stop ends instead. */
function unstart(state: State, turn: LiveTurn, change: (progress: Progress) => void): void {
  if (turn.progress.stop !== undefined) {
    end(state, turn, "cancelled");
    return;
  }
  closeMeasurement(state, turn, false);
  dismissDependents(state, turn);
  leaseOf(state, turn).suspensions = undefined;
  update(state, turn, (progress) => {
    progress.state = "waiting";
    // The next attempt needs all its quotas again, and so waits out their cooldowns.
    progress.yielded = stillShared(turn);
    progress.startedAtMs = undefined;
    progress.startedWallMs = undefined;
    progress.instance = undefined;
    progress.acknowledgedBy = undefined;
    progress.process = undefined;
    progress.suspensions = undefined;
    progress.charges = undefined;
    progress.handedBack = undefined;
    if (turn.spec.worker !== undefined) progress.host = undefined;
    change(progress);
  });
}

/** Puts a turn that has run back first in its thread, to start again as a new attempt. */
export function requeue(state: State, turn: LiveTurn, change?: (progress: Progress) => void): void {
  unstart(state, turn, (progress) => {
    turn.arrival = ++state.arrivals;
    progress.returned = true;
    progress.startNow = undefined;
    change?.(progress);
  });
}

/** Takes back a start that its holder never learned of, as if it had not happened. */
export function undoStart(state: State, turn: LiveTurn): void {
  refund(state, turn, turn.quotas);
  unstart(state, turn, (progress) => {
    progress.attempt--;
    if (turn.spec.worker === undefined) progress.away = true;
  });
  const { state: now, attempt, expiresAtAwakeMs = Infinity } = turn.progress;
  const isOverdue = expiresAtAwakeMs <= state.awakeMs;
  if (now === "waiting" && attempt === 0 && isOverdue) end(state, turn, "expired");
}
