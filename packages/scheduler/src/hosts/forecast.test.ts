import { describe, expect, test } from "vitest";
import { MAX_PASSES } from "../line/overdue.ts";
import { Story } from "../testing/story.ts";

const GIB = 2 ** 30;
const MIB = 2 ** 20;
const DAY_MS = 86_400_000;
const calm = { memorySome: 0, memoryFull: 0 };
const ids = (count, prefix = "t") => Array.from({ length: count }, (_, n) => `${prefix}${n}`).join(" ");
const runningCount = (story) => story.scheduler.counts.running;

/** A host of 32 GiB, whose floor is 2 GiB, with this much above the floor. */
const memory = (spareGib) => ({ totalBytes: 32 * GIB, availableBytes: (2 + spareGib) * GIB });
const paced = (spareGib, patch = {}) => new Story({ paceByHostLoad: true, ...patch }).sample(calm, memory(spareGib));

function measure(story, sizes, spareGib = 8, readings = calm) {
  for (const id of Object.keys(sizes)) story.do("renew", id, { process: { pid: 2, startTime: id } });
  return story.report({ sample: { readings, memory: memory(spareGib), trees: Object.entries(sizes) } });
}

function learn(story, profile, bytes, outcome = "completed") {
  measure(story.submit("earlier", { profile, startNow: true }), { earlier: bytes });
  return story.finish("earlier", { outcome });
}

function expected(story, spec) {
  const { promisedBytes } = story.submit("probe", { ...spec, startNow: true }).host.memory;
  story.finish("probe");
  return promisedBytes;
}

describe("the forecast", () => {
  test("lets only eight of a burst of twenty into 8 GiB, although their memory shows 30 s late", () => {
    const story = paced(8).submit(ids(20));
    for (let second = 1; second <= 120; second++) {
      story.advance(1000).sample(calm, memory(second < 30 ? 8 : 0));
      expect(runningCount(story)).toBe(8);
    }
    expect(story.message("t8")).toBe(
      "Waiting for memory: needs about 1 GiB, 0 B to spare. In the way: turn t0 (1 GiB). Setting: memory.forecast",
    );
  });

  test("holds turns in a container that is nearly full", () => {
    const container = { totalBytes: 4 * GIB, availableBytes: 100 * MIB };
    const story = new Story({ paceByHostLoad: true }).sample(calm, container).submit("a b");
    expect(story.waiting).toEqual({ b: "host_memory" });
  });

  test("is off without pacing, and can be turned off with it", () => {
    expect(runningCount(paced(0, { paceByHostLoad: false }).submit(ids(5)))).toBe(5);
    expect(runningCount(paced(0, { memory: { forecast: false } }).submit(ids(5)))).toBe(5);
  });

  test("promises a measured turn what it has yet to take, for as long as it runs", () => {
    const story = paced(2)
      .submit("a", { memoryBytes: 2 * GIB })
      .submit("b")
      .advance(600_000);
    expect(measure(story, { a: 0.5 * GIB }, 1.5).host.memory.promisedBytes).toBe(1.5 * GIB);
    expect(story.waiting).toEqual({ b: "host_memory" });
  });

  test("promises an unmeasured turn nothing once a sample has seen the end of its ramp", () => {
    const story = paced(1).submit("a b").advance(61_000);
    expect(story.running).toBe("a");
    expect(story.sample(calm, memory(1)).running).toBe("a b");
  });

  test("learns a parent's peak with its children, and lends them that room", () => {
    const child = (parentId) => ({ parentId, blocksParent: true, profile: "child" });
    const story = paced(8).submit("p", { profile: "parent" }).submit("c", child("p"));
    measure(story, { p: GIB, c: 2 * GIB })
      .finish("c")
      .finish("p");

    story.submit("a b later", { profile: "parent" });
    expect(story.running).toBe("a b");
    measure(story, { a: GIB, b: GIB }, 6).submit("ac", child("a")).submit("bc", child("b"));
    expect(story.running).toBe("ac bc");
    expect(story.waiting.later).toBe("host_memory");
  });

  test("counts a suspended parent's memory", () => {
    const story = paced(2).submit("parent other").submit("child", { parentId: "parent", blocksParent: true });
    expect(story.waiting.child).toBe("host_memory");
  });
});

describe("learning", () => {
  test("expects a profile's usual peak, by default its provider's, through a restart", () => {
    const story = learn(learn(paced(8), "claude", 200 * MIB), "claude", 200 * MIB).restart();
    expect(expected(story, { profile: "claude" })).toBe(210 * MIB);
    expect(expected(story, { provider: "claude" })).toBe(210 * MIB);
    expect(expected(story, { profile: "claude", memoryBytes: 5 })).toBe(5);
    expect(expected(story, { profile: "other" })).toBe(GIB);
  });

  test("lets a failure raise the forecast, but never lower it", () => {
    const story = learn(paced(8), "p", MIB, "failed");
    expect(expected(story, { profile: "p" })).toBe(GIB);
    expect(expected(learn(story, "p", 2000 * MIB, "failed"), { profile: "p" })).toBe(2100 * MIB);
  });

  test("judges a failure by the runs that have ended, and not by small turns that still run", () => {
    const story = measure(paced(8).submit("small", { profile: "p" }).advance(61_000), { small: MIB });
    learn(story, "p", 500 * MIB, "failed").finish("small", { outcome: "cancelled" });
    expect(expected(story, { profile: "p" })).toBe(GIB);
  });

  test("heeds a running turn that has outgrown its profile", () => {
    const story = learn(paced(8), "p", 100 * MIB).submit("big", { profile: "p" });
    expect(expected(measure(story, { big: 3 * GIB }), { profile: "p" })).toBe(3 * GIB);
  });

  test("hears started turns once they are past the ramp, so that a cold default does not last", () => {
    const sizes = { a: 30 * MIB, b: 30 * MIB, c: 30 * MIB, d: 30 * MIB };
    const story = measure(paced(4.5).submit("a b c d e", { profile: "p" }).advance(59_000), sizes, 4.4);
    expect(story.waiting).toEqual({ e: "host_memory" });
    expect(measure(story.advance(2000), sizes, 4.4).running).toBe("a b c d e");
  });

  test("fills the host by steps while no turn of the profile has ended", () => {
    const story = paced(6).submit(ids(100), { profile: "p" }).advance(61_000);
    const sizes = Object.fromEntries(story.running.split(" ").map((id) => [id, 100 * MIB]));
    expect(runningCount(measure(story, sizes, 5.4))).toSatisfy((count) => count > 12 && count < 25);
    expect(runningCount(story.finish("t0"))).toBeGreaterThan(50);
  });

  test("lets a peak fade behind newer ones, or with time", () => {
    const story = learn(paced(8), "p", 4000 * MIB);
    const reserve = () => {
      const { reserveBytes } = story.submit("a", { profile: "p" }).host.memory;
      story.finish("a");
      return reserveBytes;
    };
    for (let n = 0; n < 255; n++) learn(story, "p", 100 * MIB);
    expect([expected(story, { profile: "p" }), reserve()]).toEqual([105 * MIB, 3895 * MIB]);
    learn(story, "p", 100 * MIB);
    expect(reserve()).toBe(0);
    expect(expected(story.advance(15 * DAY_MS).restart(), { profile: "p" })).toBe(GIB);
  });

  test("keeps the thousand profiles that were used last", () => {
    const story = paced(8);
    for (let n = 0; n <= 1000; n++) learn(story.advance(1), `p${n}`, 100 * MIB);
    story.restart();
    expect([0, 1, 1000].map((n) => expected(story, { profile: `p${n}` }))).toEqual([GIB, 105 * MIB, 105 * MIB]);
  });
});

describe("the shared reserve", () => {
  /** Turns that rest at 200 MiB, and reach these peaks for one sample in ten. */
  function taught(peaksMib, patch = {}) {
    const story = paced(8, patch);
    for (const peak of peaksMib) {
      story.submit("earlier", { profile: "p" });
      for (let n = 0; n < 10; n++) measure(story, { earlier: (n === 0 ? peak : 200) * MIB });
      story.finish("earlier");
    }
    return story;
  }
  const oneOutlier = [4210, ...Array(99).fill(200)];

  test("covers one outlier once, in place of the floor, and not for every turn", () => {
    const story = taught(oneOutlier).submit(ids(60), { profile: "p" });
    expect(story.host.memory).toMatchObject({ reserveBytes: 4000 * MIB, floorBytes: 2 * GIB });
    expect(runningCount(story)).toBe(Math.floor((10 * 1024 - 4000) / 210));
  });

  test("is not kept again while an outlier is using it", () => {
    const story = taught(oneOutlier).submit("a b", { profile: "p" });
    expect(measure(story, { a: 3210 * MIB }).host.memory.reserveBytes).toBe(1000 * MIB);
  });

  test("is multiplied by the caution, and is none for equal or declared turns", () => {
    const reserveOf = (story, spec) => story.submit("a", { profile: "p", ...spec }).host.memory.reserveBytes;
    expect(reserveOf(taught(oneOutlier, { memory: { caution: 1.5 } }))).toBe(6000 * MIB);
    expect(reserveOf(taught(oneOutlier), { memoryBytes: GIB })).toBe(0);
    expect(reserveOf(taught([200, 200]))).toBe(0);
  });

  test.each([2, 3, 30])("overflows on no queue in which one turn in %i is eight times the rest", (every) => {
    const bytesOf = (id) => (Number(id.slice(1)) % every === 1 ? 1600 : 200) * MIB;
    const story = paced(8).submit(ids(300), { profile: "p" });
    let most = 0;
    while (story.running !== "") {
      const running = story.running.split(" ");
      const used = running.reduce((sum, id) => sum + bytesOf(id), 0);
      most = Math.max(most, used);
      measure(story.advance(1000), Object.fromEntries(running.map((id) => [id, bytesOf(id)])), 8 - used / GIB);
      story.finish(running[0]);
    }
    expect(story.starts).toHaveLength(300);
    expect(most / GIB).toSatisfy((gib) => gib > 5 && gib <= 10);
  });
});

describe("the host never stalls the queue for good", () => {
  test("with nothing running, one turn an interval starts although it does not fit", () => {
    const story = paced(0).submit("a b").finish("a").advance(29_999);
    expect(story.running).toBe("");
    expect(story.advance(1).running).toBe("b");
  });

  test("at severe pressure only a blocking child does, past a slot kept for an older turn", () => {
    const story = paced(8, { maxRunningTurns: 1 })
      .submit("older", { held: true })
      .submit("parent")
      .do("unhold", "older");
    story.sample({ memoryFull: 50 }, memory(0)).submit("child", { parentId: "parent", blocksParent: true });
    expect(story.running).toBe("");
    expect(story.advance(30_000).running).toBe("child");
    expect(story.finish("child parent").advance(DAY_MS).waiting).toEqual({ older: "host_load" });
  });

  test("a turn that is too large blocks smaller ones for a bounded time, and then gets its own turn again", () => {
    const story = paced(4, { maxRunningTurns: 2 })
      .submit("long")
      .submit("large", { memoryBytes: 6 * GIB });
    expect(story.submit("small").advance(119_999).running).toBe("long");
    expect(story.advance(1).running).toBe("long small");
    story.finish("small");
    for (let n = 1; n < MAX_PASSES; n++) story.submit(`passing${n}`).finish(`passing${n}`);
    expect([story.starts.length, story.submit("later").running]).toEqual([1 + MAX_PASSES, "long"]);
    expect(story.finish("long").advance(30_000).running).toBe("large");
  });

  test("a turn that declares more than the total is refused", () => {
    expect(() => paced(8).submit("a", { memoryBytes: 33 * GIB })).toThrow(/memoryBytes: 33 GiB is more than/);
  });
});

test("status names the heaviest turns under pressure, with pacing off too", () => {
  const story = new Story().submit("light").submit("heavy", { threadId: "t", label: "build" }).submit("unmeasured");
  const sizes = { light: MIB, heavy: GIB };
  expect(measure(story, sizes).host.heaviest).toEqual([]);
  expect(measure(story, sizes, 8, { memoryFull: 3 }).host.heaviest).toEqual([
    { id: "heavy", threadId: "t", label: "build", bytes: GIB },
    { id: "light", threadId: null, label: null, bytes: MIB },
  ]);
});

describe("the estimated start", () => {
  const inMs = (story, id) => {
    const at = story.turn(id).waitingOn.estimatedStartAt;
    return at && Date.parse(at) - Date.UTC(2030, 0, 1) - story.nowMs;
  };

  test("follows from the place in line and recent durations, and is null before there are any", () => {
    const story = new Story({ maxRunningTurns: 2 }).submit("a b c d e f");
    expect(inMs(story, "c")).toBeNull();
    story.advance(10_000).finish("a b");
    expect([inMs(story, "e"), inMs(story, "f")]).toEqual([10_000, 10_000]);
    expect(inMs(story.do("hold", "f"), "f")).toBeNull();
  });

  test("follows the pacing interval and a rate, and is null at severe pressure", () => {
    const story = paced(8).sample({ memoryFull: 3 }, memory(8)).submit("a b c").advance(10_000);
    expect([inMs(story, "b"), inMs(story, "c")]).toEqual([20_000, 50_000]);
    expect(inMs(story.sample({ memoryFull: 50 }, memory(8)), "b")).toBeNull();
    const rated = new Story({ providers: { p: { requestsPerMinute: 6, burstMs: 1 } } }).submit("a b c", {
      provider: "p",
    });
    expect([inMs(rated, "b"), inMs(rated, "c")]).toEqual([10_000, 20_000]);
  });
});
