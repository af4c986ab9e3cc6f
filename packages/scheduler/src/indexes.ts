import type { Progress } from "@turngate/contracts";
import { promiseOf } from "./forecast.ts";
import { type LiveTurn, NO_QUOTAS, type OwnReason, routeOf } from "./live-turn.ts";
import { placementKey, placementsOf } from "./placement.ts";
import { type Quota, quotaKeysOf } from "./quota.ts";
import { forgetWhenAtRest, quotaFor } from "./quotas.ts";
import type { State } from "./state.ts";
import { Thread } from "./thread.ts";

// Every index is derived from the turns' records, here and nowhere else. Loading and changing a turn take
// the same path, so the state after a restart cannot differ from the state before it.

/** Changes a turn's record, stores it, and moves the turn to where it now belongs. */
export function update(state: State, turn: LiveTurn, change: (progress: Progress) => void): void {
  const { thread, quotas } = turn;
  const next = thread?.queue.first;
  unindex(state, turn);
  change(turn.progress);
  if (turn.progress.state !== "ended") index(state, turn);
  state.journal.store(turn);
  state.journal.show(turn);
  if (turn.lane === null) dropClaims(state, turn);
  for (const quota of quotas) forgetWhenAtRest(state, quota);
  if (thread === null) return;
  if (next !== undefined && next !== turn) reconsider(state, next);
  if (thread.queue.first !== undefined && thread.queue.first !== next) reconsider(state, thread.queue.first);
  if (thread.isEmpty) state.threads.delete(thread.id);
}

/** Call when something outside a waiting turn's record may have changed its own reason. */
export function reconsider(state: State, turn: LiveTurn): void {
  if (turn.progress.state !== "waiting") return;
  const reason = ownReasonOf(state, turn);
  if (reason === turn.ownReason) return;
  setOwnReason(state, turn, reason);
  state.journal.show(turn);
  if (reason === null) {
    enterLine(state, turn);
  } else {
    leaveLine(state, turn);
    dropClaims(state, turn);
  }
}

export function index(state: State, turn: LiveTurn): void {
  const { spec, progress } = turn;
  const keys = quotaKeysOf(routeOf(turn), spec.pools).filter((key) => !progress.yielded?.includes(key));
  turn.quotas = keys.length === 0 ? NO_QUOTAS : keys.map((key) => quotaFor(state, key));
  turn.resuming = progress.state === "suspended" && !turn.waitsForOthers;
  turn.countedAs = progress.state;
  count(state, turn, 1);

  if (spec.threadId !== undefined && !turn.isRequest) {
    turn.thread ??= threadFor(state, spec.threadId);
    turn.thread.add(turn);
  }
  if (progress.state === "waiting") indexWaiting(state, turn);
  else indexStarted(state, turn);
}

function threadFor({ threads }: State, id: string): Thread {
  let thread = threads.get(id);
  if (thread === undefined) {
    thread = new Thread(id);
    threads.set(id, thread);
  }
  return thread;
}

function indexWaiting(state: State, turn: LiveTurn): void {
  const { progress } = turn;
  turn.numbered = !progress.held;
  if (turn.numbered) (turn.isRequest ? state.numberedRequests : state.numberedTurns).add(turn);
  if (progress.attempt === 0) state.waitTimeouts.set(turn, progress.expiresAtAwakeMs);
  if ((progress.notBeforeMs ?? 0) > state.time.nowMs) state.backoffs.set(turn, progress.notBeforeMs);
  setOwnReason(state, turn, ownReasonOf(state, turn));
  if (turn.ownReason === null) enterLine(state, turn);
}

function indexStarted(state: State, turn: LiveTurn): void {
  if (turn.progress.state === "running") {
    turn.holding = turn.quotas;
    for (const quota of turn.holding) quota.holders.add(turn);
  }
  if (!turn.isRequest) {
    const host = state.host(turn.progress.host);
    turn.host = host;
    turn.promisedBytes = promiseOf(state, host, turn);
    host.started.add(turn);
    countOnHost(turn, 1);
    if (turn.childrenInLine > 0) host.lenders.add(turn);
  }
  if (turn.resuming) enterLine(state, turn);
}

function unindex(state: State, turn: LiveTurn): void {
  leaveLine(state, turn);
  count(state, turn, -1);
  turn.thread?.remove(turn);
  if (turn.numbered) (turn.isRequest ? state.numberedRequests : state.numberedTurns).delete(turn);
  state.waitTimeouts.set(turn, undefined);
  state.backoffs.set(turn, undefined);
  for (const quota of turn.holding) {
    quota.holders.delete(turn);
    state.line.wake(quota.waitlist);
  }
  if (turn.host !== null) {
    countOnHost(turn, -1);
    turn.host.started.delete(turn);
    if (turn.childrenInLine > 0) turn.host.lenders.delete(turn);
  }
  turn.numbered = false;
  setOwnReason(state, turn, null);
  turn.holding = NO_QUOTAS;
  turn.host = null;
}

function count(state: State, turn: LiveTurn, step: 1 | -1): void {
  if (turn.countedAs === "ended") return;
  state.counts[turn.countedAs] += step;
  const waitingStep = turn.countedAs === "waiting" ? step : 0;
  if (turn.parent === null) state.boundedWaiting += waitingStep;
  for (const quota of turn.quotas) {
    quota.users += step;
    quota.waiting += waitingStep;
    state.idleQuotas.set(quota, undefined);
  }
}

function setOwnReason(state: State, turn: LiveTurn, reason: OwnReason | null): void {
  if (turn.ownReason !== null) countOwnReason(state, turn, turn.ownReason, -1);
  turn.ownReason = reason;
  if (reason !== null) countOwnReason(state, turn, reason, 1);
}

function countOwnReason({ ownDepths }: State, turn: LiveTurn, reason: OwnReason, step: 1 | -1): void {
  const { provider, model } = routeOf(turn);
  const key = `${reason}\t${turn.isRequest}\t${provider ?? ""}\t${model ?? ""}`;
  const depth = ownDepths.get(key) ?? { reason, provider, model, isRequest: turn.isRequest, count: 0 };
  depth.count += step;
  if (depth.count === 0) ownDepths.delete(key);
  else ownDepths.set(key, depth);
}

function countOnHost({ host, countedAs, resuming, promisedBytes }: LiveTurn, step: 1 | -1): void {
  if (host === null) return;
  if (countedAs === "running") host.running += step;
  if (countedAs === "running" || resuming) host.slots += step;
  host.promisedBytes += step * promisedBytes;
}

export function isHolderAway(state: State, turn: LiveTurn): boolean {
  return turn.spec.worker === undefined ? turn.progress.away === true : placementsOf(state, turn).length === 0;
}

function ownReasonOf(state: State, turn: LiveTurn): OwnReason | null {
  const { progress } = turn;
  if (progress.held) return "held";
  if (progress.preparing) return "preparing";
  if (turn.thread?.blockerOf(turn) !== undefined) return "thread_order";
  if (isHolderAway(state, turn)) return "holder_away";
  return (progress.notBeforeMs ?? 0) > state.time.nowMs ? "backoff" : null;
}

function laneKey(turn: LiveTurn): string {
  const { spec, progress } = turn;
  const mode = turn.resuming ? "resume" : progress.startNow ? "now" : turn.parent === null ? "top" : "nested";
  const size = turn.isRequest ? "request" : (spec.memoryBytes ?? `~${spec.profile ?? ""}`);
  let key = `${mode}\t${size}\t${placementKey(turn)}`;
  for (const quota of turn.quotas) key += `\t${quota.key}`;
  return key;
}

function enterLine(state: State, turn: LiveTurn): void {
  state.line.add(turn, laneKey(turn));
  state.inLine.add(turn);
  turn.inLineSinceMs = state.time.nowMs;
  if (turn.resuming) return;
  if (!turn.isRequest) state.inLineForHost.add(turn);
  if (turn.estimatedTokens > 1) for (const quota of turn.quotas) addEstimate(state, quota, turn);
  const { parent } = turn;
  if (parent !== null && turn.isBlockingChild && parent.childrenInLine++ === 0) parent.host?.lenders.add(parent);
}

function addEstimate(state: State, quota: Quota, turn: LiveTurn): void {
  quota.addEstimate(turn);
  // The parked lanes may now be waiting for another amount, and so for another time.
  if (quota.tokenRate !== undefined) state.line.wake(quota.waitlist);
}

function leaveLine(state: State, turn: LiveTurn): void {
  if (turn.lane === null) return;
  state.line.remove(turn, turn.lane);
  state.inLine.delete(turn);
  const wasFront = state.queue.front?.id === turn.id;
  for (const quota of turn.quotas) {
    if (quota.estimates?.delete(turn) || wasFront) state.line.wake(quota.waitlist);
  }
  if (turn.resuming) return;
  if (!turn.isRequest) state.inLineForHost.delete(turn);
  const { parent } = turn;
  if (parent !== null && turn.isBlockingChild && --parent.childrenInLine === 0) parent.host?.lenders.delete(parent);
}

/** Nothing is kept for a turn that has left the line. */
function dropClaims(state: State, turn: LiveTurn): void {
  const { queue } = state;
  if (queue.keeperId === turn.id || queue.front?.id === turn.id) {
    if (queue.keeperId === turn.id) queue.keeperId = undefined;
    if (queue.front?.id === turn.id) queue.front = undefined;
    state.saveQueue();
  }
  for (const host of state.hosts.values()) {
    if (host.record.tooLarge?.id !== turn.id) continue;
    host.record.tooLarge = undefined;
    state.saveHost(host);
  }
}
