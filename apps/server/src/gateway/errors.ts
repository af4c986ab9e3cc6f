import type { ServerResponse } from "node:http";
import { errorReply, type Failure, guessDialect } from "@turngate/providers";
import { sendRefusal } from "../http/replies.ts";

/** Answers in the form of the API that the call seems to be for. A reply that has begun is cut off instead. */
export function sendError(response: ServerResponse, failure: Failure): void {
  if (response.headersSent || response.destroyed) {
    response.destroy();
    return;
  }
  const { url = "", headers } = response.req;
  const path = url.split("?", 1)[0]?.replace(/^\/gateway\/[^/]*/, "") ?? "";
  const reply = errorReply(guessDialect(path, headers), headers, failure);
  sendRefusal(response, reply.status, reply.headers, reply.bytes.toString());
}
