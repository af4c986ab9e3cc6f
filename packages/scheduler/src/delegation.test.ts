import { describe, expect, test } from "vitest";
import { Story } from "./testing/story.ts";

const childOf = (parentId, spec = {}) => ({ parentId, blocksParent: true, ...spec });
const suspend = (story, id, body = {}) => story.batch((scheduler) => scheduler.suspend(story.live(id), body));
const resume = (story, id, body = {}) => story.batch((scheduler) => scheduler.resume(story.live(id), body));
const refused = (code) => expect.objectContaining({ code });
const oneGpu = { providers: { gpu: { maxConcurrent: 1 } } };

describe("blocking children", () => {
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
    expect(story.message("parent")).toBe("Waiting for research, which is queued. Waiting for gpu: 1 of 1 in use");
    expect(story.finish("call").running).toBe("child");
  });

  test("the slot is not kept while the child waits for its thread, whose turns may need it", () => {
    const story = new Story({ maxRunningTurns: 1 }).submit("parent").submit("ahead", { threadId: "t" });
    expect(story.submit("child", childOf("parent", { threadId: "t" })).running).toBe("ahead");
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
