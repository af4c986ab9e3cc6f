import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { writePrivateFile } from "./files.ts";

/** Keeps `server.json`, by which local clients find the server, until the scope closes. */
export function announce(dataDir: string, url: string): Effect.Effect<void, TurngateError, Scope.Scope> {
  const path = join(dataDir, "server.json");
  const text = `${JSON.stringify({ url, pid: process.pid })}\n`;
  // The directory may have been deleted and made anew, for another server.
  const withdraw = async (): Promise<void> => {
    if ((await readFile(path, "utf8")) === text) await rm(path);
  };
  return Effect.acquireRelease(
    Effect.tryPromise({
      try: () => writePrivateFile(path, text),
      catch: (cause) => new TurngateError("storage_failed", `Cannot write ${path}: ${messageOf(cause)}`, { cause }),
    }),
    // A file left behind does no more harm than one left by a crash.
    () => Effect.ignore(Effect.tryPromise(withdraw)),
  );
}
