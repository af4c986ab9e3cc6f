import { waitMessages } from "@turngate/contracts";
import { spentBudgetOf } from "../quotas/budgets.ts";
import type { Quota } from "../state/model.ts";
import type { Limit } from "./limit.ts";

/** Nothing starts on a budget that is spent, until its period ends. */
export const budget: Limit<Quota> = (state, quota) => {
  const spent = spentBudgetOf(state, quota);
  if (spent === undefined) return undefined;
  const inMs = spent.untilWallMs - state.time.wallMs;
  return {
    reason: "budget",
    message: () => waitMessages.budget(quota.label, spent.per, spent.untilWallMs, inMs),
    setting: "budget",
    retryAtMs: state.time.nowMs + inMs,
    isLasting: true,
    waitMs: () => inMs,
  };
};
