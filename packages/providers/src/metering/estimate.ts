import { BOUNDS, isJsonObject } from "@turngate/contracts";
import { decompress } from "../decompress.ts";
import type { Body, Dialect } from "../dialects/dialect.ts";
import type { HeaderValues } from "../replies/header-values.ts";

/** The most that a body is decompressed to, and that the gateway holds of one. */
export const BODY_BYTES = 32 * 2 ** 20;
const BYTES_PER_TOKEN = 4;
/** For each image, sound or file, whose encoded length says little about its cost. */
const MEDIA_TOKENS = 1000;
const DATA_URL = /^data:[^,]{0,200};base64,/;
const BASE64 = /^[A-Za-z\d+/\r\n]{256}/;
const MEDIA_KEYS = new Set([
  "data",
  "images",
  "init_images",
  "file_data",
  "encrypted_content",
  "signature",
  "thoughtSignature",
]);
/** Clients move their cache marks, and rewrap a message's text to carry one, between the calls of a conversation. */
const MARKUP_KEYS = new Set(["model", "type", "cache_control", "previous_response_id"]);
const MODEL = new RegExp(`^(?!\\.\\.?$)[^\\p{Cc}\\p{Cs}]{1,${BOUNDS.nameLength}}$`, "u");
const MODEL_PART = /^name="?model"?\r\n(?:[^\r\n]+\r\n)*\r\n([^\r\n]*)\r\n/;

/** A call as it is sent upstream. */
export interface Call {
  dialect: Dialect;
  path: string;
  headers: HeaderValues;
  bytes: Buffer;
}

export interface ReadCall {
  model: string | undefined;
  /** The body, if it is a JSON object. */
  body: Body | undefined;
  /** False if the body may name a model that could not be found in it. */
  isRead: boolean;
  /** The guess for a body that is no JSON object. */
  opaqueTokens: number;
}

function parse(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString().replace(/^\ufeff/, ""));
  } catch {
    return undefined;
  }
}

/** Guesses a value's tokens, and shows `onText` each text in it. Keeps its own stack, since the caller chooses the depth. */
export function tokensIn(rootKey: string, root: unknown, onText: (text: string) => void): number {
  let tokens = 0;
  const pending: [string, unknown][] = [[rootKey, root]];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [key, value] = next;
    if (MARKUP_KEYS.has(key)) continue;
    if (Array.isArray(value)) for (const item of value) pending.push([key, item]);
    else if (isJsonObject(value)) for (const entry of Object.entries(value)) pending.push(entry);
    else if (typeof value === "number" && (key === "input" || key === "prompt")) tokens += 1;
    else if (typeof value === "string") {
      const isMedia = DATA_URL.test(value) || (MEDIA_KEYS.has(key) && BASE64.test(value));
      tokens += isMedia ? MEDIA_TOKENS : Buffer.byteLength(value) / BYTES_PER_TOKEN;
      onText(value);
    }
  }
  return tokens;
}

function modelInForm(bytes: Buffer): string | undefined {
  const at = Math.max(bytes.indexOf('; name="model"\r\n'), bytes.indexOf("; name=model\r\n"));
  return at < 0 ? undefined : MODEL_PART.exec(bytes.toString("utf8", at + 2, at + 2048))?.[1];
}

function modelInPath({ dialect, path }: Call): string | undefined {
  try {
    return dialect.modelInPath?.exec(decodeURIComponent(path.split("?", 1)[0] ?? "").replace(/\/$/, ""))?.[1];
  } catch {
    return undefined;
  }
}

/** A body that cannot be read is judged by its size. */
export function readCall(call: Call): ReadCall {
  const { headers } = call;
  const bytes = decompress(call.bytes, headers["content-encoding"], BODY_BYTES);
  const type = headers["content-type"] ?? "";
  const isForm = /^multipart\//i.test(type);
  const isMedia = isForm || /^(audio|image|video)\//i.test(type);
  const parsed = isMedia ? undefined : parse(bytes);
  const body = isJsonObject(parsed) ? parsed : undefined;
  const names = [modelInPath(call), isForm ? modelInForm(bytes) : body?.model];
  const model = names.find((name): name is string => typeof name === "string" && MODEL.test(name));
  const isRead = isForm ? bytes.includes("form-data") : isMedia || body !== undefined || bytes.length === 0;
  return { model, body, isRead, opaqueTokens: isMedia ? MEDIA_TOKENS : Math.ceil(bytes.length / BYTES_PER_TOKEN) };
}
