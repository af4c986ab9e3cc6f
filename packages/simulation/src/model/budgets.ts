import type { Budget, Settings, Usage } from "@turngate/contracts";
import { type Row, tenantOf } from "./rows.ts";

const DAY_MS = 86_400_000;

/** Tokens that were reported for a provider or a tenant which had a budget then. */
export interface Payment {
  payer: string;
  wallMs: number;
  tokens: number;
  cost: number;
}

function periodOf(per: Budget["per"], wallMs: number): string {
  const date = new Date(wallMs);
  if (per === "week") date.setTime(wallMs - ((date.getUTCDay() + 6) % 7) * DAY_MS);
  return date.toISOString().slice(0, per === "month" ? 7 : 10);
}

function budgetOf(settings: Settings, payer: string): Budget | undefined {
  const [kind, name = ""] = payer.split("\n");
  return kind === "provider"
    ? settings.providers[name]?.budget
    : kind === "tenant"
      ? tenantOf(settings, name).budget
      : undefined;
}

/** It adds up every payment anew, and shares nothing with the scheduler's ledger. */
export function isSpent(payments: readonly Payment[], settings: Settings, quota: string, wallMs: number): boolean {
  const payer = quota.replace("tenantRequests\n", "tenant\n");
  const budget = payments.length === 0 ? undefined : budgetOf(settings, payer);
  if (budget === undefined) return false;
  const made = payments.filter(
    (each) => each.payer === payer && periodOf(budget.per, each.wallMs) === periodOf(budget.per, wallMs),
  );
  const reaches = (unit: "tokens" | "cost"): boolean =>
    made.reduce((sum, each) => sum + each[unit], 0) >= (budget[unit] ?? Infinity);
  return reaches("tokens") || reaches("cost");
}

/** What a finish or a backoff pays: all that the turn has reported, beyond its requests and what it has paid before. */
export function paymentsOf(
  settings: Settings,
  { spec, progress }: Row,
  usage: Usage | undefined,
  wallMs: number,
): Payment[] {
  const { retriedUsage, requestUsage, countedUsage, route = spec, tenant, startedWallMs } = progress;
  const reported = retriedUsage && startedWallMs === undefined ? undefined : usage;
  const part = (name: "inputTokens" | "outputTokens"): number =>
    Math.max(
      0,
      (reported?.[name] ?? 0) + (retriedUsage?.[name] ?? 0) - (requestUsage?.[name] ?? 0) - (countedUsage?.[name] ?? 0),
    );
  const tokens = usage === undefined ? 0 : part("inputTokens") + part("outputTokens");
  const cost = (tokens * (settings.providers[route.provider ?? ""]?.inputPricePerMillion ?? 0)) / 1e6;
  const payers = [`provider\n${route.provider}`, ...(tenant === undefined ? [] : [`tenant\n${tenant}`])];
  return payers
    .filter((payer) => tokens > 0 && budgetOf(settings, payer))
    .map((payer) => ({ payer, wallMs, tokens, cost }));
}
