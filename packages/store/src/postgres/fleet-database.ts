import { TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { StoreService } from "../store.ts";
import { fencedStore, superseded } from "./fenced-store.ts";
import { LEADER_LOCK, LOCK_SPACE, migrate } from "./schema.ts";
import { openSession } from "./session.ts";

const HOST_LOCK_SPACE = LOCK_SPACE + 1;

export interface Tokens {
  operator: string;
  client: string;
}

export interface Leader {
  name: string;
  url: string;
  epoch: number;
}

export interface Leadership {
  store: StoreService;
  /** Fails once the connection or the epoch is gone. It must run every second or so, or PostgreSQL ends the session. */
  confirm: Effect.Effect<void, TurngateError>;
}

/** One server's connection to its fleet's database. All that it holds is released when its scope closes. */
export interface FleetDatabase {
  /** Fails while another server is connected under this name. */
  claimName(name: string): Effect.Effect<void, TurngateError>;
  /** The fleet's tokens. The first server's become everybody's. */
  agreeTokens(proposed: Tokens): Effect.Effect<Tokens, TurngateError>;
  /** Takes the lead if nobody has it, and raises the epoch before anything can be loaded. */
  tryLead(self: Omit<Leader, "epoch">): Effect.Effect<Leadership | null, TurngateError>;
  /** Whoever last took the lead. */
  readonly leader: Effect.Effect<Leader | null, TurngateError>;
}

export function connectFleet(url: string): Effect.Effect<FleetDatabase, TurngateError, Scope.Scope> {
  return Effect.gen(function* () {
    const session = yield* openSession(url);
    const { run } = session;
    yield* migrate(session);

    const row = <Row>(statement: string, ...params: unknown[]): Effect.Effect<Row, TurngateError> =>
      Effect.flatMap(run<Row>(statement, ...params), ([first]) =>
        first ? Effect.succeed(first) : Effect.fail(superseded(session)),
      );

    const lead = ({ name, url: leaderUrl }: Omit<Leader, "epoch">): Effect.Effect<Leadership, TurngateError> =>
      Effect.map(
        row<{ epoch: number }>(
          "UPDATE turngate.fleet SET epoch = epoch + 1, leader_name = $1, leader_url = $2 RETURNING epoch::float8",
          name,
          leaderUrl,
        ),
        ({ epoch }) => ({
          store: fencedStore(session, epoch),
          confirm: Effect.asVoid(row("SELECT FROM turngate.fleet WHERE epoch = $1", epoch)),
        }),
      );

    return {
      claimName: (name) =>
        Effect.flatMap(run("SELECT WHERE pg_try_advisory_lock($1, hashtext($2))", HOST_LOCK_SPACE, name), (rows) => {
          const message = `hostName: a server named ${name} is in this fleet already; stop it, or choose another name`;
          return rows.length > 0
            ? Effect.void
            : Effect.fail(new TurngateError("locked", message, { field: "hostName" }));
        }),
      agreeTokens: ({ operator, client }) =>
        row<Tokens>(
          `UPDATE turngate.fleet SET operator_token = coalesce(operator_token, $1), client_token = coalesce(client_token, $2)
           RETURNING operator_token AS operator, client_token AS client`,
          operator,
          client,
        ),
      tryLead: (self) =>
        Effect.flatMap(run("SELECT WHERE pg_try_advisory_lock($1, $2)", LOCK_SPACE, LEADER_LOCK), (rows) =>
          rows.length > 0 ? lead(self) : Effect.succeed(null),
        ),
      leader: Effect.map(
        run<Leader>("SELECT leader_name AS name, leader_url AS url, epoch::float8 FROM turngate.fleet WHERE epoch > 0"),
        ([leader]) => leader ?? null,
      ),
    };
  });
}
