import { describe, expect, onTestFinished, test } from "vitest";
import { ANSWER, startMockProvider } from "./mock-provider.mjs";
import { APIS, ask } from "./sdk-calls.mjs";

describe.each(APIS)("called directly through %s, the mock", (api) => {
  test.each([
    ["concurrency", { limits: { maxConcurrent: 2 }, latencyMs: 1000 }],
    ["requests", { limits: { requestsPerMinute: 2 } }],
    ["tokens", { limits: { tokensPerMinute: 110 } }],
  ])("refuses the call that exceeds its %s", async (kind, options) => {
    const mock = await startMockProvider(options);
    onTestFinished(mock.close);
    const calls = [true, false, true].map((stream) => ask(api, mock.url, { stream }).catch((error) => error.message));
    expect(await Promise.all(calls)).toEqual(expect.arrayContaining([ANSWER, expect.stringContaining(kind)]));
    expect(mock.counts).toMatchObject({ served: 2, refused: 1 });
  });
});
