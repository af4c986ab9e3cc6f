import type { IncomingMessage } from "node:http";
import { formatBytes, TurngateError } from "@turngate/contracts";
import { BODY_BYTES } from "@turngate/providers";

const NO_BYTES = Buffer.alloc(0);

export interface HeldBody {
  bytes: Buffer;
  /** Empties `bytes` and gives their room back. May be repeated. */
  release(): void;
}

function tooLarge(): TurngateError {
  return new TurngateError("too_large", `The body is over ${formatBytes(BODY_BYTES)}: send less`);
}

/** Reads bodies at once, since the server drops a request that stays unread, and bounds their total. */
export function makeBodyHolder(totalBytes: number): (request: IncomingMessage) => Promise<HeldBody> {
  let heldBytes = 0;
  const noRoom = (): TurngateError =>
    new TurngateError(
      "queue_full",
      `Waiting calls fill the ${formatBytes(totalBytes)} kept for bodies: try again later`,
    );

  return (request) =>
    new Promise((resolve, reject) => {
      if (Number(request.headers["content-length"]) > BODY_BYTES) throw tooLarge();
      const chunks: Buffer[] = [];
      let size = 0;
      const body: HeldBody = {
        bytes: NO_BYTES,
        release(): void {
          heldBytes -= size;
          size = 0;
          body.bytes = NO_BYTES;
        },
      };
      const stop = (): void => void request.off("data", collect).off("end", complete).off("close", cutShort);
      const fail = (error: TurngateError): void => {
        stop();
        body.release();
        reject(error);
      };
      const cutShort = (): void => fail(new TurngateError("invalid_request", "The body was cut short"));
      const collect = (chunk: Buffer): void => {
        size += chunk.length;
        heldBytes += chunk.length;
        chunks.push(chunk);
        if (size > BODY_BYTES) fail(tooLarge());
        else if (heldBytes > totalBytes) fail(noRoom());
      };
      const complete = (): void => {
        stop();
        body.bytes = Buffer.concat(chunks.splice(0));
        resolve(body);
      };
      if (request.destroyed) cutShort();
      else request.on("data", collect).on("end", complete).on("close", cutShort);
    });
}
