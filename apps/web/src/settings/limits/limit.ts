import {
  type Budget,
  type ProviderSettings,
  poolSettings,
  type Settings,
  type SettingsPatch,
  type TenantSettings,
  tenantSettings,
} from "@turngate/contracts";

export type LimitKind = "provider" | "model" | "pool" | "tenant";
export type LimitValues = ProviderSettings & Omit<TenantSettings, "maxConcurrent">;
export type LimitChanges = { [Name in Exclude<keyof LimitValues, "models" | "budget">]?: LimitValues[Name] | null } & {
  budget?: { [Part in keyof Budget]?: Budget[Part] | null } | null;
};

export interface LimitName {
  kind: LimitKind;
  name: string;
  /** The provider of a model; otherwise empty. */
  provider: string;
}

export interface Limit extends LimitName {
  values: LimitValues;
}

export function keyOf({ kind, provider, name }: LimitName): string {
  return JSON.stringify([kind, provider, name]);
}

export function titleOf({ kind, provider, name }: LimitName): string {
  return kind === "model" ? `${provider} / ${name}` : name;
}

/** Each provider followed by its models, then the pools, then the tenants. */
export function limitsOf({ providers, pools, tenants }: Settings): Limit[] {
  const list = (kind: LimitKind, entries: Record<string, LimitValues>, provider = ""): Limit[] =>
    Object.entries(entries)
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([name, values]) => ({ kind, provider, name, values }));
  return [
    ...list("provider", providers).flatMap((limit) => [limit, ...list("model", limit.values.models ?? {}, limit.name)]),
    ...list("pool", pools),
    ...list("tenant", tenants),
  ];
}

/** The pattern, such as `*`, whose values a name has until it gets an entry. An entry replaces them all. */
export function patternOf(settings: Settings, limits: readonly Limit[], { kind, name }: LimitName): Limit | undefined {
  if (kind !== "tenant" && kind !== "pool") return undefined;
  const values = kind === "tenant" ? tenantSettings(settings, name) : poolSettings(settings, name);
  return limits.find((limit) => limit.values === values && limit.name !== name);
}

/** `null` removes the entry. */
export function limitPatch({ kind, provider, name }: LimitName, values: LimitChanges | null): SettingsPatch {
  if (kind === "model") return { providers: { [provider]: { models: { [name]: values } } } };
  return { [`${kind}s`]: { [name]: values } };
}
