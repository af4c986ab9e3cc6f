// The rule behind each basic type of ../values.ts.
import { BOUNDS } from "../bounds.ts";
import { formatBytes } from "../text/format.ts";
import type { Schema, Value } from "./schema.ts";

function text(expected: string, json: object, accepts: (text: string) => boolean): Value {
  return {
    kind: "value",
    expected,
    accepts: (value) => typeof value === "string" && accepts(value),
    json: { type: "string", ...json },
  };
}

const NAME = new RegExp(`^[^\\p{Cc}\\p{Cs}]{1,${BOUNDS.nameLength}}$`, "u");

/** In a URL's path, "." and ".." would be resolved away. */
export const Name = text(
  `well-formed text of 1 to ${BOUNDS.nameLength} characters, without control characters, other than "." or ".."`,
  { minLength: 1, maxLength: BOUNDS.nameLength },
  (value) => NAME.test(value) && value !== "." && value !== "..",
);

export const Time = text(
  "a time, as RFC 3339 writes it",
  { format: "date-time" },
  (value) => !Number.isNaN(Date.parse(value)),
);

const UPSTREAM_LENGTH = 2000;

function isUpstream(url: string): boolean {
  if (url.length > UPSTREAM_LENGTH || !/^https?:\/\/[^\s\p{Cc}?#\\]+$/iu.test(url) || !URL.canParse(url)) return false;
  const { username, password } = new URL(url);
  return username === "" && password === "";
}

export const Upstream: Value = {
  ...text(
    "an http or https URL without credentials, query or fragment",
    { format: "uri", maxLength: UPSTREAM_LENGTH },
    isUpstream,
  ),
  // A refused URL may hold a key, which must not reach a log.
  isSecret: true,
};

/** `checkPayload` judges it, since only that can name the part at fault. */
export const Payload: Value = {
  kind: "value",
  expected: `any JSON of at most ${formatBytes(BOUNDS.payloadBytes)} and ${BOUNDS.jsonDepth} levels`,
  accepts: () => true,
  json: {},
};

export function Integer(minimum: number, maximum: number = Number.MAX_SAFE_INTEGER): Value {
  return {
    kind: "value",
    expected: `a whole number from ${minimum} to ${maximum}`,
    accepts: (value) => typeof value === "number" && Number.isInteger(value) && value >= minimum && value <= maximum,
    json: { type: "integer", minimum, maximum },
  };
}

export function Decimal(minimum: number, maximum: number = Number.MAX_SAFE_INTEGER): Value {
  return {
    kind: "value",
    expected: `a number from ${minimum} to ${maximum}`,
    accepts: (value) => typeof value === "number" && value >= minimum && value <= maximum,
    json: { type: "number", minimum, maximum },
  };
}

export function AtMost(length: number, schema: Schema): Schema {
  if (schema.kind === "list") return { ...schema, maxItems: length };
  const pattern = new RegExp(`^.{0,${length}}$`, "su");
  return text(`text of at most ${length} characters`, { maxLength: length }, (value) => pattern.test(value));
}
