import type { ListQuery } from "@turngate/contracts";

const FIELDS = ["search", "state", "outcome", "kind", "priority", "tenant", "provider", "after"] as const;
export type Field = (typeof FIELDS)[number];
export type Query = Partial<Record<Field, string>>;

const PAGE_SIZE = 50;

/** The filters and the page in an address such as `#/history?kind=tool`. */
export function queryOf(hash: string): Query {
  const parameters = new URLSearchParams(/\?(.*)/.exec(hash)?.[1]);
  return Object.fromEntries(FIELDS.map((field) => [field, parameters.get(field)]).filter(([, value]) => value));
}

/** This page's address, with another query. */
export function linkWith(query: Query): string {
  const text = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return (location.hash.split("?")[0] || "#/") + (text && `?${text}`);
}

export const isFiltered = (query: Query): boolean => Object.keys(query).some((field) => field !== "after");

/** The server checks the values, and its refusal names the one at fault. */
export function listQueryOf(query: Query): ListQuery {
  return { ...query, ...(query.search && { exactFirst: true }), limit: PAGE_SIZE } as ListQuery;
}
