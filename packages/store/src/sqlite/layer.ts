import { join, resolve } from "node:path";
import { type Entry, TurngateError, type TurnRecord } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import { Store, type StoreService } from "../store.ts";
import { encodeChanges } from "./encode.ts";
import { damaged, storageFailure } from "./failures.ts";
import { ownDirectory, unusableDirectory } from "./ownership.ts";
import type { Reply, Request } from "./protocol.ts";
import { DatabaseThread } from "./thread.ts";

/** Read at once, a long queue would take several times its size, and the process would keep that memory. */
const LOAD_PAGE_TURNS = 250;

/** Makes the directory if need be, and keeps every other process out of it until the scope closes. */
export function ownDataDirectory(dataDir: string): Effect.Effect<void, TurngateError, Scope.Scope> {
  return Effect.acquireRelease(
    Effect.tryPromise({ try: () => ownDirectory(dataDir), catch: (error) => unusableDirectory(dataDir, error) }),
    (release) => Effect.sync(release),
  );
}

/** The store in `dataDir`, which this process owns, and stays alive for, until the layer's scope closes. */
export function sqliteLayer(options: {
  dataDir: string;
  durability?: "full" | "process";
}): Layer.Layer<Store, TurngateError> {
  return Layer.scoped(
    Store,
    Effect.gen(function* () {
      const dataDir = resolve(options.dataDir);
      const file = join(dataDir, "turngate.db");
      yield* ownDataDirectory(dataDir);
      const thread = yield* Effect.acquireRelease(
        Effect.sync(() => new DatabaseThread({ file, durability: options.durability ?? "full" })),
        (opened) => Effect.promise(() => opened.close()),
      );

      const call = <A>(request: () => Request): Effect.Effect<A, TurngateError> =>
        Effect.async((resume) => {
          try {
            thread.send(request(), (reply) => resume(decode(file, reply)));
          } catch (error) {
            resume(Effect.fail(storageFailure(file, error)));
          }
        });

      const load = Effect.gen(function* () {
        const turns: TurnRecord[] = [];
        for (let isFull = true; isFull; ) {
          const page = yield* call<TurnRecord[]>(() => ["live", turns.at(-1)?.seq ?? 0, LOAD_PAGE_TURNS]);
          turns.push(...page);
          isFull = page.length === LOAD_PAGE_TURNS;
        }
        return { turns, entries: yield* call<Entry[]>(() => ["entries"]) };
      });

      yield* call(() => ["open"]);
      return {
        load,
        commit: (changes) => call(() => ["commit", encodeChanges(changes)]),
        find: (ids) => call(() => ["find", JSON.stringify(ids.map((id) => [id]))]),
        payloads: (seqs) => call(() => ["payloads", JSON.stringify(seqs)]),
        list: (query) => call(() => ["list", query]),
        prune: (request) => call(() => ["prune", request]),
      } satisfies StoreService;
    }),
  );
}

function decode<A>(file: string, reply: Reply): Effect.Effect<A, TurngateError> {
  if (typeof reply !== "string") return Effect.fail(new TurngateError(reply.code, reply.message));
  try {
    return Effect.succeed(JSON.parse(reply) ?? undefined);
  } catch {
    return Effect.fail(damaged(file, "a stored record is not valid JSON"));
  }
}
