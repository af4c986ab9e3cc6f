import { named, type ProviderSettings, type Settings, type SettingsPatch } from "@turngate/contracts";

export interface HostChange {
  maxRunningTurns?: number | null;
  paceByHostLoad?: boolean | null;
}

/** `only`: the sole host, whose own values would hide the general ones. `one`: one host among several. */
export type HostScope = { kind: "all" } | { kind: "only" | "one"; host: string };

export function hostPatch(settings: Settings, scope: HostScope, change: HostChange): SettingsPatch {
  if (scope.kind === "all") return change;
  if (scope.kind === "one") return { hosts: { [scope.host]: change } };
  const own = named(settings.hosts, scope.host) ?? {};
  const hiding = Object.keys(own).filter((key) => key in change);
  if (hiding.length === 0) return change;
  const rest = hiding.length === Object.keys(own).length ? null : Object.fromEntries(hiding.map((key) => [key, null]));
  return { ...change, hosts: { [scope.host]: rest } };
}

export type LimitKind = "provider" | "model" | "pool";

export interface LimitName {
  kind: LimitKind;
  name: string;
  /** The provider of a model; otherwise empty. */
  provider: string;
}

export interface Limit extends LimitName {
  dials: ProviderSettings;
}

export function keyOf({ kind, provider, name }: LimitName): string {
  return JSON.stringify([kind, provider, name]);
}

export function titleOf({ kind, provider, name }: LimitName): string {
  return kind === "model" ? `${provider} / ${name}` : name;
}

/** Each provider followed by its models, then the pools. */
export function limitsOf({ providers, pools }: Settings): Limit[] {
  const list = (kind: LimitKind, entries: Settings["providers"], provider = ""): Limit[] =>
    Object.entries(entries)
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([name, dials]) => ({ kind, provider, name, dials }));
  return [
    ...list("provider", providers).flatMap((limit) => [limit, ...list("model", limit.dials.models ?? {}, limit.name)]),
    ...list("pool", pools),
  ];
}

type DialsPatch = NonNullable<NonNullable<SettingsPatch["providers"]>[string]>;

/** `null` removes the entry. */
export function limitPatch({ kind, provider, name }: LimitName, dials: DialsPatch | null): SettingsPatch {
  if (kind === "pool") return { pools: { [name]: dials } };
  if (kind === "provider") return { providers: { [name]: dials } };
  return { providers: { [provider]: { models: { [name]: dials } } } };
}
