import type { BudgetStatus } from "../reads/status.ts";

/** Such as "1,200 of 5,000 tokens and a cost of 0.31 of 2". */
export function formatSpend({ tokens, cost, spentTokens, spentCost, unpricedTokens }: BudgetStatus): string {
  const text = (amount: number): string => amount.toLocaleString("en", { maximumFractionDigits: amount < 1 ? 6 : 2 });
  const unpriced = unpricedTokens > 0 ? ` (${text(unpricedTokens)} tokens have no price)` : "";
  return [
    ...(tokens === undefined ? [] : [`${text(spentTokens)} of ${text(tokens)} tokens`]),
    ...(cost === undefined ? [] : [`a cost of ${text(spentCost)} of ${text(cost)}${unpriced}`]),
  ].join(" and ");
}
