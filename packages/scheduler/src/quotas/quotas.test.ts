import { describe, expect, test } from "vitest";
import { Story } from "../testing/story.ts";

const ids = (count, prefix = "t") => Array.from({ length: count }, (_, n) => `${prefix}${n}`).join(" ");
const runningCount = (story) => story.scheduler.counts.running;
const backoff = (story, id, body = {}, jitter = 1) => story.do("backoff", id, { ...body, jitter });
const refused = (code) => expect.objectContaining({ code });
const request = (parentId, spec) => ({ kind: "request", parentId, ...spec });
const withProvider = (limits, patch = {}) => new Story({ providers: { p: limits }, ...patch });
const p = { provider: "p" };
const quota = (story, name = "p") => story.scheduler.quotaStatuses().find((each) => each.name === name);

describe("limits", () => {
  test("a provider's, its model's and a pool's all apply together", () => {
    const story = withProvider(
      { maxConcurrent: 2, models: { m: { maxConcurrent: 1 } } },
      { pools: { db: { maxConcurrent: 1 } } },
    );
    story.submit("a b", { ...p, model: "m" }).submit("c d", { pools: ["db"] });
    expect(story.waiting).toEqual({ b: "model_limit", d: "pool_limit" });
    expect(story.submit("e f", p).message("f")).toBe(
      "Waiting for p: 2 of 2 in use. In the way: turn a and 1 more. Setting: maxConcurrent",
    );
  });

  test("a pattern gives each pool that it covers a quota of its own", () => {
    const story = new Story({ pools: { "tenant:*": { maxConcurrent: 1 }, "tenant:big": { maxConcurrent: 2 } } });
    for (const name of ["a", "b", "big"]) story.submit(ids(3, name), { pools: [`tenant:${name}`] });
    expect(story.running).toBe("a0 b0 big0 big1");
  });
});

describe("rates", () => {
  test("the request bucket holds burstMs of allowance, at least one, and refills continuously", () => {
    const story = withProvider({ requestsPerMinute: 60, burstMs: 3000 }).submit(ids(10), p);
    expect([0, 999, 1, 2000].map((ms) => runningCount(story.advance(ms)))).toEqual([3, 3, 4, 6]);
    expect(runningCount(withProvider({ requestsPerMinute: 1, burstMs: 1 }).submit("a b", p))).toBe(1);
  });

  test("of five estimates of 60 at 100 tokens a minute one starts, and its usage settles the difference", () => {
    const story = withProvider({ tokensPerMinute: 100 }).submit(ids(5), { ...p, estimatedTokens: 60 });
    expect(story.running).toBe("t0");
    expect(story.finish("t0", { usage: { inputTokens: 10, outputTokens: 20 } }).running).toBe("t1");
    expect(quota(story).tokensAvailable).toBe(10);
  });

  test("a turn with no estimate still waits for a debt to clear", () => {
    const story = withProvider({ tokensPerMinute: 60 })
      .submit("a", p)
      .finish("a", { usage: { outputTokens: 90 } });
    expect(story.submit("b", p).advance(30_999).waiting).toEqual({ b: "rate_limit" });
    expect(story.advance(1).running).toBe("b");
  });

  test("an estimate above the bucket is refused; one that became so starts on a full bucket and leaves a debt", () => {
    const story = withProvider({ tokensPerMinute: 100 }, { paused: true });
    expect(() => story.submit("a", { ...p, estimatedTokens: 101 })).toThrow(refused("impossible"));
    story
      .submit("a", { ...p, estimatedTokens: 100 })
      .configure({ paused: false, providers: { p: { tokensPerMinute: 60 } } });
    expect([story.running, quota(story).tokensAvailable]).toEqual(["a", -40]);
  });

  test.each([
    [p, { providers: { p: { tokensPerMinute: 60 } } }, "clearCooldown", p],
    [{ pools: ["x"] }, { pools: { x: { tokensPerMinute: 60 } } }, "clearPoolDebt", { pool: "x" }],
  ])(
    "a wild report of usage costs ten minutes at most, and the operator can forgive it: %o",
    (spec, patch, ...clear) => {
      const inDebt = () =>
        new Story(patch)
          .submit("a", spec)
          .finish("a", { usage: { inputTokens: 1.8e12 } })
          .submit("b", spec);
      expect([600_000, 601_000].map((ms) => inDebt().restart().advance(ms).running)).toEqual(["", "b"]);
      expect(
        inDebt()
          .apply(...clear)
          .advance(1000).running,
      ).toBe("b");
    },
  );

  test("spent allowance survives a restart and a change of settings", () => {
    const story = withProvider({ requestsPerMinute: 2 }).submit("a b", p).finish("a b").restart();
    story.configure({ providers: { p: { requestsPerMinute: 3 } } }).submit("c d", p);
    expect(story.running).toBe("c");
  });
});

describe("backoff", () => {
  test("one 429 pauses twenty, then one probes, and each success or second doubles the allowance", () => {
    const story = new Story().submit("first", p);
    backoff(story, "first", { retryAfterMs: 30_000 }).submit(ids(20), p).advance(18_000).restart();
    expect(story.message("t0")).toBe("p is rate-limiting: retrying in 12 s");
    expect(story.advance(12_000).running).toBe("first");
    expect(runningCount(story.finish("first"))).toBe(2);
    expect([1000, 1000, 1000, 1000].map((ms) => runningCount(story.advance(ms)))).toEqual([4, 8, 16, 20]);
  });

  test("a model's cooldown holds no slot and blocks no sibling, and its turn keeps its place", () => {
    const story = new Story({ maxRunningTurns: 1 })
      .submit("old", { ...p, model: "a" })
      .submit("b c", { ...p, model: "b" });
    expect(backoff(story, "old", { retryAfterMs: 5000 }).running).toBe("b");
    expect(story.advance(5000).finish("b").running).toBe("old");
  });

  test("a turn that moves to a full provider frees its old slot and waits", () => {
    const story = new Story({ providers: { p: { maxConcurrent: 1 }, q: { maxConcurrent: 1 } } });
    story.submit("a next", { ...p, model: "m" }).submit("b", { provider: "q" });
    backoff(story, "a", { provider: "q", scope: "turn", retryAfterMs: 0 }).restart();
    expect([story.running, story.waiting]).toEqual(["next b", { a: "provider_limit" }]);
    expect(story.finish("b").turn("a")).toMatchObject({ state: "running", provider: "q", model: null, attempt: 2 });
  });

  test("the turn stays first in its thread, and its own delay doubles, with jitter", () => {
    const story = new Story()
      .submit("older", { threadId: "t", held: true })
      .submit("a", { threadId: "t" })
      .do("unhold", "older");
    expect(backoff(story, "a").advance(999).waiting).toEqual({ older: "thread_order", a: "backoff" });
    expect(backoff(story.advance(1), "a", {}, 0).advance(999).running).toBe("");
    expect(story.advance(1).running).toBe("a");
  });

  test("ends a turn that was asked to stop, is refused with live children, and is harmless to repeat", () => {
    const story = new Story()
      .submit("stopped parent again")
      .submit("child", { parentId: "parent", blocksParent: true });
    expect(backoff(story.do("cancel", "stopped"), "stopped").turn("stopped").outcome).toBe("cancelled");
    expect(() => backoff(story, "parent")).toThrow(refused("wrong_state"));
    const { commits } = backoff(story, "again", { attempt: 1 });
    expect(backoff(story, "again", { attempt: 1 }).commits).toBe(commits);
  });

  test("a delay ends on time while the pump is off", () => {
    const story = backoff(new Story().submit("a"), "a");
    story.scheduler.isPumping = false;
    expect(story.advance(1000).waiting).toEqual({ a: "starting" });
  });

  test("the operator sets and clears a cooldown", () => {
    const story = new Story().apply("setCooldown", { ...p, model: "m", durationMs: 60_000 });
    story.submit("a b", { ...p, model: "m" });
    expect(story.scheduler.cooldowns().cooldowns).toEqual([{ ...p, model: "m", until: "2030-01-01T00:01:00.000Z" }]);
    expect(story.apply("clearCooldown", p).running).toBe("a b");
  });
});

describe("an adaptive limit", () => {
  const adaptive = () => withProvider({ maxConcurrent: { min: 2, max: 8 } });
  const limit = (story) => quota(story).maxConcurrent;

  test("starts low, and rises by one a success up to its bound, but only while in use", () => {
    expect(limit(adaptive().submit("a", p).finish("a"))).toBe(2);
    const story = adaptive().submit(ids(30), p);
    expect(
      ids(8)
        .split(" ")
        .map((id) => limit(story.finish(id))),
    ).toEqual([3, 4, 5, 6, 7, 8, 8, 8]);
  });

  test("halves once for calls that were refused together, and then rises slowly", () => {
    const story = adaptive().submit(ids(40), p).finish(ids(6));
    for (const id of story.running.split(" ")) backoff(story, id, { retryAfterMs: 10 });
    expect(limit(story.restart().advance(20_000))).toBe(4);
    expect(story.running.split(" ").map((id) => limit(story.finish(id)))).toEqual([4, 4, 4, 5]);
  });
});

describe("requests", () => {
  test("take their parent's age, and pass the cap, the pause and their thread", () => {
    const story = withProvider({ maxConcurrent: 1 }, { maxRunningTurns: 1 }).submit("parent", { threadId: "t" });
    story.submit("busy younger", { kind: "request", ...p }).configure({ paused: true });
    story.submit("mine", request("parent", { ...p, threadId: "t" })).configure({ paused: false });
    expect(story.finish("busy").running).toBe("parent mine");
  });

  test("stand in for their parent from the moment of the submit, and its charge is refunded", () => {
    const story = withProvider({ maxConcurrent: 1, requestsPerMinute: 1, tokensPerMinute: 100 });
    story
      .submit("parent", { ...p, estimatedTokens: 90 })
      .submit("call", request("parent", { ...p, estimatedTokens: 80 }));
    expect([story.restart().running, quota(story).running, quota(story).tokensAvailable]).toEqual([
      "parent call",
      1,
      20,
    ]);
    expect(quota(story.finish("call").finish("parent", { usage: { inputTokens: 80 } })).tokensAvailable).toBe(20);
  });

  test("do not spare their parent's next attempt the provider's cooldown", () => {
    const story = new Story().submit("a", p).submit("call", request("a", p)).finish("call");
    expect(backoff(story, "a", { retryAfterMs: 2000 }).advance(1999).waiting).toEqual({ a: "cooldown" });
    expect(story.advance(1).running).toBe("a");
  });

  test("are refused when two turns would each wait for the slot that the other holds", () => {
    const story = new Story({ providers: { p: { maxConcurrent: 1 }, q: { maxConcurrent: 1 } } });
    story
      .submit("a", p)
      .submit("b", { provider: "q" })
      .submit("ra", request("a", { provider: "q" }));
    expect(() => story.submit("rb", request("b", p))).toThrow(refused("would_deadlock"));
    expect(story.finish("b", { outcome: "failed" }).running).toBe("a ra");
  });
});
