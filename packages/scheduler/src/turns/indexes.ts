import type { Progress } from "@turngate/contracts";
import { watchHolder } from "../clocks/leases.ts";
import { keepSuspendedTimes } from "../clocks/suspended-times.ts";
import { keepIdleClock, keepRunClock, watchTimeouts } from "../clocks/timeouts.ts";
import { take } from "../collections/take.ts";
import { levelOf } from "../order/rank.ts";
import { forgetWhenAtRest, quotaFor } from "../quotas/registry.ts";
import { type LiveTurn, type OwnReason, Thread } from "../state/model.ts";
import { placementKey, placementsOf } from "../state/placement.ts";
import { instanceKey } from "../state/presence.ts";
import { keysNeededBy, routeOf } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import { indexReservation, setReservation } from "./reservations.ts";

// Every index is derived from the turns' records, here and nowhere else. Loading and changing a turn take
// the same path, so the state after a restart cannot differ from the state before it.

/** Further back in a thread, a turn's position goes by its own priority. */
const RAISED_PER_THREAD = 64;

/** Changes a turn's record, stores it, and moves the turn to where it now belongs. */
export function update(state: State, turn: LiveTurn, change: (progress: Progress) => void): void {
  const { thread, quotas, parent, isBlockingChild: wasBlocking } = turn;
  const next = thread?.queue.first;
  unindex(state, turn);
  change(turn.progress);
  keepRunClock(state, turn);
  keepIdleClock(state, turn);
  keepSuspendedTimes(state, turn);
  const isLive = turn.progress.state !== "ended";
  if (isLive) index(state, turn);
  else meter(state, turn);
  state.journal.store(turn);
  state.journal.show(turn);
  if (turn.lane === null) setReservation(state, turn, undefined);
  if (wasBlocking && parent?.host) parent.host.revision++;
  for (const quota of quotas) forgetWhenAtRest(state, quota);
  if (parent !== null && wasBlocking !== (isLive && turn.isBlockingChild)) block(state, parent, wasBlocking ? -1 : 1);
  if (thread === null) return;
  const { occupant, queue, held } = thread;
  if (next !== undefined && next !== turn) reconsider(state, next);
  if (queue.first !== undefined && queue.first !== next) reconsider(state, queue.first);
  listThread(state, thread);
  if (occupant === null && queue.size === 0 && !held?.size) state.threads.delete(turn.spec.threadId as string);
}

/** A parent is suspended by its first blocking child, and is in line to resume once it has none. */
export function block(state: State, parent: LiveTurn, step: 1 | -1): void {
  parent.blockingChildren += step;
  if (step < 0 && parent.waitsForOthers) return;
  update(state, parent, (progress) => {
    progress.state = "suspended";
  });
}

/** Call when something outside a waiting turn's record may have changed its own reason, or its rank. */
export function reconsider(state: State, turn: LiveTurn): void {
  if (turn.progress.state !== "waiting") return;
  const reason = ownReasonOf(state, turn);
  if (reason === turn.ownReason && turn.level === rankingLevelOf(turn)) return;
  leaveLine(state, turn);
  if (turn.level !== rankingLevelOf(turn)) {
    turn.level = rankingLevelOf(turn);
    listAt(state, turn, turn.level);
  }
  setOwnReason(state, turn, reason);
  state.journal.show(turn);
  if (reason === null) enterLine(state, turn);
  else setReservation(state, turn, undefined);
  meter(state, turn);
}

/** A thread ranks as its best waiting turn. */
function rankingLevelOf(turn: LiveTurn): number {
  return turn.thread?.queue.first === turn ? turn.thread.bestLevel : levelOf(turn.progress.priority);
}

function listAt({ numbered }: State, turn: LiveTurn, level: number): void {
  if (turn.listedLevel === level) return;
  numbered[turn.kind].delete(turn);
  turn.listedLevel = level;
  numbered[turn.kind].add(turn);
}

/** Each turn of a thread will rank as the best of those that are left when it is next, and its position says so now. */
function listThread(state: State, thread: Thread): void {
  if (!thread.hasRaised && thread.levels.includes(thread.queue.size)) return;
  const left = [...thread.levels];
  thread.hasRaised = false;
  for (const turn of take(thread.queue, RAISED_PER_THREAD)) {
    const [own, best] = [levelOf(turn.progress.priority), left.findIndex((count) => count > 0)];
    listAt(state, turn, best);
    thread.hasRaised ||= best < own;
    left[own] = (left[own] as number) - 1;
  }
}

/** A running turn shows what its requests and tools wait for. */
function showOwner(journal: State["journal"], turn: LiveTurn): void {
  const owner = turn.parent ?? turn.caller;
  if (turn.kind !== "turn" && owner?.progress.state === "running") journal.show(owner);
}

function meter({ time, journal }: State, turn: LiveTurn): void {
  turn.parent?.dependents?.review(turn);
  showOwner(journal, turn);
  const isSuspended = turn.progress.state === "suspended";
  turn.waits.follow(turn.lane?.waits ?? turn.ownReason ?? (isSuspended ? "delegated" : null), time.nowMs);
}

function index(state: State, turn: LiveTurn): void {
  const { spec, progress } = turn;
  turn.quotas = keysNeededBy(turn).map((key) => quotaFor(state, key));
  turn.resuming = progress.state === "suspended" && !turn.waitsForOthers;
  count(state, turn, 1);
  if (spec.threadId !== undefined && turn.kind === "turn") joinThread(state, turn, spec.threadId);
  turn.age = progress.age;
  turn.level = turn.listedLevel = rankingLevelOf(turn);
  if (progress.state === "waiting") indexWaiting(state, turn);
  else indexStarted(state, turn);
  indexReservation(state, turn);
  watchHolder(state, turn);
  meter(state, turn);
}

/** Indexes a turn that is new or loaded. It may raise the rank of its thread. */
export function indexNew(state: State, turn: LiveTurn): void {
  index(state, turn);
  const first = turn.thread?.queue.first;
  if (first !== undefined && first.level > turn.level) reconsider(state, first);
  if (turn.thread !== null) listThread(state, turn.thread);
}

function joinThread({ threads }: State, turn: LiveTurn, id: string): void {
  turn.thread = threads.get(id) ?? new Thread();
  threads.set(id, turn.thread);
  turn.thread.add(turn);
}

function indexWaiting(state: State, turn: LiveTurn): void {
  const { progress } = turn;
  if (!progress.held) state.numbered[turn.kind].add(turn);
  if (progress.attempt === 0) state.waitTimeouts.set(turn, progress.expiresAtAwakeMs);
  if ((progress.notBeforeMs ?? 0) > state.time.nowMs) state.backoffs.set(turn, progress.notBeforeMs);
  setOwnReason(state, turn, ownReasonOf(state, turn));
  if (turn.ownReason === null) enterLine(state, turn);
}

function indexStarted(state: State, turn: LiveTurn): void {
  const host = state.host(turn.progress.host);
  const isRunning = turn.progress.state === "running";
  if (isRunning) for (const quota of turn.quotas) quota.holders.add(turn);
  if (turn.progress.process !== undefined) host.measured.add(turn);
  if (turn.kind !== "request") {
    turn.host = host;
    host.revision++;
    host.started.add(turn);
    const slots = turn.kind === "turn" ? host : turn.isNestedTool ? undefined : host.tools;
    if (isRunning || turn.resuming) slots?.holders.add(turn);
    if (host.holders.has(turn) && !turn.isInteractive) host.general.holders.add(turn);
    refreshLender(turn);
  }
  listOnInstance(state, turn, true);
  watchTimeouts(state, turn);
  countChild(turn, "startedChildren", 1);
  if (turn.resuming) enterLine(state, turn);
}

function unindex(state: State, turn: LiveTurn): void {
  const { thread, host } = turn;
  leaveLine(state, turn);
  count(state, turn, -1);
  state.lapses.set(turn, undefined);
  thread?.delete(turn);
  if (!turn.isStarted) {
    state.numbered[turn.kind].delete(turn);
    state.waitTimeouts.set(turn, undefined);
    state.backoffs.set(turn, undefined);
    setOwnReason(state, turn, null);
    return;
  }
  for (const quota of turn.quotas) if (quota.holders.delete(turn)) state.lanes.wake(quota.waitlist);
  state.host(turn.progress.host).measured.delete(turn);
  listOnInstance(state, turn, false);
  state.runTimeouts.set(turn, undefined);
  countChild(turn, "startedChildren", -1);
  if (host === null) return;
  host.revision++;
  host.tools.holders.delete(turn);
  host.started.delete(turn);
  host.holders.delete(turn);
  host.general.holders.delete(turn);
  host.lenders.delete(turn);
  turn.host = null;
}

function listOnInstance({ startedOnInstance }: State, turn: LiveTurn, isStarted: boolean): void {
  if (turn.spec.worker === undefined) return;
  const key = instanceKey(turn.spec.worker, turn.progress.instance);
  const turns = startedOnInstance.get(key) ?? new Set();
  if (isStarted) startedOnInstance.set(key, turns.add(turn));
  else if (turns.delete(turn) && turns.size === 0) startedOnInstance.delete(key);
}

function countChild(
  { parent, isBlockingChild }: LiveTurn,
  what: "childrenInLine" | "startedChildren",
  step: 1 | -1,
): void {
  if (parent === null || !isBlockingChild) return;
  parent[what] += step;
  refreshLender(parent);
}

/** A parent lends one slot. Once a child of its own has started, that slot is in use. */
function refreshLender(turn: LiveTurn): void {
  turn.host?.lenders.delete(turn);
  if (turn.kind === "turn" && turn.childrenInLine > 0 && turn.startedChildren === 0) turn.host?.lenders.add(turn);
}

function count(state: State, turn: LiveTurn, step: 1 | -1): void {
  const { state: now } = turn.progress;
  if (now === "ended") return;
  state.counts[now] += step;
  const waitingStep = now === "waiting" ? step : 0;
  if (turn.parent === null) countBounded(state, turn, waitingStep);
  for (const quota of turn.quotas) {
    quota.users += step;
    if (turn.isCall) quota.calls += step;
    quota.waiting += waitingStep;
    state.idleQuotas.set(quota, undefined);
  }
}

function countBounded(state: State, { tenant }: LiveTurn, step: number): void {
  state.boundedWaiting += step;
  if (tenant === "") return;
  const waiting = (state.waitingOfTenant.get(tenant) ?? 0) + step;
  if (waiting === 0) state.waitingOfTenant.delete(tenant);
  else state.waitingOfTenant.set(tenant, waiting);
}

function setOwnReason(state: State, turn: LiveTurn, reason: OwnReason | null): void {
  if (turn.ownReason !== null) countOwnReason(state, turn, turn.ownReason, -1);
  turn.ownReason = reason;
  if (reason !== null) countOwnReason(state, turn, reason, 1);
}

function countOwnReason({ ownDepths }: State, turn: LiveTurn, reason: OwnReason, step: 1 | -1): void {
  const { provider, model } = routeOf(turn);
  const key = `${reason}\t${turn.kind}\t${provider ?? ""}\t${model ?? ""}`;
  const depth = ownDepths.get(key) ?? { reason, provider, model, kind: turn.kind, count: 0 };
  depth.count += step;
  if (depth.count === 0) ownDepths.delete(key);
  else ownDepths.set(key, depth);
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

/** Each family, retry and overdue turn has lanes of its own, so that a lane's first turn is also the one that has waited longest. */
function laneKey(turn: LiveTurn): string {
  const { spec } = turn;
  const family = turn.parent === null ? "top" : turn.age;
  const isAlone = turn.overdue || (turn.progress.returned && !turn.resuming);
  const mode = isAlone ? `own ${turn.seq}` : turn.resuming ? "resume" : family;
  const { memoryBytes = "", cpuCores = "", isCommand = "", profile = "" } = spec;
  const isResident = turn.progress.sessionId !== undefined;
  const size = turn.kind === "request" ? "" : `${memoryBytes}\n${cpuCores}\n${isCommand}\n${profile}\n${isResident}`;
  let key = `${mode}\t${size}\t${turn.tenant}\t${placementKey(turn)}`;
  for (const quota of turn.quotas) key += `\t${quota.key}`;
  return key;
}

function enterLine(state: State, turn: LiveTurn): void {
  const lane = state.lanes.add(turn, laneKey(turn));
  // The next pump gives it its reason, but none runs while the service recovers.
  if (lane.turns.size === 1) lane.waits.follow("starting", state.time.nowMs);
  turn.inLineSinceMs = state.time.nowMs;
  if (turn.resuming) return;
  state.numbered[turn.kind].inLine.add(turn);
  for (const quota of turn.quotas) quota.inLine.add(turn);
  countChild(turn, "childrenInLine", 1);
}

function leaveLine(state: State, turn: LiveTurn): void {
  if (turn.lane === null) return;
  state.lanes.remove(turn, turn.lane);
  if (turn.resuming) return;
  state.numbered[turn.kind].inLine.delete(turn);
  for (const quota of turn.quotas) quota.inLine.delete(turn);
  countChild(turn, "childrenInLine", -1);
}

/** Sets or clears a flag of a waiting turn. Repeating it changes nothing. */
export function setFlag(state: State, turn: LiveTurn, flag: "held" | "preparing" | "away", isSet: boolean): void {
  if ((turn.progress[flag] === true) === isSet) return;
  update(state, turn, (progress) => {
    progress[flag] = isSet || undefined;
  });
}
