import type { IncomingHttpHeaders } from "node:http";
import type { QuotaSettings, Usage } from "@turngate/contracts";
import { Recent } from "../../recent.ts";
import type { Dialect } from "../dialects/dialect.ts";
import { type Call, readCall } from "../estimate.ts";
import type { Fields } from "../replies/json-scanner.ts";
import { allowancesIn, LONGEST_COOLDOWN_MS, UNITS, type Unit } from "../replies/rate-headers.ts";
import { Allowance, type Sending } from "./allowance.ts";
import { Conversations, type Forecast } from "./conversations.ts";

type Allowances = Record<Unit, Allowance>;

/** What one call is expected to cost, whether its provider has room for that, and what it did cost. */
export class MeteredCall {
  readonly model: string | undefined;
  /** The estimate to charge when it starts. */
  readonly tokens: number;
  /** The fields of its reply that `usage` needs. */
  readonly fields: readonly string[];
  private readonly dialect: Dialect;
  private readonly forecast: Forecast;
  private readonly allowances: Allowances;
  private readonly cost: Record<Unit, number>;
  private readonly reserved: number;
  private sendings: [Unit, Sending][] = [];
  private sentAtMs = 0;

  constructor(dialect: Dialect, model: string | undefined, forecast: Forecast, reserved: number, room: Allowances) {
    this.dialect = dialect;
    this.model = model;
    this.forecast = forecast;
    this.allowances = room;
    this.tokens = forecast.input + reserved;
    this.fields = [...dialect.usageFields, ...(dialect.continuation?.idFields ?? [])];
    this.reserved = reserved;
    const { input, output = 1 } = forecast;
    const tokens = Math.max(input + output, room.tokens.reservesOutput ? reserved : 0);
    this.cost = { requests: 1, tokens, input, output: Math.max(1, output) };
  }

  /**
   * How long until the provider has room for it, by earlier replies' headers. A rate of requests in `quotas` is paced
   * exactly already. One of tokens is paced by estimates, so the provider's own count is heeded as well.
   */
  waitMs(quotas: readonly QuotaSettings[], nowMs: number): number {
    const isPaced = quotas.some((quota) => quota.requestsPerMinute !== undefined);
    const units = UNITS.filter((unit) => unit !== "requests" || !isPaced);
    const waitMs = Math.max(0, ...units.map((unit) => this.allowances[unit].waitMs(this.cost[unit], nowMs)));
    // After so long the provider is better asked than trusted to refuse.
    return waitMs > LONGEST_COOLDOWN_MS ? 0 : waitMs;
  }

  sent(nowMs: number): void {
    this.sentAtMs = nowMs;
    this.sendings = UNITS.map((unit) => [unit, this.allowances[unit].take(this.cost[unit], nowMs)]);
  }

  /** Takes the head of its reply, or nothing if none came. */
  answered(reply: { statusCode?: number | undefined; headers: IncomingHttpHeaders } | undefined, nowMs: number): void {
    const shown = allowancesIn(reply?.headers ?? {}, nowMs);
    const isAccepted = (reply?.statusCode ?? 500) < 300;
    if (isAccepted && shown.tokens && shown.tokens.limit - shown.tokens.remaining < this.reserved / 2) {
      this.allowances.tokens.reservesOutput = false;
    }
    for (const [unit, sending] of this.sendings.splice(0)) {
      if (!isAccepted) this.allowances[unit].giveBack(this.cost[unit]);
      if (shown[unit] !== undefined) this.allowances[unit].correct(shown[unit], sending, nowMs);
    }
  }

  /** Reads the reply's usage, and keeps it for the conversation's next call. */
  usage(headers: IncomingHttpHeaders, fields: Fields): Usage | undefined {
    const usage = this.dialect.usage(fields);
    if (usage === undefined) return undefined;
    this.forecast.learn(usage, fields, this.sentAtMs);
    const isApart = this.dialect.limitsInputAlone || "anthropic-ratelimit-input-tokens-limit" in headers;
    const isExempt = this.dialect.exemptsCachedInput && usage.cachedInputTokens !== undefined;
    return { ...usage, ...(isApart && { outputLimitedApart: true }), ...(isExempt && { cachedInputExempt: true }) };
  }
}

/** What the gateway has learned from replies, in memory only. */
export class Meter {
  private readonly conversations = new Conversations();
  private readonly allowances = new Recent<Allowances>();

  /** `account` is any text that tells one provider's account from every other. */
  open(account: string, call: Call, nowMs: number): MeteredCall {
    const { dialect } = call;
    const { model, body, opaqueTokens } = readCall(call);
    const owner = JSON.stringify([account, model]);
    const allowances =
      this.allowances.get(owner) ?? (Object.fromEntries(UNITS.map((unit) => [unit, new Allowance()])) as Allowances);
    this.allowances.set(owner, allowances);
    const forecast = body
      ? this.conversations.forecast(owner, dialect, body, nowMs)
      : { input: opaqueTokens, output: undefined, learn: () => undefined };
    return new MeteredCall(dialect, model, forecast, (body && dialect.reservedTokens?.(body)) ?? 0, allowances);
  }
}
