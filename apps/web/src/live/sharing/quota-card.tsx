import { type BudgetStatus, formatSpend, type QuotaStatus } from "@turngate/contracts";
import type { ReactNode } from "react";
import { formatCount } from "../../count.ts";
import { Until } from "../../turns/times.tsx";
import { UsageBar } from "../usage-bar.tsx";

export function Rate(props: { unit: string; perMinute: number | null; available: number | null }): ReactNode {
  const { unit, perMinute, available } = props;
  if (perMinute === null) return null;
  return (
    <p className="row spread muted small">
      <span>
        {formatCount(perMinute)} {unit} a minute
      </span>
      {available !== null && <span>{formatCount(Math.max(0, Math.floor(available)))} left</span>}
    </p>
  );
}

export function BudgetUse({ budget }: { budget: BudgetStatus | undefined }): ReactNode {
  if (budget === undefined) return null;
  return (
    <p className={budget.isSpent ? "cooling small" : "muted small"}>
      {budget.isSpent ? "Budget spent" : "Budget"}: {formatSpend(budget)} this {budget.per}. Resets{" "}
      <Until time={budget.resetsAt} />
    </p>
  );
}

function Quota({ quota }: { quota: QuotaStatus }): ReactNode {
  const { kind, provider, account, running, waiting, maxConcurrent, cooldownUntil } = quota;
  const name = provider === null ? quota.name : `${provider} / ${quota.name}`;
  return (
    <li>
      <div className="card-title">
        <span className="cut" title={name}>
          <b>{name}</b> <span className="muted small">{account === undefined ? kind : `account ${account}`}</span>
        </span>
        <span className="figures small">
          {maxConcurrent === null ? `${running} running` : `${running} of ${maxConcurrent}`}
          {waiting > 0 && <span className="muted"> · {formatCount(waiting)} waiting</span>}
        </span>
      </div>
      {maxConcurrent !== null && <UsageBar used={running} limit={maxConcurrent} />}
      <Rate unit="requests" perMinute={quota.requestsPerMinute} available={quota.requestsAvailable} />
      <Rate unit="tokens" perMinute={quota.tokensPerMinute} available={quota.tokensAvailable} />
      <BudgetUse budget={quota.budget} />
      {cooldownUntil !== null && (
        <p className="cooling small">
          Cooling down: resumes <Until time={cooldownUntil} />
        </p>
      )}
    </li>
  );
}

export function QuotaCard({ quotas }: { quotas: readonly QuotaStatus[] }): ReactNode {
  if (quotas.length === 0) return null;
  return (
    <section className="card stack" aria-labelledby="quotas-title">
      <h2 id="quotas-title">Quotas</h2>
      <ul className="quotas" tabIndex={0} aria-label="Use of each quota">
        {quotas.map((quota) => (
          <Quota key={JSON.stringify([quota.kind, quota.provider, quota.name, quota.account])} quota={quota} />
        ))}
      </ul>
    </section>
  );
}
