import { decompress } from "../decompress.ts";
import type { HeaderValues } from "./header-values.ts";
import type { Fields } from "./json-scanner.ts";

/** What a provider answered. */
export interface Reply {
  status: number;
  headers: HeaderValues;
  /** An error's bytes as they came, or the `ERROR_FIELDS` that a reader found in a reply that was relayed. */
  body?: Buffer | Fields | undefined;
}

/** Present only in an error. */
const SIGNS = ["error", "error.type", "error.code", "error.status", "error.message", "response.error.code"];
/** Part of an error, but also of some good replies. */
const DETAILS = ["code", "message", "error.details.error_code", "response.error.message"];
export const ERROR_FIELDS = [...SIGNS, ...DETAILS, "type", "object"];

const TEXT_LENGTH = 16 * 1024;
const DECODED_BYTES = 2 ** 20;

export function holdsError(fields: Fields): boolean {
  return fields.get("type") === "error" || fields.get("object") === "error" || SIGNS.some((path) => fields.get(path));
}

/**
 * An error as one line of text, without quotes or escapes. It is searched and not parsed, because routers wrap a
 * provider's JSON in strings of their own, and proxies answer in plain text.
 */
export function errorText({ headers, body }: Reply): string {
  if (body === undefined) return "";
  const text = Buffer.isBuffer(body)
    ? decompress(body, headers["content-encoding"], DECODED_BYTES).toString("utf8", 0, TEXT_LENGTH)
    : [...SIGNS, ...DETAILS].flatMap((path) => (body.has(path) ? `${path}: ${body.get(path)}` : [])).join(", ");
  return text.replace(/\\{1,8}[nrt]|[\s\\"'`]/g, " ").replace(/ +(:)?/g, (_, colon) => colon ?? " ");
}
