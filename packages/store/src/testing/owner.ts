// A process that opens the store in the directory named by its argument, commits one turn, says so, and stays.
import * as Effect from "effect/Effect";
import { Store, sqliteLayer } from "../index.ts";
import { changes, waiting } from "./records.ts";

await Store.pipe(
  Effect.flatMap((store) => store.commit(changes({ added: [waiting(1)] }))),
  Effect.tap(() => process.stdout.write("committed\n")),
  Effect.zipRight(Effect.never),
  Effect.provide(sqliteLayer({ dataDir: String(process.argv.at(-1)) })),
  Effect.runPromise,
);
