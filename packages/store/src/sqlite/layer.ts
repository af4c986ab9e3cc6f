import { join, resolve } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import type { Changes, Entry, TurngateError, TurnRecord } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import { buildRows } from "../build-rows.ts";
import { isLarge, LOAD_ROWS, rowsInParts, rowsOf } from "../rows.ts";
import { Store, type StoreService } from "../store.ts";
import { type Access, connect, Database } from "./database.ts";
import { storageFailure } from "./failures.ts";
import { LogFlusher } from "./log-flusher.ts";
import { ownDirectory, unusableDirectory } from "./ownership.ts";
import { DATABASE_FILE } from "./schema.ts";
import { DatabaseThread } from "./thread.ts";

/** Makes the directory if need be, and keeps every other process out of it until the scope closes. */
export function ownDataDirectory(dataDir: string): Effect.Effect<void, TurngateError, Scope.Scope> {
  return Effect.acquireRelease(
    Effect.tryPromise({ try: () => ownDirectory(dataDir), catch: (error) => unusableDirectory(dataDir, error) }),
    (release) => Effect.sync(release),
  );
}

/** Opens the store's connections. They close in reverse, so the writer is last and folds the log into the file. */
function openStore(
  file: string,
  durability: "full" | "process",
): Effect.Effect<StoreService, TurngateError, Scope.Scope> {
  const attempt = <A>(action: () => A): Effect.Effect<A, TurngateError> =>
    Effect.try({ try: action, catch: (error) => storageFailure(file, error) });
  const everyPage = <Item>(pageAfter: (last?: Item) => Item[]): Effect.Effect<Item[], TurngateError> =>
    Effect.gen(function* () {
      const items: Item[] = [];
      for (;;) {
        const page = yield* attempt(() => pageAfter(items.at(-1)));
        items.push(...page);
        if (page.length < LOAD_ROWS) return items;
        yield* Effect.promise(() => pause());
      }
    });
  const inThread = (access: Access): Effect.Effect<DatabaseThread, never, Scope.Scope> =>
    Effect.acquireRelease(Effect.succeed(new DatabaseThread(file, access)), (thread) =>
      Effect.promise(() => thread.close()),
    );

  return Effect.gen(function* () {
    // At "full" each commit waits for a sync, which must not stall this thread.
    const writer = durability === "full" ? yield* inThread("full") : undefined;
    if (writer) yield* writer.call("open");
    const local = yield* Effect.acquireRelease(
      attempt(() => new Database(connect(file, writer ? "read" : "process"))),
      (database) => Effect.sync(() => database.close()),
    );
    // A list may scan the whole history, which must delay neither a commit nor this thread.
    const lister = yield* inThread("read");
    const flusher = new LogFlusher(file);
    yield* Effect.addFinalizer(() => Effect.promise(() => flusher.close()));
    const commitHere = (changes: Changes): Effect.Effect<void, TurngateError> => {
      if (!isLarge(changes)) {
        return attempt(() => {
          local.commit(rowsOf(changes));
          flusher.noteCommit(changes);
        });
      }
      const commit = (): Promise<void> => local.commitInParts(rowsInParts(changes));
      return Effect.uninterruptible(Effect.tryPromise({ try: commit, catch: (error) => storageFailure(file, error) }));
    };
    return {
      load: Effect.all({
        turns: everyPage<TurnRecord>((last) => local.liveAfter(last?.seq ?? 0)),
        entries: everyPage<Entry>((last) => local.entriesAfter(last?.[0])),
      }),
      find: (ids) => attempt(() => local.find(ids)),
      payloads: (seqs) => attempt(() => local.payloads(seqs)),
      list: (query) => lister.call("list", query),
      listEnded: (query) => lister.call("listEnded", query),
      listNotes: (query) => lister.call("listNotes", query),
      addNotes: (...given) => (writer ? writer.call("addNotes", ...given) : attempt(() => local.addNotes(...given))),
      countPrunable: (request) => lister.call("countPrunable", request),
      commit: (changes) =>
        writer
          ? Effect.flatMap(
              Effect.mapError(buildRows(changes), (error) => storageFailure(file, error)),
              (rows) => writer.call("commit", rows),
            )
          : commitHere(changes),
      prune: (request) => (writer ? writer.call("prune", request) : attempt(() => local.prune(request))),
    };
  });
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
      yield* ownDataDirectory(dataDir);
      // `Effect.never` holds a timer, which keeps the process alive.
      yield* Effect.forkScoped(Effect.interruptible(Effect.never));
      return yield* openStore(join(dataDir, DATABASE_FILE), options.durability ?? "full");
    }),
  );
}
