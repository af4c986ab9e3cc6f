import { createReadStream, statSync } from "node:fs";
import { messageOf } from "@turngate/contracts";
import { UsageError } from "../arguments.ts";
import { encodingOf } from "../config/decode-text.ts";

/** In UTF-8 this many characters still fit in one argument on Linux. */
const LONGEST_LINE = 32_768;

/** A bullet, with the box of an open task, or a rule. Left on, most commands would take the line for an option. */
const MARKDOWN_MARK = /^([-*+]\s+(\[ \]\s+)?|-{3,}$)/;

export interface Line {
  /** Its place in the file, from 1. */
  number: number;
  text: string;
}

async function* decode(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string, void> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let head: Uint8Array = new Uint8Array();
  for await (const chunk of chunks) {
    if (decoder) {
      yield decoder.decode(chunk, { stream: true });
      continue;
    }
    head = Buffer.concat([head, chunk]);
    if (head.length < 2) continue;
    decoder = new TextDecoder(encodingOf(head));
    yield decoder.decode(head, { stream: true });
  }
  yield decoder ? decoder.decode() : new TextDecoder().decode(head);
}

/** The items of a list, as its bytes arrive. */
export async function* parseList(
  chunks: AsyncIterable<Uint8Array>,
  name: string,
  verbatim: boolean,
): AsyncGenerator<Line, void> {
  let number = 0;
  const checkLength = (line: string): void => {
    if (line.length <= LONGEST_LINE) return;
    throw new UsageError(`${name}, line ${number + 1}: over ${LONGEST_LINE} characters. Put one item on each line.`);
  };
  function* itemsOf(lines: string[]): Generator<Line, void> {
    for (const line of lines) {
      checkLength(line);
      number++;
      // Trimming also drops the byte order marks that joined files leave inside a list.
      const text = verbatim ? line : line.trim().replace(MARKDOWN_MARK, "");
      if (!verbatim && (text === "" || text === "\x1a" || text.startsWith("#"))) continue;
      if (text.includes("\ufffd") || text.includes("\0")) {
        throw new UsageError(`${name}, line ${number}: this is not UTF-8 or UTF-16 text. Save the list as UTF-8.`);
      }
      yield { number, text };
    }
  }
  let partial = "";
  for await (const text of decode(chunks)) {
    // A carriage return at the end may be half of a line end.
    const lines = (partial + text).split(/\r{0,2}\n|\r(?!\r?$)/);
    partial = lines.pop() ?? "";
    yield* itemsOf(lines);
    checkLength(partial);
  }
  if (partial !== "") yield* itemsOf([partial.replace(/\r+$/, "")]);
}

/** `-` is standard input. */
export async function* readList(path: string, verbatim: boolean): AsyncGenerator<Line, void> {
  const name = path === "-" ? "Standard input" : path;
  try {
    yield* parseList(path === "-" ? process.stdin : createReadStream(path), name, verbatim);
  } catch (error) {
    throw error instanceof UsageError ? error : new UsageError(`${name} cannot be read: ${messageOf(error)}`);
  }
}

/** Reads a file through, so that a damaged one is refused before any job runs. A pipe has no count. */
export async function countList(path: string, verbatim: boolean): Promise<number | undefined> {
  if (path === "-") return undefined;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined || stats.isDirectory()) {
    throw new UsageError(`${path}: no such file. Name a list with one item on each line, or - for standard input.`);
  }
  if (!stats.isFile() || path.startsWith("/dev/")) return undefined;
  let count = 0;
  for await (const _ of readList(path, verbatim)) count++;
  return count;
}
