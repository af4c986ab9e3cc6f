import { deflateRawSync, gzipSync } from "node:zlib";
import { decompress } from "@turngate/providers";
import { expect, test } from "vitest";
import { answer, CHAT, serveGateway, USAGE } from "../testing/provider.ts";

const ok = (response) => answer(response, 200, USAGE);
const PLAIN = JSON.stringify({ model: "m", input: "word ".repeat(100), ...USAGE });
/** `PLAIN`, as the `zstd` program compresses it from a pipe. */
const ZSTD = Buffer.from(
  "KLUv/QRYTQIAYkQPFqC1Oe6DlbtIWvnXsjTjf5j0IyYFMHCtCehm8WjeMBnOCiHgS6zmk5qd8SjUMnFQ0gM+71JkTJw+HyxPswIAyFmU2aEWPKW74Xs=",
  "base64",
);
const BY_MODEL = { provider: { models: { m: { maxConcurrent: 1 } } } };

test.each([
  ["zstd", ZSTD],
  ["zstd, gzip", gzipSync(ZSTD)],
  ["deflate", deflateRawSync(PLAIN)],
  ["identity", Buffer.from(`\ufeff${PLAIN}`)],
])("case 112: bodies in %s keep to their model's limit, and go upstream unchanged", async (encoding, bytes) => {
  const gate = await serveGateway(() => undefined, BY_MODEL);
  for (const _ of [1, 2, 3]) gate.open(CHAT, bytes, { "content-encoding": encoding });
  await expect.poll(async () => (await gate.turns("waiting")).map(({ model }) => model)).toEqual(["m", "m"]);
  await expect.poll(() => gate.seen.map(({ body }) => body)).toEqual([bytes]);
});

test("case 112: a reply in zstd is read", async () => {
  const gate = await serveGateway((response) => response.writeHead(200, { "content-encoding": "zstd" }).end(ZSTD));
  expect((await gate.call(CHAT)).bytes).toEqual(ZSTD);
  expect(await gate.reach("ended", 1)).toMatchObject([{ usage: { inputTokens: 7 } }]);
});

test.each([
  [{ "content-encoding": "lz4" }, ZSTD],
  [{ "content-encoding": "zstd" }, ZSTD.subarray(0, 30)],
  [{ "content-encoding": "lz4", "content-type": "multipart/form-data; boundary=b" }, ZSTD],
  [{}, '{"model":"m","top_p":NaN}'],
])(
  "case 112: a body with %j that cannot be read is refused only where it could skip a limit",
  async (headers, body) => {
    const gate = await serveGateway(ok, BY_MODEL);
    const reply = await gate.call(CHAT, body, headers);
    expect([reply.status, reply.json().error?.message]).toEqual([400, expect.stringContaining("cannot be read")]);
    expect((await gate.call(CHAT, { prompt: "names no model" })).status).toBe(200);
    await gate.operator("PATCH", "/v1/settings", { providers: { p: { models: { m: null } } } });
    expect((await gate.call(CHAT, body, headers)).status).toBe(200);
  },
);

test("zstd is bounded in its output and in its window", () => {
  expect(decompress(ZSTD, "zstd", PLAIN.length).toString()).toBe(PLAIN);
  expect(decompress(ZSTD, "zstd", PLAIN.length - 1)).toBe(ZSTD);
  // The sixth byte asks for a window of 64 MiB.
  const wide = Buffer.from(ZSTD).fill(16 << 3, 5, 6);
  expect(decompress(wide, "zstd", PLAIN.length)).toBe(wide);
});
