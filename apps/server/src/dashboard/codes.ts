import { hash, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";

export const CODE_LIFE_MS = 5 * 60_000;
export const MAX_CODES = 32;

export interface Codes {
  /** Past `MAX_CODES`, the oldest unused code stops working. */
  issue(token: string): string;
  /** Gives its token once for each code, and only within its life. */
  redeem(code: string): string | undefined;
}

/** Codes are looked up by digest, so the time that a lookup takes says nothing about them. */
const digestOf = (code: string): string => hash("sha256", code);

export function makeCodes(now: () => number = Date.now): Codes {
  const issued = new LRUCache<string, { token: string; expiry: number }>({ max: MAX_CODES });
  return {
    issue(token) {
      const code = randomBytes(18).toString("base64url");
      issued.set(digestOf(code), { token, expiry: now() + CODE_LIFE_MS });
      return code;
    },
    redeem(code) {
      const digest = digestOf(code);
      const found = issued.get(digest);
      issued.delete(digest);
      return found !== undefined && now() < found.expiry ? found.token : undefined;
    },
  };
}
