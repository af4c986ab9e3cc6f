import { brotliCompressSync, gzipSync } from "node:zlib";
import * as fc from "effect/FastCheck";
import { expect, test } from "vitest";
import { anthropic } from "./dialects/anthropic.ts";
import { ollama } from "./dialects/ollama.ts";
import { openai } from "./dialects/openai.ts";
import { responses } from "./dialects/responses.ts";
import { Estimator } from "./metering/estimator.ts";
import { parseDelay } from "./replies/durations.ts";
import { exhaustedForMs, LONGEST_COOLDOWN_MS, retryAfterMs } from "./replies/rate-headers.ts";
import { makeReplyReader } from "./replies/reply-reader.ts";

const NOW = Date.parse("2026-01-01T00:00:00Z");

function estimate(dialect, bytes, encoding) {
  const call = { dialect, path: "/", headers: { "content-encoding": encoding }, bytes };
  const { model, tokens } = new Estimator().estimate("account", call, NOW);
  return { model, tokens };
}

/** The chunks take these sizes in rotation. */
async function usageInChunks(dialect, headers, bytes, sizes) {
  const reader = makeReplyReader(headers, dialect.usageFields);
  for (let start = 0, count = 0; start < bytes.length; count++) {
    const end = start + sizes[count % sizes.length];
    reader.write(bytes.subarray(start, end));
    start = end;
  }
  return dialect.usage(await reader.end());
}

const TRICKY = ['"', "\\", "{", "}", "[", "]", ",", ":", "\n", "é🙂", "data: ", '"usage":{"prompt_tokens":9}', "1"];

const mix = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: "max" });
const sizesUpTo = (max) => fc.array(fc.integer({ min: 1, max }), { minLength: 1 });
const ENCODERS = { gzip: gzipSync, br: brotliCompressSync };

const replies = fc.record({
  input: fc.integer({ min: 4, max: 1e6 }),
  output: fc.nat(1e6),
  text: mix(TRICKY, 40),
  eol: fc.constantFrom("\n", "\r\n", "\r"),
  indent: fc.nat(2),
  encoding: fc.oneof({ arbitrary: fc.constant(undefined), weight: 7 }, fc.constantFrom("gzip", "br")),
  sizes: fc.oneof(sizesUpTo(1), sizesUpTo(7), sizesUpTo(500)),
});

test("any chunking, text and compression give the same usage", () =>
  fc.assert(
    fc.asyncProperty(replies, async ({ input, output, text, eol, indent, encoding, sizes }) => {
      const decoy = [{ text, usage: { prompt_tokens: 1, input_tokens: 1 }, eval_count: 1 }];
      const json = (value) => ["application/json", JSON.stringify(value, null, indent)];
      const lines = (...values) => ["application/x-ndjson", values.map((value) => JSON.stringify(value)).join("\n")];
      const events = (...values) => [
        "text/event-stream; charset=utf-8",
        `${values.map((value) => `: {"${eol}event: e${eol}data: ${JSON.stringify(value)}${eol}${eol}`).join("")}data: [DONE]${eol}`,
      ];
      const chat = { prompt_tokens: input, prompt_tokens_details: { cached_tokens: 3 }, completion_tokens: output };
      const plain = { input_tokens: input, input_tokens_details: { cached_tokens: 3 }, output_tokens: output };
      const cached = { input_tokens: input - 4, cache_creation_input_tokens: 1, cache_read_input_tokens: 3 };
      for (const [dialect, [type, body]] of [
        [openai, json({ text, usage: chat, decoy })],
        [openai, events({ decoy, usage: null }, { choices: [], usage: chat })],
        [responses, json({ decoy, usage: plain })],
        [responses, events({ response: { usage: null } }, { response: { text, decoy, usage: plain } })],
        [anthropic, json({ decoy, usage: { ...cached, output_tokens: output } })],
        [
          anthropic,
          events(
            { message: { usage: { ...cached, output_tokens: 1 } } },
            { text },
            { usage: { input_tokens: null, output_tokens: output } },
          ),
        ],
        [ollama, lines({ message: { text } }, { done: true, prompt_eval_count: input, eval_count: output, decoy })],
      ]) {
        const encode = ENCODERS[encoding] ?? Buffer.from;
        const headers = { "content-type": type, "content-encoding": encoding };
        expect(await usageInChunks(dialect, headers, encode(body), sizes)).toEqual({
          inputTokens: input,
          cachedInputTokens: dialect === ollama ? undefined : 3,
          cacheWriteTokens: dialect === anthropic ? 1 : undefined,
          outputTokens: output,
        });
      }
    }),
    { numRuns: 300, seed: 1 },
  ));

test("noise gives no usage or a valid one, however it is cut", () => {
  const noises = mix([...TRICKY, '{"usage":{"prompt_tokens":', "-", "e999", ".5", "\r", "\0"], 60);
  const anyHeaders = fc.record({
    "content-type": fc.constantFrom("text/event-stream", undefined),
    "content-encoding": fc.constantFrom(undefined, undefined, "gzip", "br"),
  });
  return fc.assert(
    fc.asyncProperty(noises, anyHeaders, sizesUpTo(9), async (noise, headers, sizes) => {
      const bytes = Buffer.from(noise);
      const usage = await usageInChunks(openai, headers, bytes, sizes);
      expect(usage).toEqual(await usageInChunks(openai, headers, bytes, [bytes.length]));
      for (const tokens of Object.values(usage ?? {})) expect(Number.isSafeInteger(tokens) && tokens >= 0).toBe(true);
      expect(estimate(openai, bytes, headers["content-encoding"]).tokens).toBeGreaterThanOrEqual(0);
    }),
    { numRuns: 1000, seed: 1_703_567_311 },
  );
});

test("a compressed reply that is cut short gives its usage, and a damaged one gives none", async () => {
  const whole = gzipSync('{"usage":{"prompt_tokens":9}}');
  const cut = whole.subarray(0, -8);
  for (const sizes of [[1], [7], [cut.length - 2], [100]]) {
    const usageOf = (bytes) => usageInChunks(openai, { "content-encoding": "gzip" }, bytes, sizes);
    expect(await usageOf(cut)).toMatchObject({ inputTokens: 9 });
    expect(await usageOf(Buffer.concat([cut, Buffer.alloc(8)]))).toBeUndefined();
  }
});

test("a delay reads the same in every form", () =>
  fc.assert(
    fc.property(fc.nat(29), fc.nat(59), fc.nat(59), (hours, minutes, seconds) => {
      const totalMs = ((hours * 60 + minutes) * 60 + seconds) * 1000;
      const at = new Date(NOW + totalMs);
      for (const text of [
        `${hours}h${minutes}m${seconds}s`,
        `${totalMs}ms`,
        `${totalMs / 1000}`,
        `${at / 1000}`,
        at.toISOString(),
        at.toUTCString(),
      ]) {
        expect(parseDelay(text, NOW), text).toBe(totalMs);
      }
    }),
    { numRuns: 500, seed: 1 },
  ));

test("no header gives a delay that is negative, fractional or unbounded", () => {
  const texts = mix(["0", "9", "99999999999", ".", "-", "e", "ms", "s", "h", " ", "Thu, ", "2026-01-01T", "NaN"], 5);
  fc.assert(
    fc.property(texts, (text) => {
      const delayMs = retryAfterMs({ "retry-after": text, "retry-after-ms": text }, NOW) ?? 0;
      expect(Number.isInteger(delayMs) && delayMs >= 0).toBe(true);
      const spentMs =
        exhaustedForMs({ "x-ratelimit-remaining-tokens": "0", "x-ratelimit-reset-tokens": text }, NOW) ?? 0;
      expect(Number.isInteger(spentMs) && spentMs >= 0 && spentMs <= LONGEST_COOLDOWN_MS).toBe(true);
    }),
    { numRuns: 3000 },
  );
});

test("only spent allowances count, and the finer retry header wins", () => {
  const headers = {
    "anthropic-ratelimit-input-tokens-remaining": "0",
    "anthropic-ratelimit-input-tokens-reset": "2026-01-01T00:00:09Z",
    "x-ratelimit-remaining-requests": "-1",
    "x-ratelimit-reset-requests": "6m0s",
  };
  expect(exhaustedForMs(headers, NOW)).toBe(9000);
  expect(retryAfterMs({ "retry-after": "2", "retry-after-ms": "1500.2" }, NOW)).toBe(1501);
});

test("an estimate counts text, a flat sum for media, and max_tokens only where the provider does", () => {
  const tokens = (dialect, body) => estimate(dialect, Buffer.from(JSON.stringify(body))).tokens;
  const [text, media] = ["word".repeat(100), "QUJD".repeat(100_000)];
  expect(tokens(responses, { input: text, max_output_tokens: 50 })).toBe(150);
  expect(tokens(anthropic, { system: text, max_tokens: 50 })).toBe(100);
  expect(tokens(openai, { url: `data:image/png;base64,${media}` })).toBe(1000);
  expect(tokens(anthropic, { source: { data: media } })).toBe(1000);
  expect(tokens(ollama, { images: [media, media] })).toBe(2000);
  const deep = Buffer.from(`{"model":"m","a":${"[".repeat(1e5)}"word"${"]".repeat(1e5)}}`);
  expect(estimate(openai, gzipSync(deep), "gzip")).toEqual({ model: "m", tokens: 1 });
  expect(estimate(openai, Buffer.from('{"model":".."}')).model).toBeUndefined();
});
