import { BOUNDS, type Budget } from "@turngate/contracts";
import { Drafts } from "../drafts.ts";
import { COUNT, numberIn, type Range, rangeFault, SECONDS, textOf } from "../numbers.ts";
import type { LimitChanges, LimitKind, LimitName, LimitValues } from "./limit.ts";

type NumberName = Exclude<keyof LimitChanges, "maxConcurrent" | "upstream" | "paused" | "budget">;

interface NumberSpec {
  label: string;
  /** What an empty field stands for. */
  empty: string;
  hint?: string;
  range: Range;
  kinds: readonly LimitKind[];
}

const ALL = ["provider", "model", "pool", "tenant"] as const;
const PRICE = {
  empty: "None",
  hint: "For a million tokens. The report and budgets read it.",
  range: { min: 0, max: BOUNDS.pricePerMillion, fraction: true },
  kinds: ["provider", "model"],
} as const;

const COST: Range = { min: 0.000001, max: 1e15, fraction: true };

export const hasBudget = (kind: LimitKind): boolean => kind === "provider" || kind === "tenant";

const NUMBER_FIELDS: Record<NumberName, NumberSpec> = {
  weight: {
    label: "Weight",
    empty: "1",
    hint: "Its share of starts, beside other tenants'.",
    range: { min: 1 / BOUNDS.tenantWeight, max: BOUNDS.tenantWeight, fraction: true },
    kinds: ["tenant"],
  },
  maxWaiting: {
    label: "Most waiting",
    empty: "Unlimited",
    range: { min: 1, max: BOUNDS.maxWaiting },
    kinds: ["tenant"],
  },
  requestsPerMinute: { label: "Requests per minute", empty: "Unlimited", range: COUNT, kinds: ALL },
  tokensPerMinute: { label: "Tokens per minute", empty: "Unlimited", range: COUNT, kinds: ALL },
  burstMs: {
    label: "Burst (ms)",
    empty: "60000",
    hint: "How much of the request rate may go at once.",
    range: COUNT,
    kinds: ["provider", "model", "pool"],
  },
  inputPricePerMillion: { label: "Input price", ...PRICE },
  cachedInputPricePerMillion: { label: "Cached input price", ...PRICE, empty: "As input" },
  cacheWritePricePerMillion: { label: "Cache write price", ...PRICE, empty: "As input" },
  outputPricePerMillion: { label: "Output price", ...PRICE },
  backgroundUntilPercent: {
    label: "Background until (%)",
    empty: "No limit",
    hint: "Holds background turns once a subscription window is used this far.",
    range: { min: 1, max: 100 },
    kinds: ["provider"],
  },
  idleTimeoutMs: {
    label: "Idle timeout (seconds)",
    empty: "600",
    hint: "The gateway ends a call on which nothing moves for this long.",
    range: { ...SECONDS, min: 1 },
    kinds: ["provider"],
  },
};

export function numberFieldsOf(kind: LimitKind): [NumberName, NumberSpec][] {
  return (Object.entries(NUMBER_FIELDS) as [NumberName, NumberSpec][]).filter(([, { kinds }]) => kinds.includes(kind));
}

export type FieldName = NumberName | "maxConcurrent" | "min" | "max" | "upstream" | "tokens" | "cost";
/** A limit as it is typed. An empty field is unlimited. */
export type LimitDraft = Partial<Record<FieldName, string>> & {
  adaptive?: boolean;
  paused?: boolean;
  per?: Budget["per"];
};
export type Faults = Partial<Record<FieldName | "name" | "provider" | "form", string>>;

/** An open form. */
export interface Editor {
  target: LimitName;
  /** The limit as it was opened, in case it is removed meanwhile. A new one has none. */
  opened?: LimitValues;
  /** Only edited fields: the others go on following the server. */
  edits: LimitDraft;
}

export function hasTyping({ target, opened, edits }: Editor): boolean {
  return Object.keys(edits).length > 0 || (opened === undefined && target.name + target.provider !== "");
}

/** By the key of the limit, or for a new one by its card. */
export const editors = new Drafts<Editor>(hasTyping);

export function draftOf(kind: LimitKind, values: LimitValues): LimitDraft {
  const limit = values.maxConcurrent;
  const bounds = typeof limit === "object" ? limit : undefined;
  return {
    ...Object.fromEntries(numberFieldsOf(kind).map(([field, { range }]) => [field, textOf(values[field], range)])),
    adaptive: bounds !== undefined,
    paused: values.paused,
    maxConcurrent: textOf(limit, COUNT),
    min: textOf(bounds?.min, COUNT),
    max: textOf(bounds?.max, COUNT),
    upstream: values.upstream ?? "",
    tokens: textOf(values.budget?.tokens, COUNT),
    cost: textOf(values.budget?.cost, COST),
    per: values.budget?.per ?? "day",
  };
}

/** What is typed back to its saved value is no edit, and follows the server again. */
export function withoutRestored(saved: LimitDraft, edits: LimitDraft): LimitDraft {
  const differs = (field: keyof LimitDraft): boolean => field in edits && (edits[field] || "") !== (saved[field] || "");
  // A bound being typed must stay in view, whatever is done elsewhere.
  const keepsMode = (["maxConcurrent", "min", "max"] as const).some(differs);
  return Object.fromEntries(
    Object.entries(edits).filter(
      ([field]) => differs(field as keyof LimitDraft) || (field === "adaptive" && keepsMode),
    ),
  );
}

/** Only what was edited is sent, so that a change made elsewhere to another field survives. */
export function changesOf(
  kind: LimitKind,
  saved: LimitDraft,
  edits: LimitDraft,
): { changes: LimitChanges; faults: Faults } {
  const draft = { ...saved, ...edits };
  const changes: LimitChanges = {};
  const faults: Faults = {};
  const read = (field: FieldName, range: Range, mayBeEmpty = true): number | null => {
    const text = draft[field]?.trim() ?? "";
    if (mayBeEmpty && text === "") return null;
    const value = numberIn(text, range);
    if (value === undefined) faults[field] = rangeFault(range, mayBeEmpty);
    return value ?? null;
  };
  if (["adaptive", "maxConcurrent", "min", "max"].some((field) => field in edits)) {
    if (draft.adaptive) {
      const [min, max] = [read("min", COUNT, false), read("max", COUNT, false)];
      if (min !== null && max !== null) changes.maxConcurrent = { min, max };
    } else changes.maxConcurrent = read("maxConcurrent", COUNT);
  }
  for (const [field, { range }] of numberFieldsOf(kind)) if (field in edits) changes[field] = read(field, range);
  if (hasBudget(kind) && ["tokens", "cost", "per"].some((field) => field in edits)) {
    const [tokens, cost] = [read("tokens", COUNT), read("cost", COST)];
    const edited = { ...("tokens" in edits && { tokens }), ...("cost" in edits && { cost }) };
    changes.budget = (tokens ?? cost) === null ? null : { ...edited, per: draft.per };
  }
  if (kind === "provider" && "upstream" in edits) changes.upstream = edits.upstream?.trim() || null;
  if (kind === "tenant" && "paused" in edits) changes.paused = edits.paused || null;
  return { changes, faults };
}
