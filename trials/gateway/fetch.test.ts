// The official SDKs with `gate.fetch`, and both ways with a spent budget. `main.mjs` plays the whole mixed load.
import { connectGate } from "turngate/client";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startBuiltServer } from "./built-server.mjs";
import { ANSWER, startMockProvider } from "./mock-provider.mjs";
import { ask } from "./sdk-calls.mjs";

const APIS = [
  "openai chat",
  "openai responses",
  "anthropic messages",
  "ollama chat",
  "vercel openai",
  "vercel anthropic",
];

let server;
let gate;
let providers = 0;

beforeAll(async () => {
  server = await startBuiltServer({});
  gate = await connectGate({ url: server.url, token: server.token });
});

afterAll(async () => {
  await gate?.close();
  await server?.close();
});

async function provide(quota = {}, mockOptions = {}) {
  const mock = await startMockProvider(mockOptions);
  onTestFinished(mock.close);
  const provider = `provider-${++providers}`;
  await gate.updateSettings({ providers: { [provider]: { ...quota, upstream: mock.url } } });
  const ended = async () => (await gate.list({ provider, state: "ended" })).turns;
  return { mock, provider, ended, fetch: gate.fetch({ provider }) };
}

describe.each(APIS)("%s", (api) => {
  test.each([false, true])("six calls run one at a time, and report their usage; stream: %s", async (stream) => {
    const limits = { maxConcurrent: 1 };
    const { mock, fetch, ended } = await provide(limits, { limits, latencyMs: 10 });
    const answers = await Promise.all(Array.from({ length: 6 }, () => ask(api, mock.url, { stream, fetch })));
    expect(answers).toEqual(Array(6).fill(ANSWER));
    expect(mock.counts).toMatchObject({ served: 6, refused: 0, peakConcurrent: 1 });
    await expect.poll(ended).toHaveLength(6);
    const tokens = (await ended()).reduce((sum, { usage }) => sum + usage.inputTokens + usage.outputTokens, 0);
    expect(tokens).toBe(mock.counts.tokens);
  });
});

test.concurrent.for(APIS)("%s: a 429 is retried unseen, as a call of the turn", async (api, context) => {
  const mock = await startMockProvider();
  context.onTestFinished(mock.close);
  mock.refuseNext("requests");
  const fetch = gate.fetch({ provider: api });
  const [id, answer] = await gate.run({}, async ({ id }) => [id, await ask(api, mock.url, { stream: true, fetch })]);
  expect([answer, mock.counts]).toMatchObject([ANSWER, { served: 1, refused: 1 }]);
  expect((await gate.get(id)).requestUsage.outputTokens).toBe(50);
});

const SPEND_LIMIT = { error: { details: { error_code: "enforced_spend_limit_reached" } } };
const REFUSALS = {
  "openai chat": { status: 429, code: "insufficient_quota" },
  "openai responses": { status: 429, code: "insufficient_quota" },
  "anthropic messages": { status: 429, error: SPEND_LIMIT },
  "ollama chat": { status_code: 429 },
  "vercel openai": { statusCode: 402, isRetryable: false },
  "vercel anthropic": { statusCode: 402, isRetryable: false },
  gemini: { status: 429, message: expect.stringContaining("PerDay") },
};

test.each([...APIS.map((api) => [api, "gate.fetch"]), ...Object.keys(REFUSALS).map((api) => [api, "the gateway"])])(
  "%s through %s: a spent budget refuses the call at once, and the SDK does not retry",
  async (api, way) => {
    const { mock, provider, fetch, ended } = await provide({ budget: { tokens: 10, per: "month" } });
    const options = { stream: true, maxRetries: 2, fetch: way === "gate.fetch" ? fetch : undefined };
    const call = () => ask(api, options.fetch ? mock.url : `${server.url}/gateway/${provider}`, options);
    expect(await call()).toBe(ANSWER);
    await expect.poll(ended).toHaveLength(1);
    const error = await call().catch((thrown) => thrown);
    expect(error).toMatchObject(REFUSALS[api]);
    expect(error.message).toMatch(/budget of .* is spent: it resets at/);
    expect([mock.counts.served, (await ended()).length]).toEqual([1, 2]);
  },
);

test("a call that is waiting when the budget runs out is refused then", async () => {
  const { mock, fetch } = await provide({ maxConcurrent: 1, budget: { tokens: 10, per: "month" } }, { latencyMs: 100 });
  const results = await Promise.allSettled([1, 2, 3].map(() => ask("openai chat", mock.url, { fetch })));
  expect(results.map(({ value, reason }) => value ?? reason.status).sort()).toEqual([429, 429, ANSWER]);
});
