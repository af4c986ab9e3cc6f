import type { UpstreamReply } from "./channel.ts";

/** Of a refusal, which is kept whole until it is known whether the caller gets it. */
const REFUSAL_BYTES = 256 * 1024;
const REFUSAL_TIMEOUT_MS = 10_000;

/** `undefined` if the body is too large, too slow or cut short. */
export async function readRefusal(reply: UpstreamReply): Promise<Buffer | undefined> {
  const timer = setTimeout(() => reply.discard(), REFUSAL_TIMEOUT_MS);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of reply.chunks()) {
      size += chunk.length;
      if (size > REFUSAL_BYTES) return undefined;
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
