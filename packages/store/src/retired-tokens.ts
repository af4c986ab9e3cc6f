import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isJsonObject, TurngateError } from "@turngate/contracts";
import type { TokenSet } from "./postgres/fleet-database.ts";

export const RETIRED_FILE = "retired-tokens.json";

export const isToken = (text: unknown): boolean => typeof text === "string" && /^[!-~]{16,512}$/.test(text);

/** The tokens that a rotation replaced in a data directory, with the time until which each pair still works. */
export function readRetiredTokens(dataDir: string): TokenSet["retired"] {
  const path = join(dataDir, RETIRED_FILE);
  if (!existsSync(path)) return [];
  const text = readFileSync(path, "utf8");
  const isPair = (pair: unknown): boolean =>
    isJsonObject(pair) && isToken(pair.operator) && isToken(pair.client) && typeof pair.untilWallMs === "number";
  try {
    const pairs = JSON.parse(text.trim());
    if (pairs.every(isPair)) return pairs;
  } catch {
    // The parser's message would quote a token.
  }
  throw new TurngateError("unusable_store", `${path} is damaged: delete it, which ends the overlap of the old tokens`);
}
