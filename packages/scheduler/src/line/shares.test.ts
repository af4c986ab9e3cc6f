import { describe, expect, test } from "vitest";
import { Story } from "../testing/story.ts";

const MIB = 2 ** 20;
const WEIGHTS = { a: { weight: 1 }, b: { weight: 2 }, c: { weight: 4 } };
let serial = 0;

/** Each id is the name, a dash and a number. */
function submit(story, name, count, spec) {
  return story.batch(() => {
    for (let left = count; left > 0; left--) story.submit(`${name}-${serial++}`, spec(left));
  });
}

const nameOf = (id) => id.split("-")[0];
const countOf = (starts, name) => starts.filter((id) => nameOf(id) === name).length;

/** Ends the oldest running turn, or lets time pass, until there have been so many more starts. Gives those. */
function play(story, starts, between = () => {}) {
  const from = story.starts.length;
  for (let steps = 0; story.starts.length < from + starts; steps++) {
    if (steps > 100 * starts) throw new Error(`Stuck: ${story.starts.slice(from).join(" ")}`);
    between();
    const id = story.starts.find((each) => story.scheduler.turns.has(each));
    if (id === undefined) story.advance(Math.max(1, story.scheduler.nextDeadlineMs - story.nowMs));
    else story.finish(id);
  }
  return story.starts.slice(from, from + starts);
}

function expectShares(starts) {
  const counts = ["a", "b", "c"].map((name) => countOf(starts, name));
  const total = counts[0] + counts[1] + counts[2];
  expect(total).toBeGreaterThan(100);
  for (const [at, weight] of [1, 2, 4].entries())
    expect(Math.abs(counts[at] / ((total * weight) / 7) - 1)).toBeLessThan(0.05);
}

const memory = { totalBytes: 4096 * MIB, availableBytes: 1000 * MIB };
const LIMITS = {
  "the host's cap": [{ maxRunningTurns: 3 }, {}],
  "a provider's slots": [{ providers: { p: { maxConcurrent: 2 } } }, { provider: "p" }],
  "a provider's slots, for requests": [{ providers: { p: { maxConcurrent: 1 } } }, { provider: "p", kind: "request" }],
  "a provider's slots under a cap": [{ maxRunningTurns: 8, providers: { p: { maxConcurrent: 2 } } }, { provider: "p" }],
  "a request rate": [{ providers: { p: { requestsPerMinute: 60, burstMs: 1000 } } }, { provider: "p" }],
  "a token rate": [{ providers: { p: { tokensPerMinute: 6000 } } }, { provider: "p", estimatedTokens: 2000 }],
  "a pool": [{ pools: { q: { maxConcurrent: 2 } } }, { pools: ["q"] }],
  "the cap on tools": [{ maxRunningTools: 2 }, { kind: "tool" }],
  memory: [{ paceByHostLoad: true, memory: { floorBytes: 0, rampMs: 1e9 } }, { memoryBytes: 400 * MIB }],
};

describe.each(Object.entries(LIMITS))("at %s", (_, [settings, spec]) => {
  const open = () => new Story({ ...settings, tenants: WEIGHTS }).sample({}, memory);

  test("tenants share starts by weight, whatever one of them passes elsewhere", () => {
    const story = open();
    for (const tenant of ["a", "b", "c"]) submit(story, tenant, 200, () => ({ ...spec, tenant }));
    const elsewhere = () => {
      const id = `x-${serial++}`;
      story.submit(id, { tenant: "c", provider: "other", kind: spec.provider ? spec.kind : "request" }).finish(id);
    };
    expectShares(play(story, 500, elsewhere));
  });

  test("an interactive turn takes one of the next two starts, each time", () => {
    const story = open();
    submit(story, "old", 60, () => ({ ...spec, priority: "background" }));
    submit(story, "old", 60, () => ({ ...spec, tenant: "a" }));
    for (let round = 0; round < 30; round++) {
      const from = story.starts.length;
      submit(story, "chat", 1, () => ({ ...spec, priority: "interactive" }));
      play(story, 2);
      expect(countOf(story.starts.slice(from, from + 2), "chat")).toBe(1);
    }
  });

  test("priorities share 64 to 8 to 1, and interactive turns are never passed twice in a row", () => {
    const story = open();
    for (const priority of ["background", "normal", "interactive"])
      submit(story, priority, 160, () => ({ ...spec, priority }));
    play(story, 5);
    const starts = play(story, 146);
    expect(Math.abs(countOf(starts, "background") - 2)).toBeLessThanOrEqual(1);
    expect(Math.abs(countOf(starts, "normal") - 16)).toBeLessThanOrEqual(1);
    expect(starts.map((id) => id[0]).join("")).not.toMatch(/[bn]{2}/);
  });
});

test("shares hold when each tenant has one thread, and from the first start after a restart", () => {
  const story = new Story({ maxRunningTurns: 1, tenants: WEIGHTS });
  for (const tenant of ["a", "b", "c"]) submit(story, tenant, 200, () => ({ tenant, threadId: tenant }));
  expectShares(play(story, 210));
  story.configure({ paused: true, maxRunningTurns: 140 });
  for (const tenant of ["a", "b", "c"]) {
    story.apply("cancelThread", { threadId: tenant });
    submit(story, tenant, 200, () => ({ tenant }));
  }
  const from = story.starts.length;
  expectShares(story.restart().configure({ paused: false }).starts.slice(from));
});

test("a tenant that was idle, or stuck in a cooldown, has saved nothing up", () => {
  const story = new Story({ maxRunningTurns: 1 }).apply("setCooldown", { provider: "p", durationMs: 1e8 });
  submit(story, "a", 300, () => ({ tenant: "a" }));
  submit(story, "b", 50, () => ({ tenant: "b", provider: "p" }));
  play(story, 200);
  submit(story, "c", 50, () => ({ tenant: "c" })).apply("clearCooldown", { provider: "p" });
  const starts = play(story, 30);
  for (const name of ["a", "b", "c"]) expect(Math.abs(countOf(starts, name) - 10)).toBeLessThanOrEqual(1);
});

test("an endless stream of new tenants does not starve an old one", () => {
  const story = submit(new Story({ maxRunningTurns: 1 }), "a", 50, () => ({ tenant: "a" }));
  const starts = play(story, 60, () => submit(story, "new", 1, () => ({ tenant: `t${serial}` })));
  expect(countOf(starts.slice(30), "a")).toBeGreaterThan(1);
});

test("a large background turn, and one that needs two limits, start under endless interactive load", () => {
  const story = new Story({
    maxRunningTurns: 2,
    providers: { p: { tokensPerMinute: 6000 } },
    pools: { q: { maxConcurrent: 1 } },
  });
  submit(story, "chat", 400, () => ({ priority: "interactive", provider: "p", estimatedTokens: 100 }));
  submit(story, "chat", 400, () => ({ priority: "interactive", kind: "request", pools: ["q"] }));
  story.submit("large", { priority: "background", provider: "p", estimatedTokens: 5000 });
  story.submit("both", { priority: "background", pools: ["q"] });
  expect(play(story, 600)).toEqual(expect.arrayContaining(["large", "both"]));
});

test("a late tenant's turn starts next, and its position says so", () => {
  const story = new Story({ maxRunningTurns: 1 });
  for (const tenant of ["a", "b"]) submit(story, tenant, 50, () => ({ tenant }));
  story.submit("late", { tenant: "c" }).submit("chat", { priority: "interactive" });
  expect(["chat", "late"].map((id) => story.turn(id).waitingOn.position)).toEqual([1, 4]);
  expect(play(story, 4)).toContain("late");
});

test("a thread keeps its order, and ranks as its best waiting turn", () => {
  const story = new Story({ maxRunningTurns: 1 }).submit("first x y z");
  story.submit("a", { threadId: "t", priority: "background" }).submit("b", { threadId: "t", priority: "interactive" });
  expect(story.restart().turn("a").waitingOn.position).toBe(1);
  expect(story.do("hold", "b").turn("a").waitingOn.position).toBe(4);
  expect(play(story.do("unhold", "b"), 2)).toEqual(["a", "b"]);
});

test("children, requests and tools inherit priority and tenant", () => {
  const story = new Story().submit("p", { priority: "background", tenant: "a" });
  story.submit("child", { parentId: "p" }).submit("tool", { parentId: "p", kind: "tool" });
  story.submit("call", { callerId: "p", kind: "request" }).submit("own", { callerId: "p" });
  for (const id of ["child", "tool", "call"])
    expect(story.turn(id)).toMatchObject({ priority: "background", tenant: "a" });
  expect(story.turn("own")).toMatchObject({ priority: "normal", tenant: null });
});

test("interactive slots are kept for interactive turns and their children, and one slot is left to the rest", () => {
  const story = new Story({ maxRunningTurns: 3, interactiveSlots: 1 }).submit("a b c");
  expect(story.message("c")).toBe(
    "Waiting for a free slot: 2 of 3 running, 1 kept for interactive turns. In the way: turn a and 1 more. Setting: interactiveSlots",
  );
  story
    .submit("chat", { priority: "interactive" })
    .submit("child", { parentId: "chat", blocksParent: true, priority: "normal" });
  expect(story.running).toBe("a b child");
  expect(new Story({ maxRunningTurns: 2, interactiveSlots: 5 }).submit("a b").running).toBe("a");
});

describe("a tenant's limits", () => {
  test("bound its turns and its queue, and hold no other tenant", () => {
    const story = new Story({ tenants: { "*": { maxConcurrent: 1, maxWaiting: 1 } } }).submit("a1 a2", { tenant: "a" });
    expect(() => story.submit("a3", { tenant: "a" })).toThrow("tenant a has 1 turns waiting");
    story.submit("b1", { tenant: "b" }).submit("x y");
    expect([story.running, story.waiting]).toEqual(["a1 b1 x y", { a2: "tenant_limit" }]);
    expect(story.scheduler.status().tenants[0]).toMatchObject({ name: "a", running: 1, waiting: 1, maxConcurrent: 1 });
  });

  test("charge its requests, while its turn still counts", () => {
    const story = new Story({ tenants: { a: { maxConcurrent: 1, tokensPerMinute: 1000 } } }).submit("a1 a2", {
      tenant: "a",
    });
    story.submit("r1", { kind: "request", parentId: "a1" }).finish("r1", { usage: { inputTokens: 4500 } });
    story.submit("r2", { kind: "request", parentId: "a1" });
    expect(story.restart().waiting).toEqual({ a2: "tenant_limit", r2: "tenant_limit" });
    expect(story.turn("a1").usage).toEqual({ inputTokens: 4500, outputTokens: 0 });
    expect(story.advance(211_000).running).toBe("a1 r2");
  });

  test("pause it alone, but not its work that has begun", () => {
    const story = new Story()
      .submit("p", { tenant: "a" })
      .configure({ tenants: { a: { paused: true }, b: { paused: true } } });
    story.submit("a1", { tenant: "a" }).submit("b1", { tenant: "b" }).submit("r", { kind: "request", parentId: "p" });
    expect(story.configure({ tenants: { b: null } }).running).toBe("p b1 r");
    expect(story.message("a1")).toBe("Tenant a is paused");
  });
});

test("work below an interactive turn loses the interactive slots when that turn ends, at any depth", () => {
  const story = new Story({ maxRunningTurns: 2, interactiveSlots: 1 }).submit("chat", { priority: "interactive" });
  story.submit("child", { parentId: "chat", blocksParent: true, priority: "normal" });
  story.submit("grandchild", { parentId: "child", blocksParent: true }).finish("chat").submit("late");
  expect(story.running).toBe("grandchild");
});

test.each([1, 2, 3, 4])("a tenant's oldest turn goes first once its provider is free, after %i starts", (starts) => {
  const story = new Story({ maxRunningTurns: 1, providers: { p: { maxConcurrent: 1 } } });
  story.submit("call", { kind: "request", provider: "p" }).submit("a0 a1 a2 a3 a4 a5", { tenant: "a" });
  story.submit("old", { tenant: "b", provider: "p" }).submit("b0 b1 b2 b3", { tenant: "b" });
  for (let n = 0; n < starts; n++) story.finish(story.running.replace("call ", ""));
  const before = story.starts.length;
  story.batch(() => story.finish(story.running)).finish(story.running);
  expect(story.starts.slice(before).filter((id) => !id.startsWith("a"))).toEqual(["old"]);
});

test("no turn takes the slot that an older one reserves when its go comes", () => {
  const story = new Story({ maxRunningTurns: 1, providers: { p: { maxConcurrent: 1 } } }).submit("running");
  story.submit("a", { tenant: "a", provider: "p" }).submit("b", { tenant: "b", provider: "p" });
  story.submit("c", { tenant: "c" }).submit("call", { kind: "request", provider: "p" });
  story.finish("running").advance(120_000);
  expect(story.live("b").progress.reservation?.scopes).toHaveLength(1);
  expect(story.running).toBe("call");
  expect(story.advance(120_000).running).toBe("c call");
});
