import type { Wordings } from "../dialects/dialect.ts";
import { DIALECTS } from "../dialects/index.ts";
import { parseDelay } from "./durations.ts";

/** Plain words and HTTP's own, which are no one API's. */
const COMMON: Wordings = {
  neverFits: [/request[ _]too[ _]large/],
  noCredit: [/insufficient[ _](quota|balance|credits?|funds)/, /spend_limit_(exceeded|reached)/],
  quotaGone: [/usage_limit_reached/],
  longQuota: [
    /per[ _-]?(day|month)|calls \/ (day|month)/,
    /\b(daily|weekly|monthly) (\w+ ){0,2}(limit|quota|allocation)/,
  ],
  overload: [/overloaded|(code|status): ?(503|529)\b/],
  rateLimit: [/rate[ _-]?limit|too[ _]many[ _]requests|throttl|code: ?429\b/],
};

/** Every dialect's wordings count behind every other, since a router passes on anyone's. */
function anyWording(meaning: keyof Wordings): RegExp {
  const patterns = [COMMON, ...DIALECTS.map(({ wordings }) => wordings)].flatMap((each) => each?.[meaning] ?? []);
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}

const NEVER_FITS = anyWording("neverFits");
export const NEVER_FITS_WITH_DAY_TO_WAIT = anyWording("neverFitsWithDayToWait");
export const NO_CREDIT = anyWording("noCredit");
export const QUOTA_GONE = anyWording("quotaGone");
export const LONG_QUOTA = anyWording("longQuota");
export const OVERLOAD = anyWording("overload");
export const RATE_LIMIT = anyWording("rateLimit");
/** The call or its key is at fault. Some providers give their rate limits these types too. */
export const REJECTED =
  /(invalid_request|authentication|permission|not_found)_error|invalid[ _](x-)?api[ _-]key|model_not_found|content_policy_violation|maximum context length|exceed_context_size|status: ?(invalid_argument|unauthenticated|permission_denied|not_found)\b/i;
/** Envoy's 503 for a connection to the provider that dropped. */
export const DROPPED = /reset reason: ?(connection termination|remote reset|protocol error)/i;

export function neverFits(text: string): boolean {
  const [, limit, requested] = /\blimit:? (\d+),(?: used:? \d+,)? requested:? ~?(\d+)/i.exec(text) ?? [];
  return NEVER_FITS.test(text) || Number(requested) > Number(limit);
}

const UNITS = /(milli)?(s)ec(?:ond)?s?|(m)in(?:ute)?s?|(h)(?:ou)?rs?|(d)ays?/gi;
const DELAY =
  /(?:retryDelay:|(?:try again|retry|resets?|wait) (?:in|after|for)|wait) ?((?:\d[\d.]{0,20} ?(?:milliseconds?|sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|ms|[dhms])(?![a-z]) ?){1,4})/i;

/** The wait that an error asks for in words, such as "try again in 1m2.5s" or "retry after 20 seconds". */
export function delayInText(text: string, nowMs: number): number | undefined {
  // OpenRouter puts the headers of its limit in the body.
  const reset = /x-ratelimit-reset: ?(\d+)/i.exec(text)?.[1];
  if (reset !== undefined) return parseDelay(reset, nowMs);
  const words = DELAY.exec(text)?.[1] ?? "";
  const duration = words.replace(UNITS, (unit, milli) => (milli ? "ms" : (unit[0] ?? ""))).replaceAll(" ", "");
  return parseDelay(duration.toLowerCase(), nowMs);
}
