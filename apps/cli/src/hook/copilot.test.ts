import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { startAgent } from "../testing/agent.ts";
import { save } from "../testing/agent-files.ts";
import { test, until } from "../testing/sandbox.ts";

const TEST_RUN = { tool_name: "Bash", tool_input: { command: "npm test" } };

/** Runs the hooks just as `setup` wrote them. */
async function wiredCopilot(box) {
  await box.cli("setup", "copilot");
  const { hooks } = JSON.parse(box.read(".copilot/hooks/turngate.json"));
  const agent = startAgent(box, "copilot", { env: { COPILOT_LOADER_PID: "7" } });
  const run = (event, input) => agent.run(hooks[event][0].bash, input);
  const send = (event, session_id, fields = {}) =>
    run(event, JSON.stringify({ hook_event_name: event, session_id, cwd: box.dir, ...fields }));
  return { run, send };
}

const linesOf = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe.concurrent("Copilot CLI's hooks", () => {
  test("exit with 0 and deny nothing on bad input, with no server, in a crash and with turngate gone", async ({
    box,
  }) => {
    await box.serve();
    const { run, send } = await wiredCopilot(box);
    const goesOn = async (hook) => {
      const { code, stdout } = await hook;
      expect([code, stdout]).toEqual([0, expect.not.stringMatching(/deny|block/)]);
      return stdout;
    };
    for (const input of ["", "{ broken", "[]", '{"hook_event_name":"PreToolUse","session_id":7}'])
      await goesOn(run("PreToolUse", input));

    const launcher = join(box.dataDir, "turngate-launcher.sh");
    const text = readFileSync(launcher, "utf8");
    writeFileSync(launcher, `export TURNGATE_DATA_DIR=${box.write("no-folder", "")}\n${text}`);
    expect(JSON.parse(await goesOn(send("PreToolUse", "a", TEST_RUN)))).toEqual({
      type: "progress",
      message: expect.stringContaining("not gating"),
    });
    writeFileSync(launcher, text.replaceAll("cli.cjs", "gone.js").replace(/^PATH=.*/m, "PATH=/nowhere"));
    expect(await goesOn(send("PreToolUse", "a", TEST_RUN))).toContain("no longer installed");
    for (const broken of ["kill -9 $$", "exit 2", "if"]) {
      writeFileSync(launcher, broken);
      await goesOn(send("PreToolUse", "a", TEST_RUN));
    }
    rmSync(launcher);
    await goesOn(send("PreToolUse", "a", TEST_RUN));
  });

  for (const types of [["abort"], ["session.usage_checkpoint"], ["abort", "permission.completed"]])
    test(`show a prompt's place, and end a turn whose transcript ends with ${types}`, async ({ box }) => {
      await box.serve("--max-running", "1");
      const { send } = await wiredCopilot(box);
      await box.api("PATCH", "/v1/settings", { paceByHostLoad: false });
      save(box.dir, { ".copilot/session-state/a/events.jsonl": "" });
      await send("UserPromptSubmit", "a");
      const waiting = send("UserPromptSubmit", "b");
      await until(async () => (await box.turns()).length === 2);
      const data = { pendingRewriteSources: ["rewind"], result: { kind: "cancelled" } };
      const ending = types.map((type) => `${JSON.stringify({ type, data, timestamp: new Date().toISOString() })}\n`);
      appendFileSync(join(box.dir, ".copilot/session-state/a/events.jsonl"), ending.join(""));
      const lines = linesOf(await waiting);
      expect(lines[0]).toEqual({ type: "progress", message: expect.stringContaining("in line"), temporary: true });
      expect(lines.at(-1)).toEqual({});
      expect(await box.turns()).toMatchObject([{ outcome: "cancelled" }, { threadId: "b", state: "running" }]);
    });

  test("keep subagents of any depth in their session's turn, until they stop or fail", async ({ box }) => {
    await box.serve("--max-running", "1");
    const { send } = await wiredCopilot(box);
    await box.api("PATCH", "/v1/settings", { paceByHostLoad: false });
    save(box.dir, { ".copilot/session-state/a/inuse.7.lock": "", ".copilot/session-state/other/inuse.8.lock": "" });
    const outer = { agent_id: "outer", parent_agent_id: "a" };
    const inner = { agent_id: "inner", parent_agent_id: "outer" };
    await send("UserPromptSubmit", "a");
    await send("UserPromptSubmit", "outer", outer);
    await send("UserPromptSubmit", "inner", inner);
    await send("Stop", "a");
    await send("Stop", "outer", outer);
    expect(await box.turns()).toMatchObject([{ threadId: "a", state: "running" }]);
    await send("ErrorOccurred", "inner", inner);
    expect(await box.turns()).toMatchObject([{ outcome: "completed" }]);
  });
});
