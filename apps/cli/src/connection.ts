import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CALLER_HEADERS, isLoopback, ROUTES, type Transport } from "@turngate/contracts";
import { createHttpTransport, createLocator, createRemoteGate, type Gate, sendDirectly } from "@turngate/gate";

/** Someone is waiting at a prompt, so an outage is reported sooner than a library would report it. */
const RECONNECT_MS = 1500;

export const CONNECTION_FLAGS = {
  "data-dir": {
    value: "DIR",
    help: "The server's data directory (or set TURNGATE_DATA_DIR, or TURNGATE_URL and TURNGATE_TOKEN)",
  },
} as const;

/** Says where this command runs, so that the server can refuse an operator's change that an agent makes by accident. */
export const sendAsCommand: typeof sendDirectly = (request) => {
  const turnId = process.env.TURNGATE_TURN_ID?.match(/^[ -~]{1,200}$/)?.[0];
  const caller = { [CALLER_HEADERS.pid]: String(process.pid), ...(turnId && { [CALLER_HEADERS.turnId]: turnId }) };
  return sendDirectly({ ...request, headers: { ...request.headers, ...caller } });
};

interface Connection {
  "data-dir"?: string;
  token?: string;
}

/** With the directory's own token, since a `TURNGATE_TOKEN` in the environment may be for some other server. */
export function asOperatorOf(dataDir: string): Connection {
  return { "data-dir": dataDir, token: readFileSync(join(dataDir, "operator.token"), "utf8") };
}

/** Whether a server's address is on loopback. With none, the server is found through a local data directory. */
export function isLocal(url: string | undefined): boolean {
  return !url || isLoopback(/^(?:https?:\/\/)?(\[.*?\]|[^:/]*)/i.exec(url.trim())?.[1] ?? "");
}

/** A reply tells the server's version only once the call has been carried out, so this read goes before a change. */
export const checkVersion = (transport: Transport): Promise<unknown> => transport.call("settings", {});

/** Bare calls, with no retries. The server is looked for at the first of them. */
export async function withTransport<Result>(
  flags: Connection,
  use: (transport: Transport) => Promise<Result>,
): Promise<Result> {
  const closed = new AbortController();
  const locator = createLocator({ dataDir: flags["data-dir"], token: flags.token });
  const transport = createHttpTransport(locator, sendDirectly, closed.signal);
  let isChecked = false;
  const call: Transport["call"] = async (name, input, options) => {
    if (!isChecked && ROUTES[name].method !== "GET") await checkVersion(transport);
    const output = await transport.call(name, input, options);
    isChecked = true;
    return output;
  };
  try {
    return await use({ ...transport, call });
  } finally {
    closed.abort();
  }
}

export async function withGate<Result>(flags: Connection, use: (gate: Gate) => Promise<Result>): Promise<Result> {
  const gate = await createRemoteGate(
    { dataDir: flags["data-dir"], token: flags.token, reconnectMs: RECONNECT_MS },
    sendAsCommand,
  );
  try {
    return await use(gate);
  } finally {
    await gate.close();
  }
}
