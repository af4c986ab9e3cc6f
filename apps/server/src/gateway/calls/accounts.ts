import { hash, randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { Recent } from "../../recent.ts";

export const CREDENTIAL_HEADERS = ["authorization", "x-api-key", "api-key", "x-goog-api-key", "chatgpt-account-id"];

/** The account of calls that carry no credential. */
export const ANONYMOUS = "anonymous";

/** Anthropic's keys and logins, OpenAI's keys of today and of old, and Google's. */
const VENDORS_KEY = /^(bearer +)?(sk-(ant|proj|svcacct|admin)-|sk-\w{20}T3BlbkFJ|AIza)/i;

/** Whether a call carries a credential whose form tells its vendor, such as one that an agent read from its own files. */
export function hasVendorsKey({ headers }: IncomingMessage): boolean {
  return "chatgpt-account-id" in headers || CREDENTIAL_HEADERS.some((name) => VENDORS_KEY.test(String(headers[name])));
}

/** Gives each credential a random label. The hashes stay in here, so nothing that is stored or shown leads back to a key. */
export function makeAccountLabels(): (request: IncomingMessage) => string {
  const labels = new Recent<string>();
  return ({ headers, url = "" }) => {
    const parts = [...CREDENTIAL_HEADERS.map((name) => headers[name]), /[?&]key=([^&]*)/.exec(url)?.[1]];
    const secrets = new Set(parts.flatMap((part) => (part ? String(part).replace(/^bearer +/i, "") : [])));
    if (secrets.size === 0) return ANONYMOUS;
    const digest = hash("sha256", [...secrets].join("\n"), "base64");
    const label = labels.get(digest) ?? randomBytes(4).toString("hex");
    labels.set(digest, label);
    return label;
  };
}
