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

describe("places in line are the order of starts", () => {
  /** The waiting turns by their positions, which must be 1 to n, and as the dashboard lists them. */
  function shown(story) {
    const ids = Object.keys(story.waiting).sort(
      (a, b) => story.turn(a).waitingOn.position - story.turn(b).waitingOn.position,
    );
    expect(ids.map((id) => story.turn(id).waitingOn.position)).toEqual(ids.map((_, at) => at + 1));
    expect(story.scheduler.lines(1000).turn.map(({ id }) => id)).toEqual(ids);
    return ids;
  }
  const background = { priority: "background" };
  const chat = { priority: "interactive" };

  test.each([
    [
      "a background turn among normal ones",
      [
        [1, background],
        [14, {}],
      ],
    ],
    [
      "tenants of weights 1, 2 and 4",
      [
        [9, { tenant: "a" }],
        [9, { tenant: "c" }],
        [20, { tenant: "b" }],
        [3, {}],
      ],
    ],
    [
      "all three priorities",
      [
        [4, background],
        [30, { tenant: "c" }],
        [9, {}],
        [200, chat],
      ],
    ],
    [
      "interactive and background turns",
      [
        [3, background],
        [150, chat],
      ],
    ],
  ])("for %s, at the cap and at a provider", (_, groups) => {
    for (const [settings, spec] of [
      [{ maxRunningTurns: 1 }, {}],
      [{ providers: { p: { maxConcurrent: 1 } } }, { provider: "p" }],
    ]) {
      const story = new Story({ ...settings, tenants: WEIGHTS }).submit("first", spec);
      for (const [count, flow] of groups) submit(story, "t", count, () => ({ ...spec, ...flow }));
      const order = shown(story);
      expect(play(story, 5)).toEqual(order.slice(0, 5));
      expect(shown(story)).toEqual(order.slice(5));
      expect(play(story, order.length - 5)).toEqual(order.slice(5));
    }
  });

  test("for a thread whose last turn is raised, and lowered again", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("first x y z").submit("a b c d", { threadId: "t" });
    expect(shown(story.do("update", "d", chat)).join("")).toBe("abcdxyz");
    expect(shown(story.do("update", "d", { priority: "normal" })).join("")).toBe("xyzabcd");
    expect(shown(story.do("update", "c", chat).restart()).join("")).toBe("abcxyzd");
    expect(play(story, 7).join("")).toBe("abcxyzd");
  });

  test("for the first of a thousand tenants", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("first");
    submit(story, "t", 2000, (n) => ({ tenant: `n${n % 1000}` }));
    play(story, 700);
    const [{ id }] = story.scheduler.lines(1).turn;
    expect([story.turn(id).waitingOn.position, play(story, 1)]).toEqual([1, [id]]);
  });
});

test.each([
  ["turns with no tenant", {}, 1 / 2],
  ["a tenant's background turns", { tenant: "b", priority: "background" }, 8 / 9],
  ["a tenant's interactive turns", { tenant: "b", priority: "interactive" }, 1 / 9],
  ["a tenant of weight 4", { tenant: "c" }, 1 / 5],
])("the share that is shown is the share that a tenant gets beside %s", (_, other, share) => {
  const story = new Story({ maxRunningTurns: 1, tenants: WEIGHTS }).submit("first");
  submit(
    submit(story, "a", 100, () => ({ tenant: "a" })),
    "other",
    100,
    () => other,
  );
  expect(story.scheduler.status().tenants[0].share).toBeCloseTo(share);
  expect(countOf(play(story, 90), "a")).toBe(90 * share);
});

test("a tenant with large requests gets its share of a token rate", () => {
  const story = new Story({ providers: { p: { tokensPerMinute: 6000 } } });
  submit(story, "small", 200, () => ({ tenant: "a", provider: "p", estimatedTokens: 100 }));
  submit(story, "large", 50, () => ({ tenant: "b", provider: "p", estimatedTokens: 5000 }));
  expect(countOf(play(story, 40), "large")).toBe(20);
});

test("a tenant's children take no more than its share, and no start from an interactive turn", () => {
  const story = new Story({ maxRunningTurns: 3 }).submit("parent", { tenant: "a" });
  submit(story, "a", 200, () => ({ parentId: "parent", blocksParent: true }));
  submit(story, "b", 200, () => ({ tenant: "b" }));
  const finishOne = () => story.finish(story.starts.find((id) => story.running.split(" ").includes(id))).starts.at(-1);
  expect(countOf(Array.from({ length: 60 }, finishOne), "b")).toBeCloseTo(30, -0.5);
  story.submit("chat", { priority: "interactive" });
  expect([finishOne(), finishOne()]).toContain("chat");
});
