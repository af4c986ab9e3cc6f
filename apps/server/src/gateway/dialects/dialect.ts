import type { Usage } from "@turngate/contracts";

/** The latest scalars seen in a reply, by dotted path. */
export type Fields = ReadonlyMap<string, string | number>;

/** What differs between the providers' APIs. */
export interface Dialect {
  /** Matches the end of an inference call's path, in its canonical spelling. */
  inferencePath: RegExp;
  /** The fields of a reply that `usage` reads. */
  usageFields: readonly string[];
  usage(fields: Fields): Usage | undefined;
  /** Output tokens that the provider charges before it has made them. */
  reservedTokens(body: Record<string, unknown>): number;
  errorBody(status: number, code: string, message: string): unknown;
}

/** A count of tokens. The ceiling keeps sums exact. */
export function count(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 && value <= 1e12 ? Math.ceil(value) : undefined;
}

export function firstCount(fields: Fields, paths: readonly string[]): number | undefined {
  return paths.map((path) => count(fields.get(path))).find((value) => value !== undefined);
}

export function usageOf(inputTokens: number | undefined, outputTokens: number | undefined): Usage | undefined {
  if (inputTokens === undefined && outputTokens === undefined) return undefined;
  return { inputTokens: inputTokens ?? 0, outputTokens: outputTokens ?? 0 };
}
