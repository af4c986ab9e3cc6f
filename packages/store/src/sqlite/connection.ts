import * as Reactivity from "@effect/experimental/Reactivity";
import type { SqlError } from "@effect/sql/SqlError";
import * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient";
import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";

export type Sql<A> = Effect.Effect<A, SqlError>;

/** Runs one statement, prepared once, and gives its rows. */
export type Run = <Row = never>(statement: string, ...params: unknown[]) => Sql<readonly Row[]>;

/** Reserves the one connection for the whole scope, which spares each statement a span and a semaphore. */
export function connect(file: string, access: "read" | "write"): Effect.Effect<Run, SqlError, Scope.Scope> {
  return SqliteClient.make({
    filename: file,
    readonly: access === "read",
    disableWAL: true,
    prepareCacheTTL: Duration.infinity,
  }).pipe(
    Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make),
    Effect.flatMap((sql) => sql.reserve),
    Effect.map(
      (connection): Run =>
        (statement, ...params) =>
          connection.execute(statement, params, undefined),
    ),
  );
}

/**
 * The client's own `withTransaction` does not roll back a failed COMMIT, and hides a full disk behind the failure
 * of its ROLLBACK. Here ROLLBACK may fail, since SQLite has often rolled back already, and the first cause is kept.
 */
export function transaction(run: Run, statements: readonly Sql<unknown>[]): Sql<unknown> {
  return statements
    .reduce<Sql<unknown>>((before, next) => Effect.flatMap(before, () => next), run("BEGIN IMMEDIATE"))
    .pipe(
      Effect.flatMap(() => run("COMMIT")),
      Effect.catchAllCause((cause) => Effect.zipRight(Effect.exit(run("ROLLBACK")), Effect.failCause(cause))),
    );
}
