import { expect, it } from "vitest";
import { Agents } from "../testing/agent.ts";
import { Story } from "../testing/story.ts";
import { MAX_PASSES } from "./overdue.ts";

const GIB = 2 ** 30;
const memory = { totalBytes: 16 * GIB, availableBytes: 4 * GIB };
const prompt = { priority: "interactive", memoryBytes: 1 } as const;

/** Types a prompt every ten seconds, each of which ends only once a later one has started. Gives how long the turn waited. */
function waitBesidePrompts(s: Story, id: string) {
  const sinceMs = s.nowMs;
  for (let n = 0; n < 100 && !s.starts.includes(id); n++) {
    s.submit(`typed${n}`, prompt).advance(10_000);
    const typed = s.starts.filter((each) => each.startsWith("typed") && s.running.split(" ").includes(each));
    for (const each of typed.slice(0, -1)) s.finish(each);
  }
  return s.starts.includes(id) ? s.nowMs - sinceMs : Infinity;
}

it("starts a prompt that does not fit after one interval, although others that fit keep starting", () => {
  const s = new Story({ paceByHostLoad: true }).sample({ memoryFull: 0 }, memory);
  s.submit("large", { ...prompt, memoryBytes: 8 * GIB });
  expect(waitBesidePrompts(s, "large")).toBe(30_000);
});

it("starts a turn that does not fit, although prompts never leave the host idle", () => {
  const s = new Story({ paceByHostLoad: true }).sample({ memoryFull: 0 }, memory);
  s.submit("typed", prompt).submit("large", { memoryBytes: 8 * GIB });
  expect(waitBesidePrompts(s, "large")).toBeLessThanOrEqual(MAX_PASSES * 10_000 + 120_000);
});

it("starts a blocking child at severe pressure, although prompts never leave the host idle", () => {
  const s = new Story({ paceByHostLoad: true }).sample({ memoryFull: 0 }, memory);
  s.submit("parent").sample({ memoryFull: 20 }, memory).submit("typed", prompt).advance(30_000);
  expect(s.running).toBe("parent typed");
  s.submit("child", { parentId: "parent", blocksParent: true });
  expect(waitBesidePrompts(s, "child")).toBe(0);
});

it("keeps the turn of a prompt that joined a waiting one, although the agent's record went idle between them", () => {
  const s = new Story({ maxRunningTurns: 1 }).submit("other");
  const agents = new Agents(s);
  agents.records.set("a", { state: "busy", sinceMs: 1 });
  agents.before("a", "make");
  agents.records.set("a", { state: "idle", sinceMs: 2 });
  const id = agents.hear("a", "prompt");
  s.finish("other");
  agents.run(1);
  expect(s.running).toBe(id);
});

it("starts a tool's agent that does not fit, while the only running turn waits for that tool's slot", () => {
  const s = new Story({ paceByHostLoad: true, maxRunningTools: 1 }).sample({ memoryFull: 0 }, memory);
  s.submit("parent other", { memoryBytes: 1 }).submit("tool", { kind: "tool", parentId: "parent", memoryBytes: 1 });
  s.submit("agent", { parentId: "parent", blocksParent: true, callerId: "tool", memoryBytes: 8 * GIB });
  s.submit("next", { kind: "tool", parentId: "other", memoryBytes: 1 });
  expect(s.advance(61_000).sample({ memoryFull: 0 }, memory).starts).toContain("agent");
});

it("starts a waiting prompt at the first sample that shows room for it", () => {
  const s = new Story({ paceByHostLoad: true }).sample({ memoryFull: 0 }, { ...memory, availableBytes: GIB });
  expect(s.submit("typed", prompt).waiting).toEqual({ typed: "host_memory" });
  expect(s.sample({ memoryFull: 0 }, memory).running).toBe("typed");
});
