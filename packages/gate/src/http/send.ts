import type { Agent } from "node:http";
import { API_VERSION, API_VERSION_HEADER, TurngateError } from "@turngate/contracts";
import type { Send } from "../types.ts";

/** As Node's global agent has them, except that `NODE_TLS_REJECT_UNAUTHORIZED`, set for some other host, has no say. */
const AGENT_OPTIONS = { keepAlive: true, timeout: 5000, rejectUnauthorized: true };
const agents = new Map<string, Agent>();

type Request = Parameters<Send>[0];

export interface Reply extends Awaited<ReturnType<Send>> {
  apiVersion: number;
  /** Hangs up without reading the body. */
  discard(): void;
}

async function* chunksOf(response: Response): AsyncGenerator<Uint8Array, void> {
  if (response.body) yield* response.body;
}

async function sendWithFetch({ url, ...init }: Request): Promise<Reply> {
  const response = await fetch(url, { ...init, redirect: "manual" });
  return {
    status: response.status,
    body: chunksOf(response),
    apiVersion: Number(response.headers.get(API_VERSION_HEADER)),
    discard: () => void response.body?.cancel().catch(() => undefined),
  };
}

/**
 * Goes straight to the server, on agents of its own. `fetch` and the global agents would hand the token to whatever
 * proxy the program or `NODE_USE_ENV_PROXY` has set up, and `fetch` adds half again to the memory of a waiting `run`.
 * Only a runtime without `node:http` uses it.
 */
export function sendToAnyVersion(request: Request): Promise<Reply> {
  const { method, url, headers, body, signal } = request;
  const name = url.startsWith("https:") ? "node:https" : "node:http";
  const client = globalThis.process?.getBuiltinModule?.(name);
  if (client === undefined) return sendWithFetch(request);
  const agent = agents.get(name) ?? new client.Agent(AGENT_OPTIONS);
  agents.set(name, agent);
  return new Promise((resolve, reject) => {
    client
      .request(url, { method, headers, signal, agent }, (reply) =>
        resolve({
          status: reply.statusCode ?? 0,
          body: reply,
          apiVersion: Number(reply.headers[API_VERSION_HEADER]),
          discard: () => void reply.destroy(),
        }),
      )
      .on("error", reject)
      .end(body);
  });
}

/** Refuses the reply of a server that is older than this client, so that nothing else has to allow for one. */
export function ofCurrentVersion(request: Request, reply: Reply): Reply {
  // An error may be a proxy's or another program's, and then says nothing of the server's version.
  const mayBeForeign = reply.status >= 500 || reply.status === 401 || reply.status === 403;
  if (reply.apiVersion >= API_VERSION || mayBeForeign) return reply;
  reply.discard();
  throw new TurngateError(
    "server_outdated",
    `The server at ${new URL(request.url).origin} is an older turngate, or another program. To upgrade it, run \`turngate stop\` on its machine, and start it again from this release; the queue is kept`,
  );
}

export const sendDirectly: Send = async (request) => ofCurrentVersion(request, await sendToAnyVersion(request));
