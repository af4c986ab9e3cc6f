import type { Run, Sql } from "./connection.ts";
import type { EncodedChanges } from "./protocol.ts";

/** A statement is prepared for each of these numbers of rows, and any number is a sum of them. */
const ROWS_A_STATEMENT = [64, 16, 4, 1];

/** Writes many rows a statement, with each cell bound. That takes a third less time than having SQLite parse JSON. */
class RowWriter {
  readonly #width: number;
  readonly #statements: [cells: number, statement: string][];

  constructor(row: string, statementFor: (values: string) => string) {
    this.#width = row.split("?").length - 1;
    this.#statements = ROWS_A_STATEMENT.map((rows) => [
      rows * this.#width,
      statementFor(`VALUES ${Array(rows).fill(row).join(", ")}`),
    ]);
  }

  /** Adds the statements that write these cells to `statements`, and gives the number of rows. */
  plan(run: Run, text: string | null, statements: Sql<unknown>[]): number {
    const cells = text?.split("\n") ?? [];
    let next = 0;
    for (const [size, statement] of this.#statements) {
      for (; next + size <= cells.length; next += size)
        statements.push(run(statement, ...cells.slice(next, next + size)));
    }
    return next / this.#width;
  }
}

// Any failure ends the transaction anyway. Saying so spares SQLite a journal for each statement.
const ADD = new RowWriter(
  "(?, ?, ?, nullif(?, ''), ?, ?)",
  (values) => `INSERT OR ROLLBACK INTO turns (seq, state, progress, ended_wall_ms, id, spec) ${values}`,
);
const update =
  (more: string) =>
  (values: string): string =>
    `UPDATE OR ROLLBACK turns SET state = column2, progress = column3${more} FROM (${values}) WHERE seq = column1`;
/** A live turn has never had an end time, so its index is left alone. */
const UPDATE_LIVE = new RowWriter("(?, ?, ?)", update(""));
const UPDATE_ENDED = new RowWriter("(?, ?, ?, ?)", update(", ended_wall_ms = column4"));

// `->` keeps JSON text as it was written, escapes included; `->>` decodes it.
const ADD_PAYLOADS = "INSERT INTO payloads (seq, json) SELECT value ->> 0, value ->> 1 FROM jsonb_each(?)";
const SET_ENTRIES = "INSERT OR REPLACE INTO entries (key, value) SELECT value -> 0, value -> 1 FROM jsonb_each(?)";
const DROP_ENTRIES = "DELETE FROM entries WHERE value = 'null'";

/** The statements of one commit, and how many turns they add. */
export function planWrites(
  run: Run,
  [added, live, ended, payloads, entries]: EncodedChanges,
): { statements: Sql<unknown>[]; addedRows: number } {
  const statements: Sql<unknown>[] = [];
  const addedRows = ADD.plan(run, added, statements);
  UPDATE_LIVE.plan(run, live, statements);
  UPDATE_ENDED.plan(run, ended, statements);
  if (payloads !== null) statements.push(run(ADD_PAYLOADS, payloads));
  if (entries !== null) statements.push(run(SET_ENTRIES, entries));
  if (entries?.includes("null]")) statements.push(run(DROP_ENTRIES));
  return { statements, addedRows };
}
