import { monitorEventLoopDelay } from "node:perf_hooks";
import type { Reading } from "./instruments.ts";

/** Coarse, since each tick wakes an idle process. */
const RESOLUTION_MS = 100;
/** As long as an SDK's default interval, so that no stall falls between two exports. */
const WINDOW_MS = 60_000;

/** The delay over this window and the last. Reading resets nothing, so readers do not disturb each other. */
export class EventLoopDelay {
  private readonly histogram = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
  private readonly timer = setInterval(() => this.rotate(), WINDOW_MS).unref();
  private last = { p99: 0, max: 0 };

  constructor() {
    this.histogram.enable();
  }

  read(): Reading[] {
    const current = this.current();
    return (["p99", "max"] as const).map((statistic) => ({
      name: "turngate.event_loop.delay",
      // Node measures the whole time between two ticks.
      value: Math.max(0, Math.max(current[statistic], this.last[statistic]) / 1e6 - RESOLUTION_MS) / 1000,
      attributes: { "turngate.statistic": statistic },
    }));
  }

  close(): void {
    clearInterval(this.timer);
    this.histogram.disable();
  }

  private current(): { p99: number; max: number } {
    return { p99: this.histogram.percentile(99), max: this.histogram.max };
  }

  private rotate(): void {
    this.last = this.current();
    this.histogram.reset();
  }
}
