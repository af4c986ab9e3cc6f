import { parentPort, workerData } from "node:worker_threads";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Scope from "effect/Scope";
import { openDatabase } from "./database.ts";
import { storageFailure } from "./failures.ts";
import type { DatabaseOptions, Reply, Request } from "./protocol.ts";
import { Queries } from "./queries.ts";
import { inspect } from "./schema.ts";

const options: DatabaseOptions = workerData;
let scope = Effect.runSync(Scope.make());
let queries: Queries | undefined;

const open = inspect(options.file).pipe(
  Effect.flatMap(() => Scope.extend(openDatabase(options), scope)),
  Effect.map((run) => (queries = new Queries(run))),
);

function close(): void {
  queries = undefined;
  Effect.runSyncExit(Scope.close(scope, Exit.void));
  scope = Effect.runSync(Scope.make());
}

function answer(request: Request): Reply {
  const exit = Effect.runSyncExit<string, unknown>(
    queries?.answer(request) ?? Effect.flatMap(open, (opened) => opened.answer(request)),
  );
  if (Exit.isSuccess(exit)) return exit.value;
  const error = Cause.squash(exit.cause);
  // The client caches a failed prepare, and only a new connection forgets it.
  if (queries === undefined || (error instanceof Error && error.message.startsWith("Failed to prepare"))) close();
  const { code, message } = storageFailure(options.file, error);
  return { code, message };
}

parentPort?.on("message", (request: Request | "close") => {
  if (request !== "close") return parentPort?.postMessage(answer(request));
  close();
  parentPort?.close();
});
