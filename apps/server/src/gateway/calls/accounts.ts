import { hash, randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { Recent } from "../../recent.ts";

export const CREDENTIAL_HEADERS = ["authorization", "x-api-key", "api-key", "x-goog-api-key", "chatgpt-account-id"];

/** The account of calls that carry no credential. */
export const ANONYMOUS = "anonymous";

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
