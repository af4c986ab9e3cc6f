import { DEFAULT_LEASE_MS, type ProcessIdentity } from "@turngate/contracts";
import type { LiveTurn } from "../state/model.ts";
import type { Lease, WorkerInstance } from "../state/presence.ts";
import type { State } from "../state/state.ts";

// When a holder's silence has gone on too long. What follows is in lapses.ts. All times are on the clock of `Presence`.

/** A waiting ticket, and the started turn of a worker that is away, are lost after this many leases. */
const LEASES_TO_LOST = 10;
/** Hosts report once a second, so a shorter silence is none. */
const REPORT_GAP_MS = 3000;

export const leaseMsOf = ({ spec }: LiveTurn): number => spec.leaseMs ?? DEFAULT_LEASE_MS;

/** After a restart nobody knows who was told of a start, so all are taken to have been. */
export function leaseOf({ presence }: State, turn: LiveTurn): Lease {
  let lease = presence.leases.get(turn.id);
  if (lease === undefined) {
    lease = { seenAtMs: presence.nowMs, openWaits: 0, toldAttempt: turn.progress.attempt, isAbandoned: false };
    presence.leases.set(turn.id, lease);
  }
  return lease;
}

export function instanceOf({ presence }: State, { spec, progress }: LiveTurn): WorkerInstance | undefined {
  return presence.workers.get(spec.worker ?? "")?.get(progress.instance ?? "");
}

export function wasTold(state: State, turn: LiveTurn): boolean {
  return turn.isStarted && leaseOf(state, turn).toldAttempt === turn.progress.attempt;
}

export function isSameProcess(a: ProcessIdentity, b: ProcessIdentity | undefined): boolean {
  return a.pid === b?.pid && a.startTime === b.startTime;
}

/** A turn is not lost while its process lives. A silent host's are given ten leases, or its quota slots would leak. */
export function processLivesUntilMs(state: State, turn: LiveTurn): number {
  const { process, host: name, heldBySession } = turn.progress;
  const { monitor, label } = state.host(name);
  // A session watches its own process, and ends its turn with it.
  if (!heldBySession && (process === undefined || monitor.hasEnded(process))) return -Infinity;
  if (label === state.presence.localHost) return Infinity;
  return monitor.heardAtMs + leaseMsOf(turn) * LEASES_TO_LOST + REPORT_GAP_MS;
}

export function holderLapsesAtMs(state: State, turn: LiveTurn): number {
  const { seenAtMs, openWaits, isAbandoned } = leaseOf(state, turn);
  const leaseEndsAtMs = seenAtMs + leaseMsOf(turn);
  const lostAtMs = seenAtMs + LEASES_TO_LOST * leaseMsOf(turn);
  if (turn.spec.worker === undefined) {
    if (openWaits > 0) return Infinity;
    if (wasTold(state, turn)) return Math.max(leaseEndsAtMs, processLivesUntilMs(state, turn));
    return turn.progress.away ? lostAtMs : leaseEndsAtMs;
  }
  if (!turn.isStarted) return Infinity;
  const isAttached = instanceOf(state, turn) !== undefined;
  if (turn.progress.acknowledgedBy === undefined) {
    if (!isAttached) return -Infinity;
    return wasTold(state, turn) ? leaseEndsAtMs : Infinity;
  }
  if (isAttached && !isAbandoned) return Infinity;
  return Math.max(isAbandoned ? -Infinity : lostAtMs, processLivesUntilMs(state, turn));
}

/** When each suspension that has a lease of its own closes by itself. */
export function suspensionLapses(state: State, turn: LiveTurn): { key: string; leaseMs: number; atMs: number }[] {
  return (turn.progress.suspensions ?? []).flatMap(([key, , leaseMs]) => {
    if (leaseMs === undefined) return [];
    const lease = leaseOf(state, turn);
    const seenAtMs = lease.suspensions?.get(key) ?? state.presence.nowMs;
    lease.suspensions = (lease.suspensions ?? new Map()).set(key, seenAtMs);
    return [{ key, leaseMs, atMs: seenAtMs + leaseMs }];
  });
}

/** Call when anything that the times above rest on has changed. */
export function watchHolder(state: State, turn: LiveTurn): void {
  let atMs = holderLapsesAtMs(state, turn);
  if (turn.progress.suspensions) atMs = Math.min(atMs, ...suspensionLapses(state, turn).map((each) => each.atMs));
  state.lapses.set(turn, Math.max(0, atMs));
}

/** An open wait holds a ticket's lease, and its end counts as a renewal. */
export function countWait(state: State, id: string, step: 1 | -1): void {
  const turn = state.turns.get(id);
  if (turn === undefined || turn.spec.worker !== undefined) return;
  const lease = leaseOf(state, turn);
  lease.openWaits = Math.max(0, lease.openWaits + step);
  lease.seenAtMs = state.presence.nowMs;
  watchHolder(state, turn);
}

/** The holder is being told that the turn has started. A worker's time to acknowledge begins now. */
export function noteTold(state: State, turn: LiveTurn): void {
  if (!turn.isStarted || wasTold(state, turn)) return;
  const lease = leaseOf(state, turn);
  lease.toldAttempt = turn.progress.attempt;
  lease.seenAtMs = state.presence.nowMs;
  watchHolder(state, turn);
}
