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
export type Dials = ProviderSettings & Omit<TenantSettings, "maxConcurrent">;
export type DialChanges = { [Dial in Exclude<keyof Dials, "models" | "budget">]?: Dials[Dial] | null } & {
  budget?: { [Part in keyof Budget]?: Budget[Part] | null } | null;
};

export interface LimitName {
  kind: LimitKind;
  name: string;
  /** The provider of a model; otherwise empty. */
  provider: string;
}

export interface Limit extends LimitName {
  dials: Dials;
}

export function keyOf({ kind, provider, name }: LimitName): string {
  return JSON.stringify([kind, provider, name]);
}

export function titleOf({ kind, provider, name }: LimitName): string {
  return kind === "model" ? `${provider} / ${name}` : name;
}

/** Each provider followed by its models, then the pools, then the tenants. */
export function limitsOf({ providers, pools, tenants }: Settings): Limit[] {
  const list = (kind: LimitKind, entries: Record<string, Dials>, provider = ""): Limit[] =>
    Object.entries(entries)
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([name, dials]) => ({ kind, provider, name, dials }));
  return [
    ...list("provider", providers).flatMap((limit) => [limit, ...list("model", limit.dials.models ?? {}, limit.name)]),
    ...list("pool", pools),
    ...list("tenant", tenants),
  ];
}

/** The pattern, such as `*`, whose values a name has until it gets an entry. An entry replaces them all. */
export function patternOf(settings: Settings, limits: readonly Limit[], { kind, name }: LimitName): Limit | undefined {
  if (kind !== "tenant" && kind !== "pool") return undefined;
  const dials = kind === "tenant" ? tenantSettings(settings, name) : poolSettings(settings, name);
  return limits.find((limit) => limit.dials === dials && limit.name !== name);
}

/** `null` removes the entry. */
export function limitPatch({ kind, provider, name }: LimitName, dials: DialChanges | null): SettingsPatch {
  if (kind === "model") return { providers: { [provider]: { models: { [name]: dials } } } };
  return { [`${kind}s`]: { [name]: dials } };
}
