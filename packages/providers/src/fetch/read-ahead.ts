import { once } from "node:events";
import { PassThrough } from "node:stream";
import { setImmediate as nextTick } from "node:timers/promises";
import { TurngateError } from "@turngate/contracts";

/** So much of a reply is read before its caller asks for it. A shorter one frees its slot whether or not it is read. */
const READ_AHEAD_BYTES = 2 ** 20;

interface Source {
  chunks: AsyncIterable<Uint8Array>;
  /** Aborts when the reply is cut off, for whatever reason. */
  signal: AbortSignal;
  copy(chunk: Uint8Array): void;
  /** Ends the call, since nobody will read on. */
  stop(reason: TurngateError): void;
  /** The caller sees the end of the body only once this has resolved. */
  settled(): Promise<void>;
}

const dropped = new FinalizationRegistry<Source["stop"]>((stop) =>
  stop(new TurngateError("cancelled", "The reply was dropped unread")),
);

/**
 * The body for the caller, and whether the reply came whole. Nothing here may keep `body`, which is how a caller that
 * has dropped it is noticed.
 */
export function readAhead(source: Source): { body: ReadableStream<Uint8Array>; isWhole: Promise<boolean> } {
  const { chunks, signal, copy, stop, settled } = source;
  const buffer = new PassThrough({ readableHighWaterMark: READ_AHEAD_BYTES });
  const buffered: AsyncIterator<Uint8Array> = buffer[Symbol.asyncIterator]();
  let failure: { cause: unknown } | undefined;

  async function fill(): Promise<boolean> {
    try {
      for await (const chunk of chunks) {
        copy(chunk);
        if (!buffer.write(chunk)) await once(buffer, "drain", { signal });
      }
    } catch (cause) {
      failure = { cause: signal.aborted ? signal.reason : cause };
    }
    buffer.end();
    return failure === undefined;
  }

  async function pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    const { done, value } = await buffered.next();
    // Some SDKs stop at the last event and never see the end, so a chunk that came with the end is held back as that is.
    if (!buffer.writableEnded) await nextTick();
    if (signal.aborted || (buffer.writableEnded && buffer.readableLength === 0)) await settled();
    if (signal.aborted) throw signal.reason;
    if (!done) return controller.enqueue(value);
    if (failure !== undefined) throw failure.cause;
    controller.close();
  }

  function cancel(): Promise<void> {
    stop(new TurngateError("cancelled", "The caller cancelled the reply"));
    return settled();
  }

  const body = new ReadableStream<Uint8Array>({ pull, cancel }, { highWaterMark: 0 });
  dropped.register(body, stop);
  return { body, isWhole: fill() };
}
