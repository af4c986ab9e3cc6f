import { describe, expect } from "vitest";
import { shellWord } from "../terminal/text.ts";
import { hookScript, startAgent } from "../testing/agent.ts";
import { CLI, test, until } from "../testing/sandbox.ts";

const TURNGATE = [process.execPath, CLI].map(shellWord).join(" ");

/** A headless agent that is sent these events one after another, each in Gemini CLI's shape. */
function innerAgent(box, ...events) {
  const source = `for (const event of ${JSON.stringify(events)})
    require("child_process").execSync(${JSON.stringify(hookScript("gemini"))}, { input: JSON.stringify({ session_id: "inner", ...event }) });`;
  return `"${process.execPath}" ${box.write("inner.cjs", source)} -p hello`;
}
const PROMPT = { hook_event_name: "BeforeAgent" };
const ANSWER = { hook_event_name: "AfterAgent" };
const shell = (name, command) => ({ hook_event_name: name, tool_name: "run_shell_command", tool_input: { command } });

async function atWork(box, settings) {
  await box.serve();
  await box.api("PATCH", "/v1/settings", settings);
  const agent = startAgent(box, "claude");
  const session = agent.session("outer");
  await session.prompt();
  return { agent, session, turn: await session.is("running") };
}

describe.concurrent("work that is started beneath an agent", () => {
  test("case 119: a run in a script borrows the slot, at any depth and from the background", async ({ box }) => {
    const { agent, session, turn } = await atWork(box, { maxRunningTurns: 1 });
    box.write("review.sh", `${TURNGATE} run --label inner -- ${TURNGATE} batch ${box.write("list", "a\n")} -- echo; :`);
    await session.before("sh review.sh");
    expect(await agent.run("sh review.sh; :")).toMatchObject({ code: 0, stdout: "a\n" });
    expect(await box.turn("inner")).toMatchObject({ parentId: turn.id, blocksParent: true, priority: "interactive" });
    await session.after("sh review.sh");
    // A hook of the agent's own has no command around it.
    expect((await agent.run(`${TURNGATE} run -- true; :`)).code).toBe(0);
    expect(await session.turns()).toMatchObject([{ state: "running" }]);
  });

  test("a run that still waits when the agent answers is not cancelled with its turn", async ({ box }) => {
    const { agent, session } = await atWork(box, { pools: { p: { maxConcurrent: 1 } } });
    const holder = await box.job("holder", { flags: ["--pool", "p"] });
    await holder.running();
    const left = agent.run(`${TURNGATE} run --label left --pool p -- echo ran; :`);
    await box.turn("left");
    await session.stop();
    await holder.release();
    expect((await left).stdout).toBe("ran\n");
  });

  test("case 120: inside a heavy command, a tool and an agent's heavy command start at once", async ({ box }) => {
    const { agent, session } = await atWork(box, { maxRunningTurns: 1, maxRunningTools: 1 });
    await session.before("make test");
    const recipe = `${TURNGATE} run --tool --label recipe -- true && ${TURNGATE} run -- ${TURNGATE} run --tool -- true`;
    const inner = innerAgent(box, PROMPT, shell("BeforeTool", "tsc"), shell("AfterTool", "tsc"), ANSWER);
    expect((await agent.run(`${recipe} && ${inner}; exit $?`)).code).toBe(0);
    const tools = (await box.turns()).filter(({ kind }) => kind === "tool");
    expect(tools.map(({ parentId }) => parentId).slice(1)).toEqual(Array(3).fill(tools[0].id));
    expect(tools[0].state).toBe("running");
  });

  test("case 121: an agent that is called through an MCP server borrows the slot", async ({ box }) => {
    await box.serve("--max-running", "1");
    const agent = startAgent(box, "claude");
    const server = agent.run(`until [ -e called ]; do sleep 0.05; done; ${innerAgent(box, PROMPT, ANSWER)}; :`);
    const session = agent.session("outer");
    await session.prompt();
    await session.send("PreToolUse", { tool_name: "mcp__ask", tool_use_id: "call" });
    box.write("called", "");
    await server;
    const [outer, inner] = await box.turns();
    expect(inner).toMatchObject({ threadId: "inner", parentId: outer.id, outcome: "completed" });
  });

  test("what a program submits through the API stays independent", async ({ box }) => {
    const { agent } = await atWork(box, { maxRunningTurns: 1 });
    const headers = { authorization: `Bearer ${box.read("data/client.token").trim()}` };
    const source = `fetch("${box.url}/v1/turns", { method: "POST", headers: ${JSON.stringify(headers)}, body: '{"label":"own"}' })`;
    await agent.run(`"${process.execPath}" ${box.write("submit.cjs", source)}`);
    expect(await box.turn("own")).toMatchObject({ parentId: null, state: "waiting" });
  });

  test("case 124: a script that only names an agent is one tool, and lends nothing", async ({ box }) => {
    const { session } = await atWork(box, { maxRunningTurns: 1 });
    await session.before("npm install && npm test && codex --version");
    expect(await box.turns()).toMatchObject([{ state: "running" }, { kind: "tool", state: "running" }]);
  });

  test("case 137: an operator's command is refused there, unless that is allowed, and is then on record", async ({
    box,
  }) => {
    const server = await box.serve();
    const agent = startAgent(box, "claude");
    const session = agent.session("outer");
    await session.prompt();
    await session.stop();
    const other = await box.job("other");
    await other.running();
    const commands = [
      `force-stop ${other.id}`,
      "settings set agentsMayOperate=true",
      "tokens rotate",
      "open --print",
      "stop",
    ];
    for (const command of commands) {
      expect(await agent.run(`${TURNGATE} ${command}; exit $?`)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/inside Claude Code in .* another terminal/),
      });
    }
    expect((await box.cli("run", "--", process.execPath, CLI, "settings", "set", "paused=true")).stderr).toContain(
      "another terminal",
    );
    expect((await agent.run(`${TURNGATE} status; exit $?`)).code).toBe(0);

    await box.cli("settings", "set", "agentsMayOperate=true");
    expect((await agent.run(`${TURNGATE} force-stop ${other.id}; exit $?`)).code).toBe(0);
    await other.done;
    await until(async () => (await box.turn("other")).state === "ended");
    expect(await box.turn("other")).toMatchObject({
      operatedBy: expect.stringMatching(/^Claude Code in /),
      endReason: { code: "forced", message: expect.stringMatching(/^Claude Code in .* forced it/) },
    });
    await server.prints("operator.from_agent");
  });
});
