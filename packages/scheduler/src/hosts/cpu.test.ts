import { expect, test } from "vitest";
import { Story } from "../testing/story.ts";

const command = { isCommand: true, profile: "make" };
const memory = { totalBytes: 2 ** 40, availableBytes: 2 ** 40 };
const running = (story) => story.running.split(" ").filter(Boolean);

/** A second on two cores, of which each running turn wants so many. */
function second(story, wants, otherPercent = 0) {
  const ids = running(story);
  const each = Math.min(wants, 2 / ids.length);
  for (const id of ids) story.do("renew", id, { process: { pid: 2, startTime: id } });
  const readings = { cpu: Math.min(100, otherPercent + 50 * each * ids.length) };
  const trees = ids.map((id) => [id, 1000, each]);
  return story.advance(1000).report({ sample: { readings, memory, cores: 2, trees } });
}

const twoCores = (patch = {}) => second(new Story({ paceByHostLoad: true, ...patch }), 0);

test("a command counts as one core until it is measured, and a turn that is none as nothing", () => {
  const story = twoCores().submit("a b c", command).submit("chat");
  expect([story.running, story.waiting]).toEqual(["a b chat", { c: "host_cpu" }]);
  expect(story.message("c")).toBe(
    "Waiting for CPU: needs about 1 core, 0.25 cores to spare. In the way: turn a (1 core). Setting: cpu.forecast",
  );
  for (let n = 0; n < 3; n++) second(story, 0.01);
  expect(story.running).toBe("a b c chat");
});

test("declared cores are promised whole, and more than the host has means all of it", () => {
  expect(twoCores().submit("a b c d e", { cpuCores: 0.5 }).running).toBe("a b c d");
  expect(twoCores().submit("a b", { cpuCores: 64 }).finish("a").running).toBe("b");
});

test("is off without pacing, and can be turned off with it", () => {
  expect(twoCores({ paceByHostLoad: false }).submit("a b c", command).running).toBe("a b c");
  expect(twoCores({ cpu: { forecast: false } }).submit("a b c", command).running).toBe("a b c");
});

test("CPU-bound jobs run one a core without pacing, and what was learned survives a restart", () => {
  const story = twoCores().submit("a b c d e f g h", command);
  for (const id of "abcde") {
    expect(running(second(second(story, 1), 1))).toHaveLength(2);
    story.finish(id);
  }
  expect(second(story.restart(), 1).host).toMatchObject({
    cpuBusy: false,
    next: { cpu: { expected: 1, basis: "learned" } },
  });
});

test("jobs that a full CPU starves do not make room for yet more", () => {
  const story = twoCores()
    .submit("a b c d", { ...command, startNow: true })
    .submit("e f g h i j", command);
  for (let n = 0; n < 5; n++) second(story, 1);
  expect(story.finish("a b").running).toBe("c d");
});

test("load that measured work does not explain paces starts", () => {
  const story = second(twoCores().submit("a"), 0.1, 95).submit("b");
  expect(story.message("b")).toContain("the CPU is busy with work that the forecast does not count");
  expect(story.host.cpu?.spareCores).toBeGreaterThan(2);
});

test("jobs too short to be sampled explain their load too", () => {
  const story = twoCores().submit("a b", command);
  for (const id of "ab") story.do("renew", id, { process: { pid: 2, startTime: id } });
  story.advance(950).finish("a b").advance(50);
  expect(story.report({ sample: { readings: { cpu: 95 }, memory, cores: 2 } }).host.cpuBusy).toBe(false);
});

test("turns that take no CPU let the host go idle for an overdue turn that cannot fit beside a tool", () => {
  const story = twoCores()
    .submit("server", { kind: "tool", cpuCores: 1 })
    .submit("chat")
    .submit("big", { cpuCores: 2 });
  for (let n = 0; n < 40 && !story.starts.includes("big"); n++) {
    const earlier = story.running.split(" ").filter((id) => id !== "server");
    story.submit(`next${n}`).advance(30_000);
    for (const id of earlier) story.finish(id);
  }
  expect(story.starts).toContain("big");
});

test("an endless stream of them lets it go idle for such a turn that is not overdue", () => {
  const story = twoCores().submit("server", { kind: "tool", cpuCores: 1 }).submit("c0").submit("big", { cpuCores: 2 });
  for (let n = 0; n < 30 && story.waiting.big; n++)
    second(
      story
        .submit(`c${n + 1}`)
        .finish(`c${n}`)
        .advance(30_000),
      0,
    );
  expect(story.starts).toContain("big");
});
