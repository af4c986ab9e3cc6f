import * as Reactivity from "@effect/experimental/Reactivity";
import * as SqlClient from "@effect/sql/SqlClient";
import type { Connection } from "@effect/sql/SqlConnection";
import { SqlError } from "@effect/sql/SqlError";
import * as PgClient from "@effect/sql-pg/PgClient";
import { messageOf, TurngateError } from "@turngate/contracts";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Redacted from "effect/Redacted";
import type * as Scope from "effect/Scope";
import { waysToConnect } from "./tls.ts";
import { invalidStore, readStoreUrl, type StoreUrl } from "./url.ts";

/** PostgreSQL ends a session that is silent this long, and so frees the locks of a server that has frozen. */
export const SILENCE_MS = 4000;
const STATEMENT_TIMEOUT_MS = 30_000;
const TLS_ADVICE =
  "The URL's sslrootcert names the authority to trust, and sslmode=disable chooses plain text on a network that you trust";

const SESSION_SETTINGS = `
  SET idle_session_timeout = ${SILENCE_MS};
  SET idle_in_transaction_session_timeout = ${SILENCE_MS};
  SET tcp_user_timeout = ${SILENCE_MS};
  SET statement_timeout = ${STATEMENT_TIMEOUT_MS}`;

/** One connection, which never reconnects: its advisory locks live and die with it. */
export interface PostgresSession {
  /** Where it leads, without the user, the password or the query. */
  place: string;
  sql: SqlClient.SqlClient;
  /** Turns any failure into a `TurngateError` that names the place and the cause. */
  worded<A, R>(effect: Effect.Effect<A, unknown, R>): Effect.Effect<A, TurngateError, R>;
}

/** One field of many rows, for `unnest`. */
export const column = <Row>(rows: readonly Row[], name: keyof Row): unknown[] => rows.map((row) => row[name]);

function rootOf(error: unknown): unknown {
  if (error instanceof AggregateError) return rootOf(error.errors[0]);
  return error instanceof Error && error.cause !== undefined ? rootOf(error.cause) : error;
}

/** Runs a connection's statements one at a time, each with a deadline: a peer that has vanished sends no error at all. */
function guarded(connection: Connection): Connection {
  const oneAtATime = Effect.unsafeMakeSemaphore(1).withPermits(1);
  const onTimeout = (): SqlError => new SqlError({ cause: "it did not answer" });
  const guard = <A>(statement: Effect.Effect<A, SqlError>): Effect.Effect<A, SqlError> =>
    statement.pipe(
      Effect.interruptible,
      Effect.disconnect,
      Effect.timeoutFail({ duration: STATEMENT_TIMEOUT_MS + SILENCE_MS, onTimeout }),
      oneAtATime,
    );
  return {
    execute: (...args) => guard(connection.execute(...args)),
    executeRaw: (...args) => guard(connection.executeRaw(...args)),
    executeValues: (...args) => guard(connection.executeValues(...args)),
    executeUnprepared: (...args) => guard(connection.executeUnprepared(...args)),
    executeStream: (...args) => connection.executeStream(...args),
  };
}

/** Connects the first way that works. A server that cannot be reached at all is not tried again. */
function connect(store: StoreUrl): Effect.Effect<PgClient.PgClient, unknown, Scope.Scope | Reactivity.Reactivity> {
  return Effect.gen(function* () {
    const ways = waysToConnect(store);
    const problems = new Set<string>();
    for (const { url, ssl } of ways) {
      const options = { maxConnections: 1, connectTimeout: store.connectTimeoutMs, applicationName: "turngate" };
      const pool = yield* Effect.either(PgClient.make({ url: Redacted.make(url), ssl, ...options }));
      if (pool._tag === "Right") return pool.right;
      const problem = messageOf(rootOf(pool.left));
      if (ways.length === 1 || !problem.includes("does not support SSL")) problems.add(problem);
      if (/^(connect|getaddrinfo) |timed out|timeout/.test(problem)) break;
    }
    const problem = [...problems].join("; then ");
    return yield* Effect.fail(/certificate|does not support SSL/.test(problem) ? `${problem}. ${TLS_ADVICE}` : problem);
  });
}

export function openSession(url: string): Effect.Effect<PostgresSession, TurngateError, Scope.Scope> {
  const read = Effect.try({
    try: () => readStoreUrl(url),
    catch: (error) => (error instanceof TurngateError ? error : invalidStore("has a malformed percent-encoding")),
  });
  return Effect.flatMap(read, openAt);
}

function openAt(store: StoreUrl): Effect.Effect<PostgresSession, TurngateError, Scope.Scope> {
  const { place } = store;
  // The driver's error is not kept as a cause, since it may carry the URL.
  const failure = (error: unknown): TurngateError => {
    if (error instanceof TurngateError) return error;
    return error instanceof SyntaxError
      ? new TurngateError("unusable_store", `A record in ${place} is not valid JSON. Restore it from a backup.`)
      : new TurngateError("storage_failed", `Could not use ${place}: ${messageOf(rootOf(error))}`);
  };
  const worded: PostgresSession["worded"] = (effect) =>
    Effect.catchAllCause(effect, (cause) => Effect.fail(failure(Cause.squash(cause))));

  return Effect.gen(function* () {
    const pool = yield* connect(store);
    const acquirer = Effect.succeed(guarded(yield* pool.reserve));
    const sql = yield* SqlClient.make({ acquirer, compiler: PgClient.makeCompiler(), spanAttributes: [] });
    yield* sql.unsafe(SESSION_SETTINGS);
    return { place, sql, worded };
  }).pipe(Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make), worded);
}
