import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { type Counts, countsQuery } from "../counts.ts";
import type { TokenSet } from "../postgres/fleet-database.ts";
import { isToken, readRetiredTokens } from "../retired-tokens.ts";
import { openSqlite } from "../sqlite/driver.ts";
import { storageFailure } from "../sqlite/failures.ts";
import { ownDataDirectory } from "../sqlite/layer.ts";
import { DATABASE_FILE, inspect, versionOf } from "../sqlite/schema.ts";

const BATCH_ROWS = 1000;
const BATCH_CHARACTERS = 2 * 1024 * 1024;

export interface Source {
  /** The stored format. */
  version: number;
  counts: Counts;
  /** Null where the file is missing, as it is in a directory that was only ever embedded. */
  tokens: [operator: string | null, client: string | null];
  retiredTokens: TokenSet["retired"];
  /** Hands all of a query's rows to `write`, a bounded batch at a time. What `convert` throws is the source's fault. */
  drain<Row, To>(
    query: string,
    convert: (row: Row) => To,
    write: (batch: To[]) => Effect.Effect<unknown, TurngateError>,
  ): Effect.Effect<void, TurngateError>;
}

function readToken(path: string): string | null {
  if (!existsSync(path)) return null;
  const token = readFileSync(path, "utf8").trim();
  if (isToken(token)) return token;
  throw new TurngateError("unusable_store", `${path} holds no token: delete it to have a new one made`);
}

function nextBatch<Row extends object>(rows: Iterator<Row>): Row[] {
  const batch: Row[] = [];
  for (let characters = 0; batch.length < BATCH_ROWS && characters < BATCH_CHARACTERS; ) {
    const { done, value } = rows.next();
    if (done) break;
    batch.push(value);
    for (const column of Object.values(value)) characters += String(column).length;
  }
  return batch;
}

/** Opens a stopped store read-only, and keeps servers out of it until the scope closes. */
export function openSource(dataDir: string): Effect.Effect<Source, TurngateError, Scope.Scope> {
  const file = join(dataDir, DATABASE_FILE);
  const attempt = <A>(action: () => A): Effect.Effect<A, TurngateError> =>
    Effect.try({ try: action, catch: (error) => storageFailure(file, error) });

  return Effect.gen(function* () {
    if (!existsSync(file)) {
      const message = `dataDir: there is no ${file}; name the data directory of the server to copy`;
      return yield* Effect.fail(new TurngateError("invalid_request", message, { field: "dataDir" }));
    }
    yield* ownDataDirectory(dataDir);
    yield* attempt(() => inspect(file));
    const database = yield* Effect.acquireRelease(
      attempt(() => openSqlite(file, { readonly: true })),
      (opened) => Effect.sync(() => opened.close()),
    );
    const token = (role: string): Effect.Effect<string | null, TurngateError> =>
      attempt(() => readToken(join(dataDir, `${role}.token`)));

    return {
      version: yield* attempt(() => versionOf(database)),
      counts: yield* attempt(() => database.prepare(countsQuery("")).get() as Counts),
      tokens: [yield* token("operator"), yield* token("client")],
      retiredTokens: yield* attempt(() => readRetiredTokens(dataDir)),
      drain: <Row, To>(
        query: string,
        convert: (row: Row) => To,
        write: (batch: To[]) => Effect.Effect<unknown, TurngateError>,
      ) =>
        Effect.acquireUseRelease(
          attempt(() => database.prepare<[], Row & object>(query).iterate()),
          (rows) =>
            Effect.gen(function* () {
              const next = attempt(() => nextBatch(rows).map(convert));
              for (let batch = yield* next; batch.length > 0; batch = yield* next) yield* write(batch);
            }),
          (rows) => Effect.sync(() => rows.return?.()),
        ),
    };
  });
}
