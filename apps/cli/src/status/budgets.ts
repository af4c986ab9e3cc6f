import { formatDuration, formatSpend, type Status } from "@turngate/contracts";
import { section } from "./cells.ts";

export function budgetSection({ quotas, tenants }: Status, nowMs: number): string[] {
  const owners = [...quotas, ...tenants.map(({ name, budget }) => ({ name: `tenant ${name}`, budget }))];
  const rows = owners.flatMap(({ name, budget }) =>
    budget === undefined
      ? []
      : [
          [
            budget.isSpent ? `${name} (spent)` : name,
            budget.per,
            formatDuration(Date.parse(budget.resetsAt) - nowMs),
            formatSpend(budget),
          ],
        ],
  );
  return section(["BUDGET", "PER", "RESETS IN", "USED"], rows);
}
