import { formatDuration, type Percentiles } from "@turngate/contracts";
import { formatCount } from "../count.ts";

export const NO_FIGURE = "–";

export function formatRate(value: number): string {
  return value >= 100 ? formatCount(value) : String(Number(value.toPrecision(value >= 10 ? 3 : 2)));
}

/** Finer than `formatDuration`, which rounds up to whole seconds and would hide the gap between two levels. */
export function formatTime(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 60_000 ? `${Math.round(ms / 100) / 10} s` : formatDuration(ms);
}

export function formatPercentiles(times: Percentiles | null): string {
  return times === null ? NO_FIGURE : [times.p50, times.p95, times.p99].map(formatTime).join(" / ");
}
