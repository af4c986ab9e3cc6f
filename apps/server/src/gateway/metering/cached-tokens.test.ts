import { expect, test } from "vitest";
import { answer, CHAT, serveGateway } from "../../testing/provider.ts";

const [ALL, NEW, READ] = [1_000_000, 10_000, 990_000];
const ANTHROPIC = { usage: { input_tokens: NEW, cache_read_input_tokens: READ } };
const OPENAI = { usage: { prompt_tokens: ALL, prompt_tokens_details: { cached_tokens: READ } } };
const RESPONSES = { usage: { input_tokens: ALL, input_tokens_details: { cached_tokens: READ } } };
const GEMINI = { usageMetadata: { promptTokenCount: ALL, cachedContentTokenCount: READ } };

async function served(path, reply, provider) {
  const gate = await serveGateway((response) => answer(response, 200, reply), { provider });
  await gate.call(path);
  const [{ usage }] = await gate.reach("ended", 1);
  const [row] = (await gate.client("GET", "/v1/report")).body.tokensByTenant;
  return { gate, usage, row };
}

test.each([
  ["Anthropic", "/v1/messages", ANTHROPIC],
  ["Anthropic's stream", "/v1/messages", { message: ANTHROPIC }],
  ["OpenAI", CHAT, OPENAI],
  ["Azure", "/openai/deployments/m/chat/completions", OPENAI],
  ["Groq", CHAT, { x_groq: OPENAI }],
  ["DeepSeek", CHAT, { usage: { prompt_tokens: ALL, prompt_cache_hit_tokens: READ } }],
  ["a server that counts the cache apart", CHAT, { usage: { prompt_tokens: NEW, cached_tokens: READ } }],
  ["Responses", "/v1/responses", RESPONSES],
  ["Responses' stream", "/v1/responses", { response: RESPONSES }],
  ["Gemini", "/v1beta/models/m:generateContent", GEMINI],
  ["Code Assist", "/v1internal:generateContent", { response: GEMINI }],
  ["llama.cpp", "/completion", { timings: { prompt_n: NEW, cache_n: READ } }],
])("case 108: a call to %s shows all of its input, with the cached part apart", async (_, path, reply) => {
  const { gate, usage, row } = await served(path, reply, { inputPricePerMillion: 3, cachedInputPricePerMillion: 0.3 });
  expect(usage).toMatchObject({ inputTokens: ALL, cachedInputTokens: READ });
  expect(row).toMatchObject({ inputTokens: ALL, cachedInputTokens: READ, cost: 0.327 });
  const metrics = await (await fetch(`${gate.url}/metrics`, { headers: gate.headers })).text();
  expect(metrics).toMatch(/^turngate_tokens_input_total\{.*"p".*\} 1000000$/m);
  expect(metrics).toMatch(/^turngate_tokens_cached_input_total\{.*"p".*\} 990000$/m);
});

test("case 108: a write has its own price, a model's outranks its provider's, and the input's is the default", async () => {
  const usage = { input_tokens: ALL, cache_read_input_tokens: 2 * ALL, cache_creation_input_tokens: 4 * ALL };
  const prices = {
    inputPricePerMillion: 1,
    cacheWritePricePerMillion: 7,
    models: { m: { cacheWritePricePerMillion: 10 } },
  };
  const { row } = await served("/v1/messages", { usage }, prices);
  expect(row).toMatchObject({ inputTokens: 7 * ALL, cacheWriteTokens: 4 * ALL, cost: 43 });
});

test.each([
  ["/v1/messages", ANTHROPIC, false],
  [CHAT, OPENAI, true],
])(
  "case 108: a rate is charged for the cached input of %s only if the provider's own is",
  async (path, reply, isSpent) => {
    const { gate } = await served(path, reply, { tokensPerMinute: 100_000 });
    const { quotas } = (await gate.client("GET", "/v1/status")).body;
    expect(quotas.find(({ name }) => name === "p").tokensAvailable < 89_000).toBe(isSpent);
  },
);

test("case 108: a turn sums its requests' cached tokens, which count once, and parts beyond the whole are refused", async () => {
  const { client } = await serveGateway(() => undefined);
  await client("POST", "/v1/turns", { id: "a" });
  const usage = { inputTokens: 10, cachedInputTokens: 6, cacheWriteTokens: 3 };
  for (const id of ["b", "c"]) {
    await client("POST", "/v1/turns", { id, kind: "request", parentId: "a" });
    await client("POST", `/v1/turns/${id}/finish`, { usage });
  }
  for (const action of ["finish", "backoff"]) {
    const refused = await client("POST", `/v1/turns/a/${action}`, { usage: { ...usage, inputTokens: 8 } });
    expect(refused.body).toMatchObject({ field: "usage.inputTokens" });
  }
  const sum = { inputTokens: 20, cachedInputTokens: 12, cacheWriteTokens: 6 };
  const ended = await client("POST", "/v1/turns/a/finish", { usage: { inputTokens: 20 } });
  expect(ended.body.requestUsage).toMatchObject(sum);
  expect((await client("GET", "/v1/report")).body.tokensByTenant).toMatchObject([sum]);
});
