import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DIALECTS, textOfContent } from "./dialects.mjs";

export const API_KEY = "made-up-key";
export const MODEL = "mock-model";
const MODEL_IN_PATH = /(?<=\/models\/)[^:]+/;
const WORDS = ["One ", "at ", "a ", "time."];
export const ANSWER = WORDS.join("");
export const OUTPUT_TOKENS = 50;

/** Refills continuously. Written apart from the scheduler's, so that a fault there is not repeated here. */
export class Allowance {
  #level;
  #atMs = performance.now();

  constructor(perMinute, capacity) {
    this.perMinute = perMinute;
    this.capacity = capacity;
    this.#level = capacity;
  }

  #refill() {
    const nowMs = performance.now();
    this.#level = Math.min(this.capacity, this.#level + ((nowMs - this.#atMs) * this.perMinute) / 60_000);
    this.#atMs = nowMs;
  }

  msUntil(amount) {
    this.#refill();
    return Math.max(0, Math.ceil(((amount - this.#level) * 60_000) / this.perMinute));
  }

  take(amount) {
    this.#level -= amount;
  }

  report() {
    const fullInMs = this.msUntil(this.capacity);
    return { limit: this.perMinute, remaining: Math.floor(this.#level), fullInMs };
  }
}

function allowancesOf({ requestsPerMinute, tokensPerMinute, burstMs = 60_000 }) {
  const allowances = new Map();
  if (requestsPerMinute) {
    allowances.set("requests", new Allowance(requestsPerMinute, Math.max(1, (requestsPerMinute * burstMs) / 60_000)));
  }
  if (tokensPerMinute) allowances.set("tokens", new Allowance(tokensPerMinute, tokensPerMinute));
  return allowances;
}

function inputTokensOf(body) {
  const prompt =
    body.messages?.map((message) => textOfContent(message.content)).join("") ??
    body.input ??
    body.prompt ??
    body.contents[0].parts[0].text;
  return Math.ceil(prompt.length / 4);
}

function sendJson(response, status, headers, body) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/**
 * A provider on loopback that refuses whatever exceeds `limits`, which are named as a quota's settings are.
 * A call costs a token for four characters of prompt, plus `outputTokens`, and holds its slot for `latencyMs`.
 * `refuseNext("spend" | "overload" | "requests")` has one call refused whatever the limits say.
 */
export async function startMockProvider({ limits = {}, latencyMs = 0, outputTokens = OUTPUT_TOKENS } = {}) {
  const allowances = allowancesOf(limits);
  const counts = { served: 0, refused: 0, tokens: 0, peakConcurrent: 0 };
  const scripted = [];
  let inFlight = 0;

  function objection(request, body, cost) {
    const key =
      request.headers["x-api-key"] ??
      request.headers["x-goog-api-key"] ??
      request.headers.authorization?.replace("Bearer ", "");
    if (key !== API_KEY) return { kind: "key" };
    if (body.model !== MODEL) return { kind: "model" };
    if (scripted.length > 0) return { kind: scripted.shift() };
    if (inFlight >= (limits.maxConcurrent ?? Infinity)) return { kind: "concurrency" };
    for (const [kind, allowance] of allowances) {
      const waitMs = allowance.msUntil(cost[kind]);
      if (waitMs > 0) return { kind, waitMs };
    }
    return undefined;
  }

  const limitHeaders = (dialect) =>
    Object.assign({}, ...[...allowances].map(([name, allowance]) => dialect.limitHeaders(name, allowance.report())));

  async function handle(request, response) {
    const dialect = DIALECTS.get(request.url.split("?")[0].replace(MODEL_IN_PATH, "*"));
    if (dialect === undefined) return sendJson(response, 404, {}, { error: "no such path" });
    const body = { model: MODEL_IN_PATH.exec(request.url)?.[0], ...(await json(request)) };
    const tokens = { input: inputTokensOf(body), output: outputTokens };
    const cost = { requests: 1, tokens: tokens.input + tokens.output };

    const { kind, waitMs } = objection(request, body, cost) ?? {};
    if (kind !== undefined) {
      counts.refused++;
      const refusal = dialect.refusal(kind, `The mock refuses: ${kind}`, waitMs);
      const headers = { ...limitHeaders(dialect), ...(waitMs && dialect.retryHeaders(waitMs)) };
      return sendJson(response, refusal.status, headers, refusal.body);
    }

    for (const [name, allowance] of allowances) allowance.take(cost[name]);
    counts.peakConcurrent = Math.max(counts.peakConcurrent, ++inFlight);
    const answer = { model: body.model, words: WORDS, tokens };
    const streams = body.stream ?? dialect.streamsByDefault;
    const parts = streams ? dialect.stream(answer, body) : [JSON.stringify(dialect.whole(answer))];
    const contentType = streams ? dialect.streamType : "application/json";
    response.writeHead(200, { "content-type": contentType, ...limitHeaders(dialect) });
    if (streams) response.write(parts.shift());
    if (latencyMs > 0) await sleep(latencyMs);
    inFlight--;
    counts.served++;
    counts.tokens += cost.tokens;
    for (const part of parts) response.write(part);
    response.end();
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error) => sendJson(response, 400, {}, { error: error.message }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    counts,
    refuseNext: (kind) => scripted.push(kind),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
