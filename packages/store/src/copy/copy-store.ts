import { resolve } from "node:path";
import { type Changes, TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { fencedStore } from "../postgres/fenced-store.ts";
import { LEADER_LOCK, LOCK_SPACE, migrate } from "../postgres/schema.ts";
import { openSession, type Session } from "../postgres/session.ts";
import { HostRenaming } from "./host-renaming.ts";
import { type Counts, countsQuery, openSource, type Source } from "./source.ts";

/** Reading a batch from a cold disk may take longer than a server is allowed to be silent. */
const SILENCE_MS = 60_000;

interface CopyOptions {
  dataDir: string;
  /** The URL of the PostgreSQL database. */
  to: string;
  hostName: string;
}

/** Keeps every server from leading until the transaction ends, and gives the epoch to write under. */
function claimTarget({ run, place }: Session): Effect.Effect<number, TurngateError> {
  return Effect.gen(function* () {
    const [fleet] = yield* run<{ epoch: number }>(
      "SELECT epoch::float8 FROM turngate.fleet WHERE pg_try_advisory_xact_lock($1, $2)",
      LOCK_SPACE,
      LEADER_LOCK,
    );
    if (fleet === undefined) {
      const message = `A server is leading a fleet in ${place}. Stop its servers, or choose another database.`;
      return yield* Effect.fail(new TurngateError("locked", message));
    }
    if ((yield* run("SELECT FROM turngate.turns LIMIT 1")).length > 0) {
      const message = `${place} holds turns already. Choose an empty database.`;
      return yield* Effect.fail(new TurngateError("unusable_store", message));
    }
    return fleet.epoch;
  });
}

function transfer(source: Source, session: Session, hostName: string): Effect.Effect<void, TurngateError> {
  return Effect.gen(function* () {
    const { run, place } = session;
    yield* run(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${SILENCE_MS}`);
    const target = fencedStore(session, yield* claimTarget(session));
    const write = (some: Partial<Changes>): Effect.Effect<void, TurngateError> =>
      target.commit({ added: [], updated: [], payloads: [], entries: [], ...some });
    const renaming = new HostRenaming(hostName);

    yield* run("DELETE FROM turngate.entries");
    yield* source.drain(
      "SELECT seq, id, spec, progress FROM turns ORDER BY seq",
      ({ seq, id, spec, progress }: { seq: number; id: string; spec: string; progress: string }) =>
        renaming.turn({ seq, id: JSON.parse(id), spec: JSON.parse(spec), progress: JSON.parse(progress) }),
      (added) => write({ added }),
    );
    yield* source.drain(
      "SELECT seq, json FROM payloads",
      ({ seq, json }: { seq: number; json: string }): [number, string] => [seq, json],
      (payloads) => write({ payloads }),
    );
    yield* source.drain(
      "SELECT key, value FROM entries",
      ({ key, value }: { key: string; value: string }) => renaming.entry([JSON.parse(key), JSON.parse(value)]),
      (entries) => write({ entries }),
    );
    yield* run(
      "UPDATE turngate.fleet SET operator_token = coalesce($1, operator_token), client_token = coalesce($2, client_token)",
      ...source.tokens,
    );

    const [copied] = yield* run<Counts>(countsQuery("turngate."));
    const [found, expected] = [copied, source.counts].map((counts) => JSON.stringify(counts));
    if (found !== expected) {
      const message = `${place} counted ${found} where the source has ${expected}, so nothing was copied.`;
      return yield* Effect.fail(new TurngateError("storage_failed", message));
    }
    yield* run("COMMIT");
  }).pipe(Effect.onError(() => Effect.ignore(session.run("ROLLBACK"))));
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
