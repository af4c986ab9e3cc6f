import type { Timeline, TimelinePoint, TimelineQuery } from "@turngate/contracts";
import type { Batch } from "../../loop/batch.ts";

const MINUTES_MS = 300_000;
const HOUR_MS = 3_600_000;

/** One point for each step of a span. */
class Track {
  private readonly stepMs: number;
  private readonly spanMs: number;
  private readonly kept: { step: number; point: TimelinePoint }[] = [];

  constructor(stepMs: number, spanMs: number) {
    this.stepMs = stepMs;
    this.spanMs = spanMs;
  }

  add(point: TimelinePoint, wallMs: number): void {
    const { kept } = this;
    const step = Math.floor(wallMs / this.stepMs);
    // The clock has been set back.
    while ((kept.at(-1)?.step ?? -Infinity) > step) kept.pop();
    const last = kept.at(-1);
    if (last?.step === step) last.point = worseOf(last.point, point);
    else kept.push({ step, point: { ...point, at: new Date(step * this.stepMs).toISOString() } });
    if (kept.length > this.spanMs / this.stepMs) kept.shift();
  }

  read(sinceMs: number, wallMs: number): Timeline {
    const { kept, stepMs, spanMs } = this;
    const first = Math.floor((wallMs - Math.min(sinceMs, spanMs)) / stepMs);
    return { stepMs, points: kept.filter(({ step }) => step >= first).map(({ point }) => structuredClone(point)) };
  }
}

const sumOf = ({ waiting }: TimelinePoint): number => Object.values(waiting).reduce((sum, count) => sum + count, 0);
const SEVERITY = { unknown: 0, calm: 1, elevated: 2, severe: 3 };

/** A step shows its busiest moment, and every pause, cooldown and pressure in it, so that a short one is not lost. */
function worseOf(kept: TimelinePoint, next: TimelinePoint): TimelinePoint {
  const [busier, other] = (sumOf(kept) - sumOf(next) || kept.running - next.running) > 0 ? [kept, next] : [next, kept];
  return {
    ...busier,
    at: kept.at,
    paused: kept.paused || next.paused,
    coolingDown: busier.coolingDown.length > 0 ? busier.coolingDown : other.coolingDown,
    hosts: busier.hosts.map((host) => {
      const pressure = other.hosts.find(({ name }) => name === host.name)?.pressure ?? host.pressure;
      return SEVERITY[pressure] > SEVERITY[host.pressure] ? { ...host, pressure } : host;
    }),
  };
}

/** The last hour, in memory. It takes a look once a second, and costs any other batch one comparison. */
export class TimelineRecorder {
  private readonly minutes = new Track(1000, MINUTES_MS);
  private readonly hour = new Track(10_000, HOUR_MS);
  private second: number | undefined;

  record({ scheduler, time: { wallMs } }: Batch): void {
    const second = Math.floor(wallMs / 1000);
    if (second === this.second || !scheduler.isPumping) return;
    this.second = second;
    const point = scheduler.moment();
    this.minutes.add(point, wallMs);
    this.hour.add(point, wallMs);
  }

  read({ sinceMs = MINUTES_MS }: TimelineQuery, { time }: Batch): Timeline {
    return (sinceMs <= MINUTES_MS ? this.minutes : this.hour).read(sinceMs, time.wallMs);
  }
}
