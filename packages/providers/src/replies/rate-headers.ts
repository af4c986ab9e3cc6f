import type { ReportedRate, ReportedRates } from "@turngate/contracts";
import { parseDelay, parseMilliseconds } from "./durations.ts";
import type { HeaderValues } from "./header-values.ts";

/** What a provider may limit. `tokens` are input and output together. */
type Unit = "requests" | "tokens" | "input" | "output";

/** No reply of a provider stops its calls for longer. */
export const LONGEST_COOLDOWN_MS = 600_000;
const MINUTE_MS = 60_000;

interface Spelling {
  unit: Unit;
  header: Record<"limit" | "remaining" | "reset", string>;
  /** How much of the remainder that is shown is not counted on. */
  margin: number;
}

function spelling(unit: Unit, pattern: string, margin = 0): Spelling {
  const named = (part: string): string => pattern.replace("*", part);
  return { unit, header: { limit: named("limit"), remaining: named("remaining"), reset: named("reset") }, margin };
}

/** Anthropic rounds to the nearest thousand tokens, which may add 500. The other 500 are for an estimate that is too low. */
const ANTHROPIC_MARGIN = 1000;

const SPELLINGS = [
  spelling("requests", "x-ratelimit-*-requests"),
  spelling("requests", "x-ratelimit-*-requests-day"),
  spelling("requests", "x-ratelimit-*"),
  spelling("tokens", "x-ratelimit-*-tokens"),
  spelling("tokens", "x-ratelimit-*-project-tokens"),
  spelling("tokens", "x-ratelimit-*-tokens-minute"),
  spelling("input", "x-ratelimit-*-input-tokens"),
  spelling("output", "x-ratelimit-*-output-tokens"),
  spelling("requests", "anthropic-ratelimit-requests-*"),
  spelling("tokens", "anthropic-ratelimit-tokens-*", ANTHROPIC_MARGIN),
  spelling("input", "anthropic-ratelimit-input-tokens-*", ANTHROPIC_MARGIN),
  // Output is charged as it is made, so a call needs no room for it in advance.
  spelling("output", "anthropic-ratelimit-output-tokens-*"),
];

const amountOf = (text: unknown): number | undefined =>
  /^\d{1,15}(\.\d+)?$/.test(String(text)) ? Number(text) : undefined;

export function retryAfterMs(headers: HeaderValues, nowMs: number): number | undefined {
  return (
    parseMilliseconds(String(headers["retry-after-ms"] ?? "")) ??
    parseDelay(String(headers["retry-after"] ?? ""), nowMs)
  );
}

/** How long until every allowance that the headers show as spent is full again. */
export function exhaustedForMs(headers: HeaderValues, nowMs: number): number | undefined {
  const spent = SPELLINGS.filter(({ header }) => headers[header.remaining] === "0");
  const longestMs = Math.max(0, ...spent.map(({ header }) => parseDelay(String(headers[header.reset]), nowMs) ?? 0));
  return longestMs === 0 ? undefined : Math.min(longestMs, LONGEST_COOLDOWN_MS);
}

/** A limit may be by the second or the day. The time to refill tells which, but too coarsely to correct a minute's. */
function refillPerMinute(capacity: number, remaining: number, fullInMs: number | undefined): number {
  if (!fullInMs || remaining >= capacity) return capacity;
  const measured = Math.min(Number.MAX_SAFE_INTEGER / 2, ((capacity - remaining) * MINUTE_MS) / fullInMs);
  return Math.abs(measured - capacity) < capacity / 10 ? capacity : Number(measured.toPrecision(3));
}

function rateIn(headers: HeaderValues, { header, margin }: Spelling, nowMs: number): ReportedRate | undefined {
  if (headers[header.limit] === undefined) return undefined;
  const [capacity = 0, remaining] = [amountOf(headers[header.limit]), amountOf(headers[header.remaining])];
  if (capacity < 1 || remaining === undefined) return undefined;
  // Anthropic's limits are all by the minute, and its resets are too coarse to give a rate.
  const fullInMs = header.reset.startsWith("anthropic") ? 0 : parseDelay(String(headers[header.reset]), nowMs);
  return { capacity, remaining: remaining - margin, perMinute: refillPerMinute(capacity, remaining, fullInMs) };
}

/** The emptiest limit of each unit that the headers show, or `undefined` if they show none. */
export function ratesIn(headers: HeaderValues, nowMs: number): ReportedRates | undefined {
  const shown: Partial<Record<Unit, ReportedRate>> = {};
  for (const spelled of SPELLINGS) {
    const rate = rateIn(headers, spelled, nowMs);
    if (rate && rate.remaining < (shown[spelled.unit]?.remaining ?? Infinity)) shown[spelled.unit] = rate;
  }
  const { requests, input, output } = shown;
  // Beside those two, `tokens` is their sum or the tighter of them, and says nothing of room for input.
  const tokens = input || output ? input : shown.tokens;
  if (!requests && !tokens && !output) return undefined;
  return { ...(requests && { requests }), ...(tokens && { tokens }), ...(output && { outputTokens: output }) };
}
