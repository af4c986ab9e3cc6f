import { isJsonObject, named, TurngateError } from "@turngate/contracts";

type Rule = readonly [accepts: (value: unknown) => boolean, expected: string];

export function invalid(field: string, fix: string): TurngateError {
  return new TurngateError("invalid_request", `${field} ${fix}`, { field });
}

/** Refuses an unknown option, and one that its rule does not accept. `undefined` counts as left out. */
export function checkOptions(options: unknown, rules: Record<string, Rule>): void {
  if (!isJsonObject(options)) throw invalid("options", "must be an object");
  for (const [field, value] of Object.entries(options)) {
    const rule = named(rules, field);
    if (rule === undefined) {
      const message = `Unknown option ${JSON.stringify(field)}: use ${Object.keys(rules).join(", ")}`;
      throw new TurngateError("invalid_request", message, { field });
    }
    if (value !== undefined && !rule[0](value)) throw invalid(field, `must be ${rule[1]}`);
  }
}

export function checkObservers({
  signal,
  onWait,
  onConnection,
}: {
  signal?: unknown;
  onWait?: unknown;
  onConnection?: unknown;
}): void {
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw invalid("signal", "must be an AbortSignal");
  if (onWait !== undefined && typeof onWait !== "function") throw invalid("onWait", "must be a function");
  if (onConnection !== undefined && typeof onConnection !== "function") {
    throw invalid("onConnection", "must be a function");
  }
}
