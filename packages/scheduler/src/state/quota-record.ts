import type { Budget, Progress, QuotaStatus, StoredSpec, TurnRecord } from "@turngate/contracts";
import type { Bucket } from "../collections/bucket.ts";

export interface Cooldown {
  untilMs: number;
  /** When the first turn started after it. */
  probedAtMs?: number;
  successes: number;
}

/** What has been learned of a limit with adaptive bounds. */
interface Adaptive {
  limit: number;
  /** Since the limit last changed. */
  successes: number;
  halvedAtMs?: number;
  atMs: number;
}

/** What is remembered of the replies that showed an account's rates. The rates themselves are in its buckets. */
interface Learned {
  /** When the last reply was heeded. */
  atMs: number;
  /** The call that it answered. */
  from: StartOrder;
  /** The output of the last call that had any. */
  outputPerCall?: number;
}

/** Puts calls in the order in which they were sent. */
export interface StartOrder {
  startedAtMs: number;
  seq: number;
}

/** One of a subscription's allowances. */
export interface Window {
  name: string;
  model?: string;
  usedPercent?: number;
  resetsAtMs: number;
  /** When the provider last refused a call for it. */
  spentAtMs?: number;
}

export interface Account {
  label: string;
  heardAtMs: number;
  windows: Window[];
}

/** An account counts as in use for this long after it was last heard of, or after the reset that it waited for. */
export const ACCOUNT_IN_USE_MS = 1_800_000;

export function accountEndsAtMs({ heardAtMs, windows }: Account): number {
  return Math.max(heardAtMs, ...windows.map(({ resetsAtMs }) => resetsAtMs)) + ACCOUNT_IN_USE_MS;
}

/** What was spent in the period that ends then. */
export interface Spend {
  untilWallMs: number;
  tokens: number;
  cost: number;
  unpricedTokens: number;
}

/** The part of a quota that is stored. */
export interface QuotaRecord {
  requests?: Bucket;
  tokens?: Bucket;
  cooldown?: Cooldown;
  adaptive?: Adaptive;
  /** For one account's use of a model. */
  learned?: Learned;
  /** A provider's. */
  accounts?: Account[];
  /** A provider's or a tenant's, while it has a budget. Every period is kept, so that `per` can be changed. */
  spend?: Record<Budget["per"], Spend>;
}

export interface ProviderRoute {
  provider?: string;
  model?: string;
}

/** The provider and model that a turn names now. */
export function routeOf(turn: { spec: StoredSpec; progress: Progress }): ProviderRoute {
  return turn.progress.route ?? turn.spec;
}

// Names hold no control characters, so a line break parts them safely.
export const providerKey = (provider: string): string => `provider\n${provider}`;
export const modelKey = (provider: string, model: string): string => `model\n${model}\n${provider}`;
export const accountKey = (provider: string, account: string, model?: string): string =>
  model === undefined ? `account\n${provider}\n\n${account}` : `account\n${model}\n${provider}\n${account}`;
export const poolKey = (pool: string): string => `pool\n${pool}`;
export const tenantKey = (tenant: string): string => `tenant\n${tenant}`;
export const tenantRequestsKey = (tenant: string): string => `tenantRequests\n${tenant}`;

/** The parts of a quota's key. */
export interface QuotaName {
  kind: QuotaStatus["kind"] | "tenant" | "tenantRequests";
  name: string;
  /** Set for a model, whose own name is `name`. */
  provider: string | null;
  /** Set for one account's part of a provider or a model, which has a cooldown and learned rates, and no settings. */
  account: string | undefined;
}

export function parseQuotaKey(key: string): QuotaName {
  const [kind, name = "", provider, account] = key.split("\n");
  return { kind: kind as QuotaName["kind"], name, provider: provider || null, account };
}

/** Provider, then model, then account, then pools: the order in which their shortages are reported. */
export function quotaKeysOf(
  { provider, model }: ProviderRoute,
  pools: readonly string[] = [],
  account?: string,
): string[] {
  const keys = pools.length === 0 ? [] : pools.map(poolKey).sort();
  if (provider === undefined) return keys;
  if (account !== undefined) {
    if (model !== undefined) keys.unshift(accountKey(provider, account, model));
    keys.unshift(accountKey(provider, account));
  }
  if (model === undefined) return [providerKey(provider), ...keys];
  return [providerKey(provider), modelKey(provider, model), ...keys];
}

/** All that a turn names. A tenant's turns take its slots, and its requests its rates. */
export function keysNamedBy(turn: Pick<TurnRecord, "spec" | "progress">): string[] {
  const { kind = "turn", pools, account } = turn.spec;
  const { tenant } = turn.progress;
  const keys = quotaKeysOf(routeOf(turn), pools, account);
  if (tenant !== undefined && kind !== "tool")
    keys.push(kind === "turn" ? tenantKey(tenant) : tenantRequestsKey(tenant));
  return keys;
}

/** Those that it names, less those that others hold for it. */
export function keysNeededBy(turn: Pick<TurnRecord, "spec" | "progress">): string[] {
  const { yielded } = turn.progress;
  return yielded === undefined ? keysNamedBy(turn) : keysNamedBy(turn).filter((key) => !yielded.includes(key));
}
