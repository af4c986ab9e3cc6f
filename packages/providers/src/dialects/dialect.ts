import type { Usage } from "@turngate/contracts";
import type { Reply } from "../replies/error-body.ts";
import type { HeaderValues } from "../replies/header-values.ts";
import type { Fields } from "../replies/json-scanner.ts";
import type { UsageWindow } from "../replies/windows.ts";

export type Body = Record<string, unknown>;

/** What errors say, by what they mean. Each pattern is matched against `errorText`, in any case. */
export interface Wordings {
  /** The call would be refused by an idle provider too. */
  neverFits?: RegExp[];
  /** The same, if the error also asks for a wait of exactly a day. */
  neverFitsWithDayToWait?: RegExp[];
  /** The account has no money left, or has reached a cap on its spending. */
  noCredit?: RegExp[];
  /** The account has no allowance left for the model, however short a wait the error asks for. */
  quotaGone?: RegExp[];
  /** An allowance of an hour or longer, which providers keep for each model. */
  longQuota?: RegExp[];
  overload?: RegExp[];
  rateLimit?: RegExp[];
}

/** A variable that is `undefined` must be unset. */
export type Variables = Record<string, string | undefined>;

/** How programs are pointed at `base`, a provider's address on the gateway. */
interface Clients {
  /** The variable of the API's own SDK. */
  variable: string;
  /** The upstreams of the providers that need only be named. */
  upstreams?: Record<string, string>;
  /** The variables for an upstream that is known to speak the API. */
  byUpstream?(base: string, upstream: URL, provider: string): Variables | undefined;
  /** For any other upstream: the names of providers that suggest the API, and the variables that such a one gets. */
  byName?: { pattern: RegExp; variables(base: string): Variables };
}

/** What differs between the providers' APIs. */
export interface Dialect {
  /** Matches the end of an inference call's path, in its canonical spelling. */
  inferencePath: RegExp;
  /** Whether any other call looks like this API's. */
  resembles?(path: string, headers: HeaderValues): boolean;
  /** Captures the model from a path that names it. The body's `model` serves otherwise. */
  modelInPath?: RegExp;
  /** The body's list of messages, which grows with each call of a conversation. */
  history?: string;
  /** For an API that keeps the history itself: the body's key that names the last reply, and the fields with a reply's id. */
  continuation?: { key: string; idFields: readonly string[] };
  /** The fields of a reply that `usage` reads. */
  usageFields: readonly string[];
  usage(fields: Fields): Usage | undefined;
  /** Output tokens that the provider charges before it has made them. */
  reservedTokens?(body: Body): number;
  /** Whether the provider's limit on tokens leaves out the output, even when no header says so. */
  limitsInputAlone?: boolean;
  /** Whether the provider's limit on tokens leaves out what is read from its cache. */
  exemptsCachedInput?: boolean;
  /** Whether a body may be a file that is too large to hold. */
  takesUploads?: boolean;
  errorBody(status: number, code: string, message: string): unknown;
  /** The 429 by which the API says that an account may spend no more. Default: its `errorBody`. */
  spentBody?(message: string): unknown;
  /** Those of the providers that speak the API. Like `windows`, they are looked for in every dialect's replies. */
  wordings?: Wordings;
  /** The windows of a subscription that a reply shows. */
  windows?(reply: Reply, nowMs: number): UsageWindow[];
  clients?: Clients;
}

/** A count of tokens. The ceiling keeps sums exact. */
export function count(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 && value <= 1e12 ? Math.ceil(value) : undefined;
}

export function firstCount(fields: Fields, paths: readonly string[]): number | undefined {
  return paths.map((path) => count(fields.get(path))).find((value) => value !== undefined);
}

export function sumOf(first: number | undefined, second: number | undefined): number | undefined {
  return second === undefined ? first : (first ?? 0) + second;
}

/** `read` and `written` are the parts of the input that came from the cache, and went into it. */
export function usageOf(
  input: number | undefined,
  output: number | undefined,
  read = 0,
  written = 0,
): Usage | undefined {
  if (input === undefined && output === undefined) return undefined;
  // A server that counts them beside its input has shown that by parts which exceed the whole.
  const inputTokens = read + written > (input ?? 0) ? (input ?? 0) + read + written : (input ?? 0);
  return {
    inputTokens,
    ...(read > 0 && { cachedInputTokens: read }),
    ...(written > 0 && { cacheWriteTokens: written }),
    outputTokens: output ?? 0,
  };
}

type Paths = readonly string[];

/** Reads the usage from the first of each list of fields that a reply has. */
export function usageAt(
  input: Paths,
  output: Paths,
  { read = [], written = [] }: { read?: Paths; written?: Paths } = {},
): Pick<Dialect, "usageFields" | "usage"> {
  return {
    usageFields: [...input, ...output, ...read, ...written],
    usage: (fields) =>
      usageOf(
        firstCount(fields, input),
        firstCount(fields, output),
        firstCount(fields, read),
        firstCount(fields, written),
      ),
  };
}
