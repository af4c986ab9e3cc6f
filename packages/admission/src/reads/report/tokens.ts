import {
  costOf,
  hasTokens,
  ownTokensOf,
  type ReportTokens,
  type Settings,
  TOKEN_COUNTS,
  type TurnRecord,
} from "@turngate/contracts";
import { routeOf } from "@turngate/scheduler";
import { groupOf, largest } from "./figures.ts";

const NOTHING = {
  inputTokens: 0,
  cachedInputTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  cost: null,
  unpricedTokens: 0,
};

/** What the turn reported, or else what its requests did. */
export function totalTokensOf({ progress: { usage, requestUsage } }: TurnRecord): number | undefined {
  const known = hasTokens(usage) ? usage : requestUsage;
  return known && (known.inputTokens ?? 0) + (known.outputTokens ?? 0);
}

/** Tokens by tenant, with their cost at today's prices. */
export class TokenTable {
  private readonly tenants = new Map<string | null, ReportTokens>();
  private readonly providers: Settings["providers"];

  constructor(providers: Settings["providers"]) {
    this.providers = providers;
  }

  /** A request counts by itself, at its own model's price. Its turn adds only what it reported beyond its requests. */
  add(record: TurnRecord): void {
    const own = ownTokensOf(record.progress);
    if (own.inputTokens + own.outputTokens === 0) return;
    const { tenant: name = null } = record.progress;
    const row = groupOf(this.tenants, name, (): ReportTokens => ({ name, ...NOTHING }));
    for (const count of TOKEN_COUNTS) row[count] += own[count];

    const { cost, unpricedTokens } = costOf(this.providers, routeOf(record), own);
    row.unpricedTokens += unpricedTokens;
    if (cost !== null) row.cost = (row.cost ?? 0) + cost;
  }

  rows(): ReportTokens[] {
    return largest(this.tenants, (row) => row.inputTokens + row.outputTokens).map((row) => ({
      ...row,
      cost: row.cost && Number(row.cost.toPrecision(12)),
    }));
  }
}
