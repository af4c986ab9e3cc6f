import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const USAGE = '{"usage":{"prompt_tokens":7,"completion_tokens":5}}';
export const POST = { method: "POST", body: '{"model":"m"}', headers: { authorization: "Bearer made-up" } };

export const beginStream = (response: ServerResponse): boolean =>
  response.writeHead(200, { "content-type": "text/event-stream" }).write("data: {}\n\n");

/** A provider on loopback. `handle` gets each call's response and its number, from 1. */
export async function provide(handle: (response: ServerResponse, number: number) => unknown) {
  const seen: { url?: string; headers: IncomingHttpHeaders; body: string; response: ServerResponse }[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    handle(response, seen.push({ url: request.url, headers: request.headers, body, response }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const base = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return { base, url: `${base}/v1/chat/completions`, seen, close };
}
