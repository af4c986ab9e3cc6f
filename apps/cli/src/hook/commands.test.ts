import { describe, expect } from "vitest";
import { startAgent } from "../testing/agent.ts";
import { test, until } from "../testing/sandbox.ts";

async function serveOneTool(box) {
  const server = await box.serve();
  await box.api("PATCH", "/v1/settings", { maxRunningTools: 1 });
  return { server, tools: async () => (await box.turns()).filter(({ kind }) => kind === "tool") };
}

describe.concurrent("an agent's shell commands", () => {
  test("wait for room if they are heavy, and never if they are light", async ({ box }) => {
    const { tools } = await serveOneTool(box);
    const [a, b] = [startAgent(box, "claude").session("a"), startAgent(box, "gemini").session("b")];
    await Promise.all([a.prompt(), b.prompt()]);
    // No decision and no new input: the agent's own rules see the command as it is.
    expect((await a.before("npm test")).stdout).toBe("{}\n");
    await b.before("git status && ls");
    const second = b.before("cd . && cargo build 2>&1 | tail");
    await until(async () => (await tools()).length === 2);
    expect(await tools()).toMatchObject([
      { state: "running", parentId: (await a.is("running")).id },
      { state: "waiting", label: expect.stringMatching(/^cargo build in /) },
    ]);
    await a.after("npm test");
    await second;
    await b.stop();
    expect(await tools()).toMatchObject([{ outcome: "completed" }, { outcome: "cancelled" }]);
  });

  test("do not wait for one that was denied", async ({ box }) => {
    const { tools } = await serveOneTool(box);
    const a = startAgent(box, "claude").session("a");
    await a.prompt();
    await a.before("make");
    await a.before("npm test");
    expect(await tools()).toMatchObject([{ outcome: "cancelled" }, { state: "running" }]);
  });

  test("are measured, and heavy once they have been seen to be", async ({ box }) => {
    const { server, tools } = await serveOneTool(box);
    const agent = startAgent(box, "codex");
    const a = agent.session("a");
    box.write("hog.cjs", "const kept = Buffer.alloc(510 * 2 ** 20, 1); setInterval(() => kept, 1000)");
    const command = `exec "${process.execPath}" hog.cjs`;
    await a.prompt();
    await a.before(command);
    const first = agent.run(command);
    await until(async () => (await box.status()).hosts[0].sessions[0].commands[0]?.bytes > 500 * 2 ** 20);
    first.kill();
    await a.after(command);
    await until(async () => (await box.api("GET", "/v1/profiles")).profiles.some(({ weight }) => weight === "heavy"));
    expect(await tools()).toEqual([]);

    box.write("hog.cjs", "setInterval(() => {}, 1000)");
    await a.before(command);
    const second = agent.run(command);
    server.child.kill("SIGKILL");
    await server.done;
    await box.serve();
    await until(async () => (await tools())[0].peakBytes > 0);
    second.kill();
    await until(async () => (await tools())[0].outcome === "completed");
    await a.before(command);
    expect(await tools()).toHaveLength(2);
  });
});
