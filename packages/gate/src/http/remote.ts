import type { Transport } from "@turngate/contracts";
import { createGate } from "../gate.ts";
import { checkOptions } from "../options.ts";
import type { ConnectOptions, Gate, Send } from "../types.ts";
import { createLocator } from "./discovery.ts";
import { sendDirectly } from "./send.ts";
import { createHttpTransport } from "./transport.ts";

const isText = (value: unknown): boolean => typeof value === "string" && value !== "";

/** `connectGate`, with the HTTP client passed in. `adapt` stands between the gate and the server. */
export async function createRemoteGate(
  options: ConnectOptions,
  send: Send,
  adapt: (transport: Transport) => Transport = (transport) => transport,
): Promise<Gate> {
  checkOptions(options, {
    url: [isText, "the server's address, as a string"],
    token: [isText, "the text of operator.token or client.token"],
    dataDir: [isText, "the path of a directory"],
    plainHttp: [(value) => typeof value === "boolean", "true or false"],
    reconnectMs: [(value) => typeof value === "number" && value >= 0, "a number of milliseconds, 0 or more"],
  });
  const closed = new AbortController();
  const locator = createLocator(options);
  const transport = createHttpTransport(locator, send, closed.signal);
  // The gate would wait out an outage, where a missing server should be reported at once.
  await transport.call("status", {});
  return createGate(adapt(transport), {
    mayReorder: true,
    reconnectMs: options.reconnectMs,
    // With the operator's token, a key thus has the label that the gateway gives it.
    labelSecret: () => locator.find().token,
    onClose: async () => closed.abort(),
  });
}

/**
 * Connects to a server: the one that `options` name, else the environment's, else the local one.
 * Rejects at once with `unreachable` if none answers, `unauthorized` if it refuses the token, and
 * `server_outdated` if it is of an earlier release. Close it when done.
 */
export function connectGate(options: ConnectOptions = {}): Promise<Gate> {
  return createRemoteGate(options, sendDirectly);
}
