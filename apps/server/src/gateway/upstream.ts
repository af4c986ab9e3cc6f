import * as http from "node:http";
import * as https from "node:https";
import { finished, type Readable } from "node:stream";
import { TurngateError } from "@turngate/contracts";

const AGENT_OPTIONS = { keepAlive: true, timeout: 30_000 };

export interface Outgoing {
  provider: string;
  /** Gives the scheme, host and port. Nothing of the caller's is ever resolved against it. */
  upstream: URL;
  method: string;
  path: string;
  headers: http.OutgoingHttpHeaders;
}

/** Unlike `pipeline`, it leaves the caller's connection open for an error when the upstream fails. */
function upload(body: Readable, sent: http.ClientRequest): void {
  body.pipe(sent);
  finished(body, (cause) => cause && sent.destroy());
}

/** Connections to the providers, kept alive between calls. It follows no redirect. */
export class Upstreams {
  private readonly plain = new http.Agent(AGENT_OPTIONS);
  private readonly secure = new https.Agent(AGENT_OPTIONS);

  /** Resolves with the head of the reply. The signal ends the call at any stage. */
  send(
    outgoing: Outgoing,
    body: Buffer | Readable | undefined,
    signal: AbortSignal,
    isRepeat = false,
  ): Promise<http.IncomingMessage> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const { provider, upstream, method, path, headers } = outgoing;
      const [client, agent] = upstream.protocol === "https:" ? [https, this.secure] : [http, this.plain];
      const sent = client.request(upstream, { method, path, headers, agent: isRepeat ? false : agent });
      // The listeners last as long as the reply, and must not keep the body that long.
      let unanswered = body;
      body = undefined;
      let isAnswered = false;
      const abort = (): void => void sent.destroy();
      const fail = (code = "closed"): void => {
        const message = `The upstream of ${provider} did not answer (${code}): check that it runs, and its address in the settings`;
        reject(signal.aborted ? signal.reason : new TurngateError("unreachable", message));
      };
      signal.addEventListener("abort", abort);
      sent.on("response", (reply) => {
        isAnswered = true;
        unanswered = undefined;
        resolve(reply);
      });
      sent.on("error", ({ code }: NodeJS.ErrnoException) => {
        // The provider closed an idle connection just as it was taken. The one repeat gets a new one.
        const isStale = sent.reusedSocket && !isAnswered && (code === "ECONNRESET" || code === "EPIPE");
        const canRepeat = isStale && (unanswered === undefined || Buffer.isBuffer(unanswered));
        if (canRepeat) this.send(outgoing, unanswered, signal, true).then(resolve, reject);
        else fail(code);
        isAnswered = true;
      });
      sent.on("close", () => {
        signal.removeEventListener("abort", abort);
        if (!isAnswered) fail();
      });
      if (unanswered === undefined || Buffer.isBuffer(unanswered)) sent.end(unanswered);
      else upload(unanswered, sent);
    });
  }

  close(): void {
    this.plain.destroy();
    this.secure.destroy();
  }
}
