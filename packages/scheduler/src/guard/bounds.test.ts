import { expect, it } from "vitest";
import { Agents } from "../testing/agent.ts";
import { Story } from "../testing/story.ts";

const MIB = 2 ** 20;
const memoryOf = (availableMib: number) => ({ totalBytes: 16_384 * MIB, availableBytes: availableMib * MIB });
const pausedOn = (s: Story) => s.scheduler.ordersFor("here").guard?.paused.length;

/** An agent whose build has just been paused. */
function withPausedBuild(maxPauseMs: number) {
  const s = new Story({ memory: { guard: true, maxPauseMs } });
  const agents = new Agents(s);
  agents.hear("a", "prompt");
  const tool = agents.before("a", "make") as string;
  agents.spawn("a", "make", 1000).run(1);
  agents.availableBytes = 400 * MIB;
  agents.spawn("a", "make", 2000).run(1);
  expect(pausedOn(s)).toBe(1);
  return { s, agents, tool };
}

it("admits turns again once a shortage only flickers, and holds them when it deepens", () => {
  const s = new Story({ memory: { guard: true } }).sample({}, memoryOf(500)).submit("a");
  expect(s.waiting).toEqual({ a: "host_memory" });
  for (const mib of [504, 500, 504, 500, 504, 500]) s.advance(1000).sample({}, memoryOf(mib));
  expect(s.running).toBe("a");
  expect(s.sample({}, memoryOf(450)).submit("b").waiting).toEqual({ b: "host_memory" });
});

it("lets a paused command go on in time, although every listing fails", () => {
  const { s } = withPausedBuild(10_000);
  expect(pausedOn(s.submit("b").advance(9000).sample({}, memoryOf(400)))).toBe(1);
  expect(pausedOn(s.advance(1000).sample({}, memoryOf(400)))).toBe(0);
  expect(s.starts).toContain("b");
});

it("guards a command again that it has ended, if that goes on growing", () => {
  const { s, agents, tool } = withPausedBuild(2000);
  agents.run(2);
  expect([s.turn(tool).endReason?.code, pausedOn(s)]).toEqual(["out_of_memory", 0]);
  agents.availableBytes = 150 * MIB;
  for (const mib of [2050, 2100, 2150]) agents.spawn("a", "make", mib).run(1);
  expect(pausedOn(s)).toBe(1);
});

it("keeps the tool of a paused command through a sleep, after two listings in one instant", () => {
  const { s, agents, tool } = withPausedBuild(120_000);
  agents.report();
  s.stall(600_000);
  agents.report();
  expect(s.turn(tool).state).toBe("running");
});

it("lists the profile of an agent that has taught only its growth", () => {
  const s = new Story();
  const agents = new Agents(s);
  agents.hear("a", "prompt");
  agents.run(2).hear("a", "stop");
  agents.run(5);
  expect(s.scheduler.profiles()).toMatchObject([{ name: "agent", runs: 1 }]);
});

it("says why a command ended that died with its runaway agent", () => {
  const s = new Story({ memory: { guard: true } });
  const agents = new Agents(s);
  agents.hear("a", "prompt");
  const tool = agents.before("a", "make") as string;
  agents.spawn("a", "make", 30).run(5);
  const [{ process }] = s.scheduler.ordersFor("here").watch;
  const tree = { ...process, isAlive: true, ageMs: s.nowMs, bytes: 9000 * MIB, cores: 1, branches: [] };
  const processes = { ageMs: 0, ageErrorMs: 30, trees: [tree], unowned: { bytes: 0, cores: 0, programs: [] } };
  s.advance(1000).report({ sample: { readings: {}, memory: memoryOf(50) }, processes });
  agents.exit("make").run(5);
  expect(s.turn(tool)).toMatchObject({ outcome: "failed", endReason: { code: "out_of_memory" } });
});
