import { createHash, randomBytes } from "node:crypto";

export const CODE_LIFE_MS = 5 * 60_000;
export const MAX_CODES = 32;

export interface Codes {
  /** Past `MAX_CODES`, the oldest unused code stops working. */
  issue(): string;
  /** True once for each code, and only within its life. */
  redeem(code: string): boolean;
}

/** Codes are looked up by digest, so the time that a lookup takes says nothing about them. */
function digestOf(code: string): string {
  return createHash("sha256").update(code).digest("hex");
}

export function makeCodes(now: () => number = Date.now): Codes {
  const expiries = new Map<string, number>();
  return {
    issue() {
      const [oldest] = expiries.keys();
      if (oldest !== undefined && expiries.size >= MAX_CODES) expiries.delete(oldest);
      const code = randomBytes(18).toString("base64url");
      expiries.set(digestOf(code), now() + CODE_LIFE_MS);
      return code;
    },
    redeem(code) {
      const digest = digestOf(code);
      const expiry = expiries.get(digest);
      expiries.delete(digest);
      return expiry !== undefined && now() < expiry;
    },
  };
}
