import { expect, it } from "vitest";
import { Story } from "../testing/story.ts";
import { MAX_PASSES } from "./overdue.ts";

const one = { maxConcurrent: 1 };
const p = { provider: "p" };
const call = { kind: "request", ...p };

/** Plays rounds until the turn starts, and gives how many others started meanwhile. */
function startsBefore(s: Story, id: string, round: (n: number) => void) {
  const before = s.starts.length;
  for (let n = 0; n < 400 && !s.starts.includes(id); n++) round(n);
  return s.starts.includes(id) ? s.starts.indexOf(id) - before : Infinity;
}

it.each([false, true])(
  "starts a turn that needs host and provider, never free together (stuck elder: %s)",
  (hasElder) => {
    const s = new Story({ maxRunningTurns: 1, providers: { p: one } });
    if (hasElder) s.apply("setCooldown", { provider: "q", durationMs: 86_400_000 }).submit("elder", { provider: "q" });
    s.submit("h0").submit("r0", call).submit("both", p);
    const passes = startsBefore(s, "both", (n) => {
      s.submit(`h${n + 1}`)
        .submit(`r${n + 1}`, call)
        .advance(1000);
      for (const id of s.running.split(" ")) s.finish(id);
    });
    expect(passes).toBeLessThanOrEqual(MAX_PASSES + 2);
  },
);

it("starts a turn that needs two pools, never free together, behind a stuck elder", () => {
  const s = new Story({ pools: { x: one, y: one } });
  s.apply("setCooldown", { ...p, durationMs: 86_400_000 }).submit("elder", p);
  s.submit("x0", { pools: ["x"] })
    .submit("y0", { pools: ["y"] })
    .submit("both", { pools: ["x", "y"] });
  const passes = startsBefore(s, "both", (n) => {
    s.submit(`x${n + 1}`, { pools: ["x"] })
      .submit(`y${n + 1}`, { pools: ["y"] })
      .advance(1000);
    for (const id of s.running.split(" ")) s.finish(id);
  });
  expect(passes).toBeLessThanOrEqual(MAX_PASSES + 2);
});

it.each([
  ["requests", call],
  ["blocking children", { blocksParent: true, ...p }],
])("lets a long-lived turn's %s pass a younger turn's request only so often, through a restart", (_what, spec) => {
  const s = new Story({ providers: { p: { maxConcurrent: 2 } } }).submit("old young");
  s.submit("d0 d1 d2", { ...spec, parentId: "old" }).submit("mine", { ...call, parentId: "young" });
  const passes = startsBefore(s, "mine", (n) => {
    s.submit(`d${n + 3}`, { ...spec, parentId: "old" });
    if (s.live("mine").overdue) s.restart();
    s.finish(`d${n}`);
  });
  expect(passes).toBeGreaterThan(1);
  expect(passes).toBeLessThanOrEqual(MAX_PASSES + 2);
});

it("lets no stream of children take every paced start while I/O pressure is stuck", () => {
  const s = new Story({ paceByHostLoad: true, providers: { p: one } }).submit("parent").sample({ ioFull: 30 });
  const child = { parentId: "parent", blocksParent: true };
  s.submit("c0", child).submit("late", p).submit("r0", call);
  // The provider comes free only just after a child has had its chance.
  const passes = startsBefore(s, "late", (n) => {
    s.submit(`c${n + 1}`, child).submit(`r${n + 1}`, call);
    for (const id of s.advance(30_000).running.split(" ").sort()) s.finish(id);
  });
  expect(passes).toBeLessThanOrEqual(3 * MAX_PASSES);
});

it("starts a tenant's turn although children on their parent's slot use up its priority's share", () => {
  const s = new Story({ maxRunningTurns: 2 }).submit("parent");
  const [child, chat] = [{ parentId: "parent", blocksParent: true }, { priority: "interactive" }];
  s.submit("c0 c1", child).submit("i0 i1", chat).submit("late", { tenant: "b" });
  const passes = startsBefore(s, "late", (n) => {
    s.submit(`c${n + 2}`, child).submit(`i${n + 2}`, chat);
    for (const id of s.running.split(" ")) s.finish(id);
  });
  expect(passes).toBeLessThanOrEqual(3 * MAX_PASSES);
});

it.each([true, false])(
  "starts a turn whose two limits go to interactive arrivals (in the same step: %s)",
  (isOneStep) => {
    const s = new Story({ maxRunningTurns: 1, providers: { p: one } });
    const chat = { priority: "interactive" };
    s.submit("h0").submit("r0", call).submit("both", p);
    const replace = (name: string, n: number, spec: object) => {
      const swap = () => s.finish(`${name}${n}`).submit(`${name}${n + 1}`, { ...spec, ...chat });
      if (isOneStep) s.batch(swap);
      else swap();
    };
    const passes = startsBefore(s, "both", (n) => {
      replace("h", n, {});
      replace("r", n, call);
    });
    expect(passes).toBeLessThanOrEqual(20 * MAX_PASSES);
  },
);
