import type { Channel, UpstreamReply, WholeReply } from "../calls/channel.ts";
import type { Repeat } from "../calls/retry-budget.ts";
import { readAhead } from "./read-ahead.ts";
import { type Fetched, fetchOnce, type Outgoing } from "./upstream.ts";

/** How long the end of a body waits for the request to be stored as ended, which an outage may delay. */
const SETTLE_MS = 2000;

/** One call of a gated `fetch`. Its caller has a promise, which is settled once. */
export class FetchedCall implements Channel {
  /** Aborts when the caller gives up, or the request is stopped. */
  readonly stop = new AbortController();
  /** Set before the call is sent, and dropped with its body once a reply is relayed. */
  outgoing: Outgoing | undefined;
  /** Resolves once the request has ended. */
  done: Promise<void> = Promise.resolve();
  /** Dropped once used, since it would keep the response from being collected. */
  private caller: { resolve(response: Response): void; reject(reason: unknown): void } | undefined;

  /** What the caller awaits. */
  response(): Promise<Response> {
    return new Promise((resolve, reject) => {
      this.caller = { resolve, reject };
    });
  }

  hasCallerLeft(): boolean {
    return this.stop.signal.aborted;
  }

  async send(repeat: Repeat): Promise<UpstreamReply> {
    const fetched = await fetchOnce(this.outgoing as Outgoing, this.stop.signal, repeat);
    const { response, chunks, discard } = fetched;
    // `fetch` has decoded the body.
    const {
      "content-encoding": _encoding,
      "content-length": _length,
      ...headers
    } = Object.fromEntries(response.headers);
    return {
      status: response.status,
      headers,
      headersForCaller: () => headers,
      chunks: () => chunks,
      discard,
      relay: (copy) => this.relay(fetched, copy),
    };
  }

  answer({ status, headers, bytes }: WholeReply): void {
    const entries = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
    this.resolve(new Response(new Uint8Array(bytes), { status, headers: entries }));
  }

  /** Does nothing once the caller has a response, whose body then tells of the failure. */
  reject(reason: unknown): void {
    this.caller?.reject(reason);
    this.caller = undefined;
  }

  private resolve(response: Response): void {
    this.caller?.resolve(response);
    this.caller = undefined;
  }

  private relay({ response, chunks, signal }: Fetched, copy: (chunk: Uint8Array) => void): Promise<boolean> {
    this.outgoing = undefined;
    const stop = (reason: unknown): void => this.stop.abort(reason);
    const { body, isWhole } = readAhead({ chunks, signal, copy, stop, settled: () => this.settled() });
    // Unlike a real one, a response that is made here cannot have a status above 599 or, by itself, an address.
    const { status, statusText, headers, url, redirected } = response;
    const relayed = new Response(response.body && body, { status: Math.min(status, 599), statusText, headers });
    this.resolve(Object.defineProperties(relayed, { url: { value: url }, redirected: { value: redirected } }));
    return isWhole;
  }

  /** A turn that has read its reply may end at once, and the call's usage must be counted as its own before that. */
  private settled(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, SETTLE_MS);
      void this.done.then(resolve).then(() => clearTimeout(timer));
    });
  }
}
