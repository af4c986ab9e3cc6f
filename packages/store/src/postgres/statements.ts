import type { Fragment } from "@effect/sql/Statement";
import { assignmentsOf, type Column, namesOf, type Values } from "../columns.ts";
import { column, type PostgresSession } from "./session.ts";

/** Many turns' values as a table named `given`, with one parameter for each column. */
export function givenRows(sql: PostgresSession["sql"], columns: readonly Column[], rows: readonly Values[]): Fragment {
  const arrays = columns.map(({ type = "text" }, index) => sql`${column(rows, index)}::${sql.literal(type)}[]`);
  return sql`unnest(${sql.csv(arrays)}) AS given (${sql.literal(namesOf(columns))})`;
}

/** What follows SET, in an update from `givenRows`. */
export function setToGiven(sql: PostgresSession["sql"], columns: readonly Column[]): Fragment {
  return sql.literal(assignmentsOf(columns, (name) => `given.${name}`));
}
