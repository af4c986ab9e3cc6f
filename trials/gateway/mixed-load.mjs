// Callers of several classes, each through an official SDK with its default retries, and a mock that has a fault for most.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { DIALECTS, textOfContent } from "./dialects.mjs";
import { askVercel } from "./vercel.mjs";

export const LATENCY_MS = 500;
export const PATIENCE_MS = 15_000;
export const IDLE_TIMEOUT_MS = 5000;
const WORDS = ["One ", "at ", "a ", "time."];
const OVERLOAD = { fromMs: 2000, toMs: 6000 };
const WINDOW_SPENT_AT_MS = 12_000;
const MOST_TOKENS = 30_000;
/** The second key's allowance, which refills whole each second. */
const CALLS_A_SECOND = 10;

const USUAL = { key: "first", model: "small", prompt: "Whose turn?", calls: 1, everyMs: 0, isDoomed: false };
const CLASSES = [
  { name: "untouched", atMs: 0, calls: 75, everyMs: 200 },
  { name: "never fits", atMs: 1000, prompt: "word".repeat(MOST_TOKENS + 1000), isDoomed: true },
  { name: "overloaded model", atMs: OVERLOAD.fromMs, model: "large", calls: 16, everyMs: 250 },
  { name: "that model, 2 s later", atMs: OVERLOAD.toMs + 2000, model: "large", calls: 16, everyMs: 250 },
  { name: "429 burst", atMs: 3000, key: "second", calls: 40 },
  { name: "stalled stream", atMs: 4000, prompt: "stall", isDoomed: true },
  { name: "spent window", atMs: WINDOW_SPENT_AT_MS + 100, key: "second", calls: 10, everyMs: 250, isDoomed: true },
].map((fields) => ({ ...USUAL, ...fields }));

const APIS = {
  anthropic: {
    client: (url, apiKey, fetch) => new Anthropic({ baseURL: url, apiKey, fetch, authToken: null }).messages,
    textOf: (part) => part.delta?.text,
    spentWindow: (resetsAt) => ({
      body: { type: "error", error: { type: "rate_limit_error", message: "The plan's limit is reached" } },
      headers: {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
        "anthropic-ratelimit-unified-reset": resetsAt,
      },
    }),
  },
  openai: {
    client: (url, apiKey, fetch) => new OpenAI({ baseURL: `${url}/v1`, apiKey, fetch }).chat.completions,
    textOf: (part) => part.choices[0]?.delta.content,
    spentWindow: (resetsAt) => ({ body: { error: { type: "usage_limit_reached", resets_at: resetsAt } } }),
  },
};

/** Its faults are timed from `begin()`. */
export async function startFaultyProvider(api) {
  let beganAt = Infinity;
  let second = { number: 0, calls: 0 };

  function refusalOf(dialect, key, model, tokens) {
    const nowMs = performance.now() - beganAt;
    if (tokens > MOST_TOKENS) {
      return dialect.refusal("tokens", `Request too large for ${model}: Limit ${MOST_TOKENS}, Requested ${tokens}.`);
    }
    if (model === "large" && nowMs >= OVERLOAD.fromMs && nowMs < OVERLOAD.toMs) {
      return dialect.refusal("overload", "Overloaded");
    }
    if (key !== "second") return undefined;
    if (nowMs >= WINDOW_SPENT_AT_MS) {
      return { status: 429, ...APIS[api].spentWindow(Math.round(Date.now() / 1000) + 4 * 3600) };
    }
    const number = Math.floor(nowMs / 1000);
    if (number !== second.number) second = { number, calls: 0 };
    if (++second.calls <= CALLS_A_SECOND) return undefined;
    return { ...dialect.refusal("requests", "Rate limit reached"), headers: { "retry-after": 1 } };
  }

  async function handle(request, response) {
    const dialect = DIALECTS.get(request.url);
    const body = await json(request);
    const prompt = textOfContent(body.messages[0].content);
    const tokens = { input: Math.ceil(prompt.length / 4), output: WORDS.length };
    const key = request.headers["x-api-key"] ?? request.headers.authorization.replace("Bearer ", "");
    const refusal = refusalOf(dialect, key, body.model, tokens.input);
    if (refusal !== undefined) {
      response.writeHead(refusal.status, { "content-type": "application/json", ...refusal.headers });
      return void response.end(JSON.stringify(refusal.body));
    }
    const [first, ...rest] = dialect.stream({ model: body.model, words: WORDS, tokens }, body);
    response.writeHead(200, { "content-type": dialect.streamType }).write(first);
    if (prompt === "stall") return;
    await sleep(LATENCY_MS);
    response.end(rest.join(""));
  }

  const server = createServer((request, response) => handle(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    begin() {
      beganAt = performance.now();
    },
    close: () => server.close().closeAllConnections(),
  };
}

async function askVendor(api, url, { apiKey, fetch, model, prompt, abortSignal }) {
  const { client, textOf } = APIS[api];
  const body = { model, messages: [{ role: "user", content: prompt }], max_tokens: 50, stream: true };
  let text = "";
  for await (const part of await client(url, apiKey, fetch).create(body, { signal: abortSignal }))
    text += textOf(part) ?? "";
  return text;
}

export const SDKS = {
  anthropic: { api: "anthropic", ask: askVendor },
  openai: { api: "openai", ask: askVendor },
  "vercel-anthropic": { api: "anthropic", ask: askVercel },
  "vercel-openai": { api: "openai", ask: askVercel },
};

/** A call fails unless its whole answer comes within the caller's patience. */
async function call(sdk, url, fetch, { key, model, prompt }) {
  const { api, ask } = SDKS[sdk];
  const startedAt = performance.now();
  const options = { apiKey: key, fetch, model, prompt, stream: true, abortSignal: AbortSignal.timeout(PATIENCE_MS) };
  const text = await ask(api, url, options).catch(() => "");
  return { ok: text === WORDS.join(""), ms: performance.now() - startedAt };
}

/** Resolves to each class, with the results of its calls. `fetch` is given to the SDK. */
export async function playMixedLoad(sdk, url, provider, fetch) {
  const warmUp = await Promise.all(Array.from({ length: 20 }, () => call(sdk, url, fetch, USUAL)));
  if (!warmUp.every(({ ok }) => ok)) throw new Error(`A call to ${url} failed before any fault.`);
  provider.begin();
  const play = async (caller) => {
    const callAt = (_, index) => sleep(caller.atMs + index * caller.everyMs).then(() => call(sdk, url, fetch, caller));
    return { ...caller, results: await Promise.all(Array.from({ length: caller.calls }, callAt)) };
  };
  return Promise.all(CLASSES.map(play));
}
