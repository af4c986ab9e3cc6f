import { hash } from "node:crypto";
import type { HeaderValues } from "../replies/header-values.ts";

export const CREDENTIAL_HEADERS = ["authorization", "x-api-key", "api-key", "x-goog-api-key", "chatgpt-account-id"];

/** The account of calls that carry no credential. */
export const ANONYMOUS = "anonymous";

/** Anthropic's keys and logins, OpenAI's keys of today and of old, and Google's. */
const VENDORS_KEY = /^(bearer +)?(sk-(ant|proj|svcacct|admin)-|sk-\w{20}T3BlbkFJ|AIza)/i;

/** Whether a call carries a credential whose form tells its vendor, such as one that an agent read from its own files. */
export function hasVendorsKey(headers: HeaderValues): boolean {
  return "chatgpt-account-id" in headers || CREDENTIAL_HEADERS.some((name) => VENDORS_KEY.test(String(headers[name])));
}

/**
 * Names each credential by a short hash of it and of a secret that the servers of a fleet share. An account thus keeps
 * what was learned of it through a restart and on every server, and a label says nothing to one who lacks the secret.
 */
export class AccountLabels {
  private readonly readSecret: () => string;
  private secret = "";
  private sinceMs = performance.now();

  constructor(readSecret: () => string) {
    this.readSecret = readSecret;
  }

  /** How long the secret is known to have stayed the same. Before that, an account may have had another label. */
  get ageMs(): number {
    return performance.now() - this.sinceMs;
  }

  of(headers: HeaderValues, url: string): string {
    const parts = [...CREDENTIAL_HEADERS.map((name) => headers[name]), /[?&]key=([^&]*)/.exec(url)?.[1]];
    const credentials = new Set(parts.filter(Boolean).map((part) => String(part).replace(/^bearer +/i, "")));
    if (credentials.size === 0) return ANONYMOUS;
    const secret = this.readSecret();
    if (secret !== this.secret) [this.secret, this.sinceMs] = [secret, performance.now()];
    return hash("sha256", ["account label", secret, ...credentials].join("\n"), "hex").slice(0, 8);
  }
}
