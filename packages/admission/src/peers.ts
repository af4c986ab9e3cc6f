import {
  BOUNDS,
  DEFAULT_LEASE_MS,
  type HostOrders,
  type HostReport,
  type ProcessIdentity,
  TurngateError,
} from "@turngate/contracts";
import type { LiveTurn } from "@turngate/scheduler";
import type { Batch } from "./batch.ts";
import type { Answer } from "./command.ts";
import { LEASES_TO_LOST } from "./leases.ts";

/** A host that has been silent this long, with nothing started on it, is no longer shown. */
const FORGOTTEN_AFTER_MS = 3_600_000;

/** Reports come once a second, so a shorter silence is none. */
const REPORT_GAP_MS = 3000;

/** The other servers of a fleet, as their reports tell of them. */
export class Peers {
  private readonly reports = new Map<string, { atMs: number; gone: readonly ProcessIdentity[] }>();
  /** No host has been silent for longer than this service has been listening. */
  private listeningSinceMs = 0;

  recover(nowMs: number): void {
    this.listeningSinceMs = nowMs;
  }

  apply({ host, sample, ageMs, gone }: HostReport, { scheduler, time }: Batch): Answer<HostOrders> {
    if (!this.reports.has(host) && this.reports.size >= BOUNDS.hosts) {
      throw new TurngateError("queue_full", `host: a fleet may have ${BOUNDS.hosts} hosts; start a second fleet`);
    }
    this.reports.set(host, { atMs: time.nowMs, gone });
    scheduler.observe(host, sample, ageMs);
    return () => {
      const measure = scheduler.processesOn(host);
      const forced = measure.filter(([id]) => scheduler.turns.get(id)?.progress.stop === "forced");
      return { measure, kill: forced.map(([, process]) => process) };
    };
  }

  /** A silent host's processes are given the benefit of the doubt for ten leases, or its quota slots would leak. */
  isAlive({ spec, progress }: LiveTurn, { pid, startTime }: ProcessIdentity, nowMs: number): boolean {
    const host = progress.host ?? "";
    if (this.silenceMs(host, nowMs) >= (spec.leaseMs ?? DEFAULT_LEASE_MS) * LEASES_TO_LOST + REPORT_GAP_MS)
      return false;
    return !this.reports.get(host)?.gone.some((each) => each.pid === pid && each.startTime === startTime);
  }

  /** Returns whether any host was forgotten. */
  forgetSilent({ scheduler, time }: Batch): boolean {
    const silent = scheduler.otherHosts().filter((host) => this.silenceMs(host, time.nowMs) >= FORGOTTEN_AFTER_MS);
    const forgotten = silent.filter((host) => scheduler.forgetHost(host));
    for (const host of forgotten) this.reports.delete(host);
    return forgotten.length > 0;
  }

  private silenceMs(host: string, nowMs: number): number {
    return nowMs - Math.max(this.listeningSinceMs, this.reports.get(host)?.atMs ?? 0);
  }
}
