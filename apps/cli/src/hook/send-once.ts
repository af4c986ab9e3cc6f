import { API_VERSION_HEADER } from "@turngate/contracts";
import type { Send } from "@turngate/gate";
import { ofCurrentVersion, type Reply, sendDirectly } from "@turngate/gate/send";

type Request = Parameters<Send>[0];

const END_OF_HEAD = "\r\n\r\n";
const MAX_HEAD_BYTES = 16_384;

/** What `node:http` throws for a connection that ends too soon, so that the caller treats both alike. */
export const hangUp = (): Error => Object.assign(new Error("socket hang up"), { code: "ECONNRESET" });

/** In HTTP/1.0 a reply's body is all that follows its head, until the server closes the connection. */
async function sendOverSocket({ method, url, headers, body = "", signal }: Request): Promise<Reply> {
  const { host, hostname, port, pathname } = new URL(url);
  const socket = process.getBuiltinModule("node:net").connect(Number(port), hostname);
  const fields = Object.entries({ ...headers, host, "content-length": Buffer.byteLength(body) });
  const lines = [`${method} ${pathname} HTTP/1.0`, ...fields.map(([name, value]) => `${name}: ${value}`)];
  socket.write(lines.join("\r\n") + END_OF_HEAD + body);
  signal?.addEventListener("abort", () => socket.destroy(signal.reason));

  const chunks = socket[Symbol.asyncIterator]();
  const next = async (): Promise<Buffer> => {
    const { done, value } = await chunks.next();
    if (done) throw hangUp();
    return value;
  };
  let start = await next();
  while (!start.includes(END_OF_HEAD) && start.length < MAX_HEAD_BYTES) start = Buffer.concat([start, await next()]);
  const headLength = Math.max(start.indexOf(END_OF_HEAD), 0);
  const head = start.toString("latin1", 0, headLength);
  async function* rest(): AsyncGenerator<Uint8Array, void> {
    try {
      yield start.subarray(headLength + END_OF_HEAD.length);
      yield* chunks;
    } finally {
      socket.destroy();
    }
  }
  return {
    status: Number(head.split(" ", 2)[1]),
    apiVersion: Number(new RegExp(`^${API_VERSION_HEADER}: *(\\d+)`, "im").exec(head)?.[1]),
    body: rest(),
    discard: () => void socket.destroy(),
  };
}

/** For a process that makes one call. Loading `node:http` would take longer than a call to this machine's server does. */
export const sendOnce: Send = async (request) =>
  request.url.startsWith("http://127.0.0.1:")
    ? ofCurrentVersion(request, await sendOverSocket(request))
    : sendDirectly(request);
