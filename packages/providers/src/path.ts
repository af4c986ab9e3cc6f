import { TurngateError } from "@turngate/contracts";

const MOST_DECODINGS = 4;

export function badPath(problem: string): TurngateError {
  return new TurngateError("invalid_request", `The path ${problem}: send the provider's path plainly`);
}

/** The most that any server could make of a path: decoded again and again, in one case, with plain separators. */
export function canonicalPath(path: string): string {
  let text = path;
  for (let round = 0; /%[\da-f]{2}/i.test(text); round++) {
    if (round === MOST_DECODINGS) throw badPath("is percent-encoded over and over");
    text = text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  }
  if (/[?#]|[^ -~\x80-\uffff]/.test(text)) throw badPath('holds "?", "#" or a control character');
  const segments = text.split(/[/\\]/).map((segment) => (segment.split(";", 1)[0] ?? "").trim());
  if (segments.some((segment) => /^\.[. ]*$/.test(segment))) throw badPath('holds a "." or ".." segment');
  return `/${segments.filter((segment) => segment !== "").join("/")}`.toLowerCase();
}
