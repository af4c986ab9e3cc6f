import {
  type Cooldowns,
  type QuotaStatus,
  type Settings,
  type Status,
  type TenantStatus,
  tenantSettings,
} from "@turngate/contracts";
import { timestampOf } from "../clocks/timestamp.ts";
import { availableIn, type Bucket, type Rate } from "../collections/bucket.ts";
import { budgetStatus } from "../quotas/budgets.ts";
import { isCoolingDown } from "../quotas/cooldown.ts";
import { Quota } from "../state/model.ts";
import { modelKey, poolKey, providerKey, tenantKey, tenantRequestsKey } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import { accountStatuses } from "./accounts.ts";
import { hostStatuses } from "./hosts.ts";

const MAX_QUOTAS_SHOWN = 200;
const MAX_COOLDOWNS_SHOWN = 1000;

function quotaStatus(state: State, key: string): QuotaStatus {
  const { time } = state;
  const quota = state.quotas.get(key) ?? new Quota(key, {}, state.settings);
  const { requests, tokens, cooldown } = quota.record;
  const available = (bucket: Bucket | undefined, rate: Rate | undefined): number | null =>
    rate === undefined ? null : Math.floor(availableIn(bucket, rate, time.nowMs));
  return {
    kind: quota.kind as QuotaStatus["kind"],
    name: quota.name,
    provider: quota.provider,
    ...(quota.account !== undefined && { account: quota.account }),
    running: quota.holders.size,
    waiting: quota.waiting,
    maxConcurrent: quota.maxConcurrent ?? null,
    requestsPerMinute: quota.requestRate?.perMinute ?? null,
    tokensPerMinute: quota.tokenRate?.perMinute ?? null,
    requestsAvailable: available(requests, quota.requestRate),
    tokensAvailable: available(tokens, quota.tokenRate),
    cooldownUntil: cooldown && isCoolingDown(quota, time.nowMs) ? timestampOf(cooldown.untilMs, time) : null,
    ...budgetStatus(state, quota),
  };
}

const configuredKeys = new WeakMap<Settings, string[]>();

function keysNamedIn(settings: Settings): string[] {
  let keys = configuredKeys.get(settings);
  if (keys === undefined) {
    const providers = Object.entries(settings.providers).flatMap(([provider, { models = {} }]) => [
      providerKey(provider),
      ...Object.keys(models).map((model) => modelKey(provider, model)),
    ]);
    const pools = Object.keys(settings.pools).filter((pool) => !pool.endsWith(":*"));
    keys = [...providers, ...pools.map(poolKey)].slice(0, MAX_QUOTAS_SHOWN);
    configuredKeys.set(settings, keys);
  }
  return keys;
}

export function quotaStatuses(state: State): QuotaStatus[] {
  const keys = new Set(keysNamedIn(state.settings));
  const learned: string[] = [];
  for (const { key, isTenants, account, requestRate, tokenRate } of state.quotas.values()) {
    if (keys.size === MAX_QUOTAS_SHOWN) break;
    if (!isTenants && account === undefined) keys.add(key);
    else if (account !== undefined && (requestRate ?? tokenRate) !== undefined) learned.push(key);
  }
  return [...keys, ...learned].slice(0, MAX_QUOTAS_SHOWN).map((key) => quotaStatus(state, key));
}

function tenantStatus(state: State, name: string, share: number): TenantStatus {
  const { weight = 1, paused = false, maxWaiting = null } = tenantSettings(state.settings, name) ?? {};
  const { running, maxConcurrent } = quotaStatus(state, tenantKey(name));
  const { requestsPerMinute, tokensPerMinute, requestsAvailable, tokensAvailable } = quotaStatus(
    state,
    tenantRequestsKey(name),
  );
  const waiting = state.waitingOfTenant.get(name) ?? 0;
  const rates = { requestsPerMinute, tokensPerMinute, requestsAvailable, tokensAvailable };
  return {
    name,
    weight,
    paused,
    share,
    running,
    waiting,
    maxConcurrent,
    maxWaiting,
    ...rates,
    ...budgetStatus(state, { kind: "tenant", name }),
  };
}

export function tenantStatuses(state: State): TenantStatus[] {
  const configured = Object.keys(state.settings.tenants).filter((name) => name !== "*");
  const names = new Set(configured.slice(0, MAX_QUOTAS_SHOWN));
  for (const { name, isTenants } of state.quotas.values()) {
    if (names.size === MAX_QUOTAS_SHOWN) break;
    if (isTenants) names.add(name);
  }
  const isPaused = (name: string): boolean => tenantSettings(state.settings, name || undefined)?.paused === true;
  const shares = names.size === 0 ? [] : Object.values(state.numbered).map((waiting) => waiting.shares(isPaused));
  // Each kind is shared out apart. A tenant's share is of the first kind that it has waiting.
  const shareOf = (name: string): number => shares.map((of) => of(name)).find((share) => share > 0) ?? 0;
  return Array.from(names, (name) => tenantStatus(state, name, shareOf(name)));
}

export function cooldownsOf({ quotas, time }: State): Cooldowns {
  const cooling = [...quotas.values()].filter((quota) => isCoolingDown(quota, time.nowMs));
  return {
    cooldowns: cooling.slice(0, MAX_COOLDOWNS_SHOWN).map(({ name, provider, account, record }) => ({
      provider: provider ?? name,
      model: provider === null ? null : name,
      ...(account !== undefined && { account }),
      until: timestampOf(record.cooldown?.untilMs ?? 0, time),
    })),
  };
}

export function statusOf(state: State): Status {
  const hosts = hostStatuses(state);
  return {
    ...state.counts,
    paused: state.settings.paused,
    hosts,
    quotas: quotaStatuses(state),
    tenants: tenantStatuses(state),
    accounts: accountStatuses(state),
    capabilities: {
      maxRunningTurns: true,
      paceByHostLoad: hosts.some((host) => host.signals.length > 0),
      memoryForecast: hosts.some((host) => host.memory !== null),
      quotas: true,
      startNow: true,
      forceStop: true,
    },
  };
}
