import { ChurnMap, DEFAULT_LEASE_MS, type ProcessIdentity } from "@turngate/contracts";
import { Agenda, type LiveTurn, type Scheduled, type Scheduler } from "@turngate/scheduler";
import { STALL_MS } from "./clock.ts";
import type { Command } from "./command.ts";

/** A waiting ticket is lost after this many leases without a word. */
export const LEASES_TO_LOST = 10;
const PROCESS_CHECK_MS = 1000;

interface Lease extends Scheduled {
  id: string;
  leaseMs: number;
  seenAtMs: number;
  openWaits: number;
  /** The last attempt whose start the holder was told of. */
  toldAttempt: number;
}

export interface LeaseSupport {
  /** Must resolve to `true` when it cannot tell. */
  isAlive(turn: LiveTurn, process: ProcessIdentity, nowMs: number): Promise<boolean>;
  offer(command: Command): void;
}

/** Notices tickets whose holders have gone silent. Leases live in memory alone, so renewing writes nothing. */
export class Leases {
  private readonly leases = new ChurnMap<string, Lease>();
  /** When to look at a lease again. A renewal only moves `seenAtMs`; the look then finds it in good standing. */
  private readonly checks = new Agenda<Lease>();
  private readonly support: LeaseSupport;
  private stallEndedAtMs = 0;

  constructor(support: LeaseSupport) {
    this.support = support;
  }

  get nextDeadlineMs(): number {
    return this.checks.nextAtMs;
  }

  /** Gives every ticket a fresh window. After a restart nobody knows who was told, so all are taken to have been. */
  recover(scheduler: Scheduler, nowMs: number, isRestart: boolean): void {
    for (const lease of this.leases.values()) if (!scheduler.turns.has(lease.id)) this.drop(lease.id);
    for (const turn of scheduler.turns.values()) {
      this.refresh(turn, nowMs);
      if (isRestart) this.told(turn);
    }
  }

  /** The holder has been heard from. */
  touch(scheduler: Scheduler, turn: LiveTurn, nowMs: number): void {
    this.refresh(turn, nowMs);
    if (turn.progress.away) scheduler.setAway(turn, false);
  }

  told(turn: LiveTurn): void {
    const lease = turn.isStarted ? this.leases.get(turn.id) : undefined;
    if (lease !== undefined) lease.toldAttempt = turn.progress.attempt;
  }

  /** An open wait holds the lease, and its end counts as a renewal. */
  countWait(id: string, step: 1 | -1, nowMs: number): void {
    const lease = this.leases.get(id);
    if (lease === undefined) return;
    lease.openWaits += step;
    lease.seenAtMs = nowMs;
  }

  drop(id: string): void {
    const lease = this.leases.get(id);
    if (lease === undefined) return;
    this.leases.delete(id);
    this.checks.set(lease, Infinity);
  }

  /** `lateMs` is how far the service is behind: nobody loses a lease over silence that was the service's own. */
  expire(scheduler: Scheduler, nowMs: number, lateMs: number): void {
    if (lateMs >= STALL_MS) this.stallEndedAtMs = nowMs;
    for (const lease of this.checks.takeDue(nowMs)) {
      const turn = scheduler.turns.get(lease.id);
      if (turn === undefined) continue;
      const isExcused = lease.openWaits > 0 || (lateMs * 2 >= lease.leaseMs && !turn.progress.away);
      lease.seenAtMs = isExcused ? nowMs : Math.max(lease.seenAtMs, this.stallEndedAtMs);
      if (lease.seenAtMs + lease.leaseMs > nowMs) this.checks.set(lease, lease.seenAtMs + lease.leaseMs);
      else this.lapse(scheduler, turn, lease, nowMs);
    }
  }

  private refresh(turn: LiveTurn, nowMs: number): void {
    if (turn.spec.worker !== undefined) return;
    let lease = this.leases.get(turn.id);
    if (lease === undefined) {
      const leaseMs = turn.spec.leaseMs ?? DEFAULT_LEASE_MS;
      lease = { id: turn.id, leaseMs, seenAtMs: nowMs, openWaits: 0, toldAttempt: 0, dueAtMs: Infinity, dueSerial: 0 };
      this.leases.set(turn.id, lease);
    }
    lease.seenAtMs = nowMs;
    if (lease.dueAtMs > nowMs + lease.leaseMs) this.checks.set(lease, nowMs + lease.leaseMs);
  }

  private lapse(scheduler: Scheduler, turn: LiveTurn, lease: Lease, nowMs: number): void {
    if (turn.isStarted && lease.toldAttempt === turn.progress.attempt) {
      if (turn.progress.process === undefined) scheduler.lose(turn);
      else this.loseUnlessAlive(turn, turn.progress.process, lease, nowMs);
      return;
    }
    if (turn.isStarted) scheduler.undoStart(turn);
    else scheduler.setAway(turn, true);
    if (turn.progress.state === "ended") return;
    const lostAtMs = lease.seenAtMs + lease.leaseMs * LEASES_TO_LOST;
    if (lostAtMs <= nowMs) scheduler.lose(turn);
    else this.checks.set(lease, lostAtMs);
  }

  private loseUnlessAlive(turn: LiveTurn, process: ProcessIdentity, lease: Lease, nowMs: number): void {
    const { seenAtMs } = lease;
    void this.support.isAlive(turn, process, nowMs).then((isAlive) =>
      this.support.offer({
        apply: ({ scheduler, time }) => {
          const current = scheduler.turns.get(lease.id);
          if (current === undefined || lease.seenAtMs !== seenAtMs) return undefined;
          if (isAlive) this.checks.set(lease, time.nowMs + Math.min(lease.leaseMs, PROCESS_CHECK_MS));
          else scheduler.lose(current);
          return undefined;
        },
      }),
    );
  }
}
