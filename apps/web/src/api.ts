import {
  fromProblem,
  type GateEvent,
  type Input,
  type OperationName,
  type Output,
  TurngateError,
} from "@turngate/contracts";
import { createHttpTransport } from "@turngate/gate";
import { cell } from "./cell.ts";

const TOKEN_KEY = "turngate.token";
const REPLY_TIMEOUT_MS = 30_000;

/** Kept for this tab alone, and never put in an address. */
export const token = cell(sessionStorage.getItem(TOKEN_KEY));

export function setToken(value: string | null): void {
  if (value === null) sessionStorage.removeItem(TOKEN_KEY);
  else sessionStorage.setItem(TOKEN_KEY, value);
  token.set(value);
}

/** Safari cannot iterate over a stream. */
async function* chunksOf(response: Response): AsyncGenerator<Uint8Array> {
  const reader = response.body?.getReader();
  if (!reader) return;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // A stream that is merely left stays open, and a browser has only six connections to a server.
    reader.cancel().catch(() => undefined);
  }
}

const transport = createHttpTransport(
  { find: () => ({ url: location.origin, token: token.get() ?? "" }), forget: () => {} },
  async ({ url, ...request }) => {
    const response = await fetch(url, { ...request, cache: "no-store" });
    return { status: response.status, body: chunksOf(response) };
  },
  new AbortController().signal,
);

/** Fails only with `TurngateError`, whose `field` names the input at fault. */
export function call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return transport.call(name, input);
}

export function events(signal: AbortSignal): AsyncIterable<GateEvent> {
  return transport.stream("events", {}, signal);
}

/** For the routes that are not operations: a GET, or a POST when there is a body. Fails as `call` does. */
export async function request<Reply>(path: string, options: { body?: object; bearer?: string } = {}): Promise<Reply> {
  const { body, bearer = token.get() } = options;
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: {
      ...(bearer === null ? {} : { authorization: `Bearer ${bearer}` }),
      ...(body ? { "content-type": "application/json" } : {}),
    },
    body: body && JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(REPLY_TIMEOUT_MS),
  }).catch(() => undefined);
  const reply = await response?.json().catch(() => undefined);
  if (response?.ok && reply) return reply;
  if (typeof reply?.detail === "string") throw fromProblem(reply);
  throw new TurngateError("unreachable", "The server did not answer: check that turngate serve is running");
}
