import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { isOwnUserAt } from "@turngate/host";

const LOOPBACK = /^(::1$|(::ffff:)?127\.)/;
const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via"];

/** A proxy connects from loopback on behalf of anyone, so a request that admits to being forwarded is not local. */
export function isLocalCaller({ socket, headers }: IncomingMessage): boolean {
  return LOOPBACK.test(socket.remoteAddress ?? "") && !PROXY_HEADERS.some((name) => name in headers);
}

const ownUsers = new WeakMap<Socket, boolean>();

/** A local caller that is the server's own user, or any where the system cannot tell. It asks once for each connection. */
export async function isOwnUser(request: IncomingMessage): Promise<boolean> {
  if (!isLocalCaller(request)) return false;
  const isOwn = ownUsers.get(request.socket) ?? (await isOwnUserAt(request.socket)) ?? true;
  ownUsers.set(request.socket, isOwn);
  return isOwn;
}
