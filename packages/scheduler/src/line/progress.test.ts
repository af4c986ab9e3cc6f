import { expect, it } from "vitest";
import { Story } from "../testing/story.ts";
import { MAX_PASSES } from "./overdue.ts";

const GIB = 2 ** 30;
const CALM = { memorySome: 0, memoryFull: 0 };
const AT_ONCE = { scope: "turn", retryAfterMs: 0, jitter: 0 };

it.each(["a", "a b"])("starts a turn behind older ones (%s) that back off again and again", (elders) => {
  const story = new Story({ maxRunningTurns: 1 }).submit(elders).submit("young");
  for (let round = 0; round < 3 * (MAX_PASSES + 1) && story.running !== "young"; round++) {
    story.do("backoff", story.running, AT_ONCE);
  }
  expect(story.running).toBe("young");
});

it("starts a turn on a paced host although an older turn's children take its slot one after another", () => {
  const story = new Story({ paceByHostLoad: true }).sample({ ...CALM, memorySome: 10 });
  const child = { parentId: "parent", blocksParent: true };
  story.submit("parent young").submit("c0", child);
  for (let round = 0; round <= MAX_PASSES; round++) {
    story.advance(30_000).submit(`c${round + 1}`, child);
    story.finish(`c${round}`);
  }
  expect(story.starts).toContain("young");
});

it("starts a turn that is too large, although its provider is taken whenever a slot comes free", () => {
  const story = new Story({ maxRunningTurns: 2, paceByHostLoad: true, providers: { p: { maxConcurrent: 1 } } });
  const [small, call] = [{ memoryBytes: 1 }, { kind: "request", provider: "p" }];
  story.sample(CALM, { totalBytes: 16 * GIB, availableBytes: 6 * GIB });
  story
    .submit("s0 s1", small)
    .submit("r0", call)
    .submit("large", { memoryBytes: 15 * GIB, provider: "p" });
  const finishOldest = (prefix) => story.finish(story.running.split(" ").find((id) => id.startsWith(prefix)) ?? "none");
  for (let round = 1; round < 8 && !story.starts.includes("large"); round++) {
    story.submit(`r${round}`, call).submit(`s${round + 1}`, small);
    for (const prefix of ["r", "s"])
      if (story.running.split(" ").some((id) => id.startsWith(prefix))) finishOldest(prefix);
    story.advance(20_000);
  }
  expect(story.starts).toContain("large");
});

it("starts a request's child that does not fit, when all that runs is waiting for it", () => {
  const story = new Story({ paceByHostLoad: true }).sample(CALM, { totalBytes: 16 * GIB, availableBytes: GIB });
  story.submit("turn").submit("request", { kind: "request", parentId: "turn" });
  story.submit("child", { parentId: "request", blocksParent: true });
  expect(story.waiting.child).toBe("host_memory");
  expect(story.advance(30_000).running).toBe("turn child");
});

it("keeps no room after a restart for a turn whose worker has not come back", () => {
  const story = new Story({ paceByHostLoad: true }).sample(CALM, { totalBytes: 16 * GIB, availableBytes: 6 * GIB });
  story.submit("first", { memoryBytes: 1 }).apply("attach", { worker: "w", session: "s", host: "here" });
  story.submit("large", { worker: "w", memoryBytes: 15 * GIB }).submit("small", { memoryBytes: 1 });
  expect(story.waiting).toEqual({ large: "host_memory", small: "host_memory" });
  expect(story.restart().running).toBe("first small");
});

it("breaks a circle that runs through a turn which waits ahead in a thread", () => {
  const story = new Story({ pools: { x: { maxConcurrent: 1 } } }).submit("turn", { pools: ["x"] });
  story.submit("ahead", { threadId: "t", pools: ["x"] }).submit("request", { kind: "request", parentId: "turn" });
  story.submit("child", { threadId: "t", parentId: "request", blocksParent: true });
  expect(story.advance(1000).running).toBe("turn child");
  expect(story.turn("ahead").outcome).toBe("cancelled");
});

it("keeps no host for a turn whose model cools down while its provider ramps up", () => {
  const story = new Story({ maxRunningTurns: 1 }).submit("first").submit("cooled", { provider: "p", model: "m" });
  story.submit("other").apply("setCooldown", { provider: "p", model: "m", durationMs: 60_000 });
  story.apply("setCooldown", { provider: "p", durationMs: 0 }).submit("probe", { kind: "request", provider: "p" });
  expect(story.finish("first").running).toBe("other probe");
});

it("starts a turn that moves between its limits while an older one's retries take the host", () => {
  const story = new Story({ maxRunningTurns: 1, providers: { p: { maxConcurrent: 1 } } }).submit("elder");
  story.submit("both", { provider: "p" }).submit("r0", { kind: "request", provider: "p" });
  for (let round = 1; round <= MAX_PASSES + 2 && story.running.includes("elder"); round++) {
    // Its provider is taken at the moment that the elder lets go, so that it waits there as the elder starts again.
    story.do("backoff", "elder", { ...AT_ONCE, retryAfterMs: 1 }).advance(1);
    story.submit(`r${round}`, { kind: "request", provider: "p" }).finish(`r${round - 1}`);
  }
  expect(story.starts).toContain("both");
});

it("starts a turn in a pool as soon as its provider's cooldown is cleared", () => {
  const story = new Story().apply("setCooldown", { provider: "p", durationMs: 60_000 });
  story.submit("pooled", { provider: "p", pools: ["x"] });
  expect(story.apply("clearCooldown", { provider: "p" }).running).toBe("pooled");
});
