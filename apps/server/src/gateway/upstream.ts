import * as http from "node:http";
import * as https from "node:https";
import { finished, type Readable } from "node:stream";
import { TurngateError } from "@turngate/contracts";
import { type Repeat, startIdleTimer, Unanswered } from "@turngate/providers";
import { Connections } from "./network/connections.ts";

export interface Outgoing {
  provider: string;
  /** Gives the scheme, host and port. Nothing of the caller's is ever resolved against it. */
  upstream: URL;
  /** The proxy and the roots that the files of the provider's agents name. */
  agentVariables: NodeJS.ProcessEnv;
  method: string;
  path: string;
  headers: http.OutgoingHttpHeaders;
  /** The caller's credentials were left out of `headers`. */
  isKeyless: boolean;
  /** How long nothing may move, either way, before the call is ended. Default: 10 minutes. */
  idleTimeoutMs?: number | undefined;
}

/** Unlike `pipeline`, it leaves the caller's connection open for an error when the upstream fails. */
function upload(body: Readable, sent: http.ClientRequest): void {
  body.pipe(sent);
  finished(body, (cause) => cause && sent.destroy());
}

function wantsKey(provider: string): TurngateError {
  const advice = `set the SDK's base URL to that upstream before "turngate run", or put "openai" or "anthropic" in the provider's name`;
  const message = `The upstream of ${provider} wants a key, and this SDK's was held back since it may be another vendor's: ${advice}`;
  return new TurngateError("unauthorized", message);
}

/** Connections to the providers, kept alive between calls. It follows no redirect. */
export class Upstreams {
  private readonly connections = new Connections();

  /**
   * Resolves with the head of the reply. The signal ends the call at any stage, and so does the idle timeout.
   * A reply moves only while it is read, so one whose caller has stopped reading is idle too.
   */
  async send(
    outgoing: Outgoing,
    body: Buffer | Readable | undefined,
    signal: AbortSignal,
    repeat: Repeat = { isSpent: false },
  ): Promise<http.IncomingMessage> {
    // The one repeat must not be lost to a connection that has gone stale.
    const { agent, proxy } = await this.connections.to(outgoing.upstream, outgoing.agentVariables, repeat.isSpent);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const { provider, upstream, method, path, headers, idleTimeoutMs } = outgoing;
      const { protocol, port } = upstream;
      const hostname = upstream.hostname.replace(/^\[|\]$/g, "");
      const sent = (protocol === "https:" ? https : http).request({
        protocol,
        hostname,
        port,
        method,
        path,
        headers,
        agent,
      });
      // The listeners last as long as the reply, and must not keep the body that long.
      let unanswered = body;
      body = undefined;
      let reply: http.IncomingMessage | undefined;
      let isOver = false;
      let wasSent = false;

      const release = (): void => {
        isOver = true;
        clearTimeout(idle);
        signal.removeEventListener("abort", abort);
      };
      const end = (cause: unknown): void => {
        release();
        reject(cause);
        (reply ?? sent).destroy();
      };
      const abort = (): void => end(signal.reason);
      const idle = startIdleTimer(provider, idleTimeoutMs, end);
      const moved = (): void => void idle.refresh();
      const fail = (code = "closed"): void => {
        if (isOver || reply !== undefined) return;
        release();
        const failure = new Unanswered({ provider, proxy, code, wasSent, isRepeat: repeat.isSpent });
        // Most likely the provider closed an idle connection just as it was taken, but it may have read the call.
        const isStale = sent.reusedSocket && failure.isReset;
        if (!isStale || !(unanswered === undefined || Buffer.isBuffer(unanswered))) return reject(failure);
        repeat.isSpent = true;
        this.send(outgoing, unanswered, signal, repeat).then(resolve, reject);
      };

      signal.addEventListener("abort", abort);
      sent.on("information", moved).on("finish", () => (wasSent = true));
      sent.on("response", (head) => {
        reply = head;
        if (outgoing.isKeyless && (head.statusCode === 401 || head.statusCode === 403)) return end(wantsKey(provider));
        unanswered = undefined;
        moved();
        // Listening for data any sooner would set it flowing before it has a reader.
        head.once("resume", () => head.on("data", moved)).on("close", release);
        resolve(head);
      });
      sent.on("error", ({ code }: NodeJS.ErrnoException) => fail(code)).on("close", () => fail());
      if (unanswered === undefined || Buffer.isBuffer(unanswered)) sent.end(unanswered);
      else upload(unanswered.on("data", moved), sent);
    });
  }

  close(): void {
    this.connections.close();
  }
}
