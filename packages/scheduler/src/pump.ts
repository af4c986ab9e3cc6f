import { resume, start } from "./lifecycle.ts";
import { type Lane, Waitlist } from "./line.ts";
import { byPriority, type LiveTurn } from "./live-turn.ts";
import { type Placement, placementKey } from "./placement.ts";
import type { State } from "./state.ts";
import { hostVerdict, quotaRefusal, type Refusal } from "./verdict.ts";

/** How many lanes that do not fit in memory one pump looks past, for a smaller turn that does. */
const LOOKAHEAD_LANES = 64;

/** The one step that starts waiting turns: the oldest that has room, again and again until none has. */
export function pump(state: State): void {
  do startAllThatFit(state);
  while (keepSlotForOldest(state));
}

function startAllThatFit(state: State): void {
  const { line } = state;
  const passed: [Lane, Waitlist, number][] = [];
  wakeWhatMayHaveChanged(state);
  for (let lane = line.takeCandidate(); lane !== undefined; lane = line.takeCandidate()) {
    const turn = lane.head;
    const verdict = judge(state, lane);
    if (Array.isArray(verdict)) {
      if (turn.resuming) resume(state, turn);
      else start(state, turn, leastBusy(verdict));
      wakeWhatMayHaveChanged(state);
      continue;
    }
    lane.refusedFor = verdict.shortage.reason;
    lane.refusedBy = verdict.name;
    const waitlist = waitlistFor(state, turn, verdict);
    // Not left to the end of the pump: by then a younger request may have taken the quota that it had room on.
    if (turn === state.inLineForHost.first && keepSlotForOldest(state)) wakeWhatMayHaveChanged(state);
    if (verdict.shortOfMemory !== undefined) claimMemory(state, turn, verdict);
    if (verdict.shortage.passable && passed.length < LOOKAHEAD_LANES) {
      passed.push([lane, waitlist, verdict.shortage.retryAtMs]);
      if (lane.waitlist !== null) line.wake(lane.waitlist);
      lane.waitlist = null;
    } else {
      line.park(lane, waitlist, verdict.shortage.retryAtMs);
    }
  }
  for (const [lane, waitlist, retryAtMs] of passed) line.park(lane, waitlist, retryAtMs);
  for (const [key, waitlist] of state.hostWaitlists) if (waitlist.size === 0) state.hostWaitlists.delete(key);
}

/** A lane stays where it was parked for as long as that limit refuses it, or whole waitlists would swing to and fro. */
function judge(state: State, { head: turn, waitlist: from }: Lane): Placement[] | Refusal {
  if (from === null) return quotaRefusal(state, turn) ?? hostVerdict(state, turn);
  const quota = turn.quotas.find((each) => each.waitlist === from);
  if (quota !== undefined) {
    return quotaRefusal(state, turn, [quota]) ?? quotaRefusal(state, turn) ?? hostVerdict(state, turn);
  }
  if (from === state.pauseWaitlist) return quotaRefusal(state, turn) ?? hostVerdict(state, turn);
  const verdict = hostVerdict(state, turn);
  if (!Array.isArray(verdict) && verdict.shortOfMemory === undefined) return verdict;
  return quotaRefusal(state, turn) ?? verdict;
}

/**
 * Thousands of pools can share one provider and one host. Their lanes wait for either on one list, or all would
 * move across whenever the other became the one that is short.
 */
function waitlistFor(state: State, turn: LiveTurn, { waitlist: refuser }: Refusal): Waitlist {
  const shared = turn.quotas.at(-1)?.kind === "pool" ? turn.quotas.filter((quota) => quota.kind !== "pool") : [];
  const isShared = !turn.isRequest && !turn.resuming && shared.some((quota) => quota.waitlist === refuser);
  if (refuser !== null && !isShared) return refuser;
  const key = placementKey(turn) + shared.map((quota) => `\t${quota.key}`).join("");
  const waitlist = state.hostWaitlists.get(key) ?? new Waitlist();
  state.hostWaitlists.set(key, waitlist);
  return waitlist;
}

function wakeWhatMayHaveChanged(state: State): void {
  noteFront(state);
  for (const waitlist of state.hostWaitlists.values()) state.line.wake(waitlist);
}

/** The host with the fewest turns; of a worker's instances there, the one that has gone longest without a turn. */
function leastBusy(placements: Placement[]): Placement {
  return placements.reduce((best, each) => (each.host.slots < best.host.slots ? each : best));
}

function claimMemory(state: State, turn: LiveTurn, refusal: Refusal): void {
  for (const host of refusal.shortOfMemory ?? []) {
    const claimant = state.turnInLine(host.record.tooLarge?.id);
    if (claimant !== undefined && byPriority(claimant, turn) <= 0) continue;
    host.record.tooLarge = { id: turn.id, sinceMs: state.time.nowMs };
    state.saveHost(host);
  }
}

/** A provider and its model free up together. Only with a pool can others take turns at leaving a turn one short. */
function noteFront(state: State): void {
  const oldest = state.inLine.first;
  const canStarve = oldest !== undefined && oldest.quotas.length > 1 && oldest.quotas.at(-1)?.kind === "pool";
  const front = canStarve ? oldest : undefined;
  if (front?.id === state.queue.front?.id) return;
  for (const quota of state.turns.get(state.queue.front?.id ?? "")?.quotas ?? []) state.line.wake(quota.waitlist);
  state.queue.front = front && { id: front.id, sinceMs: state.time.nowMs };
  state.saveQueue();
}

/** Once the oldest turn lacks only the host, a slot is kept for it. Returns whether another turn lost that slot. */
function keepSlotForOldest(state: State): boolean {
  const oldest = state.inLineForHost.first;
  const { keeperId } = state.queue;
  if (oldest === undefined || oldest.id === keeperId || quotaRefusal(state, oldest) !== undefined) return false;
  state.queue.keeperId = oldest.id;
  state.saveQueue();
  return keeperId !== undefined;
}
