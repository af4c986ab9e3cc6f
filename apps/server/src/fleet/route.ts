import type { AdmissionService } from "@turngate/admission";
import { type HostOrders, type HostReport, TurngateError } from "@turngate/contracts";

/** The way to the server that schedules, for as long as that is the same server. */
export interface LeaderRoute extends Pick<AdmissionService, "transport"> {
  /** Absent when this server is the leader, which samples itself. */
  report?(report: HostReport): Promise<HostOrders>;
}

export function noLeader(): TurngateError {
  return new TurngateError(
    "storage_failed",
    "The fleet has no leader just now, or a new one is still loading the queue; try again, and if it lasts, check that PostgreSQL is up and read the servers' logs",
  );
}

/** The current route to the leader, and news of its changes. */
export class CurrentRoute {
  route: LeaderRoute | undefined;
  isClosed = false;
  private readonly sleepers = new Set<() => void>();

  set(route: LeaderRoute | undefined): void {
    this.route = this.isClosed ? undefined : route;
    this.wake();
  }

  /** Ends every `pause` now. */
  wake(): void {
    for (const wake of this.sleepers) wake();
  }

  close(): void {
    this.isClosed = true;
    this.set(undefined);
  }

  /** Resolves after `ms`, or as soon as the route changes. */
  pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.sleepers.add(wake);
    });
  }
}
