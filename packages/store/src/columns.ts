// The columns of the table of turns, from which both engines make their statements.
import type { TurnRecord } from "@turngate/contracts";
import { FILTERS, searchTextOf, storedValue } from "./filters.ts";

/** One turn's values, in the order of a list of columns. */
export type Values = (string | number | null)[];

export interface Column {
  name: string;
  /** PostgreSQL's type. Default: text. */
  type?: "bigint" | "float8";
  of: (turn: TurnRecord) => Values[number];
  /** In an update, null leaves the stored value as it is. */
  isKeptIfNull?: true;
}

/** Null exactly while the turn is live: recovery and pruning both rely on it. */
export function endOf({ progress }: TurnRecord): number | null {
  return progress.state === "ended" ? (progress.endedWallMs ?? progress.submittedWallMs) : null;
}

const filters = Object.values(FILTERS).map((filter) => ({
  name: filter.column,
  changes: filter.changes,
  of: (turn: TurnRecord) => storedValue(filter, filter.of(turn)),
}));
const search: Column = { name: "search", of: searchTextOf };
const ended: Column = { name: "ended_wall_ms", type: "float8", of: endOf };
const progress: Column = { name: "progress", of: (turn) => JSON.stringify(turn.progress) };
const seq: Column = { name: "seq", type: "bigint", of: (turn) => turn.seq };

// Each list ends with `seq`, which an update looks for and does not set.

/** What a migration fills in for the turns of an older format. */
export const FILLED_COLUMNS: readonly Column[] = [...filters, search, seq];

export const ADDED_COLUMNS: readonly Column[] = [
  { name: "id", of: (turn) => JSON.stringify(turn.id) },
  { name: "spec", of: (turn) => JSON.stringify(turn.spec) },
  progress,
  ended,
  ...FILLED_COLUMNS,
];

export const UPDATED_COLUMNS: readonly Column[] = [
  progress,
  ended,
  ...filters.filter(({ changes }) => changes),
  // Only a new label changes it.
  { ...search, of: (turn) => (turn.progress.label === undefined ? null : searchTextOf(turn)), isKeptIfNull: true },
  seq,
];

export function valuesOf(columns: readonly Column[], turn: TurnRecord): Values {
  // Not `map`: V8 takes its arrays for sparse, and copies them to the writer's thread three times as slowly.
  const values: Values = [];
  for (const { of } of columns) values.push(of(turn));
  return values;
}

export const namesOf = (columns: readonly Column[]): string => columns.map(({ name }) => name).join(", ");

/** What follows SET in an update. `given` is how the engine refers to a column's new value. */
export function assignmentsOf(columns: readonly Column[], given: (name: string) => string): string {
  return columns
    .filter((column) => column !== seq)
    .map(
      ({ name, isKeptIfNull }) => `${name} = ${isKeptIfNull ? `coalesce(${given(name)}, turns.${name})` : given(name)}`,
    )
    .join(", ");
}
