// What lists filter by, as columns beside the record: parsing the JSON of a long history takes several times as long.
import { labelOf, type TurnRecord } from "@turngate/contracts";
import type { RecordQuery } from "./store.ts";

/** The last stored format that added such a column. An older store's are filled when it is migrated. */
export const FILTERS_VERSION = 2;

interface Filter {
  column: string;
  of: (turn: TurnRecord) => string | undefined;
  /** It holds users' names, and so JSON strings, as ids are. */
  isName?: true;
  /** It may change after the turn was added. */
  changes?: true;
}

type Range = "afterSeq" | "beforeSeq" | "newestFirst" | "limit";
type Field = Exclude<keyof RecordQuery, Range | "search" | "isExact" | "foldRequests" | "hasRequests">;

/** Each filter that matches exactly. The statements of both engines follow from this table. */
export const FILTERS: Record<Field, Filter> = {
  state: { column: "state", of: ({ progress }) => progress.state, changes: true },
  threadId: { column: "thread_id", of: ({ spec }) => spec.threadId, isName: true },
  worker: { column: "worker", of: ({ spec }) => spec.worker, isName: true },
  parentId: { column: "parent_id", of: ({ spec }) => spec.parentId, isName: true },
  callerId: { column: "caller_id", of: ({ spec }) => spec.callerId, isName: true },
  provider: {
    column: "provider",
    of: ({ spec, progress }) => (progress.route ?? spec).provider,
    isName: true,
    changes: true,
  },
  tenant: { column: "tenant", of: ({ progress }) => progress.tenant, isName: true },
  kind: { column: "kind", of: ({ spec }) => spec.kind ?? "turn" },
  priority: { column: "priority", of: ({ progress }) => progress.priority ?? "normal", changes: true },
  outcome: { column: "outcome", of: ({ progress }) => progress.outcome, changes: true },
};

export const quoted = (text: string | undefined): string | null => (text === undefined ? null : JSON.stringify(text));

const UNFIT = /[\p{Cc}\p{Surrogate}]/gu;

/** Replaces what a column cannot hold, or would take for a separator. */
const fit = (text: string): string => text.replace(UNFIT, "\ufffd");

/** By Unicode's rules, which neither engine follows. Upper case is last because it ignores a letter's place in a word. */
const oneCase = (text: string): string => text.toLowerCase().toUpperCase();

/** A search, as it would stand in the column. */
export const folded = (search: string): string => oneCase(fit(search));

/** An exact search, as it would stand in the column if that began and ended with a separator too. */
export const wholeLine = (search: string): string => `\n${folded(search)}\n`;

/** What a query asks of the ties between requests and their turns, in SQL of either engine. The listed row is `turns`. */
export function tiesOf({ foldRequests, hasRequests }: RecordQuery, table: string): string[] {
  const exists = (condition: string): string => `EXISTS (SELECT 1 FROM ${table} AS tied WHERE ${condition})`;
  const owner = (column: string): string => exists(`tied.id = turns.${column} AND tied.kind <> 'request'`);
  const request = (column: string): string => exists(`tied.${column} = turns.id AND tied.kind = 'request'`);
  return [
    ...(foldRequests ? [`(turns.kind <> 'request' OR NOT (${owner("parent_id")} OR ${owner("caller_id")}))`] : []),
    ...(hasRequests ? [`turns.kind <> 'request' AND (${request("parent_id")} OR ${request("caller_id")})`] : []),
  ];
}

export function searchTextOf(turn: TurnRecord): string {
  return oneCase(`${fit(labelOf(turn) ?? "")}\n${fit(turn.spec.threadId ?? "")}\n${fit(turn.id)}`);
}

/** A value, as it stands in the filter's column. */
export function storedValue({ isName }: Filter, value: string | undefined): string | null {
  return isName ? quoted(value) : (value ?? null);
}

/** The values that a query asks of columns, `search` and the state `live` aside. */
export function equalitiesOf(query: RecordQuery): { field: Field; column: string; value: string | null }[] {
  return (Object.keys(FILTERS) as Field[]).flatMap((field) => {
    const value = query[field];
    if (value === undefined || (field === "state" && value === "live")) return [];
    return { field, column: FILTERS[field].column, value: storedValue(FILTERS[field], value) };
  });
}
