const NUMBER = /^\d{1,20}(\.\d{1,20})?$/;
const PART = /(\d{1,20}(?:\.\d{1,20})?)(ms|us|µs|ns|d|h|m|s)/g;
const UNIT_MS: Record<string, number> = { d: 864e5, h: 36e5, m: 6e4, s: 1000, ms: 1, us: 1e-3, µs: 1e-3, ns: 1e-6 };
const DATE = /^(\d{4}-\d\d-\d\dT|[A-Z][a-z]{2,8},? )/;
/** More seconds than this are a time since 1970, which some providers send as a reset. */
const EPOCH_SECONDS = 1e9;

export function parseMilliseconds(text: string): number | undefined {
  return NUMBER.test(text) ? Math.ceil(Number(text)) : undefined;
}

/** Milliseconds from now, of seconds (`1.5`), a duration (`6m0s`), an HTTP date or an RFC 3339 time. */
export function parseDelay(text: string, nowMs: number): number | undefined {
  if (text === "" || text.length > 64) return undefined;
  if (NUMBER.test(text)) {
    const seconds = Number(text);
    if (seconds < EPOCH_SECONDS) return Math.ceil(seconds * 1000);
    return Math.max(0, Math.ceil((seconds < EPOCH_SECONDS * 1000 ? seconds * 1000 : seconds) - nowMs));
  }
  if (DATE.test(text)) {
    const atMs = Date.parse(text);
    return Number.isNaN(atMs) ? undefined : Math.max(0, atMs - nowMs);
  }
  if (text.replace(PART, "") !== "") return undefined;
  let totalMs = 0;
  for (const [, amount, unit = ""] of text.matchAll(PART)) totalMs += Number(amount) * (UNIT_MS[unit] ?? 0);
  return Math.ceil(totalMs);
}
