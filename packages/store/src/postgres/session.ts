import * as Reactivity from "@effect/experimental/Reactivity";
import * as PgClient from "@effect/sql-pg/PgClient";
import { messageOf, TurngateError } from "@turngate/contracts";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Redacted from "effect/Redacted";
import type * as Scope from "effect/Scope";

/** PostgreSQL ends a session that is silent this long, and so frees the locks of a server that has frozen. */
const SILENCE_MS = 4000;
const CONNECT_TIMEOUT_MS = 5000;
const STATEMENT_TIMEOUT_MS = 30_000;

const SESSION_SETTINGS = `
  SET idle_session_timeout = ${SILENCE_MS};
  SET idle_in_transaction_session_timeout = ${SILENCE_MS};
  SET tcp_user_timeout = ${SILENCE_MS};
  SET statement_timeout = ${STATEMENT_TIMEOUT_MS}`;

/** One connection, which never reconnects: its advisory locks live and die with it. */
export interface Session {
  /** Where it leads, without the user, the password or the query. */
  place: string;
  run<Row = unknown>(statement: string, ...params: unknown[]): Effect.Effect<readonly Row[], TurngateError>;
}

function placeOf(url: string): string | undefined {
  if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url)) return undefined;
  const { host, pathname } = new URL(url);
  return `PostgreSQL at ${host}${pathname}`;
}

function rootOf(error: unknown): unknown {
  if (error instanceof AggregateError) return rootOf(error.errors[0]);
  return error instanceof Error && error.cause !== undefined ? rootOf(error.cause) : error;
}

export function openSession(url: string): Effect.Effect<Session, TurngateError, Scope.Scope> {
  const place = placeOf(url);
  if (place === undefined) {
    const message =
      "store: must be a URL such as postgres://user:password@host/database, with any special character percent-encoded";
    return Effect.fail(new TurngateError("invalid_request", message, { field: "store" }));
  }
  // The driver's error is not kept as a cause, since it may carry the URL.
  const worded = <A, R>(effect: Effect.Effect<A, unknown, R>): Effect.Effect<A, TurngateError, R> =>
    Effect.catchAllCause(effect, (cause) => {
      const message = `Could not use ${place}: ${messageOf(rootOf(Cause.squash(cause)))}`;
      return Effect.fail(new TurngateError("storage_failed", message));
    });

  return Effect.gen(function* () {
    const client = yield* PgClient.make({
      url: Redacted.make(url),
      maxConnections: 1,
      connectTimeout: CONNECT_TIMEOUT_MS,
      applicationName: "turngate",
    }).pipe(Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make));
    const connection = yield* client.reserve;
    const oneAtATime = yield* Effect.makeSemaphore(1);
    yield* connection.executeUnprepared(SESSION_SETTINGS, [], undefined);
    const run = <Row>(statement: string, ...params: unknown[]): Effect.Effect<readonly Row[], TurngateError> =>
      connection.execute(statement, params, undefined).pipe(
        // A peer that has vanished sends no error at all.
        Effect.interruptible,
        Effect.disconnect,
        Effect.timeoutFail({ duration: STATEMENT_TIMEOUT_MS + SILENCE_MS, onTimeout: () => "it did not answer" }),
        oneAtATime.withPermits(1),
        worded,
      );
    return { place, run };
  }).pipe(worded);
}
