import { describe, expect, test } from "vitest";
import { makeOverdue } from "../line/overdue.ts";
import { Story } from "../testing/story.ts";

const GIB = 2 ** 30;
const toolOf = (parentId, gib, spec = {}) => ({ kind: "tool", parentId, memoryBytes: gib && gib * GIB, ...spec });
const db = { pools: ["db"] };
const small = { memoryBytes: GIB / 4 };

/** A sample of a host with so much above its floor of 2 GiB, less what these turns use. */
function sample(story, spareGib, uses = {}, memoryFull = 0) {
  const trees = Object.entries(uses).map(([id, [gib, cores = 0]]) => [id, gib * GIB, cores]);
  for (const [id] of trees) story.do("renew", id, { process: { pid: 2, startTime: id } });
  const availableBytes = (2 + spareGib) * GIB - trees.reduce((sum, [, bytes]) => sum + bytes, 0);
  return story.report({
    sample: { readings: { memoryFull }, memory: { totalBytes: 32 * GIB, availableBytes }, trees },
  });
}

const paced = (spareGib, patch = {}) => sample(new Story({ paceByHostLoad: true, ...patch }), spareGib);

describe("a tool", () => {
  test("takes no host slot and no place in a thread, and its parent keeps its own", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("a", { threadId: "t" }).submit("b");
    story.submit("x y", toolOf("a", 1, { threadId: "t" })).restart();
    expect([story.running, story.host]).toMatchObject(["a x y", { running: 1, runningTools: 2 }]);
  });

  test("obeys maxRunningTools and its pools, and may use a pool that its parent has", () => {
    const story = new Story({ maxRunningTools: 2, pools: { db: { maxConcurrent: 1 } } }).submit("a", { pools: ["db"] });
    story.submit("x y", toolOf("a", 1, { pools: ["db"] })).submit("z last", toolOf("a"));
    expect(story.waiting).toEqual({ y: "pool_limit", last: "tool_limit" });
  });

  test("of a started turn passes a pause and a full queue, and ends with its parent if it still waits", () => {
    const story = new Story({ maxWaiting: 1, maxRunningTools: 1 }).submit("a").configure({ paused: true });
    story.submit("loose", toolOf()).submit("x y", toolOf("a"));
    expect(story.waiting).toEqual({ loose: "paused", y: "tool_limit" });
    expect([story.finish("a").running, story.turn("y").outcome]).toEqual(["x", "cancelled"]);
  });

  test.each([{}, { tenant: "other" }, { priority: "interactive" }, { priority: "background" }])(
    "with no parent cannot keep a turn of %j short of memory for ever",
    (flow) => {
      const story = paced(2.5).submit("t0 t1", toolOf(undefined, 2));
      story.submit("turn", { memoryBytes: GIB, ...flow });
      for (let n = 0; n < 20 && story.waiting.turn; n++)
        story.submit(`t${n + 2}`, toolOf(undefined, 2)).finish(`t${n}`);
      expect(story.turn("turn").state).toBe("running");
    },
  );

  test("does not make a turn overdue that waits only for a slot", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("a b").submit("chat", { priority: "interactive" });
    for (let n = 0; n < 20; n++) story.submit(`t${n}`, toolOf()).finish(`t${n}`);
    expect(story.finish("a").running).toBe("chat");
  });

  test("is not paced, and does not restart the interval", () => {
    const story = sample(paced(8), 8, {}, 3).submit("a b").advance(20_000).submit("x y", toolOf("a", 1));
    expect(story.running).toBe("a x y");
    expect(story.advance(10_000).running).toBe("a b x y");
  });

  test("inside a tool starts at once, at any depth, in its parent's pools", () => {
    const story = paced(1, { maxRunningTools: 1, pools: { db: { maxConcurrent: 1 } } }).submit(
      "outer",
      toolOf(undefined, 8, db),
    );
    story
      .submit("other", toolOf(undefined, 1, db))
      .submit("inner", toolOf("outer", 8, db))
      .restart();
    expect(story.submit("innermost", toolOf("inner", 8, db)).running).toBe("outer inner innermost");
  });

  test("that outlives the tool around it takes over its slot and its pools", () => {
    const story = new Story({ maxRunningTools: 2, pools: { db: { maxConcurrent: 1 } } });
    story.submit("outer", toolOf(undefined, 1, db)).submit("inner", toolOf("outer", 1, db));
    story
      .submit("innermost", toolOf("inner", 1, db))
      .submit("other", toolOf(undefined, 1, db))
      .finish("outer");
    expect(story.submit("x y", toolOf()).restart().waiting).toEqual({ other: "pool_limit", y: "tool_limit" });
  });

  test("that outlives the tool around it does not take back a pool that it gave up", () => {
    const story = new Story({ pools: { db: { maxConcurrent: 1 } } });
    story.submit("outer", toolOf(undefined, 1)).submit("inner", toolOf("outer", 1, db));
    story.submit("r", { kind: "request", parentId: "inner", ...db }).finish("r");
    story.submit("x y", db).finish("outer");
    expect(story.finish("x").running).toBe("inner y");
  });

  test("that outlives the tool around it leaves a pool to a call from its work", () => {
    const story = new Story({ pools: { db: { maxConcurrent: 1 } } });
    story.submit("outer", toolOf(undefined, 1, db)).submit("child", { parentId: "outer", blocksParent: true });
    story.submit("x", db).submit("inner", toolOf("child", 1, db));
    story.submit("r", { kind: "request", callerId: "inner", ...db }).restart();
    expect(story.finish("outer x").running).toBe("child inner r");
  });

  test("that is retried shares only the pools that are still held above it", () => {
    const story = new Story({ pools: { db: { maxConcurrent: 1 } } });
    story.submit("outer", toolOf(undefined, 1, db)).submit("inner", toolOf("outer", 1, db));
    story.submit("r", { kind: "request", parentId: "outer", ...db });
    expect(story.do("backoff", "inner", { retryAfterMs: 0, jitter: 0 }).waiting).toEqual({ inner: "pool_limit" });
  });

  test("is not starved under the cap by an older turn's endless tools", () => {
    const story = new Story({ maxRunningTools: 1 }).submit("a").submit("x0", toolOf("a")).submit("loose", toolOf());
    for (let n = 0; n < 20 && !story.starts.includes("loose"); n++)
      story.submit(`x${n + 1}`, toolOf("a")).finish(`x${n}`);
    expect(story.starts).toContain("loose");
  });

  test("is refused when the cap's holder waits for what the tool's parent holds", () => {
    const story = new Story({ maxRunningTools: 1, providers: { p: { maxConcurrent: 1 } } });
    story
      .submit("a", { provider: "p" })
      .submit("x", toolOf())
      .submit("r", { kind: "request", parentId: "x", provider: "p" });
    expect(() => story.submit("y", toolOf("a"))).toThrow(expect.objectContaining({ code: "would_deadlock" }));
  });
});

describe("work that has begun goes first", () => {
  test("no new turn, and no later tool, takes the room that a waiting tool needs", () => {
    const story = paced(5)
      .submit("a", small)
      .submit("older", { ...small, held: true })
      .submit("x y", toolOf("a", 3));
    story.do("unhold", "older").submit("tiny", toolOf("a", 0.1));
    expect(story.waiting).toEqual({ older: "host_memory", y: "host_memory", tiny: "host_memory" });
    expect(story.message("older")).toBe(
      "Waiting for memory: a waiting tool needs about 3 GiB. In the way: tool y. Setting: memory.forecast",
    );
    expect(story.finish("x").running).toBe("a older y tiny");
  });

  test.each([0, 50])("with no tool at work the oldest starts although it does not fit, at a stall of %i%%", (stall) => {
    const story = sample(paced(1).submit("a", small), 1, {}, stall).submit("x y", toolOf("a", 4));
    expect(story.running).toBe("a x");
    expect(story.finish("x").running).toBe("a y");
  });

  test("a worker's tool has its room kept on the worker's hosts, and on no other", () => {
    const story = new Story({ paceByHostLoad: true }, { isFleet: true });
    const memory = { totalBytes: 32 * GIB, availableBytes: 5 * GIB };
    for (const host of ["here", "there"]) story.report({ host, sample: { readings: {}, memory } });
    story.apply("attach", { worker: "w", session: "s", host: "there" });
    story.submit("x y", toolOf(undefined, 2, { worker: "w" }));
    story.submit("near", toolOf(undefined, 2), "here").submit("far", small, "there");
    expect(story.waiting).toEqual({ y: "host_memory", far: "host_memory" });
  });

  test("a tool that has been quiet for a ramp is not at work", () => {
    const story = paced(1).submit("server build", toolOf(undefined, 1));
    const runningAfter = (cores) => sample(story.advance(40_000), 1, { server: [1, cores] }).running;
    expect([1, 1, 0, 0].map(runningAfter)).toEqual(["server", "server", "server", "server build"]);
  });

  test("a quiet tool settles although a tool inside it has named no process", () => {
    const story = paced(1).submit("server build", toolOf(undefined, 1)).submit("inner", toolOf("server", 0));
    for (let n = 0; n < 3; n++) sample(story.advance(40_000), 1, { server: [1] });
    expect(story.running).toBe("server build inner");
  });

  test("a tool is at work although the tool around it is quiet", () => {
    const story = paced(1).submit("make build", toolOf(undefined, 1)).submit("inner", toolOf("make", 1));
    for (let n = 0; n < 3; n++) sample(story.advance(40_000), 1, { make: [0.1], inner: [0.9, 1] });
    expect(story.waiting).toEqual({ build: "host_memory" });
  });

  test("a tool's child starts although it does not fit, when the running turns wait for that tool's slot", () => {
    const story = paced(1, { maxRunningTools: 1 }).submit("a", small).submit("outer", toolOf(undefined, 0));
    story.submit("inner", toolOf("outer", 0)).submit("x", toolOf("a", 0));
    story.submit("child", { parentId: "inner", blocksParent: true, memoryBytes: 4 * GIB });
    expect(sample(story.advance(61_000), 1).running).toBe("a outer child");
  });

  test("a tool's child starts although it does not fit, when a settled tool has the only other slot", () => {
    const story = paced(1, { maxRunningTools: 2 }).submit("a", small).submit("server outer", toolOf(undefined, 0));
    story.submit("inner", toolOf("outer", 0)).submit("x", toolOf("a", 0));
    story.submit("child", { parentId: "inner", blocksParent: true, memoryBytes: 4 * GIB });
    expect(sample(story.advance(61_000), 1).running).toBe("a server outer child");
  });

  test("an endless line of tools without a parent does not starve a turn", () => {
    const story = paced(3)
      .submit("busy", { memoryBytes: 0 })
      .submit("x0 x1", toolOf(undefined, 2))
      .submit("turn", { memoryBytes: 2 * GIB });
    for (let n = 0; n < 20 && !story.starts.includes("turn"); n++)
      story.submit(`x${n + 2}`, toolOf(undefined, 2)).finish(`x${n}`);
    expect(story.starts).toContain("turn");
  });

  test("a tool that needs a pool and the host, never free together, still starts", () => {
    const story = paced(3, { pools: { db: { maxConcurrent: 1 } } });
    const user = { kind: "request", pools: ["db"] };
    story
      .submit("x0", toolOf(undefined, 2))
      .submit("u0", user)
      .submit("both", toolOf(undefined, 2, { pools: ["db"] }));
    for (let n = 0; n < 10 && !story.starts.includes("both"); n++) {
      story
        .submit(`u${n + 1}`, user)
        .submit(`x${n + 1}`, toolOf(undefined, 2))
        .advance(1000);
      for (const id of story.running.split(" ").reverse()) story.finish(id);
    }
    expect(story.starts).toContain("both");
  });
});

describe("what is learned", () => {
  /** An agent of half a GiB that spends one sample in four in a tool of 2 GiB. */
  function taught(story, isToolRegistered = true) {
    story.submit("a", { profile: "agent" });
    for (let n = 0; n < 3; n++) sample(story, 16, { a: [0.5] });
    story.submit("x", toolOf("a", isToolRegistered ? undefined : 2, { profile: "suite" }));
    return sample(story, 16, isToolRegistered ? { a: [0.5], x: [2] } : { a: [2.5] }).finish("x a");
  }
  const expectedGib = (story, id) => story.host.promises.find((each) => each.id === id).memory.expected / GIB;

  test.each([true, false])("of a tool is left out of its parent (it names its process: %s)", (isRegistered) => {
    const story = taught(paced(16), isRegistered)
      .submit("a", { profile: "agent" })
      .submit("x", toolOf("a", undefined, { profile: "suite" }));
    expect(expectedGib(story, "a")).toBeCloseTo(0.525);
    expect(expectedGib(story, "x")).toBeCloseTo(isRegistered ? 2.1 : 1);
  });

  test("is left to an overdue turn as soon as the tool that it was for has started", () => {
    const story = sample(taught(paced(16)).restart(), 12).submit("a b c d e f g h", { profile: "agent" });
    story.batch((scheduler) => {
      story.submit("turn", { memoryBytes: 3 * GIB }).submit("tool", toolOf("a", 2));
      story.submit("urgent", toolOf(undefined, 8, { startNow: true }));
      makeOverdue(scheduler.state, story.live("turn"));
    });
    expect(story.running).toBe("a b c d e f g h turn tool urgent");
  });

  test("makes new turns leave room for their tools, which then find it", () => {
    const story = sample(taught(paced(16)).restart(), 9).submit("a b c d e f g h i j k l", { profile: "agent" });
    expect([story.running, story.host.memory.toolRoomBytes / GIB]).toEqual(["a b c d e f g h", expect.closeTo(4.725)]);
    story.submit("x y z", toolOf("a", undefined, { profile: "suite" }));
    expect(story.running).toBe("a b c d e f g h x y");
  });
});

test.each([1, 3])(
  "a turn that must leave room for its tools gets its provider and the host, beside %i others",
  (others) => {
    const story = paced(others + 1.5, { providers: { p: { maxConcurrent: 1 } } }).submit("teacher", {
      profile: "builder",
    });
    story.submit("build", toolOf("teacher"));
    for (let n = 0; n < 3; n++) sample(story.advance(1000), others + 1.5, { teacher: [0.5], build: [1.5] });
    sample(story.finish("build").finish("teacher"), others + 1.5);
    const request = { kind: "request", provider: "p" };
    story.submit("r0 r1", request);
    for (let n = 0; n <= others; n++) story.submit(`y${n}`, { memoryBytes: GIB });
    story.submit("old", { profile: "builder", provider: "p", memoryBytes: GIB });
    for (let n = 0; n < 60 && story.waiting.old; n++) {
      const oldest = (letter) => story.running.split(" ").find((id) => id.startsWith(letter));
      story.submit(`r${n + 2}`, request).submit(`y${n + others + 1}`, { memoryBytes: GIB });
      for (const letter of "ry") if (oldest(letter)) story.finish(oldest(letter)).advance(10_000);
    }
    expect(story.starts).toContain("old");
  },
);
