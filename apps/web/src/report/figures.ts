import { formatTime, type Percentiles } from "@turngate/contracts";

export const NO_FIGURE = "–";

export function formatPercentiles(times: Percentiles | null): string {
  return times === null ? NO_FIGURE : [times.p50, times.p95, times.p99].map(formatTime).join(" / ");
}
