import { BOUNDS, type ProviderSettings } from "@turngate/contracts";

/** A limit as it is typed. An empty field is unlimited. */
export interface LimitDraft {
  adaptive: boolean;
  maxConcurrent: string;
  min: string;
  max: string;
  requestsPerMinute: string;
  tokensPerMinute: string;
  burstMs: string;
  upstream: string;
}

export type DialField = Exclude<keyof LimitDraft, "adaptive">;
export type Faults = Partial<Record<DialField | "name" | "provider" | "form", string>>;
type DialChanges = { [Dial in Exclude<keyof ProviderSettings, "models">]?: ProviderSettings[Dial] | null };

export function draftOf(dials: ProviderSettings): LimitDraft {
  const limit = dials.maxConcurrent;
  const bounds = typeof limit === "object" ? limit : undefined;
  return {
    adaptive: bounds !== undefined,
    maxConcurrent: typeof limit === "number" ? String(limit) : "",
    min: String(bounds?.min ?? ""),
    max: String(bounds?.max ?? ""),
    requestsPerMinute: String(dials.requestsPerMinute ?? ""),
    tokensPerMinute: String(dials.tokensPerMinute ?? ""),
    burstMs: String(dials.burstMs ?? ""),
    upstream: dials.upstream ?? "",
  };
}

/** Takes "40000" and "40,000", but not "1,5", which some would mean as a fraction. */
export function wholeNumber(text: string): number | undefined {
  if (!/^(\d+|\d{1,3}(,\d{3})+)$/.test(text.trim())) return undefined;
  const value = Number(text.replaceAll(",", ""));
  return Number.isSafeInteger(value) && value >= 1 ? value : undefined;
}

export function nameFault(name: string): string | undefined {
  if (name === "") return "Enter a name.";
  if ([...name].length > BOUNDS.nameLength) return `Use at most ${BOUNDS.nameLength} characters.`;
  if ([".", "..", "__proto__"].includes(name)) return "This name is reserved: choose another.";
  return undefined;
}

/** Only what was edited is sent, so that a change made elsewhere to another dial survives. */
export function changesOf(saved: LimitDraft, edits: Partial<LimitDraft>): { changes: DialChanges; faults: Faults } {
  const draft = { ...saved, ...edits };
  const changes: DialChanges = {};
  const faults: Faults = {};
  const read = (field: DialField, required = false): number | null => {
    if (!required && draft[field].trim() === "") return null;
    const value = wholeNumber(draft[field]);
    if (value === undefined) faults[field] = `Enter a whole number from 1${required ? "" : ", or leave it empty"}.`;
    return value ?? null;
  };
  if (["adaptive", "maxConcurrent", "min", "max"].some((field) => field in edits)) {
    if (draft.adaptive) {
      const [min, max] = [read("min", true), read("max", true)];
      if (min !== null && max !== null) changes.maxConcurrent = { min, max };
    } else changes.maxConcurrent = read("maxConcurrent");
  }
  for (const field of ["requestsPerMinute", "tokensPerMinute", "burstMs"] as const) {
    if (field in edits) changes[field] = read(field);
  }
  if ("upstream" in edits) changes.upstream = draft.upstream.trim() || null;
  return { changes, faults };
}
