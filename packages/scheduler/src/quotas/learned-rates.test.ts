import { expect, test } from "vitest";
import { Story } from "../testing/story.ts";

const call = (more = {}) => ({ kind: "request" as const, provider: "p", model: "m", account: "a", ...more });
const rate = (capacity, remaining, perMinute = capacity) => ({ capacity, remaining, perMinute });
const learned = (story) => story.scheduler.quotaStatuses().filter(({ kind }) => kind === "account");
const NOTHING = { usage: { inputTokens: 0, outputTokens: 0 } };

function afterReply(rates, provider = {}, usage = { inputTokens: 5, outputTokens: 200 }) {
  const story = new Story({ providers: { p: provider } });
  return story.submit("first", call()).do("reportRates", "first", rates).finish("first", { usage });
}

test("a learned rate holds only its own account and model, shows in the status, and outlives a restart", () => {
  const story = afterReply({ requests: rate(60, 1) }).restart();
  expect(learned(story)).toMatchObject([
    { provider: "p", name: "m", account: "a", requestsPerMinute: 60, requestsAvailable: 1, tokensPerMinute: null },
  ]);
  story
    .submit("b c", call())
    .submit("d", call({ account: "other" }))
    .submit("e", call({ model: "other" }));
  expect(story.advance(999).waiting).toEqual({ c: "rate_limit" });
  expect(story.advance(1).waiting).toEqual({});
});

test("a configured rate of requests replaces the learned one, and both rates of tokens bind", () => {
  const rates = { requests: rate(60, 0), tokens: rate(60_000, 1000) };
  for (const limits of [{ requestsPerMinute: 100 }, { models: { m: { requestsPerMinute: 100 } } }]) {
    expect(afterReply(rates, limits).submit("b", call()).running).toBe("b");
  }
  const story = afterReply(rates, { requestsPerMinute: 100, tokensPerMinute: 1e6 });
  expect(story.submit("b", call({ estimatedTokens: 2000 })).message("b")).toContain("(account a): its 60000 tokens");
  const tighter = afterReply({ tokens: rate(60_000, 60_000) }, { tokensPerMinute: 1000 });
  expect(tighter.submit("b c", call({ estimatedTokens: 600 })).running).toBe("b");
  const unset = afterReply(rates, { requestsPerMinute: 100 }).configure({
    providers: { p: { requestsPerMinute: null } },
  });
  expect(unset.submit("b", call()).waiting).toEqual({ b: "rate_limit" });
});

test("calls sent after the one that was answered count, and a late reply to an earlier call changes nothing", () => {
  const story = new Story().submit("a b c d", call({ estimatedTokens: 1000 }));
  story.do("reportRates", "b", { tokens: rate(60_000, 5000) }).do("reportRates", "a", { tokens: rate(60_000, 6000) });
  expect(learned(story)).toMatchObject([{ tokensAvailable: 3000 }]);
  story.finish("a b c d", { usage: { inputTokens: 1000 } });
  expect(learned(story)).toMatchObject([{ tokensAvailable: 3000 }]);
});

test("a call that used nothing is refunded, unless its reply gave the provider's count", () => {
  const story = afterReply({ tokens: rate(60_000, 5000) }).submit("b", call({ estimatedTokens: 2000 }));
  expect(learned(story)).toMatchObject([{ tokensAvailable: 3000 }]);
  expect(learned(story.finish("b", NOTHING))).toMatchObject([{ tokensAvailable: 5000 }]);
  story.submit("c", call({ estimatedTokens: 2000 })).do("reportRates", "c", { tokens: rate(60_000, 100) });
  expect(learned(story.restart().finish("c", NOTHING))).toMatchObject([{ tokensAvailable: 100 }]);
});

test("a call that is larger than a learned limit is not refused, and starts on a full bucket", () => {
  const story = afterReply({ tokens: rate(60_000, 59_000) }).submit("b", call({ estimatedTokens: 70_000 }));
  expect([999, 1].map((ms) => story.advance(ms).running)).toEqual(["", "b"]);
});

test("a spent limit of output holds calls until there is room for the last one's output, whatever their input", () => {
  const story = afterReply({ outputTokens: rate(16_000, 16_000) }).submit("b", call());
  story.do("reportRates", "b", { outputTokens: rate(16_000, 0) }).submit("c", call({ estimatedTokens: 40_000 }));
  expect([749, 1].map((ms) => story.advance(ms).running)).toEqual(["b", "b c"]);
});

test("a rate that could hold a call for over ten minutes is left to the provider", () => {
  for (const rates of [{ requests: rate(50, 0, 50 / 1440) }, { tokens: rate(1e5, 0, 70) }, { tokens: rate(9, 0, 0) }]) {
    expect(afterReply(rates).submit("b", call({ estimatedTokens: 5000 })).running).toBe("b");
  }
});

test("rates are forgotten after an idle hour, when replies stop showing them, and when the cooldown is cleared", () => {
  const spent = () => afterReply({ requests: rate(60, 0) });
  expect(spent().advance(3_600_000).restart().scheduler.quotaStatuses()).toHaveLength(1);
  expect(learned(spent().advance(599_000).submit("b", call()).finish("b"))).toHaveLength(1);
  expect(learned(spent().advance(601_000).submit("b", call()).finish("b"))).toEqual([]);
  expect(spent().submit("b", call()).apply("clearCooldown", { provider: "p" }).running).toBe("b");
});

test("only a started turn that names an account and a model can report rates", () => {
  const story = new Story().submit("a", call({ account: undefined })).submit("b", call({ held: true }));
  expect(() => story.do("reportRates", "a", {})).toThrow("name a provider, a model and an account");
  expect(() => story.do("reportRates", "b", {})).toThrow("only a started turn");
});
