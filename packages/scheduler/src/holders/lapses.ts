import { DEFAULT_MAX_ATTEMPTS, endReasons, type ProcessIdentity } from "@turngate/contracts";
import {
  holderLapsesAtMs,
  instanceOf,
  isSameProcess,
  leaseMsOf,
  leaseOf,
  processLivesUntilMs,
  suspensionLapses,
  wasTold,
  watchHolder,
} from "../clocks/leases.ts";
import type { LiveTurn } from "../state/model.ts";
import type { WorkerInstance } from "../state/presence.ts";
import { ENTRY, type State, type Unreported } from "../state/state.ts";
import { setFlag } from "../turns/indexes.ts";
import { end, requeue, undoStart } from "../turns/lifecycle.ts";
import { closeSuspension } from "../turns/suspension.ts";

/** The loop wakes at least this often, so a stall may have begun this long before it was noticed. */
const UNNOTICED_STALL_MS = 1000;
const MAX_UNREPORTED = 1000;

/** A ticket's holder has been heard from. */
export function renew(state: State, turn: LiveTurn): void {
  if (turn.spec.worker !== undefined || turn.progress.state === "ended") return;
  leaseOf(state, turn).seenAtMs = state.presence.nowMs;
  setFlag(state, turn, "away", false);
  watchHolder(state, turn);
}

/** The turn's holder has vanished. One that is to run again does, until its attempts are used up. */
export function lose(state: State, turn: LiveTurn): void {
  const { attempt, handedBack, excusedAttempts = 0, maxAttempts = DEFAULT_MAX_ATTEMPTS, instance } = turn.progress;
  const mayRetry = turn.isStarted && turn.spec.ifLost === "requeue";
  if (mayRetry && (handedBack || turn.progress.stop !== undefined || attempt - excusedAttempts < maxAttempts)) {
    requeue(state, turn, (progress) => {
      if (handedBack) progress.excusedAttempts = excusedAttempts + 1;
    });
    return;
  }
  if (mayRetry) end(state, turn, "failed", endReasons.attemptsExhausted(attempt));
  else end(state, turn, "lost");
  if (instanceOf(state, turn) !== undefined) state.journal.losses.push(turn);
  else if (instance !== undefined)
    setUnreported(state, [...state.unreported, [turn.spec.worker ?? "", instance, turn.id]]);
}

export function setUnreported(state: State, unreported: Unreported[]): void {
  state.unreported = unreported.slice(-MAX_UNREPORTED);
  state.journal.entry(ENTRY.unreported, state.unreported);
}

/** Tickets that lived inside a process that has died are lost at once, unless a process of their own lives. */
export function loseEmbedded(state: State, embedder: ProcessIdentity): void {
  // Children first, so that each ends `lost` rather than cancelled by its parent's end.
  for (const turn of [...state.turns.values()].reverse()) {
    if (!isSameProcess(embedder, turn.progress.embeddedIn)) continue;
    if (!turn.isStarted || processLivesUntilMs(state, turn) <= state.presence.nowMs) lose(state, turn);
  }
}

/** Just after a stall, a renewal may be on its way still. It is waited for once, however many stalls follow. */
export function withGrace({ presence }: State, atMs: number, leaseMs: number): number {
  return Math.max(atMs, Math.min(atMs, presence.wokeAtMs) + Math.min(leaseMs, UNNOTICED_STALL_MS));
}

/** The guard may have paused the holder, along with a command that it is part of. It then has one more lease. */
function withPauses(state: State, turn: LiveTurn, atMs: number): number {
  const { monitor, settings } = state.host(turn.progress.host);
  return Math.max(atMs, Math.min(monitor.guard.pausingAtMs, atMs + settings.memory.maxPauseMs) + leaseMsOf(turn));
}

/** Deals with a turn whose time in `state.lapses` has come. Gives the worker instance at fault, if one is. */
export function review(state: State, turn: LiveTurn): WorkerInstance | undefined {
  const { nowMs } = state.presence;
  const holderAtMs = withPauses(state, turn, withGrace(state, holderLapsesAtMs(state, turn), leaseMsOf(turn)));
  if (holderAtMs <= nowMs) return lapse(state, turn);
  let nextAtMs = holderAtMs;
  for (const { key, leaseMs, atMs } of suspensionLapses(state, turn)) {
    if (withGrace(state, atMs, leaseMs) <= nowMs) closeSuspension(state, turn, { key });
    else nextAtMs = Math.min(nextAtMs, withGrace(state, atMs, leaseMs));
  }
  state.lapses.set(turn, nextAtMs);
  return undefined;
}

function lapse(state: State, turn: LiveTurn): WorkerInstance | undefined {
  const isTicket = turn.spec.worker === undefined;
  const hasBegun = isTicket ? wasTold(state, turn) : turn.progress.acknowledgedBy !== undefined;
  const instance = instanceOf(state, turn);
  if (hasBegun || turn.progress.away) lose(state, turn);
  else if (instance !== undefined) return instance;
  else if (turn.isStarted) undoStart(state, turn);
  else setFlag(state, turn, "away", true);
  return undefined;
}
