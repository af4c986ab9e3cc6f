import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { agentNamed } from "@turngate/agents";
import { describe, expect, onTestFinished } from "vitest";
import { startAgent } from "../testing/agent.ts";
import { fakeHost } from "../testing/fake-host.ts";
import { CLI, test } from "../testing/sandbox.ts";

/** It stops by itself at 400 MiB, and then stays. */
const GROWER = `require("node:fs").writeFileSync("pid", String(process.pid));
const held = [];
setInterval(() => held.length < 100 && held.push(Buffer.alloc(4 * 2 ** 20, 1)), 50);`;
const COMMAND = `exec "${process.execPath}" grow.cjs`;
const ENDED = /turngate ended the command "node grow.cjs.* at \d+ MiB, with \d+ MiB left.*not for a fault in the code/;

/** The host has 2 GB, and room for 320 MB less what the command really takes. */
async function serveGuarded(box) {
  const host = fakeHost(join(box.dir, "host"), { totalKib: 2_000_000 });
  const usedKib = (): number => {
    try {
      return Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${box.read("pid")}/status`, "utf8"))?.[1] ?? 0);
    } catch {
      return 0;
    }
  };
  const follow = () => existsSync(box.dir) && host.set({ availableMemory: Math.max(0, 320_000 - usedKib()) / 20_000 });
  follow();
  const timer = setInterval(follow, 25);
  onTestFinished(() => clearInterval(timer));
  box.write("grow.cjs", GROWER);
  await box.serve(...host.flags);
  await box.api("PATCH", "/v1/settings", { memory: { guard: true } });
}

const contextOf = ({ stdout }) => JSON.parse(stdout).hookSpecificOutput;

describe.skipIf(process.platform !== "linux")("case 141: a command that grows without end", () => {
  test.for([
    ["claude", "PostToolUseFailure"],
    ["codex", "PostToolUse"],
    ["gemini", "AfterTool"],
  ])("is ended, %s lives, and its model reads why", async ([name, hookEventName], { box }) => {
    await serveGuarded(box);
    const agent = startAgent(box, name);
    const a = agent.session("a");
    await a.prompt();
    await a.before(COMMAND);
    expect((await agent.run(COMMAND)).code).toBeNull();
    expect(contextOf(await a.after(COMMAND, { hook_event_name: hookEventName }))).toEqual({
      hookEventName,
      additionalContext: expect.stringMatching(ENDED),
    });
    expect((await box.status()).hosts[0].guard.acts.at(-1).act).toBe("paused");
    await a.before("ls");
    expect((await a.after("ls")).stdout).toBe("{}\n");
    await a.stop();
    expect(await a.is("ended")).toMatchObject({ outcome: "completed" });
  });

  test("in the background is told of with the next prompt", async ({ box }) => {
    await serveGuarded(box);
    const agent = startAgent(box, "claude");
    const a = agent.session("a");
    await a.prompt();
    await a.before(COMMAND);
    const running = agent.run(COMMAND);
    await a.after(COMMAND);
    await a.stop();
    await running;
    expect(contextOf(await a.prompt())).toEqual({
      hookEventName: "UserPromptSubmit",
      additionalContext: expect.stringMatching(ENDED),
    });
  });

  test.for([
    ["comes back", `await hooks["tool.execute.after"](call, result);`],
    [
      "fails",
      `const part = { callID: "1", state: { error: "Killed" } };
for (const parts of [[{ ...part }], [part], [part]]) await hooks["experimental.chat.messages.transform"]({}, { messages: [{ parts }] });
result.output = part.state.error;`,
    ],
  ])("is told of by OpenCode's plugin, when its call %s", async ([, end], { box }) => {
    await serveGuarded(box);
    const hook = [process.execPath, CLI, "hook", "opencode", "--data-dir", box.dataDir];
    const plugin = pathToFileURL(box.write("plugin.mjs", agentNamed("opencode").config.wiring.plugin(hook)));
    const agent = `import { spawnSync } from "node:child_process";
const hooks = await (await import("${plugin}")).Turngate({ directory: "${box.dir}", client: {} });
const [call, command, result] = [{ tool: "bash", sessionID: "a", callID: "1" }, ${JSON.stringify(COMMAND)}, { output: "Killed" }];
await hooks["chat.message"](call, { parts: [] });
await hooks["tool.execute.before"](call, { args: { command } });
spawnSync("/bin/sh", ["-c", command]);
${end}
console.log(result.output);`;
    const { stdout } = await box.spawn(process.execPath, [box.write("agent.mjs", agent)]).done;
    expect(stdout).toMatch(new RegExp(`^Killed\n\n${ENDED.source}.*\n$`));
  });
});
