import { UsageError } from "../arguments.ts";

/** A byte order mark decides. Without one, UTF-16 shows as a zero beside the first character. */
export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return "utf-8";
}

/** Text with "\n" line ends and no byte order mark. A legacy code page is refused, since it could only be guessed. */
export function decodeText(bytes: Uint8Array, fileName: string): string {
  const text = new TextDecoder(encodingOf(bytes))
    .decode(bytes)
    .replace(/\r+\n|\r/g, "\n")
    .replace(/^\ufeff+/gm, "");
  const damaged = text.split("\n").findIndex((line) => line.includes("\ufffd") || line.includes("\0"));
  if (damaged !== -1) {
    throw new UsageError(`${fileName}, line ${damaged + 1}: this is not UTF-8 or UTF-16 text. Save the file as UTF-8.`);
  }
  return text;
}
