import type { IncomingHttpHeaders } from "node:http";
import { parseDelay, parseMilliseconds } from "./durations.ts";

export type Rate = "requestsPerMinute" | "tokensPerMinute";

/** No reply of a provider stops its calls for longer. */
export const LONGEST_COOLDOWN_MS = 600_000;

const ALLOWANCES = ["requests", "tokens", "project-tokens", "input-tokens", "output-tokens"].flatMap((name) => {
  const rate: Rate = name === "requests" ? "requestsPerMinute" : "tokensPerMinute";
  return [
    { rate, remaining: `x-ratelimit-remaining-${name}`, reset: `x-ratelimit-reset-${name}` },
    { rate, remaining: `anthropic-ratelimit-${name}-remaining`, reset: `anthropic-ratelimit-${name}-reset` },
  ];
});

export function retryAfterMs(headers: IncomingHttpHeaders, nowMs: number): number | undefined {
  return parseMilliseconds(String(headers["retry-after-ms"] ?? "")) ?? parseDelay(headers["retry-after"] ?? "", nowMs);
}

/** How long until every allowance that the headers show as spent is back, leaving out the `ignored` kinds. */
export function exhaustedForMs(
  headers: IncomingHttpHeaders,
  nowMs: number,
  ignored: readonly Rate[] = [],
): number | undefined {
  let longestMs = 0;
  for (const { rate, remaining, reset } of ALLOWANCES) {
    if (headers[remaining] !== "0" || ignored.includes(rate)) continue;
    longestMs = Math.max(longestMs, parseDelay(String(headers[reset] ?? ""), nowMs) ?? 0);
  }
  return longestMs === 0 ? undefined : Math.min(longestMs, LONGEST_COOLDOWN_MS);
}
