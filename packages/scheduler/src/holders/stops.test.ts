import { expect, test } from "vitest";
import { Story } from "../testing/story.ts";

const process = { pid: 7, startTime: "1" };
const endOf = (story, id) => [story.turn(id).outcome, story.turn(id).endReason?.code];
const tree = (cores) => ({ sample: { readings: {}, memory: null, trees: [["a", 1000, cores]] } });

test("a turn that ignores its run timeout loses its slot after the grace, across restarts, and its process is killed", () => {
  const story = new Story({ maxRunningTurns: 1 })
    .submit("a", { runTimeoutMs: 5000 })
    .submit("b")
    .do("renew", "a", { process });
  expect(story.advance(4999).restart().turn("a").stop).toBeNull();
  expect(story.advance(1).turn("a")).toMatchObject({ stop: "requested", stopReason: { code: "run_timeout" } });
  expect(story.advance(9999).restart().running).toBe("a");
  expect(story.advance(1).running).toBe("b");
  expect(endOf(story, "a")).toEqual(["failed", "run_timeout"]);
  expect(story.restart().scheduler.ordersFor("here").kill).toEqual([[expect.any(String), process]]);
  expect(story.report({ gone: [process] }).scheduler.ordersFor("here").kill).toEqual([]);
});

test("time suspended does not count, each attempt has the whole time, and a turn that timed out fails whatever it reports", () => {
  const story = new Story().submit("a", { runTimeoutMs: 5000 }).advance(4000).do("backoff", "a", { retryAfterMs: 0 });
  story.advance(4000).do("suspend", "a").advance(60_000).restart().do("resume", "a");
  expect(story.advance(999).turn("a").stop).toBeNull();
  expect(endOf(story.advance(1).finish("a"), "a")).toEqual(["failed", "run_timeout"]);
});

test.each([
  ["a touch", (story) => story.do("touch", "a")],
  ["CPU use", (story) => story.report(tree(0.05))],
  ["a long request", (story) => story.submit("r", { kind: "request", parentId: "a" }).advance(9000).finish("r")],
  [
    "a long call from its work",
    (story) => story.submit("r", { kind: "request", callerId: "a" }).advance(9000).finish("r"),
  ],
  ["a child", (story) => story.submit("c", { parentId: "a" })],
])("%s puts the idle timeout off", (_, work) => {
  const story = new Story().submit("a", { idleTimeoutMs: 5000 }).do("renew", "a", { process }).advance(4000);
  expect(work(story).advance(4999).report(tree(0)).do("renew", "a").turn("a").stop).toBeNull();
  expect(endOf(story.advance(1).finish("a", { outcome: "cancelled" }), "a")).toEqual(["failed", "idle_timeout"]);
});

test.each([
  ["no process", () => {}, "no process was registered"],
  ["a process that lives on", (story) => story.do("renew", "a", { process }), "process 7 could not be killed"],
  [
    "a shared process",
    (story) => story.submit("c", { startNow: true }).do("renew", "a c", { process }),
    "also serves others",
  ],
])("a forced stop with %s frees the slot after the grace, and says so", (_, prepare, words) => {
  const story = new Story({ stopGraceMs: 2000, pools: { q: { maxConcurrent: 1 } } }).submit("a b", { pools: ["q"] });
  prepare(story);
  expect(story.do("cancel", "a").advance(60_000).do("forceStop", "a").advance(1999).waiting).toEqual({
    b: "pool_limit",
  });
  expect(story.advance(1).waiting).toEqual({});
  expect(story.turn("a").endReason).toEqual({ code: "forced", message: expect.stringContaining(words) });
});

test("every end but completion has its reason", () => {
  const story = new Story().submit("done failed said stopped lost parent").submit("removed", { held: true });
  story
    .submit("expired", { held: true, waitTimeoutMs: 1 })
    .submit("child", { parentId: "parent", blocksParent: true, held: true });
  story
    .finish("done parent", { message: "ignored" })
    .finish("failed", { outcome: "failed" })
    .do("cancel", "removed stopped");
  story
    .finish("said", { outcome: "failed", code: "exit", message: "Exited 3" })
    .finish("stopped", { outcome: "cancelled" });
  story.silent("lost").advance(40_000);
  const ids = "done failed said stopped lost removed expired child".split(" ");
  const codes = "error exit stopped holder_lost removed wait_timeout parent_ended".split(" ");
  expect(ids.map((id) => story.turn(id).endReason?.code)).toEqual([undefined, ...codes]);
  expect(story.turn("said").endReason.message).toBe("Exited 3");
});

test("a turn shows its peak and its CPU time, while it runs and after", () => {
  const story = new Story()
    .submit("a")
    .do("renew", "a", { process })
    .advance(1000)
    .report(tree(2))
    .advance(1000)
    .report(tree(0.5));
  expect(story.turn("a")).toMatchObject({ peakBytes: 1000, cpuMs: 2500 });
  expect(story.finish("a").turn("a")).toMatchObject({ peakBytes: 1000, cpuMs: 2500 });
});

test("a turn that waits for its request sets no idle deadline until that ends", () => {
  const story = new Story().submit("a", { idleTimeoutMs: 5 }).submit("r", { kind: "request", parentId: "a" });
  expect(story.advance(1000).scheduler.nextDeadlineMs).toBeGreaterThan(1005);
  expect(story.finish("r").advance(4).turn("a").stop).toBeNull();
  expect(story.advance(1).turn("a").stopReason.code).toBe("idle_timeout");
});

test.each([
  ["a request to stop", "inner", (story) => story.do("cancel", "inner")],
  ["its parent's end", "outer", (story) => story.finish("a")],
  ["a backoff further up", "inner", (story) => story.do("backoff", "a", { retryAfterMs: 0 })],
])("%s does not put the idle timeout off", (_, id, change) => {
  const story = new Story().submit("a").submit("outer", { kind: "tool", parentId: "a", idleTimeoutMs: 5000 });
  if (id === "inner") story.submit("inner", { kind: "tool", parentId: "outer", idleTimeoutMs: 5000 });
  expect(change(story.advance(4000)).advance(1000).turn(id).stopReason?.code).toBe("idle_timeout");
});

test("a turn's idle time begins anew when it resumes", () => {
  const story = new Story().submit("a", { idleTimeoutMs: 5000 }).advance(1000).do("suspend", "a").do("touch", "a");
  expect(story.advance(3000).do("resume", "a").advance(4999).turn("a").stop).toBeNull();
  expect(story.advance(1).turn("a").stopReason.code).toBe("idle_timeout");
});

test("a turn that is suspended just after its run timeout times out all the same", () => {
  const story = new Story().submit("a", { runTimeoutMs: 100 });
  story.scheduler.isPumping = false;
  story.advance(150).do("suspend", "a");
  story.scheduler.isPumping = true;
  expect(story.advance(0).turn("a").stopReason?.code).toBe("run_timeout");
});
