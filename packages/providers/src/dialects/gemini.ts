import { type Dialect, firstCount, sumOf, usageOf, type Variables } from "./dialect.ts";
import { openaiVariables } from "./openai.ts";

/** Code Assist wraps each reply in `response`. */
const pathsOf = (name: string): string[] => [`usageMetadata.${name}`, `response.usageMetadata.${name}`];
const INPUT = pathsOf("promptTokenCount");
const CACHE_READS = pathsOf("cachedContentTokenCount");
const OUTPUT = pathsOf("candidatesTokenCount");
const THOUGHTS = pathsOf("thoughtsTokenCount");

const STATUSES: Record<number, string> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  409: "ABORTED",
  429: "RESOURCE_EXHAUSTED",
  500: "INTERNAL",
  504: "DEADLINE_EXCEEDED",
};

const geminiVariables = (base: string): Variables => ({ GOOGLE_GEMINI_BASE_URL: base });

function byUpstream(base: string, { hostname, pathname }: URL): Variables | undefined {
  if (hostname !== "generativelanguage.googleapis.com") return undefined;
  return /\/openai\/?$/.test(pathname) ? openaiVariables(base) : geminiVariables(base);
}

/** Google's API, at AI Studio and at Vertex. */
export const gemini: Dialect = {
  inferencePath: /(:((stream)?generatecontent|embedcontent|batchembedcontents|predict)|\/v1\w*\/interactions)$/,
  resembles: (path, headers) => "x-goog-api-key" in headers || /\/v1beta\/(?!openai)/.test(path),
  modelInPath: /\/(?:tuned)?models\/([^/]+):\w+$/i,
  history: "contents",
  usageFields: [...INPUT, ...CACHE_READS, ...OUTPUT, ...THOUGHTS],
  usage: (fields) =>
    usageOf(
      firstCount(fields, INPUT),
      sumOf(firstCount(fields, OUTPUT), firstCount(fields, THOUGHTS)),
      firstCount(fields, CACHE_READS),
    ),
  limitsInputAlone: true,
  errorBody: (status, _code, message) => ({
    error: { code: status, message, status: STATUSES[status] ?? (status >= 500 ? "UNAVAILABLE" : "INVALID_ARGUMENT") },
  }),
  // Its clients tell a spent quota from a rate limit by "PerDay" in the quota's id.
  spentBody: (message) => ({
    error: {
      code: 429,
      message,
      status: STATUSES[429],
      details: [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId: "BudgetPerDay" }] }],
    },
  }),
  wordings: {
    // The quota for the day, or one of zero for a model that the plan lacks. Both come with a wait of seconds.
    quotaGone: [/quota(Id|_limit): ?\w{0,80}PerDay/, /, limit: 0\b/],
    noCredit: [/prepayment credits are depleted/],
    // Code Assist.
    longQuota: [/reason: ?quota_exhausted/],
    overload: [/status: ?unavailable/, /capacity_exhausted/],
    rateLimit: [/resource_exhausted/],
  },
  clients: {
    variable: "GOOGLE_GEMINI_BASE_URL",
    upstreams: { gemini: "https://generativelanguage.googleapis.com" },
    byUpstream,
    byName: { pattern: /gemini/i, variables: (base) => ({ ...geminiVariables(base), ...openaiVariables(base) }) },
  },
};
