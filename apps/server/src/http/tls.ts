import { readFile } from "node:fs/promises";
import type { Server as HttpServer } from "node:http";
import type { Socket } from "node:net";
import { createServer, type Server } from "node:tls";
import { isLoopback, messageOf } from "@turngate/contracts";
import { invalid } from "@turngate/contracts/schemas";

const HANDSHAKE_TIMEOUT_MS = 10_000;

export interface TlsOptions {
  /** The paths of the certificate, followed by its chain, and of its key, both in PEM form. */
  cert?: string;
  key?: string;
  /** Default: 7718. 0 takes a free port. */
  port?: number;
}

/** Callers send a token with each request, so plain HTTP stays on loopback unless the operator chose otherwise. */
export function checkExposure(address: string, tls: TlsOptions | undefined, plainHttp: boolean): void {
  if (tls !== undefined || plainHttp || isLoopback(address)) return;
  throw invalid(
    ["listen"],
    `on ${address} would have tokens cross the network in clear: add --tls-cert and --tls-key, or --plain-http on a network that you trust`,
  );
}

function readPem(name: "cert" | "key", path: string | undefined): Promise<Buffer> {
  if (path === undefined) throw invalid(["tls", name], "is missing: give both --tls-cert and --tls-key");
  return readFile(path).catch((cause: NodeJS.ErrnoException) => {
    // The system's message quotes the path, which by mistake may be the key itself.
    throw invalid(["tls", name], `names no file that can be read (${cause.code})`);
  });
}

/** Hands each connection, decrypted, to `node`, which so keeps one set of limits for both ports. */
export async function tlsFrontOf(node: HttpServer, tls: TlsOptions): Promise<{ front: Server; dropAll(): void }> {
  const [cert, key] = [await readPem("cert", tls.cert), await readPem("key", tls.key)];
  let front: Server;
  try {
    front = createServer({ cert, key, noDelay: true, handshakeTimeout: HANDSHAKE_TIMEOUT_MS });
  } catch (cause) {
    throw invalid(["tls"], `needs a certificate and its own unencrypted key, in PEM form (${messageOf(cause)})`);
  }
  const sockets = new Set<Socket>();
  front.maxConnections = node.maxConnections;
  front.on("connection", (socket: Socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));
  front.on("secureConnection", (socket) => node.emit("connection", socket));
  front.on("tlsClientError", (_, socket) => socket.destroy());
  return {
    front,
    dropAll(): void {
      for (const socket of sockets) socket.destroy();
    },
  };
}
