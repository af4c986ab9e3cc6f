import { describe, expect, it } from "vitest";
import { MAX_PASSES, makeOverdue } from "../line/overdue.ts";
import { Story } from "../testing/story.ts";

const one = { maxConcurrent: 1 };
const p = { provider: "p" };
const t = { threadId: "t" };
const request = { kind: "request", provider: "p" } as const;

describe("with no control on", () => {
  it("starts every turn at once, whatever the host reads", () => {
    const s = new Story().sample({ ioFull: 99, cpu: 100 }).submit("a b").submit("c", p);
    expect(s.running).toBe("a b c");
    expect(s.turn("a")).toMatchObject({ attempt: 1, waitingOn: null });
    expect(s.host).toMatchObject({ pressure: "severe", cpuBusy: true });
  });

  it("runs a thread's turns one at a time, in order of arrival", () => {
    const s = new Story().submit("a b c", t);
    expect(s.waiting).toEqual({ b: "thread_order", c: "thread_order" });
    expect(s.turn("b").waitingOn?.blockedBy).toEqual(["a"]);
    expect(s.finish("a").running).toBe("b");
    expect(s.restart().finish("b").running).toBe("c");
  });
});

describe("oldest thread first", () => {
  it("starts in order of arrival, through a restart and with the clock standing still", () => {
    const s = new Story({ maxRunningTurns: 2 }).submit("f e d c").restart().submit("b a");
    expect(["d", "c", "b", "a"].map((id) => s.turn(id).waitingOn?.position)).toEqual([1, 2, 3, 4]);
    expect(s.message("a")).toBe(
      "Waiting for a free slot: 2 of 2 running. In the way: turn f and 1 more. Setting: maxRunningTurns",
    );
    expect(s.finish("e f c d").starts.join(" ")).toBe("f e d c b a");
  });

  it("does not let a busy thread starve the rest", () => {
    const s = new Story({ maxRunningTurns: 1 }).submit("a1", t).submit("b").submit("a2", t);
    expect(s.finish("a1").running).toBe("b");
    expect(s.finish("b").running).toBe("a2");
  });

  it("makes a thread as old as its next turn", () => {
    const s = new Story({ maxRunningTurns: 1 }).submit("a1 a2", t).submit("b");
    expect(s.finish("a1").running).toBe("a2");
  });

  it("does not give a freed slot to an arrival in the same batch", () => {
    const s = new Story({ maxRunningTurns: 1 }).submit("a b");
    expect(s.batch(() => s.finish("a").submit("c")).running).toBe("b");
  });

  it("keeps requests out of thread order and every host rule, so that a turn never waits for itself", () => {
    const s = new Story({ maxRunningTurns: 1, paceByHostLoad: true }).submit("a", t).sample({ ioFull: 50 });
    expect(s.submit("r", { ...request, ...t }).running).toBe("a r");
    expect(s.host.running).toBe(1);
  });
});

describe("passing an older turn", () => {
  it("lets other providers and sibling models pass a full one", () => {
    const s = new Story({ providers: { p: one, q: { models: { big: one } } } });
    s.submit("a b", p).submit("c d", { provider: "q", model: "big" }).submit("e", { provider: "q", model: "small" });
    expect(s.running).toBe("a c e");
    expect(s.waiting).toEqual({ b: "provider_limit", d: "model_limit" });
  });

  it("takes all limits in one step or none", () => {
    const s = new Story({ maxRunningTurns: 2, providers: { p: one }, pools: { x: one } });
    s.submit("a", { pools: ["x"] })
      .submit("both", { ...p, pools: ["x"] })
      .submit("c", p);
    expect(s.running).toBe("a c");
    expect(s.finish("a").waiting).toEqual({ both: "provider_limit" });
    expect(s.finish("c").running).toBe("both");
  });

  it("never lets small turns starve a large one, and shows them what it lacks", () => {
    const s = new Story({ providers: { p: { tokensPerMinute: 60 } } });
    s.submit("a large", { ...p, estimatedTokens: 50 }).submit("small", { ...p, estimatedTokens: 5 });
    expect(s.waiting).toEqual({ large: "rate_limit", small: "rate_limit" });
    expect(s.advance(39_999).running).toBe("a");
    expect(s.advance(1).running).toBe("a large");
    expect(s.advance(5000).running).toBe("a large small");
  });

  /** The oldest has been passed too often. It lacked only the host; since then a request has taken its provider. */
  const withKeptSlot = (settings = {}) => {
    const s = new Story({ maxRunningTurns: 1, providers: { p: one }, ...settings }).sample({ cpu: 100 });
    s.submit("a").submit("oldest", p).submit("r", request);
    return s.batch((scheduler) => makeOverdue(scheduler.state, s.live("oldest")));
  };

  it("lets a younger turn have the slot while the oldest waits for its provider", () => {
    const s = new Story({ maxRunningTurns: 1, providers: { p: one } }).submit("a").submit("oldest", p);
    s.submit("r", request).finish("a");
    for (let n = 0; n < 5 * MAX_PASSES; n++) {
      expect(s.submit(`young${n}`).running).toBe(`r young${n}`);
      s.finish(`young${n}`);
    }
    expect(s.finish("r").running).toBe("oldest");
  });

  it("keeps a host slot for an overdue turn, so that it is not starved by missing host and provider in turn", () => {
    const s = withKeptSlot().submit("young").finish("a").restart();
    expect(s.waiting).toEqual({ oldest: "provider_limit", young: "capacity" });
    expect(s.message("young")).toBe(
      "Waiting for a free slot: 0 of 1 running, 1 kept for older work. In the way: turn oldest. Setting: maxRunningTurns",
    );
    expect(s.finish("r").running).toBe("oldest");
  });

  it("names the turn that the slot is kept for", () => {
    const s = withKeptSlot().submit("young").finish("a");
    expect(s.turn("young").waitingOn?.blockedBy).toEqual(["oldest"]);
  });

  it("keeps one slot only", () => {
    expect(withKeptSlot().submit("b c").configure({ maxRunningTurns: 3 }).running).toBe("a r b");
  });

  it("keeps the paced start for the oldest too", () => {
    const s = withKeptSlot({ maxRunningTurns: null, paceByHostLoad: true }).submit("young").advance(60_000);
    expect(s.waiting).toEqual({ oldest: "provider_limit", young: "host_load" });
    expect(s.finish("r").running).toBe("a oldest");
  });

  it("does not leave the host idle through the oldest turn's cooldown", () => {
    const s = withKeptSlot().submit("young").finish("a");
    s.apply("setCooldown", { ...p, durationMs: 30_000 });
    expect(s.running).toBe("r young");
    expect(s.waiting).toEqual({ oldest: "cooldown" });
  });

  it.each(["cancel", "hold"] as const)("gives the kept slot up on %s", (command) => {
    expect(withKeptSlot().submit("young").finish("a").do(command, "oldest").running).toBe("r young");
  });

  it("keeps no slot for a turn that has lacked its provider all along", () => {
    const s = new Story({ maxRunningTurns: 1, providers: { p: one } }).submit("r", request).submit("a");
    expect(s.submit("oldest", p).submit("young").finish("a").running).toBe("r young");
  });

  it("keeps no quota slot from the request that a running turn needs in order to finish", () => {
    const s = new Story({ maxRunningTurns: 1, providers: { p: one } }).submit("a").submit("oldest", p);
    expect(s.submit("r", request).running).toBe("a r");
  });
});

describe("waiting for a reason of its own", () => {
  const cases = [
    ["held", (s: Story) => s.submit("own", { ...t, held: true }), (s: Story) => s.do("unhold", "own")],
    ["preparing", (s: Story) => s.submit("own", { ...t, preparing: true }), (s: Story) => s.do("ready", "own")],
    ["holder_away", (s: Story) => s.submit("own", t).setAway("own", true), (s: Story) => s.setAway("own", false)],
  ] as const;

  it.each(cases)("a turn that is %s blocks no other thread and keeps its age", (reason, arrive, release) => {
    const s = arrive(new Story({ maxRunningTurns: 1 }).submit("a"));
    expect(s.submit("b c").finish("a").restart().waiting).toEqual({ own: reason, c: "capacity" });
    expect(release(s).finish("b").running).toBe("own");
  });

  it.each(cases.slice(1))("a thread waits behind a turn that is %s", (reason, arrive) => {
    const s = arrive(new Story({ maxRunningTurns: 1 }).submit("a"));
    expect(s.submit("next", t).finish("a").waiting).toEqual({ own: reason, next: "thread_order" });
  });

  it("a turn behind its thread blocks no other thread", () => {
    expect(new Story({ maxRunningTurns: 2 }).submit("a b", t).submit("c").running).toBe("a c");
  });

  it("a follow-up never runs before the launch that it followed", () => {
    const s = new Story({ maxRunningTurns: 1 }).submit("a").submit("launch", { ...t, preparing: true });
    s.submit("followUp", t).do("ready", "launch");
    expect(s.waiting).toEqual({ launch: "capacity", followUp: "thread_order" });
    expect(s.finish("a launch").starts).toEqual(["a", "launch", "followUp"]);
  });

  it("a new turn behind a held one waits only for a slot", () => {
    const s = new Story({ maxRunningTurns: 1 }).submit("a").submit("old", t).do("hold", "old").submit("new", t);
    expect(s.waiting).toEqual({ old: "held", new: "capacity" });
    expect(s.finish("a").running).toBe("new");
    expect(s.do("unhold", "old").waiting).toEqual({ old: "thread_order" });
  });

  it("a released turn is first in its thread again", () => {
    const s = new Story({ maxRunningTurns: 1 }).submit("a").submit("old new", t).do("hold", "old").do("unhold", "old");
    expect(s.waiting).toEqual({ old: "capacity", new: "thread_order" });
  });

  it("holding a thread holds those that wait on it now, and no later one", () => {
    const s = new Story().submit("a b c", t).apply("holdThread", t);
    expect(s.submit("d", t).restart().finish("a").running).toBe("d");
    expect(s.waiting).toEqual({ b: "held", c: "held" });
    expect(s.finish("d").apply("unholdThread", t).running).toBe("b");
    expect(s.waiting).toEqual({ c: "thread_order" });
  });

  it("a started turn cannot be held", () => {
    expect(() => new Story().submit("a").do("hold", "a")).toThrow("only a waiting turn can be held");
  });

  it("shows the first reason that applies", () => {
    const s = new Story({ maxRunningTurns: 1, paceByHostLoad: true, providers: { p: one }, pools: { x: one } });
    const spec = { ...p, pools: ["x"] };
    s.submit("a", spec)
      .submit("first", { ...t, preparing: true })
      .sample({ ioFull: 50 })
      .configure({ paused: true });
    s.submit("b", { ...spec, ...t, held: true, preparing: true }).setAway("b", true);
    const steps = [
      ["held", () => s.do("unhold", "b")],
      ["preparing", () => s.do("ready", "b")],
      ["thread_order", () => s.do("cancel", "first")],
      ["holder_away", () => s.setAway("b", false)],
      ["paused", () => s.configure({ paused: null })],
      ["provider_limit", () => s.configure({ providers: null })],
      ["pool_limit", () => s.configure({ pools: null })],
      ["capacity", () => s.configure({ maxRunningTurns: null })],
      ["host_load", () => s.sample({ ioFull: 0 })],
    ] as const;
    for (const [reason, lift] of steps) {
      expect(s.waiting.b).toBe(reason);
      lift();
    }
    expect(s.running).toBe("a b");
  });
});
