import { ADDED_COLUMNS, assignmentsOf, type Column, FILLED_COLUMNS, namesOf, UPDATED_COLUMNS } from "../columns.ts";

const updateOf = (columns: readonly Column[]): string =>
  `UPDATE OR ROLLBACK turns SET ${assignmentsOf(columns, () => "?")} WHERE seq = ?`;

/** `OR ROLLBACK` spares SQLite a journal by which to undo this statement alone. Any failure fails the whole commit. */
function insertOf(rows: number): string {
  const row = `(${ADDED_COLUMNS.map(() => "?").join(", ")})`;
  return `INSERT OR ROLLBACK INTO turns (${namesOf(ADDED_COLUMNS)}) VALUES ${Array(rows).fill(row).join(", ")}`;
}

export const GROUP_ROWS = 16;
export const ADD_GROUP = insertOf(GROUP_ROWS);
export const ADD_TURN = insertOf(1);
export const UPDATE_TURN = updateOf(UPDATED_COLUMNS);
export const FILL_TURN = updateOf(FILLED_COLUMNS);
