import { TurngateError } from "./errors.ts";
import type { Progress } from "./records.ts";
import { named, type Settings } from "./settings.ts";
import type { Turn, Usage } from "./turn.ts";

export const TOKEN_COUNTS = ["inputTokens", "cachedInputTokens", "cacheWriteTokens", "outputTokens"] as const;

export type TokenCounts = Record<(typeof TOKEN_COUNTS)[number], number>;

export const NOTHING_USED: Usage = { inputTokens: 0, outputTokens: 0 };

/** Whether it says anything of tokens. One that does not leaves the estimate in force. */
export function hasTokens(usage: Usage | undefined): usage is Usage {
  return (usage?.inputTokens ?? usage?.outputTokens) !== undefined;
}

/** Anthropic reports cached tokens beside the input, so a caller may well forget to add them to it. */
export function checkCachedParts({ inputTokens = 0, cachedInputTokens = 0, cacheWriteTokens = 0 }: Usage = {}): void {
  const parts = cachedInputTokens + cacheWriteTokens;
  if (parts <= inputTokens) return;
  const message = `usage.inputTokens must include cachedInputTokens and cacheWriteTokens, so be at least ${parts}; got ${inputTokens}`;
  throw new TurngateError("invalid_request", message, { field: "usage.inputTokens" });
}

/** The sum has a cached part only if one of the two has. */
export function addUsage(first: Usage | undefined, second: Usage): Usage {
  const sum: Usage = { inputTokens: 0, outputTokens: 0 };
  for (const name of TOKEN_COUNTS) {
    const count = (first?.[name] ?? 0) + (second[name] ?? 0);
    if (count > 0) sum[name] = Math.min(Number.MAX_SAFE_INTEGER, count);
  }
  return sum;
}

/** Of all its attempts. A finish that follows a backoff, with no start between, only repeats that backoff's usage. */
function reportedUsageOf({ usage, retriedUsage, startedWallMs }: Progress): Usage | undefined {
  if (retriedUsage === undefined) return usage;
  return startedWallMs === undefined ? retriedUsage : addUsage(usage, retriedUsage);
}

/** What a turn reported beyond its requests. Each request counts by itself, so these add up with no token twice. */
export function ownTokensOf(progress: Progress): TokenCounts {
  return tokensBeyond(reportedUsageOf(progress), progress.requestUsage);
}

export function tokensBeyond(usage: Usage | undefined, other: Usage | undefined): TokenCounts {
  const beyond = (name: keyof TokenCounts): number => Math.max(0, (usage?.[name] ?? 0) - (other?.[name] ?? 0));
  const inputTokens = beyond("inputTokens");
  const cachedInputTokens = Math.min(inputTokens, beyond("cachedInputTokens"));
  const cacheWriteTokens = Math.min(inputTokens - cachedInputTokens, beyond("cacheWriteTokens"));
  return { inputTokens, cachedInputTokens, cacheWriteTokens, outputTokens: beyond("outputTokens") };
}

/** What these tokens cost at a route's prices, which is `null` if it has none for any of them. */
export function costOf(
  providers: Settings["providers"],
  { provider, model }: { provider?: string; model?: string },
  tokens: TokenCounts,
): { cost: number | null; unpricedTokens: number } {
  const ofProvider = provider === undefined ? undefined : named(providers, provider);
  const prices = { ...ofProvider, ...(model === undefined ? undefined : named(ofProvider?.models, model)) };
  const total: ReturnType<typeof costOf> = { cost: null, unpricedTokens: 0 };
  const charge = (count: number, price: number | undefined): void => {
    if (price === undefined) total.unpricedTokens += count;
    else if (count > 0) total.cost = (total.cost ?? 0) + (count * price) / 1e6;
  };
  charge(tokens.inputTokens - tokens.cachedInputTokens - tokens.cacheWriteTokens, prices.inputPricePerMillion);
  charge(tokens.cachedInputTokens, prices.cachedInputPricePerMillion ?? prices.inputPricePerMillion);
  charge(tokens.cacheWriteTokens, prices.cacheWritePricePerMillion ?? prices.inputPricePerMillion);
  charge(tokens.outputTokens, prices.outputPricePerMillion);
  return total;
}

/** What a turn's requests used, where its holder reported something else. */
export function differingRequestUsage({ usage, requestUsage }: Pick<Turn, "usage" | "requestUsage">): Usage | null {
  return TOKEN_COUNTS.some((name) => (usage?.[name] ?? 0) !== (requestUsage?.[name] ?? 0)) ? requestUsage : null;
}
