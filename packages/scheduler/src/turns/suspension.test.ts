import { describe, expect, test } from "vitest";
import { Story } from "../testing/story.ts";

const childOf = (parentId, spec = {}) => ({ parentId, blocksParent: true, ...spec });
const suspend = (story, id, body = {}) => story.do("suspend", id, body);
const resume = (story, id, body = {}) => story.do("resume", id, body);
const refused = (code) => expect.objectContaining({ code });
const oneGpu = { providers: { gpu: { maxConcurrent: 1 } } };

describe("blocking children", () => {
  test("of a tool take a slot that is kept for a child who waits for that tool's turn", () => {
    const story = new Story({ maxRunningTurns: 2, ...oneGpu }).submit("old").submit("holder", { provider: "gpu" });
    story.submit("kept", childOf("old", { provider: "gpu" })).submit("tool", { kind: "tool", parentId: "holder" });
    story.submit("child", childOf("tool")).submit("grandchild", childOf("child")).submit("stranger");
    expect(story.running).toBe("holder grandchild");
    expect(story.finish("grandchild").finish("child").finish("tool").finish("holder").running).toContain("kept");
  });

  test("a chain runs through a single slot, and each parent resumes ahead of a stranger", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("parent stranger");
    story.submit("child", childOf("parent")).submit("grandchild", childOf("child")).restart();
    expect(story.running).toBe("grandchild");
    expect(story.finish("grandchild").running).toBe("child");
    expect(story.finish("child").running).toBe("parent");
    expect(story.finish("parent").running).toBe("stranger");
  });

  test("children obey their provider's limit, and their parent gives up its own slot there", () => {
    const story = new Story({ providers: { gpu: { maxConcurrent: 2 } } }).submit("parent", { provider: "gpu" });
    const children = Array.from({ length: 10 }, (_, n) => `c${n}`);
    story.submit(children.join(" "), childOf("parent", { provider: "gpu" }));
    for (const [n, child] of children.entries()) {
      expect(story.running).toBe(children.slice(n, n + 2).join(" "));
      story.finish(child);
    }
    expect(story.running).toBe("parent");
  });

  test("the parent's slot is kept from younger turns while its child waits on a limit", () => {
    const story = new Story({ maxRunningTurns: 1, ...oneGpu }).submit("call", { kind: "request", provider: "gpu" });
    story.submit("parent younger").submit("child", childOf("parent", { provider: "gpu", label: "research" }));
    expect(story.restart().waiting).toEqual({ parent: "delegated", younger: "capacity", child: "provider_limit" });
    expect(story.turn("parent").waitingOn.blockedBy).toEqual(["child"]);
    expect(story.message("parent")).toBe(
      "Waiting for research, which is queued. Waiting for gpu: 1 of 1 in use. In the way: request call. Setting: maxConcurrent",
    );
    expect(story.finish("call").running).toBe("child");
  });

  test("the slot is not kept while the child waits for its thread, whose turns may need it", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("parent").submit("ahead", { threadId: "t" });
    expect(story.submit("child", childOf("parent", { threadId: "t" })).running).toBe("ahead");
  });

  test("a parent lends one slot: none is kept once a child of its own runs", () => {
    const x = { pools: ["x"] };
    const story = new Story({ maxRunningTurns: 3, pools: { x: { maxConcurrent: 2 } } }).submit("parent other", x);
    expect(story.submit("a b c", childOf("parent", x)).submit("unrelated").running).toBe("other a unrelated");
  });

  test("a parent counts again within a lease of its waiting child's holder falling silent", () => {
    const story = new Story({ maxRunningTurns: 1, ...oneGpu }).submit("call", { kind: "request", provider: "gpu" });
    story.submit("parent younger").submit("child", childOf("parent", { provider: "gpu", leaseMs: 2000 }));
    story.silent("child").advance(2000).restart();
    expect([story.running, story.waiting]).toEqual(["call parent", { younger: "capacity", child: "holder_away" }]);
    expect(story.do("renew", "child").waiting.parent).toBe("delegated");
  });

  test("a hundred parents at a cap of 4 are never more than 4 alive", () => {
    const parents = Array.from({ length: 100 }, (_, n) => `p${n}`);
    const story = new Story({ maxRunningTurns: 4 }).submit(parents.join(" "));
    const delegated = new Set();
    while (story.running !== "") {
      const id = story.running.split(" ").at(-1);
      if (id.startsWith("p") && !delegated.has(id)) story.submit(`c${id}`, childOf(id));
      else story.finish(id);
      delegated.add(id);
      expect(parents.filter((each) => story.scheduler.turns.get(each)?.isStarted).length).toBeLessThanOrEqual(4);
    }
    expect(story.starts).toHaveLength(200);
  });

  test("a parent's end cancels its waiting children and leaves the started ones", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("parent").submit("a b", childOf("parent")).finish("parent");
    expect([story.restart().running, story.turn("b").outcome]).toEqual(["a", "cancelled"]);
  });

  test("only a started turn can have one", () => {
    const story = new Story({ paused: true }).submit("parent");
    expect(() => story.submit("child", childOf("parent"))).toThrow(refused("wrong_state"));
  });
});

describe("suspending by hand", () => {
  test("lasts until every key is closed, and a repeat changes nothing", () => {
    const story = new Story().submit("a");
    for (const key of ["x", "y"]) suspend(story, "a", { key });
    const { commits } = story;
    suspend(story, "a", { key: "x" });
    resume(story, "a", { key: "unknown" });
    expect(story.commits).toBe(commits);
    expect(resume(story.restart(), "a", { key: "x" }).turn("a").state).toBe("suspended");
    expect(resume(story, "a", { key: "y" }).running).toBe("a");
  });

  test("with a lease, closes by itself once it is no longer repeated", () => {
    const story = new Story().submit("a");
    for (let beat = 0; beat < 5; beat++) suspend(story, "a", { leaseMs: 1000 }).advance(900);
    expect(story.restart().advance(999).running).toBe("");
    expect(story.advance(1).running).toBe("a");
  });

  test("frees the slots but not the thread, and resumes even above the cap", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("a next", { threadId: "t" }).submit("b c");
    expect(suspend(story, "a").waiting).toEqual({ a: "delegated", next: "thread_order", c: "capacity" });
    expect(resume(story, "a").running).toBe("a b");
    expect(story.finish("b").running).toBe("a");
  });

  test("a resuming turn counts on the host, and is first in line for its quota", () => {
    const story = new Story(oneGpu).submit("older", { provider: "gpu", held: true }).submit("a b", { provider: "gpu" });
    expect(suspend(story, "a").do("unhold", "older").running).toBe("b");
    resume(story, "a").restart();
    expect([story.turn("a").state, story.waiting.a, story.host.running]).toEqual(["suspended", "provider_limit", 2]);
    expect(story.finish("b").running).toBe("a");
  });
});

describe("a wait that could never end is refused", () => {
  test("a child on its parent's thread, or its grandparent's", () => {
    const story = new Story().submit("a", { threadId: "t" }).submit("b", childOf("a"));
    for (const parent of ["a", "b"]) {
      expect(() => story.submit("c", childOf(parent, { threadId: "t" }))).toThrow(refused("would_deadlock"));
    }
    expect(story.scheduler.counts).toEqual({ running: 1, suspended: 1, waiting: 0 });
  });

  test.each([1, 2, 5])("work that needs a pool which is held %i requests above it", (depth) => {
    const story = new Story({ pools: { x: { maxConcurrent: 1 } } }).submit("r0", { pools: ["x"] });
    for (let n = 1; n <= depth; n++) story.submit(`r${n}`, { kind: "request", parentId: `r${n - 1}` });
    for (const kind of [{ blocksParent: true }, { kind: "request" }]) {
      const spec = { ...kind, parentId: `r${depth}`, pools: ["x"] };
      expect(() => story.submit("c", spec)).toThrow(refused("would_deadlock"));
    }
  });

  test("a request's child that needs the host slot of the turn above", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("a").submit("r", { kind: "request", parentId: "a" });
    expect(() => story.submit("c", childOf("r"))).toThrow(refused("would_deadlock"));
  });

  test("two turns that each wait on the other's thread", () => {
    const story = new Story().submit("a", { threadId: "ta" }).submit("b", { threadId: "tb" });
    story.submit("ca", childOf("a", { threadId: "tb" }));
    expect(() => story.submit("cb", childOf("b", { threadId: "ta" }))).toThrow(refused("would_deadlock"));
    expect(() => suspend(story, "b", { on: "a" })).toThrow(refused("would_deadlock"));
  });

  test("a suspension on itself, or on a turn behind it, even a held one", () => {
    const story = new Story().submit("a next", { threadId: "t" }).submit("held", { threadId: "t", held: true });
    for (const on of ["a", "next", "held"])
      expect(() => suspend(story, "a", { on })).toThrow(refused("would_deadlock"));
    expect(story.running).toBe("a");
  });
});
