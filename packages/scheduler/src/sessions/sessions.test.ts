import { expect, test } from "vitest";
import { Agents } from "../testing/agent.ts";
import { Story } from "../testing/story.ts";

function twoPrompts() {
  const story = new Story({ maxRunningTurns: 1 });
  const agents = new Agents(story);
  agents.hear("a", "prompt");
  agents.hear("b", "prompt");
  return { story, agents };
}

const weightOf = (story, name) => story.scheduler.profiles().find((profile) => profile.name === name)?.weight;

test("five minutes of silence lend the slot, and the next event takes it back", () => {
  const { story, agents } = twoPrompts();
  agents.run(300);
  expect(story.running).toBe("a");
  agents.run(1);
  expect(story.running).toBe("b");
  agents.hear("a", "tool-start");
  expect(story.running).toBe("a b");
});

test("a command that runs is no silence", () => {
  const { story, agents } = twoPrompts();
  agents.before("a", "sleep", { weight: "light" });
  agents.spawn("a", "sleep", 1, 0).run(400);
  expect(story.waiting).toEqual({ b: "capacity" });
});

test("a server whose call was never reported back keeps the slot only until it has been quiet for ten minutes", () => {
  const { story, agents } = twoPrompts();
  agents.before("a", "serve", { weight: "light" });
  agents.spawn("a", "serve", 100, 1).run(700).spawn("a", "serve", 100, 0).run(595);
  expect(story.running).toBe("a");
  agents.run(10);
  expect(story.running).toBe("b");
});

test("a sleep of the machine is no quiet of a command", () => {
  const story = new Story();
  const agents = new Agents(story);
  agents.hear("a", "prompt");
  const build = agents.before("a", "make");
  agents.spawn("a", "make", 100, 0).run(2);
  story.stall(600_000);
  agents.run(2);
  expect(story.turn(build).state).toBe("running");
});

test("case 131: with no renewal, a sleep and a clock that steps back, the slot stays taken", () => {
  const story = new Story({ maxRunningTurns: 1 });
  const agents = new Agents(story);
  // The prompt before left this, and then the clock stepped back, so it seems to lie in the future.
  agents.records.set("a", { state: "idle", sinceMs: 2e12 });
  agents.hear("a", "prompt");
  agents.hear("b", "prompt");
  story.silent("a").stall(600_000);
  agents.run(120);
  expect(story.running).toBe("a");
  agents.records.set("a", { state: "idle", sinceMs: 1000, outcome: "cancelled" });
  agents.run(1);
  expect([story.turn("a").outcome, story.running]).toEqual(["cancelled", "b"]);
});

test("case 132: a restart while only a subagent works changes nothing", () => {
  const { story, agents } = twoPrompts();
  agents.hear("a", "stop", { subagents: ["s"] });
  story.restart();
  agents.run(60);
  expect(story.running).toBe("a");
  agents.hear("a", "subagent-end", { subagent: "s" });
  expect([story.turn("a").outcome, story.running]).toEqual(["completed", "b"]);
});

test("case 132: nor does one while a person is asked, on a host with a new name", () => {
  const { story, agents } = twoPrompts();
  agents.hear("a", "asking");
  story.restart("renamed");
  agents.hear("a", "working");
  expect(story.running).toBe("a b");
  agents.hear("a", "stop");
  expect(story.running).toBe("b");
});

test("a waiting prompt whose hook does not come back leaves the line", () => {
  const { story, agents } = twoPrompts();
  story.silent("b").restart();
  agents.run(29);
  expect(story.waiting).toEqual({ b: "capacity" });
  agents.run(2);
  expect(story.turn("b").outcome).toBe("cancelled");
});

test("a light command costs no write", () => {
  const { story, agents } = twoPrompts();
  const before = story.commits;
  agents.before("a", "ls", { weight: "light" });
  agents.after("a", "ls").run(1);
  expect(story.commits).toBe(before);
});

test("case 128: a server in the background that has gone quiet holds no place, and is still shown", () => {
  const story = new Story({ maxRunningTools: 1 });
  const agents = new Agents(story);
  agents.hear("a", "prompt");
  agents.before("a", "serve");
  agents.spawn("a", "serve", 300).after("a", "serve").run(20);
  const build = agents.before("a", "make");
  agents.spawn("a", "serve", 300, 0.01).run(9);
  expect(story.waiting).toEqual({ [build]: "tool_limit" });
  agents.run(1);
  expect(story.waiting).toEqual({});
  expect(story.host.sessions[0].commands).toMatchObject([{ name: "serve", state: "quiet", toolId: null }]);
});

test("commands that start together get their own processes, and a denied one gets none", () => {
  const story = new Story();
  const agents = new Agents(story);
  agents.hear("a", "prompt");
  agents.spawn("a", "mcp", 50).run(1);
  const [denied, first, second] = ["denied", "first", "second"].map((line) => agents.before("a", line));
  agents.spawn("a", "one", 100).spawn("a", "two", 200).run(4);
  expect([first, second].map((id) => story.turn(id).peakBytes / 2 ** 20)).toEqual([100, 200]);
  expect(story.turn(denied).outcome).toBe("cancelled");
  expect(story.turn("a").peakBytes / 2 ** 20).toBe(150);
});

test("measurement outranks the list in both directions, and a pattern outranks both", () => {
  const story = new Story();
  const agents = new Agents(story);
  agents.hear("a", "prompt");
  const runs = (line, kind, mib) => {
    const isTool = agents.before("a", line, kind) !== "a";
    agents.spawn("a", line, mib).run(1).exit(line).after("a", line).run(1);
    return isTool;
  };
  expect([1, 2, 3].map(() => runs("lint", { weight: "heavy" }, 30))).toEqual([true, true, false]);
  expect([600, 30].map((mib) => runs("lint", { weight: "heavy" }, mib))).toEqual([false, true]);
  expect(runs("lint", { weight: "light", isPinned: true }, 600)).toBe(false);
  expect(runs("lint; ls", { weight: "unknown", parts: ["lint"] }, 1)).toBe(true);
});

test("what cannot be seen never teaches that it is small", () => {
  const story = new Story();
  const agents = new Agents(story);
  agents.hear("a", "prompt");
  for (const _ of [1, 2]) {
    agents.before("a", "docker build", { usesDaemon: true });
    agents.spawn("a", "docker", 20).run(2).exit("docker").after("a", "docker build").run(1);
    agents.before("a", "remote");
    agents.spawn("a", "client", 20, 0).run(15).exit("client").after("a", "remote").run(1);
    agents.before("a", "unseen");
    agents.run(15).after("a", "unseen").run(1);
    agents.before("a", "instant");
    agents.after("a", "instant").run(1);
  }
  expect(["docker build", "remote", "unseen", "instant"].map((name) => weightOf(story, name))).toEqual([
    undefined,
    undefined,
    undefined,
    "light",
  ]);
});

test("a daemon that an earlier command left is charged to the command that it works for", () => {
  const story = new Story();
  const agents = new Agents(story);
  agents.hear("a", "prompt");
  agents.before("a", "gradle help", { usesDaemon: true, weight: "light" });
  agents.spawn("a", "daemon", 200, 0).after("a", "gradle help").run(12);
  const build = agents.before("a", "gradle build", { usesDaemon: true });
  agents.spawn("a", "client", 50, 0).spawn("a", "daemon", 900, 4).run(3);
  expect(story.turn(build).peakBytes / 2 ** 20).toBe(950);
});

test.each(["failed", "cancelled"])("case 136: a forced turn whose holder reports %s ends cancelled", (outcome) => {
  const story = new Story().submit("a").do("forceStop", "a").finish("a", { outcome, code: "exit" });
  expect(story.turn("a")).toMatchObject({ outcome: "cancelled", endReason: { code: "forced" } });
});

test.each(["a", "b"])("a heavy command that never began gives up its room to one of %s", (other) => {
  const story = new Story({ maxRunningTools: 1 });
  const agents = new Agents(story);
  for (const thread of ["a", "b"]) agents.hear(thread, "prompt");
  agents.before("a", "denied");
  const build = agents.hear(other, "tool-start", {
    id: "make",
    callId: "make",
    subagent: "s",
    command: { profile: "make", label: "make", weight: "heavy" },
  });
  agents.run(299);
  expect(story.waiting).toEqual({ [build]: "tool_limit" });
  agents.run(2);
  expect(story.turn(build).state).toBe("running");
});

test("after a restart, a command whose end was never reported keeps its room while it runs, and then gives it up", () => {
  const story = new Story({ maxRunningTools: 1 });
  const agents = new Agents(story);
  for (const thread of ["a", "b"]) agents.hear(thread, "prompt");
  agents.before("a", "test");
  agents.spawn("a", "test", 100).run(400).hear("a", "asking");
  const build = agents.before("b", "make");
  story.restart();
  agents.hear("a", "subagent-start", { subagent: "s" });
  agents.run(5).exit("test").run(299);
  expect(story.waiting).toEqual({ [build]: "tool_limit" });
  agents.run(2);
  expect(story.turn(build).state).toBe("running");
});

test("a run beneath a shared process belongs to the session that works, not to one that waits", () => {
  const story = new Story({ maxRunningTurns: 1 });
  const process = { pid: 100, startTime: "" };
  for (const id of ["works", "waits"]) {
    const source = { agent: "agent", title: "Agent", threadId: id, mode: "shared", process };
    story.advance(10).apply("hear", { type: "prompt", source, id });
  }
  const line = [200, 100].map((pid) => ({ pid, startTime: "", ageMs: 1000 }));
  expect(story.scheduler.ownerOf(undefined, line, undefined).parentOfTurn).toBe("works");
});

test("a circle of waits through a turn inside a tool is broken", () => {
  const story = new Story({ maxRunningTurns: 1, maxRunningTools: 1 }).submit("a");
  story.submit("outer", { kind: "tool", parentId: "a" }).submit("b", { startNow: true });
  story.submit("inner", { parentId: "a", blocksParent: true, callerId: "outer" });
  expect(() => story.submit("build", { kind: "tool", parentId: "b" })).toThrow("every slot");
});

function sharedProcess() {
  const story = new Story();
  const agents = new Agents(story);
  for (const thread of ["a", "b"]) agents.pids.set(thread, 100);
  const submit = (id) =>
    story.batch((scheduler) => scheduler.submit({ id, spec: { threadId: id }, process: { pid: 100, startTime: "" } }));
  const force = (threadId) => {
    story.apply("forceStopThread", { threadId });
    return story.scheduler.ordersFor("here").kill.filter(([, { pid }]) => pid !== 100).length;
  };
  return { story, agents, submit, force };
}

test.each([
  ["is at work", () => undefined],
  ["has ended its turn since", (story) => story.finish("a")],
])("a command that another thread which %s may have started dies only when both are forced", (_, then) => {
  const { story, agents, submit, force } = sharedProcess();
  for (const id of ["a", "b"]) submit(id);
  story.advance(100);
  agents.spawn("a", "make", 100);
  then(story.advance(100));
  agents.run(1);
  story.restart();
  agents.run(1);
  const [first, second] = story.turn("a").state === "ended" ? ["b", "a"] : ["a", "b"];
  expect([force(first), force(second)]).toEqual([0, 1]);
});

test("a command dies with the one thread that was at work when it started", () => {
  const { story, agents, submit, force } = sharedProcess();
  submit("a").finish("a").advance(1000);
  submit("b").advance(100);
  agents.spawn("b", "make", 100).run(1);
  expect([story.running, force("b")]).toEqual(["b", 1]);
});

test.each([
  ["together die only when both are forced", 0, [0, 2]],
  ["one after the other each die with their own", 1, [1, 2]],
])("commands that a shared agent's two sessions start %s", (_, seconds, killed) => {
  const { agents, force } = sharedProcess();
  for (const thread of ["a", "b"]) {
    agents.hear(thread, "prompt");
    agents.before(thread, `make ${thread}`);
    agents.spawn(thread, `make ${thread}`, 100).run(seconds);
  }
  agents.run(1);
  expect([force("a"), force("b")]).toEqual(killed);
});

test("work belongs to the nearest turn around it, although a session further out has begun a younger one", () => {
  const story = new Story();
  const agents = new Agents(story);
  const lineOf = (...pids) => pids.map((pid) => ({ pid, startTime: "", ageMs: 0 }));
  const parentBeneath = (...pids) => story.scheduler.ownerOf(undefined, lineOf(...pids), undefined).parentOfTurn;
  // While the outer agent was idle, what it had left in the background started a run and another agent.
  agents.hear("outer", "open");
  story.submit("run").do("renew", "run", { process: { pid: 300, startTime: "" } });
  agents.hear("inner", "prompt", { line: lineOf(101, 200, 100) });
  agents.hear("outer", "prompt");
  expect(story.running).toBe("run inner outer");
  expect([parentBeneath(400, 300, 200, 100), parentBeneath(400, 101, 200, 100)]).toEqual(["run", "inner"]);
  expect(parentBeneath(400, 200, 100)).toBe("outer");
});

test("a child that does not fit starts in the end, if the only running turn may be the one whose command waits for it", () => {
  const story = new Story({ paceByHostLoad: true });
  const agents = new Agents(story);
  for (const thread of ["guessed", "real"]) agents.pids.set(thread, 100);
  for (const thread of ["guessed", "real"]) agents.hear(thread, "prompt");
  agents.before("real", "script", { weight: "light" });
  agents.availableBytes = 0;
  agents.spawn("real", "script", 4000).run(2);
  story.submit("run", { parentId: "guessed", blocksParent: true });
  agents.run(40);
  expect(story.turn("run").state).toBe("running");
});

test("sessions of one name get the lowest free number while they are few, and never the same one", () => {
  const story = new Story();
  const agents = new Agents(story);
  const threads = Array.from({ length: 120 }, (_, n) => `t${n}`);
  for (const thread of threads.slice(0, 110)) agents.hear(thread, "prompt");
  story.restart();
  for (const thread of threads.slice(110)) agents.hear(thread, "prompt");
  const labels = threads.map((thread) => story.turn(thread).label);
  expect(labels.slice(0, 3)).toEqual(["Agent", "Agent (2)", "Agent (3)"]);
  expect(new Set(labels).size).toBe(120);
});

test.each([
  [64, true],
  [65, false],
])("with %i tools running, a heavy command's end is followed by a listing at once: %s", (tools, needsListing) => {
  const story = new Story();
  const agents = new Agents(story);
  for (let n = 1; n < tools; n++) story.submit(`other${n}`, { kind: "tool" });
  agents.hear("a", "prompt");
  agents.before("a", "make");
  expect(agents.after("a", "make").needsListing).toBe(needsListing);
});
