import { Transform } from "node:stream";
import {
  brotliDecompressSync,
  constants,
  createBrotliDecompress,
  createUnzip,
  inflateRawSync,
  unzipSync,
} from "node:zlib";
import { Decompress } from "fzstd";

/** HTTP allows a zstd window of 8 MiB, but a body that is compressed in one piece is its own window. */
const WINDOW_BYTES = 32 * 2 ** 20;
/** The library shifts its whole window after each block, however small, so this bounds the time that one body takes. */
const SHIFTED_BYTES = 8 * 2 ** 30;
const MOST_ENCODINGS = 3;

function zstdDecoder(onData: (chunk: Uint8Array) => void): Decompress {
  let shifted = 0;
  const decoder = new Decompress((chunk) => {
    // The library takes no bound on the window, and shows it only in its private state.
    const window = (decoder as unknown as { s?: { w?: Uint8Array } }).s?.w?.length ?? 0;
    shifted += window;
    if (window > WINDOW_BYTES || shifted > SHIFTED_BYTES) throw new Error("The zstd window is too large");
    onData(chunk);
  });
  return decoder;
}

function unzstd(bytes: Buffer, maxBytes: number): Buffer {
  const chunks: Uint8Array[] = [];
  let size = 0;
  zstdDecoder((chunk) => {
    size += chunk.length;
    if (size > maxBytes) throw new Error("The body is too large");
    chunks.push(chunk);
  }).push(bytes, true);
  return Buffer.concat(chunks);
}

function decode(bytes: Buffer, encoding: string, maxOutputLength: number): Buffer {
  if (encoding === "identity") return bytes;
  if (encoding === "zstd") return unzstd(bytes, maxOutputLength);
  if (encoding === "br") return brotliDecompressSync(bytes, { maxOutputLength });
  // Some clients send `deflate` without zlib's header, whose low four bits are 8.
  const isBare = encoding === "deflate" && (bytes[0] ?? 0) % 16 !== 8;
  return (isBare ? inflateRawSync : unzipSync)(bytes, { maxOutputLength });
}

/** A body without its `Content-Encoding`. One that is damaged, or would pass `maxBytes`, is given as it came. */
export function decompress(bytes: Buffer, encoding: string | undefined, maxBytes: number): Buffer {
  const encodings = encoding?.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (encodings.length > MOST_ENCODINGS) return bytes;
  try {
    return encodings.reduceRight((inner, name) => decode(inner, name, maxBytes), bytes);
  } catch {
    return bytes;
  }
}

function createUnzstd(): Transform {
  const decoder = zstdDecoder((chunk) => {
    if (stream.destroyed) throw new Error("The reader has stopped");
    stream.push(Buffer.from(chunk));
  });
  const feed = (chunk: Uint8Array, isLast: boolean, done: (error?: Error) => void): void => {
    try {
      decoder.push(chunk, isLast);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
  const stream = new Transform({
    transform: (chunk, _encoding, done) => feed(chunk, false, done),
    flush: (done) => feed(new Uint8Array(), true, done),
  });
  return stream;
}

/** Decompresses a body as it arrives. `undefined` for one that is plain, or in an unknown encoding. */
export function decoderFor(encoding = ""): Transform | undefined {
  // By default zlib takes a body that was cut short for an error, and drops what its last chunk held.
  if (/^(x-gzip|gzip|deflate)$/i.test(encoding)) return createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  if (/^zstd$/i.test(encoding)) return createUnzstd();
  return /^br$/i.test(encoding) ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH }) : undefined;
}
