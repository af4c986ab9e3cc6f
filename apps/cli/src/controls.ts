import type { QuotaSettings, Settings, TenantSettings } from "@turngate/contracts";

function hasLimit(quota: QuotaSettings & Pick<TenantSettings, "budget">): boolean {
  return (quota.budget ?? quota.maxConcurrent ?? quota.requestsPerMinute ?? quota.tokensPerMinute) !== undefined;
}

function quotasOn(kind: string, count: number): string[] {
  return count === 0 ? [] : [`quotas on ${count} ${kind}${count === 1 ? "" : "s"}`];
}

/** A phrase for each host control that is on. */
export function hostControls(settings: Settings): string[] {
  const own = Object.entries(settings.hosts).filter(
    ([, host]) =>
      [host.maxRunningTurns, host.maxRunningTools].some((cap) => typeof cap === "number") ||
      host.paceByHostLoad ||
      host.memory?.guard,
  );
  return [
    ...(settings.paused ? ["paused"] : []),
    ...(settings.maxRunningTurns === null ? [] : [`at most ${settings.maxRunningTurns} running`]),
    ...(settings.maxRunningTurns && settings.interactiveSlots
      ? [`${settings.interactiveSlots} kept for interactive turns`]
      : []),
    ...(settings.maxRunningTools ? [`at most ${settings.maxRunningTools} running as tools`] : []),
    ...(settings.paceByHostLoad ? ["pacing by host load"] : []),
    ...(settings.memory.guard ? ["the guard"] : []),
    ...own.map(([name]) => `limits for host ${name}`),
  ];
}

/** A phrase for each kind of quota that has a limit. */
export function quotaControls({ providers, pools }: Settings): string[] {
  const limited = Object.values(providers).filter((one) => [one, ...Object.values(one.models ?? {})].some(hasLimit));
  return [...quotasOn("provider", limited.length), ...quotasOn("pool", Object.values(pools).filter(hasLimit).length)];
}

export function limitsTenant(tenant: TenantSettings = {}): boolean {
  return hasLimit(tenant) || tenant.paused === true;
}

export function tenantControls({ tenants }: Settings): string[] {
  return Object.values(tenants).some(limitsTenant) ? ["limits on tenants"] : [];
}
