import type { ReportedRates, Usage } from "@turngate/contracts";
import { LRUCache } from "lru-cache";
import type { Dialect } from "../dialects/dialect.ts";
import type { HeaderValues } from "../replies/header-values.ts";
import type { Fields } from "../replies/json-scanner.ts";
import { Conversations } from "./conversations.ts";
import { type Call, readCall } from "./estimate.ts";

const MOST_OWNERS = 1000;

/** What one call is expected to cost, and what it did cost. */
export interface CallEstimate {
  model: string | undefined;
  /** The tokens to charge when it starts. */
  tokens: number;
  /** The fields of its reply that `usage` needs. */
  fields: readonly string[];
  /** Takes the rates that the provider showed when it accepted the call. */
  accepted(rates: ReportedRates): void;
  /** Reads the reply's usage, and keeps it for the conversation's next call. */
  usage(headers: HeaderValues, fields: Fields, sentAtMs: number): Usage | undefined;
}

/** Estimates the tokens of calls by what earlier replies showed. It keeps that in memory only. */
export class Estimator {
  private readonly conversations = new Conversations();
  /** The accounts and models whose provider has been seen not to charge in advance for the most output asked for. */
  private readonly chargedAsWritten = new LRUCache<string, true>({ max: MOST_OWNERS });

  /** `account` is any text that tells one provider's account from every other. */
  estimate(account: string, call: Call, nowMs: number): CallEstimate {
    const { dialect } = call;
    const { model, body, opaqueTokens } = readCall(call);
    const owner = JSON.stringify([account, model]);
    const forecast = body && this.conversations.forecast(owner, dialect, body, nowMs);
    const mostOutput = (body && dialect.reservedTokens?.(body)) ?? 0;
    const output = this.chargedAsWritten.has(owner) ? Math.min(mostOutput, forecast?.output ?? 0) : mostOutput;
    return {
      model,
      tokens: (forecast?.input ?? opaqueTokens) + output,
      fields: [...dialect.usageFields, ...(dialect.continuation?.idFields ?? [])],
      accepted: ({ tokens }) => {
        if (tokens && tokens.capacity - tokens.remaining < mostOutput / 2) this.chargedAsWritten.set(owner, true);
      },
      usage(headers, fields, sentAtMs) {
        const usage = dialect.usage(fields);
        if (usage === undefined) return undefined;
        forecast?.learn(usage, fields, sentAtMs);
        return withChargingRules(usage, dialect, headers);
      },
    };
  }
}

/** Says which parts of the usage the provider's rate of tokens leaves out. */
function withChargingRules(usage: Usage, dialect: Dialect, headers: HeaderValues): Usage {
  const isApart = dialect.limitsInputAlone || "anthropic-ratelimit-input-tokens-limit" in headers;
  const isExempt = dialect.exemptsCachedInput && usage.cachedInputTokens !== undefined;
  return { ...usage, ...(isApart && { outputLimitedApart: true }), ...(isExempt && { cachedInputExempt: true }) };
}
