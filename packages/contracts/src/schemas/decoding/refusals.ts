import { TurngateError } from "../../errors.ts";

const SHOWN_LENGTH = 40;

/** A user's text, cut short and with nothing left that a terminal or a log would act on. */
function printable(text: string, length: number): string {
  const cut = text.length > length ? `${text.slice(0, length)}…` : text;
  return cut.replace(
    /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A user's value, fit for a one-line message. */
export function show(value: unknown): string {
  if (typeof value === "string") return `"${printable(value, SHOWN_LENGTH)}"`;
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object") return value === null ? "null" : "an object";
  if (typeof value === "number" || typeof value === "boolean" || value === undefined) return String(value);
  return `a ${typeof value}`;
}

export type Path = readonly (string | number)[];

function fieldOf(path: Path): string {
  return path.map((key) => printable(String(key), SHOWN_LENGTH)).join(".");
}

/** `complaint` continues a sentence that begins with the field. */
export function invalid(path: Path, complaint: string): TurngateError {
  if (path.length === 0) return new TurngateError("invalid_request", `The input ${complaint}`);
  const field = fieldOf(path);
  return new TurngateError("invalid_request", `${printable(field, 200)} ${complaint}`, { field });
}

export function unknownField(path: Path, key: string, known: readonly string[]): TurngateError {
  const bare = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");
  const wanted = bare(key);
  const near =
    known.find((name) => bare(name) === wanted) ??
    known.find((name) => wanted.length >= 3 && bare(name).startsWith(wanted));
  let fix = known.length === 0 ? "this call takes none" : `use one of ${known.join(", ")}`;
  if (near !== undefined) fix = `did you mean ${near}?`;
  return invalid([...path, key === "" ? '""' : key], `is not a known field: ${fix}`);
}
