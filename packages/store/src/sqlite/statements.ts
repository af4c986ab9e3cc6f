import { ADDED_COLUMNS, assignmentsOf, type Column, FILLED_COLUMNS, namesOf, UPDATED_COLUMNS } from "../columns.ts";

const updateOf = (columns: readonly Column[]): string =>
  `UPDATE turns SET ${assignmentsOf(columns, () => "?")} WHERE seq = ?`;

export const ADD_TURN = `INSERT INTO turns (${namesOf(ADDED_COLUMNS)}) VALUES (${ADDED_COLUMNS.map(() => "?").join(", ")})`;
export const UPDATE_TURN = updateOf(UPDATED_COLUMNS);
export const FILL_TURN = updateOf(FILLED_COLUMNS);
