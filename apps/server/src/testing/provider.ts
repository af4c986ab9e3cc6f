import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { serve } from "./harness.ts";

export const CHAT = "/v1/chat/completions";
export const USAGE = { usage: { prompt_tokens: 7, completion_tokens: 5 } };

export const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

export function answer(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** A server whose provider `p` is a loopback upstream that answers with `handle(response, call, number)`. */
export async function serveGateway(handle, { provider = {}, basePath = "", pools = {}, ...options } = {}) {
  const seen = [];
  const upstream = createServer(async (incoming, response) => {
    const body = await buffer(incoming).catch(() => Buffer.alloc(0));
    const call = { url: incoming.url, headers: incoming.headers, body, response, port: incoming.socket.remotePort };
    handle(response, call, seen.push(call));
  });
  await once(upstream.listen(0, "127.0.0.1"), "listening");
  const stopUpstream = () => upstream.close().closeAllConnections();
  onTestFinished(stopUpstream);
  const upstreamUrl = `http://127.0.0.1:${upstream.address().port}`;
  const settings = { providers: { p: { upstream: upstreamUrl + basePath, ...provider } }, pools };
  const server = await serve({ settings, ...options });

  const open = (path, body = { model: "m" }, headers = {}, method = "POST") => {
    const sent = request({
      host: "127.0.0.1",
      port: server.port,
      path: `/gateway/p${path}`,
      method,
      headers,
      agent: false,
    });
    sent.on("error", () => undefined);
    return sent.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  };
  const read = async (sent) => {
    const [reply] = await once(sent, "response");
    const bytes = await buffer(reply);
    return { status: reply.statusCode, headers: reply.headers, bytes, json: () => JSON.parse(bytes.toString()) };
  };
  const turns = async (state) => (await server.client("GET", `/v1/turns?limit=1000&state=${state}`)).body.turns;
  const reach = (state, count) =>
    eventually(async () => {
      const found = await turns(state);
      if (found.length !== count) throw new Error(`${found.length} turns are ${state}, not ${count}`);
      return found;
    });
  const cooldowns = async () => (await server.client("GET", "/v1/cooldowns")).body.cooldowns;
  const call = (...input) => read(open(...input));
  return { ...server, seen, upstreamUrl, stopUpstream, open, read, call, turns, reach, cooldowns };
}
