import { expect, test } from "vitest";
import { Agents } from "../testing/agent.ts";
import { Story } from "../testing/story.ts";

test("a server that goes quiet teaches its size but no weight, and a small command that ends teaches nothing", () => {
  const story = new Story();
  const agents = new Agents(story);
  agents.hear("a", "prompt");
  agents.before("a", "ls", { weight: "light" });
  agents.spawn("a", "ls", 2).run(1).exit("ls").after("a", "ls").run(1);
  for (const server of ["first", "second", "third"]) {
    agents.before("a", "npm run dev", { weight: "light" });
    agents.spawn("a", server, 120, 0).run(1).after("a", "npm run dev").run(15);
  }
  expect(story.scheduler.profiles()).toMatchObject([{ name: "npm run dev", runs: 3, weight: null }]);
});
