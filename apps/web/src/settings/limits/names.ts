import { BOUNDS, type Status } from "@turngate/contracts";
import type { LimitKind, LimitName } from "./limit.ts";

export function nameFault(name: string): string | undefined {
  if (name === "") return "Enter a name.";
  if ([...name].length > BOUNDS.nameLength) return `Use at most ${BOUNDS.nameLength} characters.`;
  if ([".", "..", "__proto__"].includes(name)) return "This name is reserved: choose another.";
  return undefined;
}

/** The names of one kind that the settings hold, or that turns are using. */
export function knownNames(limits: readonly LimitName[], status: Status, kind: LimitKind, provider = ""): string[] {
  const all: LimitName[] = [
    ...limits,
    ...status.quotas.flatMap((quota) =>
      quota.kind === "account" ? [] : { kind: quota.kind, name: quota.name, provider: quota.provider ?? "" },
    ),
    ...status.tenants.map(({ name }) => ({ kind: "tenant" as const, provider: "", name })),
  ];
  return [...new Set(all.filter((each) => each.kind === kind && each.provider === provider).map(({ name }) => name))];
}

const folded = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\p{Pd}\p{Cf}]/gu, "");

/** The known name that a new one differs from only in case, spacing, dashes or the like. */
export function lookalikeOf(name: string, known: readonly string[]): string | undefined {
  const wanted = folded(name);
  return name === "" || known.includes(name) ? undefined : known.find((other) => folded(other) === wanted);
}
