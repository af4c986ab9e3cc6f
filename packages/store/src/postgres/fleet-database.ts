import { TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { StoreService } from "../store.ts";
import { fencedStore, superseded } from "./fenced-store.ts";
import { openLister } from "./list.ts";
import { HOST_LOCK_SPACE, LEADER_LOCK, LOCK_SPACE, migrate } from "./schema.ts";
import { openSession } from "./session.ts";

interface Tokens {
  operator: string;
  client: string;
}

/** The tokens in use, and earlier ones that work for a while yet. */
export interface TokenSet extends Tokens {
  retired: (Tokens & { untilWallMs: number })[];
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
  agreeTokens(proposed: Tokens): Effect.Effect<TokenSet, TurngateError>;
  readonly tokens: Effect.Effect<TokenSet, TurngateError>;
  /** Fails if `current` has been replaced meanwhile. */
  replaceTokens(current: Tokens, next: TokenSet): Effect.Effect<void, TurngateError>;
  /** Takes the lead if nobody has it, and raises the epoch before anything can be loaded. */
  tryLead(self: Omit<Leader, "epoch">): Effect.Effect<Leadership | null, TurngateError>;
  /** Whoever last took the lead. */
  readonly leader: Effect.Effect<Leader | null, TurngateError>;
}

export function connectFleet(url: string): Effect.Effect<FleetDatabase, TurngateError, Scope.Scope> {
  return Effect.gen(function* () {
    const session = yield* openSession(url);
    const { sql, worded } = session;
    yield* migrate(session);
    const reads = yield* openLister(url, session);

    const row = <Row>(query: Effect.Effect<readonly Row[], unknown>): Effect.Effect<Row, TurngateError> =>
      Effect.flatMap(worded(query), ([first]) => (first ? Effect.succeed(first) : Effect.fail(superseded(session))));

    const tokens = row(sql<TokenSet>`
        SELECT operator_token AS operator, client_token AS client, retired_tokens::json AS retired FROM turngate.fleet`);

    return {
      claimName: Effect.fnUntraced(function* (name) {
        const locks = yield* worded(sql`SELECT WHERE pg_try_advisory_lock(${HOST_LOCK_SPACE}, hashtext(${name}))`);
        const message = `hostName: a server named ${name} is in this fleet already; stop it, or choose another name with --host-name`;
        if (locks.length === 0) yield* Effect.fail(new TurngateError("locked", message, { field: "hostName" }));
      }),
      agreeTokens: ({ operator, client }) =>
        worded(sql`
          UPDATE turngate.fleet
          SET operator_token = coalesce(operator_token, ${operator}), client_token = coalesce(client_token, ${client})
        `).pipe(Effect.andThen(tokens)),
      tokens,
      replaceTokens: Effect.fnUntraced(function* (current, { operator, client, retired }) {
        const replaced = yield* worded(sql`
          UPDATE turngate.fleet
          SET operator_token = ${operator}, client_token = ${client}, retired_tokens = ${JSON.stringify(retired)}
          WHERE operator_token = ${current.operator} RETURNING true`);
        const message = "The tokens have just been rotated through another server; try again if that is not enough";
        if (replaced.length === 0) yield* Effect.fail(new TurngateError("wrong_state", message));
      }),
      tryLead: Effect.fnUntraced(function* (self) {
        const locks = yield* worded(sql`SELECT WHERE pg_try_advisory_lock(${LOCK_SPACE}, ${LEADER_LOCK})`);
        if (locks.length === 0) return null;
        const { epoch } = yield* row(sql<{ epoch: number }>`
          UPDATE turngate.fleet SET leader_term = leader_term + 1, leader_name = ${self.name}, leader_url = ${self.url}
          RETURNING leader_term::float8 AS epoch`);
        return {
          store: { ...fencedStore(session, epoch), ...reads },
          confirm: Effect.asVoid(row(sql`SELECT FROM turngate.fleet WHERE leader_term = ${epoch}`)),
        };
      }),
      leader: Effect.map(
        worded(
          sql<Leader>`SELECT leader_name AS name, leader_url AS url, leader_term::float8 AS epoch
          FROM turngate.fleet WHERE leader_term > 0`,
        ),
        ([leader]) => leader ?? null,
      ),
    };
  });
}
