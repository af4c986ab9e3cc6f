import { expect, test } from "vitest";
import { Story } from "../testing/story.ts";

const report = (story, host, readings = { memoryFull: 0 }) =>
  story.report({ host, sample: { readings, memory: null } });
const ticket = (story, id, origin, spec = {}) => story.submit(id, spec, origin);
const hostsOf = (story) =>
  Object.fromEntries(
    story.running
      .split(" ")
      .filter(Boolean)
      .map((id) => [id, story.turn(id).host]),
  );
const job = { worker: "w" };

function fleet(settings) {
  const story = new Story(settings, { isFleet: true });
  for (const host of ["here", "there"]) {
    report(story, host).apply("attach", { ...job, session: host, host });
  }
  return story;
}

test("a worker's turns start, oldest first, on whichever host has room under its own cap", () => {
  const story = fleet({ maxRunningTurns: 1, hosts: { there: { maxRunningTurns: 2 } } }).submit("a b c d e", job);
  expect(hostsOf(story)).toEqual({ a: "here", b: "there", c: "there" });
  expect(hostsOf(story.finish("c"))).toEqual({ a: "here", b: "there", d: "there" });
  expect(hostsOf(story.configure({ hosts: { here: { maxRunningTurns: 2 } } })).e).toBe("here");
});

test("a ticket waits for the host that took it, and blocks no other host", () => {
  const story = fleet({ maxRunningTurns: 1 });
  for (const [id, origin] of [
    ["a", "there"],
    ["b", "there"],
    ["c", "here"],
  ])
    ticket(story, id, origin);
  expect([hostsOf(story), story.waiting]).toEqual([{ a: "there", c: "here" }, { b: "capacity" }]);
  expect(() => ticket(story, "d", "here", { host: "there" })).toThrow(/runs on the host whose server took it/);
});

test("a provider's limit is shared by all hosts", () => {
  const story = fleet({ providers: { p: { maxConcurrent: 1 } } });
  for (const origin of ["here", "there"]) ticket(story, origin, origin, { provider: "p" });
  expect(story.waiting).toEqual({ there: "provider_limit" });
});

test("a host at severe pressure gets no turns while the other drains the queue", () => {
  const story = report(fleet({ maxRunningTurns: 1, paceByHostLoad: true }), "there", { memoryFull: 50 });
  story.submit("pinned", { ...job, host: "there" }).submit("a b", job);
  expect(hostsOf(story.finish("a"))).toEqual({ b: "here" });
  expect(hostsOf(report(story, "there"))).toEqual({ pinned: "there", b: "here" });
});

test("a silent host gets nothing, not even by start-now, until it reports", () => {
  const story = fleet({ maxRunningTurns: 1 }).advance(4000).submit("a b", job);
  ticket(story, "now", "there", { startNow: true });
  expect([hostsOf(story), story.message("now")]).toEqual([{ a: "here" }, "Waiting for host there to report"]);
  expect(story.scheduler.hostStatuses()).toMatchObject([
    { leader: true, silent: false },
    { silent: true, pressure: "unknown" },
  ]);
  expect(hostsOf(report(story, "there"))).toEqual({ a: "here", b: "there", now: "there" });
});

test("a new leader counts each host's turns, and starts none there before its first report", () => {
  const story = fleet({ maxRunningTurns: 2 });
  ticket(ticket(story, "a", "there").restart(), "b", "there");
  expect([story.waiting, story.scheduler.hostStatuses()[1].running]).toEqual([{ b: "host_load" }, 1]);
  expect(report(story, "there").running).toBe("a b");
});

test("a tenant's go at one host lets its turn pass no older one on another", () => {
  const story = fleet({ maxRunningTurns: 2, hosts: { there: { maxRunningTurns: 1 } } });
  const [a, b] = ["a", "b"].map((tenant) => ({ ...job, tenant }));
  story.submit("a0 a1 a2 a3", { ...a, host: "here" }).submit("x", { ...job, host: "there" });
  story.submit("old", { ...b, host: "there" }).submit("young", b);
  story.finish("a0").batch(() => story.finish("a1 x"));
  expect(hostsOf(story).old).toBe("there");
});

test("a tenant's oldest turn goes first on a host that its worker has just reached", () => {
  const story = fleet({ maxRunningTurns: 1 });
  const attach = (host) => story.scheduler.apply("attach", { worker: "new", session: host, host });
  story.submit("x", { ...job, host: "here" }).submit("a0", { ...job, host: "there", tenant: "a" });
  story.submit("a1 a2", { ...job, host: "there", tenant: "a" }).batch(() => attach("here"));
  story.submit("old", { worker: "new", tenant: "b" }).submit("young", { ...job, host: "there", tenant: "b" });
  story.finish("a0").batch(() => story.finish("a1") && attach("there"));
  expect(story.running).toBe("x old");
});
