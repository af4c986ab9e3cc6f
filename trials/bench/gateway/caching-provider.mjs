import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DIALECTS } from "../../gateway/dialects.mjs";
import { Allowance } from "../../gateway/mock-provider.mjs";

const messages = DIALECTS.get("/v1/messages");

/** Words are tokens here, so a count of bytes is only a guess. */
const tokensOf = ({ content }) => content.split(" ").length;

/** Anthropic's rules: separate buckets for input and output, cache reads free, remainders rounded to thousands. */
export async function startCachingProvider({ inputPerMinute, outputPerMinute, outputTokens, latencyMs }) {
  const input = new Allowance(inputPerMinute, inputPerMinute);
  const output = new Allowance(outputPerMinute, outputPerMinute);
  /** The number of messages cached, by a conversation's first. */
  const cached = new Map();
  const counts = { served: 0, refused: 0, input: 0 };

  const headersOf = (name, allowance) => {
    const report = allowance.report();
    return messages.limitHeaders(name, {
      ...report,
      remaining: Math.max(0, Math.round(report.remaining / 1000) * 1000),
    });
  };
  const limitHeaders = () => ({ ...headersOf("input-tokens", input), ...headersOf("output-tokens", output) });

  async function handle(request, response) {
    const body = await json(request);
    const key = body.messages[0].content;
    const sum = (part) => part.reduce((total, message) => total + tokensOf(message), 0);
    const kept = cached.get(key) ?? 0;
    const [read, written] = [sum(body.messages.slice(0, kept)), sum(body.messages.slice(kept))];
    const waitMs = Math.max(input.msUntil(written), output.msUntil(1));
    if (waitMs > 0) {
      counts.refused++;
      response.writeHead(429, { ...limitHeaders(), ...messages.retryHeaders(waitMs) });
      return response.end(JSON.stringify(messages.refusal("tokens", "The mock refuses: tokens").body));
    }
    input.take(written);
    counts.input += written;
    cached.set(key, body.messages.length);
    const usage = { input_tokens: 0, cache_creation_input_tokens: written, cache_read_input_tokens: read };
    response.writeHead(200, { "content-type": "text/event-stream", ...limitHeaders() });
    response.write(`data: ${JSON.stringify({ type: "message_start", message: { usage } })}\n\n`);
    await sleep(latencyMs);
    output.take(outputTokens);
    counts.served++;
    response.end(`data: ${JSON.stringify({ type: "message_delta", usage: { output_tokens: outputTokens } })}\n\n`);
  }

  const server = createServer((request, response) => handle(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    counts,
    close: () => server.close().closeAllConnections(),
  };
}
