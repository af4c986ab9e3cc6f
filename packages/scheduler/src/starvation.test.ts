import { expect, it } from "vitest";
import { Story } from "./testing/story.ts";

const GIB = 2 ** 30;

it("keeps an idle host's one start for the oldest turn while a request has its quota", () => {
  const s = new Story({ paceByHostLoad: true, providers: { p: { maxConcurrent: 1 } } });
  s.sample({ memoryFull: 0 }, { totalBytes: 16 * GIB, availableBytes: GIB });
  s.submit("first").submit("old", { provider: "p" }).submit("young");
  s.submit("call", { kind: "request", provider: "p" }).finish("first").advance(30_000);
  expect(s.waiting).toEqual({ old: "provider_limit", young: "host_memory" });
  expect(s.finish("call").running).toBe("old");
});

it("lets no small turn pass one that is short of tokens only because some are kept for the oldest", () => {
  const s = new Story({ providers: { p: { tokensPerMinute: 1000 } }, pools: { x: { maxConcurrent: 1 } } });
  s.submit("holder", { pools: ["x"] }).submit("oldest", { provider: "p", pools: ["x"], estimatedTokens: 400 });
  s.advance(60_000).submit("large", { provider: "p", estimatedTokens: 700 });
  s.submit("small", { provider: "p", model: "m", estimatedTokens: 100 });
  expect(s.waiting).toEqual({ oldest: "pool_limit", large: "rate_limit", small: "rate_limit" });
  expect(s.advance(60_000).starts).toEqual(["holder", "large"]);
});
