import { resolve } from "node:path";
import type { SqlError } from "@effect/sql/SqlError";
import { type Changes, TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type Counts, countsQuery } from "../counts.ts";
import { fencedStore } from "../postgres/fenced-store.ts";
import { LEADER_LOCK, LOCK_SPACE, migrate, upgradeRecords } from "../postgres/schema.ts";
import { openSession, type PostgresSession } from "../postgres/session.ts";
import { type EntryRow, entryOf, payloadOf, recordOf, type TurnRow } from "../rows.ts";
import { UPGRADE_VERSION } from "../upgrade.ts";
import { HostRenaming } from "./host-renaming.ts";
import { openSource, type Source } from "./source.ts";

/** Reading a batch from a cold disk may take longer than a server is allowed to be silent. */
const SILENCE_MS = 60_000;

interface CopyOptions {
  dataDir: string;
  /** The URL of the PostgreSQL database. */
  to: string;
  hostName: string;
}

/** Keeps every server from leading until the transaction ends, and gives the epoch to write under. */
function claimTarget({ sql, place }: PostgresSession): Effect.Effect<number, TurngateError | SqlError> {
  return Effect.gen(function* () {
    const [fleet] = yield* sql<{ epoch: number }>`
      SELECT leader_term::float8 AS epoch FROM turngate.fleet
      WHERE pg_try_advisory_xact_lock(${LOCK_SPACE}, ${LEADER_LOCK})`;
    if (fleet === undefined) {
      const message = `A server is leading a fleet in ${place}. Stop its servers, or choose another database.`;
      return yield* Effect.fail(new TurngateError("locked", message));
    }
    if ((yield* sql`SELECT FROM turngate.turns LIMIT 1`).length > 0) {
      const message = `${place} holds turns already. Choose an empty database.`;
      return yield* Effect.fail(new TurngateError("unusable_store", message));
    }
    return fleet.epoch;
  });
}

function transfer(source: Source, session: PostgresSession, hostName: string): Effect.Effect<void, TurngateError> {
  const { sql, place, worded } = session;
  return Effect.gen(function* () {
    yield* sql.unsafe(`SET LOCAL idle_in_transaction_session_timeout = ${SILENCE_MS}`);
    const target = fencedStore(session, yield* claimTarget(session));
    const write = (some: Partial<Changes>): Effect.Effect<void, TurngateError> =>
      target.commit({ added: [], updated: [], payloads: [], entries: [], ...some });
    const renaming = new HostRenaming(hostName);

    yield* sql`DELETE FROM turngate.entries`;
    yield* source.drain(
      "SELECT seq, id, spec, progress FROM turns ORDER BY seq",
      (row: TurnRow) => renaming.turn(recordOf(row)),
      (added) => write({ added }),
    );
    yield* source.drain("SELECT seq, json FROM payloads", payloadOf, (payloads) => write({ payloads }));
    yield* source.drain(
      "SELECT key, value FROM entries",
      (row: EntryRow) => renaming.entry(entryOf(row)),
      (entries) => write({ entries }),
    );
    if (source.version < UPGRADE_VERSION) yield* upgradeRecords(sql);
    const [operator, client] = source.tokens;
    yield* sql`UPDATE turngate.fleet
      SET operator_token = coalesce(${operator}, operator_token), client_token = coalesce(${client}, client_token),
        retired_tokens = ${JSON.stringify(source.retiredTokens)}`;

    const [copied] = yield* sql.unsafe<Counts>(countsQuery("turngate."));
    const [found, expected] = [copied, source.counts].map((counts) => JSON.stringify(counts));
    if (found !== expected) {
      const message = `${place} counted ${found} where the source has ${expected}, so nothing was copied.`;
      return yield* Effect.fail(new TurngateError("storage_failed", message));
    }
  }).pipe(sql.withTransaction, worded);
}

/** Copies a stopped SQLite store into a PostgreSQL database that has no turns, all or nothing. */
export async function copyStore({ dataDir, to, hostName }: CopyOptions): Promise<Counts & { place: string }> {
  const copy = Effect.gen(function* () {
    // First, since checking a long history takes longer than a session may be silent.
    const source = yield* openSource(resolve(dataDir));
    const session = yield* openSession(to);
    yield* migrate(session);
    yield* transfer(source, session, hostName);
    return { ...source.counts, place: session.place };
  });
  return Either.getOrThrowWith(await Effect.runPromise(Effect.either(Effect.scoped(copy))), (error) => error);
}
