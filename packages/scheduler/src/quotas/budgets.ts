import { type Budget, type BudgetStatus, named, tenantSettings } from "@turngate/contracts";
import { timestamp } from "../clocks/timestamp.ts";
import { providerKey, type QuotaName, type Spend, tenantKey } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import { quotaFor, saveQuota } from "./registry.ts";

// The ledger of budgets. It is the one rule that reads the wall clock, since its periods are the calendar's.

const DAY_MS = 86_400_000;
/** The epoch was a Thursday. */
const FIRST_MONDAY_MS = 4 * DAY_MS;

type Payer = Pick<QuotaName, "kind" | "name">;

function endOf(per: Budget["per"], wallMs: number): number {
  if (per === "day") return (Math.floor(wallMs / DAY_MS) + 1) * DAY_MS;
  if (per === "week") return (Math.floor((wallMs - FIRST_MONDAY_MS) / (7 * DAY_MS)) + 1) * 7 * DAY_MS + FIRST_MONDAY_MS;
  const date = new Date(wallMs);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}

function budgetOf({ settings }: State, { kind, name }: Payer): Budget | undefined {
  if (kind === "provider") return named(settings.providers, name)?.budget;
  return kind === "tenant" || kind === "tenantRequests" ? tenantSettings(settings, name)?.budget : undefined;
}

/** A tenant's turns and its requests have a quota each, and one ledger. */
const ledgerKeyOf = ({ kind, name }: Payer): string => (kind === "provider" ? providerKey(name) : tenantKey(name));

/** A clock that is set back into the period before reopens nothing. Spend that is dated later still was dated wrongly. */
function spendIn({ quotas, time: { wallMs } }: State, payer: Payer, per: Budget["per"]): Spend {
  const stored = quotas.get(ledgerKeyOf(payer))?.record.spend?.[per];
  const untilWallMs = endOf(per, wallMs);
  const isCurrent =
    stored !== undefined && wallMs < stored.untilWallMs && stored.untilWallMs <= endOf(per, untilWallMs);
  return isCurrent ? stored : { untilWallMs, tokens: 0, cost: 0, unpricedTokens: 0 };
}

const isSpent = ({ tokens = Infinity, cost = Infinity }: Budget, spend: Spend): boolean =>
  spend.tokens >= tokens || spend.cost >= cost;

/** While the payer's budget is spent: its period, and when that ends. */
export function spentBudgetOf(state: State, payer: Payer): { per: Budget["per"]; untilWallMs: number } | undefined {
  const budget = budgetOf(state, payer);
  const spend = budget && spendIn(state, payer, budget.per);
  return budget && spend && isSpent(budget, spend) ? { per: budget.per, untilWallMs: spend.untilWallMs } : undefined;
}

export function addSpend(state: State, payer: Payer, more: Omit<Spend, "untilWallMs">): void {
  if (budgetOf(state, payer) === undefined) return;
  const withMore = (per: Budget["per"]): Spend => {
    const { untilWallMs, tokens, cost, unpricedTokens } = spendIn(state, payer, per);
    return {
      untilWallMs,
      tokens: tokens + more.tokens,
      // Sums of decimals would otherwise fall just short of a limit that they reach.
      cost: Number((cost + more.cost).toPrecision(14)),
      unpricedTokens: unpricedTokens + more.unpricedTokens,
    };
  };
  const spend = { day: withMore("day"), week: withMore("week"), month: withMore("month") };
  const quota = quotaFor(state, ledgerKeyOf(payer));
  quota.record.spend = spend;
  saveQuota(state, quota);
}

export function budgetStatus(state: State, payer: Payer): { budget?: BudgetStatus } {
  const budget = budgetOf(state, payer);
  if (budget === undefined) return {};
  const spend = spendIn(state, payer, budget.per);
  const { tokens: spentTokens, cost: spentCost, unpricedTokens, untilWallMs } = spend;
  const resetsAt = timestamp(untilWallMs);
  return { budget: { ...budget, spentTokens, spentCost, unpricedTokens, isSpent: isSpent(budget, spend), resetsAt } };
}
