import { describe, expect, test } from "vitest";
import { Story } from "../testing/story.ts";

// A story begins on Tuesday, 1 January 2030, at midnight.
const DAY_MS = 86_400_000;
const used = (inputTokens, outputTokens = 0) => ({ usage: { inputTokens, outputTokens } });
const call = { kind: "request", provider: "p" };

describe.each([
  ["a provider", (budget) => ({ providers: { p: { budget } } }), { provider: "p" }, "p"],
  ["a tenant", (budget) => ({ tenants: { a: { budget } } }), { tenant: "a" }, "tenant a"],
  ["each tenant", (budget) => ({ tenants: { "*": { budget } } }), { tenant: "a" }, "tenant a"],
])("the budget of %s", (_, settingsWith, spec, name) => {
  test.each([
    ["day", 1, "01-02"],
    ["week", 6, "01-07"],
    ["month", 31, "02-01"],
  ])("holds its turns and requests, through a restart, until the %s ends", (per, days, date) => {
    const story = new Story(settingsWith({ tokens: 100, per })).submit("a b c", spec).finish("a", used(60));
    expect(story.submit("d", spec).finish("b", used(30, 10)).running).toBe("c d");
    story
      .submit("turn", spec)
      .submit("call", { ...spec, kind: "request" })
      .submit("other", { tenant: "b" })
      .restart();
    expect(story.waiting).toEqual({ turn: "budget", call: "budget" });
    expect(story.turn("call").waitingOn).toMatchObject({
      message: expect.stringContaining(
        `The budget of ${name} for the ${per} is spent: it resets at 2030-${date} 00:00 UTC`,
      ),
      estimatedStartAt: `2030-${date}T00:00:00.000Z`,
    });
    expect(story.advance(days * DAY_MS - 1).waiting).toEqual({ turn: "budget", call: "budget" });
    expect(story.advance(1).waiting).toEqual({});
  });

  test("keeps its spend while nothing waits or runs, and when it is raised or its period changes", () => {
    const story = new Story(settingsWith({ tokens: 100, per: "day" })).submit("a", spec).finish("a", used(100));
    story.advance(DAY_MS).submit("b", spec).finish("b", used(50)).advance(1000).restart();
    expect(story.configure(settingsWith({ per: "month" })).submit("c", spec).waiting).toEqual({ c: "budget" });
    expect(story.configure(settingsWith({ tokens: 151 })).running).toBe("c");
  });
});

test("a cost goes by each model's prices, and a token is counted once", () => {
  const prices = {
    inputPricePerMillion: 100_000,
    models: { big: { inputPricePerMillion: 200_000, cachedInputPricePerMillion: 0 } },
  };
  const story = new Story({ providers: { p: prices }, tenants: { a: { budget: { cost: 1, per: "day" } } } });
  story.submit("turn", { tenant: "a", provider: "p" }).submit("r", { ...call, model: "big", parentId: "turn" });
  story.do("backoff", "r", { scope: "turn", retryAfterMs: 0, jitter: 0, ...used(1) });
  story.finish("r", { usage: { inputTokens: 52, cachedInputTokens: 50, outputTokens: 7 } }).finish("turn", used(57, 7));
  expect(story.scheduler.status().tenants[0].budget).toEqual({
    cost: 1,
    per: "day",
    spentTokens: 64,
    spentCost: 1,
    unpricedTokens: 7,
    isSpent: true,
    resetsAt: "2030-01-02T00:00:00.000Z",
  });
});

test("a step of the wall clock past the reset opens a budget at once, and a step back reopens nothing", () => {
  const story = new Story({ providers: { p: { budget: { tokens: 1, per: "day" } } } });
  story.submit("a", call).finish("a", used(1)).submit("b", call);
  expect(story.stepClock(-3_600_000).waiting).toEqual({ b: "budget" });
  expect(story.stepClock(2 * DAY_MS).running).toBe("b");
});

describe("maxTokens", () => {
  test("covers requests and children at any depth, and fails them all", () => {
    const story = new Story({ pools: { x: { maxConcurrent: 1 } } }).submit("top", { maxTokens: 100 }).submit("other");
    story.submit("child", { parentId: "top" }).submit("running waiting", { parentId: "child", pools: ["x"] });
    story
      .submit("r1 r2", { ...call, callerId: "running" })
      .finish("child", used(40))
      .restart();
    expect(story.finish("r1", used(60)).turn("top").stop).toBeNull();
    story.finish("r2", used(1));
    const reason = { code: "budget_exceeded", message: "Turn top used more than its 100 tokens" };
    expect(story.turn("waiting")).toMatchObject({ outcome: "failed", endReason: reason });
    expect(["top", "running", "other", "r2"].map((id) => story.turn(id).stopReason)).toEqual([
      reason,
      reason,
      null,
      null,
    ]);
    expect(() => story.submit("r3", { ...call, parentId: "running" })).toThrow("nothing more can be started");
    expect(story.finish("top").turn("top")).toMatchObject({ outcome: "failed", endReason: reason });
    expect(story.advance(60_000).turn("running")).toMatchObject({
      outcome: "failed",
      endReason: { code: reason.code },
    });
  });

  test.each([
    [100, "completed"],
    [101, "failed"],
  ])("judges a turn's own usage of %i, beyond that of its requests", (tokens, outcome) => {
    const story = new Story().submit("a", { maxTokens: 100 }).submit("r", { ...call, parentId: "a" });
    expect(story.finish("r", used(70)).finish("a", used(tokens)).turn("a").outcome).toBe(outcome);
  });

  test("ends a turn that passes it as it backs off", () => {
    const story = new Story().submit("a", { maxTokens: 100 }).do("backoff", "a", { jitter: 0, ...used(101) });
    expect(story.turn("a")).toMatchObject({ outcome: "failed", endReason: { code: "budget_exceeded" } });
  });
});
