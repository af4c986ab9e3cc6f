import type { Usage } from "@turngate/contracts";
import type { Reply } from "../replies/error-body.ts";
import type { HeaderValues } from "../replies/header-values.ts";
import type { Fields } from "../replies/json-scanner.ts";
import { percentOf, resetOf, textOf, type UsageWindow } from "../replies/windows.ts";
import { type Dialect, firstCount, sumOf, usageOf, type Variables } from "./dialect.ts";

/** A stream's last counts are cumulative, and stand over those of its opening message. */
const pathsOf = (name: string): string[] => [`usage.${name}`, `message.usage.${name}`];
const INPUT = pathsOf("input_tokens");
const CACHE_WRITES = pathsOf("cache_creation_input_tokens");
const CACHE_READS = pathsOf("cache_read_input_tokens");
const OUTPUT = pathsOf("output_tokens");

/** `input_tokens` leaves out what was read from the cache or written to it. */
function usage(fields: Fields): Usage | undefined {
  const [read, written] = [firstCount(fields, CACHE_READS), firstCount(fields, CACHE_WRITES)];
  const input = sumOf(sumOf(firstCount(fields, INPUT), read), written);
  return usageOf(input, firstCount(fields, OUTPUT), read, written);
}

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const CLAUDE = "anthropic-ratelimit-unified";
const CLAUDE_WINDOW = /^anthropic-ratelimit-unified-(\d{1,3}[hd](?:_[a-z\d_]{1,24})?)-(?:utilization|status|reset)$/;

/** The window that a refusal rests on, which the headers spell as `five_hour` or `seven_day_opus`. */
function claudeClaim(headers: HeaderValues): string {
  const claim = textOf(headers, `${CLAUDE}-representative-claim`);
  const name = claim.replace("five_hour", "5h").replace("seven_day", "7d").replace("overage_included", "oi");
  return CLAUDE_WINDOW.test(`${CLAUDE}-${name}-reset`) ? name : "plan";
}

function claudeWindows({ status, headers }: Reply, nowMs: number): UsageWindow[] {
  const names = new Set(Object.keys(headers).flatMap((header) => CLAUDE_WINDOW.exec(header)?.[1] ?? []));
  const isRejected = (prefix: string): boolean => status === 429 && headers[`${prefix}-status`] === "rejected";
  let claim = isRejected(CLAUDE) ? claudeClaim(headers) : undefined;
  if (claim === "plan" && [...names].some((name) => isRejected(`${CLAUDE}-${name}`))) claim = undefined;
  // A call that the plan does not cover is rejected too, but with no window and no reset.
  if (claim === "plan" && headers[`${CLAUDE}-reset`] === undefined) claim = undefined;
  return [...new Set([...(claim === undefined ? [] : [claim]), ...names])].map((name) => {
    const prefix = `${CLAUDE}-${name}`;
    const isSpent = name === claim || isRejected(prefix);
    const claimedReset = name === claim ? textOf(headers, `${CLAUDE}-reset`) : undefined;
    return {
      name,
      usedPercent: percentOf(textOf(headers, `${prefix}-utilization`), 100) ?? (isSpent ? 100 : undefined),
      resetsAtMs: resetOf(nowMs, textOf(headers, `${prefix}-reset`), claimedReset),
      isSpent,
      model: name.split("_")[1],
    };
  });
}

export const anthropicVariables = (base: string): Variables => ({ ANTHROPIC_BASE_URL: base });

export const anthropic: Dialect = {
  // The second form is Vertex's.
  inferencePath: /(\/messages|(?<!count-tokens):(stream)?rawpredict)$/,
  resembles: (path, headers) => "anthropic-version" in headers || /\/messages(\/|$)/.test(path),
  modelInPath: /\/models\/([^/]+):\w+$/i,
  history: "messages",
  usageFields: [...INPUT, ...CACHE_WRITES, ...CACHE_READS, ...OUTPUT],
  usage,
  exemptsCachedInput: true,
  errorBody: (status, _code, message) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error"), message },
  }),
  spentBody: (message) => ({
    type: "error",
    error: { type: "rate_limit_error", message, details: { error_code: "enforced_spend_limit_reached" } },
  }),
  wordings: {
    neverFits: [/(extra usage|usage credits) (is|are) required/, /prompt is too long/],
    noCredit: [/credit balance is too low/, /billing_error/],
    // Bedrock.
    overload: [/ModelNotReady/],
  },
  windows: claudeWindows,
  clients: {
    variable: "ANTHROPIC_BASE_URL",
    upstreams: { anthropic: "https://api.anthropic.com" },
    byUpstream: (base, { hostname }) =>
      /(^|\.)anthropic\.com\.?$/.test(hostname) ? anthropicVariables(base) : undefined,
    byName: { pattern: /anthropic|claude/i, variables: anthropicVariables },
  },
};
