import type { IncomingMessage, ServerResponse } from "node:http";
import { TurngateError } from "@turngate/contracts";
import { headersForCaller } from "./headers.ts";

/**
 * Sends a reply on, unchanged and no faster than the caller reads. Resolves to whether it came whole.
 * One that was cut short is cut short for the caller too, and never looks complete.
 */
export async function relay(
  reply: IncomingMessage,
  response: ServerResponse,
  copy?: (chunk: Buffer) => void,
): Promise<boolean> {
  const status = reply.statusCode ?? 0;
  if (status < 200) {
    reply.destroy();
    throw new TurngateError("unreachable", `The upstream answered with status ${status}: check its address`);
  }
  response.writeHead(status, headersForCaller(reply));
  // The head goes at once, in one write with whatever is at hand, and before any time is spent on the copy.
  const first: Buffer | null = reply.read();
  response.cork();
  if (first === null) response.flushHeaders();
  else response.write(first);
  response.uncork();
  if (first !== null) copy?.(first);
  return new Promise((resolve) => {
    const end = (): void => {
      if (!reply.readableEnded) response.destroy();
      resolve(reply.readableEnded);
    };
    if (reply.destroyed) return end();
    reply.pipe(response);
    if (copy !== undefined) reply.on("data", copy);
    reply.on("end", end).on("close", end);
  });
}
