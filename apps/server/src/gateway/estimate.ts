import { brotliDecompressSync, unzipSync } from "node:zlib";
import { BOUNDS, isJsonObject } from "@turngate/contracts";
import type { Dialect } from "./dialects/dialect.ts";
import { BODY_BYTES } from "./held-bodies.ts";

const BYTES_PER_TOKEN = 4;
/** For each image, sound or file, whose encoded length says little about its cost. */
const MEDIA_TOKENS = 1000;
const DATA_URL = /^data:[^,]{0,200};base64,/;
const BASE64 = /^[A-Za-z\d+/\r\n]{256}/;
const MEDIA_KEYS = new Set(["data", "images", "file_data", "encrypted_content", "signature"]);
const MODEL = new RegExp(`^(?!\\.\\.?$)[^\\p{Cc}\\p{Cs}]{1,${BOUNDS.nameLength}}$`, "u");

export interface Estimate {
  model: string | undefined;
  tokens: number;
}

function parse(bytes: Buffer, encoding: string | undefined): unknown {
  try {
    if (encoding === undefined || encoding === "identity") return JSON.parse(bytes.toString());
    const decode = encoding === "br" ? brotliDecompressSync : unzipSync;
    return JSON.parse(decode(bytes, { maxOutputLength: BODY_BYTES }).toString());
  } catch {
    return undefined;
  }
}

/** Keeps its own stack, since the caller chooses how deep the body nests. */
function inputTokens(body: Record<string, unknown>): number {
  let tokens = 0;
  const pending: [string, object][] = [["", body]];
  const visit = (key: string, value: unknown): void => {
    if (typeof value === "object" && value !== null) pending.push([key, value]);
    else if (typeof value === "number" && (key === "input" || key === "prompt")) tokens += 1;
    else if (typeof value === "string" && key !== "model") {
      const isMedia = DATA_URL.test(value) || (MEDIA_KEYS.has(key) && BASE64.test(value));
      tokens += isMedia ? MEDIA_TOKENS : Buffer.byteLength(value) / BYTES_PER_TOKEN;
    }
  };
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [key, value] = next;
    if (Array.isArray(value)) for (const item of value) visit(key, item);
    else for (const [name, item] of Object.entries(value)) visit(name, item);
  }
  return Math.ceil(tokens);
}

/** A body that cannot be read is still a call: it is judged by its size, and the provider says what is wrong. */
export function estimate(dialect: Dialect, bytes: Buffer, encoding?: string): Estimate {
  const body = parse(bytes, encoding?.toLowerCase());
  if (!isJsonObject(body)) return { model: undefined, tokens: Math.ceil(bytes.length / BYTES_PER_TOKEN) };
  const model = typeof body.model === "string" && MODEL.test(body.model) ? body.model : undefined;
  return { model, tokens: inputTokens(body) + dialect.reservedTokens(body) };
}
