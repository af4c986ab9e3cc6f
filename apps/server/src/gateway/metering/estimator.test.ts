import { Estimator, ratesIn } from "@turngate/providers";
import { anthropic } from "@turngate/providers/dialects/anthropic";
import { openai } from "@turngate/providers/dialects/openai";
import { responses } from "@turngate/providers/dialects/responses";
import { expect, test } from "vitest";
import { answer, eventually, serveGateway } from "../../testing/provider.ts";

const words = (tokens, word = "word") => word.repeat(tokens);
const user = (content) => ({ role: "user", content });
const marked = (text) => user([{ type: "text", text, cache_control: { type: "ephemeral" } }]);
const shown = (name, limit, remaining) => ({
  [`anthropic-ratelimit-${name}-limit`]: String(limit),
  [`anthropic-ratelimit-${name}-remaining`]: String(remaining),
  [`anthropic-ratelimit-${name}-reset`]: new Date(Date.now() + 59_000).toISOString(),
});

function estimatorOf(dialect) {
  const estimator = new Estimator();
  const open = (body, { account = "a", atMs = 0 } = {}) =>
    estimator.estimate(account, { dialect, path: "/", headers: {}, bytes: Buffer.from(JSON.stringify(body)) }, atMs);
  const serve = (body, fields, headers = {}) => {
    const call = open(body);
    call.accepted(ratesIn(headers, 0) ?? {});
    call.usage(headers, new Map(Object.entries(fields)), 0);
  };
  return { open, serve };
}

test("a cached conversation costs what is new, for its own account and model, while the cache lives", () => {
  const { open, serve } = estimatorOf(anthropic);
  const context = words(40_000);
  serve({ messages: [marked(context)] }, { "usage.input_tokens": 3, "usage.cache_creation_input_tokens": 49_997 });
  const next = { messages: [user(context), marked(words(400))] };
  // The provider counted five tokens for each four that were guessed.
  expect(open(next).tokens).toBeCloseTo(505, -1);
  expect(open(next, { atMs: 301_000 }).tokens).toBeCloseTo(50_502, -1);
  expect(open(next, { account: "b" }).tokens).toBeCloseTo(40_402, -1);
  expect(open({ ...next, model: "other" }).tokens).toBeCloseTo(40_402, -1);
  expect(open({ messages: [user(words(40_000, "else")), marked(words(400))] }).tokens).toBeCloseTo(40_402, -1);
});

test("where cached input counts, or the provider keeps the history, the whole conversation is expected", () => {
  const chat = estimatorOf(openai);
  chat.serve({ messages: [user(words(999))] }, { "usage.prompt_tokens": 1500 });
  expect(chat.open({ messages: [user(words(999)), user(words(99))] }).tokens).toBe(1650);
  const kept = estimatorOf(responses);
  kept.serve({ input: words(1000) }, { id: "r1", "usage.input_tokens": 1000, "usage.output_tokens": 200 });
  expect(kept.open({ previous_response_id: "r1", input: words(10) }).tokens).toBe(1210);
});

test("the oldest conversations are forgotten", () => {
  const { open, serve } = estimatorOf(openai);
  for (let index = 0; index <= 10_000; index++) serve({ prompt: `${index}` }, { "usage.prompt_tokens": 77 });
  expect([open({ prompt: "0" }).tokens, open({ prompt: "1" }).tokens]).toEqual([1, 77]);
});

test("where input and output are limited apart, their sum is no limit, and a rounded remainder is taken with a margin", () => {
  const headers = {
    ...shown("output-tokens", 16_000, 0),
    ...shown("tokens", 16_000, 0),
    ...shown("input-tokens", 4e5, 3e5),
  };
  expect(ratesIn(headers, 0)).toEqual({
    tokens: { capacity: 4e5, remaining: 299_000, perMinute: 4e5 },
    outputTokens: { capacity: 16_000, remaining: 0, perMinute: 16_000 },
  });
});

test.each([
  [180, 170, "3.2s", 180],
  [14_400, 14_390, "60s", 10],
  [1, 0, "1s", 60],
  [0, 0, "1s", undefined],
])("a limit of %i with %i left, which is full in %s, refills by %s a minute", (limit, remaining, reset, perMinute) => {
  const headers = {
    "x-ratelimit-limit": `${limit}`,
    "x-ratelimit-remaining": `${remaining}`,
    "x-ratelimit-reset": reset,
  };
  expect(ratesIn(headers, 0)?.requests?.perMinute).toBe(perMinute);
});

test.each([
  [28_000, 32_000],
  [59_900, 50],
])("when a call that asks for 32,000 tokens leaves %i of 60,000, the next is expected to write %i", (left, output) => {
  const { open, serve } = estimatorOf(openai);
  const body = { max_tokens: 32_000 };
  const headers = { "x-ratelimit-limit-tokens": "60000", "x-ratelimit-remaining-tokens": String(left) };
  serve(body, { "usage.prompt_tokens": 7, "usage.completion_tokens": 50 }, headers);
  expect(open(body).tokens).toBe(7 + output);
});

test("four agents that resend 40,000 cached tokens are all in flight under 50,000 a minute", async () => {
  const usage = { input_tokens: 500, cache_read_input_tokens: 40_000, output_tokens: 10 };
  const gate = await serveGateway((response, _, number) => number <= 4 && answer(response, 200, { usage }), {
    provider: { tokensPerMinute: 50_000 },
  });
  const bodyOf = (agent, question) => ({ system: words(40_000, agent), messages: [user(words(500, question))] });
  const agents = ["aaaa", "bbbb", "cccc", "dddd"];
  for (const agent of agents) await gate.call("/v1/messages", bodyOf(agent, "one?"));
  await gate.reach("ended", 4);
  for (const agent of agents) gate.open("/v1/messages", bodyOf(agent, "two?"));
  await eventually(() => expect(gate.seen).toHaveLength(8));
});

test("output that the provider limits apart is reported and charged to pools, but not to the provider's rate", async () => {
  const usage = { input_tokens: 100, output_tokens: 5000 };
  const gate = await serveGateway((response) => answer(response, 200, { usage }, shown("input-tokens", 6000, 6000)), {
    provider: { tokensPerMinute: 6000 },
    pools: { budget: { tokensPerMinute: 6000 } },
  });
  await gate.call("/v1/messages", {}, { "x-turngate-pools": "budget" });
  expect(await gate.reach("ended", 1)).toMatchObject([{ usage: { inputTokens: 100, outputTokens: 5000 } }]);
  const { quotas } = (await gate.client("GET", "/v1/status")).body;
  const left = (name) => quotas.find((quota) => quota.name === name).tokensAvailable;
  expect(left("p")).toBeGreaterThanOrEqual(5900);
  expect(left("budget")).toBeLessThan(4000);
});
