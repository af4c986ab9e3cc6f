import type { WaitReason, Waits } from "@turngate/contracts";

const NONE: Waits = {};

/**
 * Adds up time by the reason of a wait. A meter runs on one reason, or follows another meter: a turn's follows its
 * lane's, which follows its waitlist's. So a new reason for 100,000 turns is one change.
 */
export class WaitMeter {
  private source: WaitMeter | WaitReason | null = null;
  private sinceMs = 0;
  /** This meter's reading at `sinceMs`, and that of the meter that it follows. */
  private base: Waits;
  private mark = NONE;

  constructor(base: Waits = NONE) {
    this.base = base;
  }

  get reason(): WaitReason | null {
    return this.source instanceof WaitMeter ? this.source.reason : this.source;
  }

  /** `null` stops the meter. */
  follow(source: WaitMeter | WaitReason | null, nowMs: number): void {
    if (source === this.source) return;
    this.base = this.read(nowMs) ?? NONE;
    this.mark = (source instanceof WaitMeter && source.read(nowMs)) || NONE;
    this.source = source;
    this.sinceMs = nowMs;
  }

  /** `undefined` until some time has been counted. */
  read(nowMs: number): Waits | undefined {
    const { source, base, mark, sinceMs } = this;
    if (source === null || nowMs <= sinceMs) return base === NONE ? undefined : base;
    const total: Record<string, number> = Object.assign({}, base);
    if (source instanceof WaitMeter) {
      const reading = source.read(nowMs) ?? NONE;
      for (const reason of Object.keys(reading)) {
        const ms = (reading[reason] ?? 0) - (mark[reason] ?? 0);
        if (ms > 0) total[reason] = (total[reason] ?? 0) + ms;
      }
    } else {
      total[source] = (total[source] ?? 0) + nowMs - sinceMs;
    }
    return total;
  }
}
