import { randomBytes, timingSafeEqual } from "node:crypto";
import { chmod, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { writePrivateFile } from "./private-file.ts";

export type Role = "operator" | "client";

/** Whose token an `Authorization` header carries, if anyone's. */
export type RoleOf = (authorization: string | undefined) => Role | undefined;

export interface Tokens {
  roleOf: RoleOf;
  operatorToken: string;
  clientToken: string;
}

const TOKEN = /^[!-~]{16,512}$/;
const BEARER = /^bearer +(\S+)$/i;

async function loadToken(path: string): Promise<Buffer> {
  const text = await readFile(path, "utf8").catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== "ENOENT") throw cause;
    return undefined;
  });
  if (text === undefined) {
    const token = randomBytes(32).toString("hex");
    await writePrivateFile(path, token);
    return Buffer.from(token);
  }
  if (!TOKEN.test(text.trim())) {
    const message = `${path} must hold 16 to 512 ASCII characters without spaces: delete it to have a new token made`;
    throw new TurngateError("unusable_store", message);
  }
  if (((await stat(path)).mode & 0o077) !== 0) await chmod(path, 0o600);
  return Buffer.from(text.trim());
}

function matches(given: Buffer, token: Buffer): boolean {
  return given.length === token.length && timingSafeEqual(given, token);
}

/** Reads the two tokens, making any that is missing. */
export function loadTokens(dataDir: string): Effect.Effect<Tokens, TurngateError> {
  return Effect.tryPromise({
    try: async (): Promise<Tokens> => {
      const operator = await loadToken(join(dataDir, "operator.token"));
      const client = await loadToken(join(dataDir, "client.token"));
      if (operator.equals(client)) {
        const message = `The two tokens in ${dataDir} are the same: delete client.token to have a new one made`;
        throw new TurngateError("unusable_store", message);
      }
      const roleOf: RoleOf = (authorization) => {
        const given = Buffer.from(BEARER.exec(authorization ?? "")?.[1] ?? "");
        if (matches(given, client)) return "client";
        return matches(given, operator) ? "operator" : undefined;
      };
      return { roleOf, operatorToken: operator.toString(), clientToken: client.toString() };
    },
    catch: (cause) => unkept(dataDir, cause),
  });
}

/** Puts a fleet's tokens in place of this directory's own. */
export function replaceTokens(dataDir: string, tokens: Record<Role, string>): Effect.Effect<Tokens, TurngateError> {
  const write = (role: Role): Promise<void> => writePrivateFile(join(dataDir, `${role}.token`), tokens[role]);
  return Effect.andThen(
    Effect.tryPromise({
      try: () => Promise.all([write("operator"), write("client")]),
      catch: (cause) => unkept(dataDir, cause),
    }),
    loadTokens(dataDir),
  );
}

function unkept(dataDir: string, cause: unknown): TurngateError {
  if (cause instanceof TurngateError) return cause;
  return new TurngateError("storage_failed", `Cannot keep tokens in ${dataDir}: ${messageOf(cause)}`, { cause });
}
