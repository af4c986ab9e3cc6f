import { randomBytes } from "node:crypto";
import { chmod, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, TurngateError } from "@turngate/contracts";
import { isToken, RETIRED_FILE, readRetiredTokens } from "@turngate/store";
import type { TokenSet } from "@turngate/store/postgres";
import * as Effect from "effect/Effect";
import { unlessMissing, writePrivateFile } from "../files.ts";

export const newToken = (): string => randomBytes(32).toString("hex");

async function loadToken(path: string): Promise<string> {
  const text = await readFile(path, "utf8").catch(unlessMissing);
  if (text === undefined) {
    const token = newToken();
    await writePrivateFile(path, token);
    return token;
  }
  if (!isToken(text.trim())) {
    const message = `${path} must hold 16 to 512 ASCII characters without spaces: delete it to have a new token made`;
    throw new TurngateError("unusable_store", message);
  }
  if (((await stat(path)).mode & 0o077) !== 0) await chmod(path, 0o600);
  return text.trim();
}

function inDirectory<Result>(dataDir: string, work: () => Promise<Result>): Effect.Effect<Result, TurngateError> {
  return Effect.tryPromise({
    try: work,
    catch: (cause) =>
      cause instanceof TurngateError
        ? cause
        : new TurngateError("storage_failed", `Cannot keep tokens in ${dataDir}: ${messageOf(cause)}`, { cause }),
  });
}

/** Reads the two tokens, making any that is missing. */
export function readTokens(dataDir: string): Effect.Effect<TokenSet, TurngateError> {
  return inDirectory(dataDir, async () => {
    const operator = await loadToken(join(dataDir, "operator.token"));
    const client = await loadToken(join(dataDir, "client.token"));
    if (operator === client) {
      const message = `The two tokens in ${dataDir} are the same: delete client.token to have a new one made`;
      throw new TurngateError("unusable_store", message);
    }
    return { operator, client, retired: readRetiredTokens(dataDir) };
  });
}

/** The retired ones go first, so that a crash halfway locks nobody out. */
export function writeTokens(dataDir: string, set: TokenSet): Effect.Effect<void, TurngateError> {
  return inDirectory(dataDir, async () => {
    const retired = join(dataDir, RETIRED_FILE);
    await (set.retired.length > 0
      ? writePrivateFile(retired, JSON.stringify(set.retired))
      : rm(retired, { force: true }));
    await writePrivateFile(join(dataDir, "operator.token"), set.operator);
    await writePrivateFile(join(dataDir, "client.token"), set.client);
  }).pipe(Effect.uninterruptible);
}
