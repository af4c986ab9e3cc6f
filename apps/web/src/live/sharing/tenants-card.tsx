import type { TenantStatus } from "@turngate/contracts";
import type { ReactNode } from "react";
import { formatCount } from "../../count.ts";
import { UsageBar } from "../usage-bar.tsx";
import { BudgetUse, Rate } from "./quota-card.tsx";

function Tenant({ tenant }: { tenant: TenantStatus }): ReactNode {
  const { name, weight, paused, share, running, waiting, maxConcurrent, maxWaiting } = tenant;
  return (
    <li>
      <div className="card-title wraps">
        <b className="whole">{name}</b>
        {paused && <span className="badge warn">Paused</span>}
        <span className="figures small">
          {formatCount(running)}
          {maxConcurrent !== null && ` of ${formatCount(maxConcurrent)}`} running
          <span className="muted">
            {` · ${formatCount(waiting)}`}
            {maxWaiting !== null && ` of ${formatCount(maxWaiting)}`} waiting
          </span>
        </span>
      </div>
      <UsageBar used={share} limit={1} />
      <p className="row spread muted small">
        <span>Weight {weight}</span>
        {share > 0 && <span>{share < 0.01 ? "Under 1" : Math.round(share * 100)}% share</span>}
      </p>
      <Rate unit="requests" perMinute={tenant.requestsPerMinute} available={tenant.requestsAvailable} />
      <Rate unit="tokens" perMinute={tenant.tokensPerMinute} available={tenant.tokensAvailable} />
      <BudgetUse budget={tenant.budget} />
    </li>
  );
}

export function TenantsCard({ tenants }: { tenants: readonly TenantStatus[] }): ReactNode {
  if (tenants.length === 0) return null;
  return (
    <section className="card stack" aria-labelledby="tenants-title">
      <div>
        <h2 id="tenants-title">Tenants</h2>
        <p className="muted small">While they wait, they share starts by priority and weight.</p>
      </div>
      <ul className="quotas" tabIndex={0} aria-label="Share of each tenant">
        {tenants.map((tenant) => (
          <Tenant key={tenant.name} tenant={tenant} />
        ))}
      </ul>
    </section>
  );
}
