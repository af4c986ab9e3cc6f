import { finished } from "node:stream/promises";
import { decoderFor } from "../decompress.ts";
import type { HeaderValues } from "./header-values.ts";
import { type Fields, JsonScanner } from "./json-scanner.ts";

const DATA = Buffer.from("data:");
const BINARY = /^(audio|image|video)\/|^application\/octet-stream/i;
const CR = 0x0d;
const LF = 0x0a;
/** Past either bound a compressed reply goes on unread, and its call keeps the estimate. */
const UNDECODED_BYTES = 8 * 2 ** 20;
const DECODED_BYTES = 256 * 2 ** 20;

export interface ReplyReader {
  write(chunk: Uint8Array): void;
  /** What was found, even if the reply was cut short. Never rejects. */
  end(): Promise<Fields>;
}

/** Hands the scanner the data lines of server-sent events. */
function eventSink(scanner: JsonScanner): (chunk: Uint8Array) => void {
  let column = 0;
  let isData = true;
  let previous = 0;
  return (chunk) => {
    for (const byte of chunk) {
      if (byte === CR || byte === LF) {
        if (column === 0 && !(byte === LF && previous === CR)) scanner.reset();
        column = 0;
        isData = true;
      } else if (column < DATA.length) {
        if (byte !== DATA[column++]) isData = false;
      } else if (isData) scanner.push(byte);
      previous = byte;
    }
  };
}

function documentSink(scanner: JsonScanner): (chunk: Uint8Array) => void {
  return (chunk) => {
    for (const byte of chunk) scanner.push(byte);
  };
}

/** Reads the wanted fields from a copy of a reply: JSON, JSON lines or server-sent events, compressed or not. */
export function makeReplyReader(headers: HeaderValues, wanted: readonly string[]): ReplyReader {
  const scanner = new JsonScanner(wanted);
  if (BINARY.test(headers["content-type"] ?? "")) return { write: () => undefined, end: async () => scanner.fields };
  const sink = /^text\/event-stream/i.test(headers["content-type"] ?? "") ? eventSink(scanner) : documentSink(scanner);
  const decoder = decoderFor(headers["content-encoding"]);
  if (decoder === undefined) return { write: sink, end: async () => scanner.fields };

  let decodedBytes = 0;
  decoder.on("data", (chunk: Uint8Array) => {
    decodedBytes += chunk.length;
    if (decodedBytes > DECODED_BYTES) decoder.destroy();
    else sink(chunk);
  });
  const done = finished(decoder).catch((cause: NodeJS.ErrnoException) => {
    // zlib found damage. What came out before it depends on how the reply was cut, and cannot be trusted.
    if (cause.errno !== undefined) scanner.fields.clear();
  });
  return {
    write(chunk: Uint8Array): void {
      if (decoder.writableLength > UNDECODED_BYTES) decoder.destroy();
      if (!decoder.destroyed) decoder.write(chunk);
    },
    async end(): Promise<Fields> {
      decoder.end();
      await done;
      return scanner.fields;
    },
  };
}
