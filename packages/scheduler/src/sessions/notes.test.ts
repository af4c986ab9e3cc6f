import { expect, test } from "vitest";
import { Agents } from "../testing/agent.ts";
import { Story } from "../testing/story.ts";

const MIB = 2 ** 20;

function guarded(settings = {}) {
  const story = new Story({ memory: { guard: true }, ...settings });
  const agents = new Agents(story);
  agents.hear("a", "prompt");
  /** The process grows until the guard pauses it. */
  const growUntilPaused = (name) => {
    for (let mib = 100; story.host.guard.paused.length === 0 && mib < 8192; mib += 200) {
      agents.availableBytes = (8192 - mib) * MIB;
      agents.spawn("a", name, mib).run(1);
    }
  };
  const growUntilEnded = (name) => {
    growUntilPaused(name);
    agents.availableBytes = 10 * MIB;
    agents.run(2).exit(name).availableBytes = 8192 * MIB;
    agents.run(5);
  };
  const noteOf = (type, more = {}) => {
    agents.hear("a", type, more);
    return agents.note;
  };
  return { story, agents, growUntilPaused, growUntilEnded, noteOf };
}

test("a call that comes back in the middle of a pause is told of that pause", () => {
  const { agents, growUntilPaused } = guarded();
  agents.before("a", "make");
  growUntilPaused("make");
  expect(agents.run(1).after("a", "make").note).toMatch(/^turngate paused the command "make" for 1/);
});

test("a wait is told of although the command was over well before its hook came", () => {
  const { agents } = guarded({ maxRunningTools: 1 });
  agents.hear("b", "prompt");
  agents.before("b", "first");
  agents.spawn("b", "first", 100).run(1);
  agents.before("a", "make");
  agents.run(4).exit("first").after("b", "first").run(1);
  agents.spawn("a", "make", 100).run(2).exit("make").run(10);
  expect(agents.after("a", "make").note).toMatch(/^turngate held the command "make" for 5.* other heavy commands/);
  expect(agents.after("a", "other").note).toBeUndefined();
});

test("the end of a command in the background goes with each prompt, until one has reached the model", () => {
  const { story, agents, growUntilEnded, noteOf } = guarded({ maxRunningTurns: 1 });
  agents.before("a", "serve");
  agents.spawn("a", "serve", 50).after("a", "serve").hear("a", "stop");
  growUntilEnded("serve");
  story.submit("other").restart();
  expect(noteOf("prompt", { id: "dropped" })).toMatch(/^turngate ended the command "serve"/);
  story.do("cancel", "dropped").finish("other");
  expect(noteOf("prompt")).toMatch(/^turngate ended the command "serve"[^\n]*$/);
  expect(noteOf("tool-end")).toBeUndefined();
});

test.each([
  ["it, while it works", "working", "s"],
  ["the agent, once it has ended", "subagent-end", undefined],
])("the end of a subagent's command is told to %s", (_, type, reader) => {
  const { agents, growUntilEnded, noteOf } = guarded();
  const command = { profile: "make", label: "make", weight: "heavy" };
  agents.hear("a", "tool-start", { id: "make", callId: "make", subagent: "s", command });
  growUntilEnded("make");
  agents.hear("a", type, { subagent: "s" });
  expect(noteOf("tool-end", { subagent: reader ? undefined : "another" })).toBeUndefined();
  expect(noteOf("tool-end", { subagent: reader })).toMatch(/^turngate ended the command "make"/);
});
