// Ordinary set-ups in which an agent could wait for its own slot, or be taken for another.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { answerOf, promptOf } from "../providers/server.mjs";
import { assertAnswers, HOLD, RUNNING } from "./checks.mjs";

/** With one slot on the host and one at the provider. */
async function gateway(rig, agent) {
  const provider = await rig.setUpGateway({ maxRunningTurns: 1 });
  rig.provider.script("a", { tool: agent.shell("ls") });
  await assertAnswers(rig.headless(agent, "a"), "a");
  assert((await rig.turns({ kind: "request" })).length >= 2, "The calls went past the gateway");
  const command = [rig.programOf(agent), ...agent.headless(promptOf("b"))];
  assert.match(await rig.turngate("run", "--provider", provider, "--", ...command), new RegExp(answerOf("b")));
  await rig.count(2, { outcome: "completed" });
}

/** Under `turngate run`, idle terminals hold no slot, and a forced stop of one leaves the other at work. */
async function underRun(rig, agent) {
  await rig.setUp({ stopGraceMs: 0 });
  const terminals = [];
  for (const name of ["a", "b"]) {
    rig.provider.script(name, HOLD);
    terminals.push(await rig.terminal(agent, { before: [...rig.cli, "run", "--"] }));
  }
  assert.equal((await rig.turns()).length, 0, "An idle terminal has a turn");
  for (const [index, name] of ["a", "b"].entries()) {
    await terminals[index].say(name);
    await rig.called(name);
  }
  const [first, second] = await rig.count(2, RUNNING);
  assert.notEqual(first.threadId, second.threadId);
  await rig.turngate("force-stop", first.id);
  await rig.count(1, RUNNING);
  rig.provider.release("b");
  await terminals[1].answers("b");
}

/** Codex passes no variable to an MCP server. */
async function mcpCaller(rig, agent) {
  await rig.setUp({});
  const [command, cli] = rig.cli;
  const server = `\n[mcp_servers.turngate]\ncommand = "${command}"\nargs = ["${cli}", "mcp"]\nrequired = true\n`;
  appendFileSync(join(rig.home, ".codex/config.toml"), server);
  rig.provider.script("a", { tool: { name: "get_turn", namespace: "mcp__turngate", input: {} } });
  await assertAnswers(rig.headless(agent, "a"), "a");
  const [{ id }] = await rig.turns();
  assert.match((await rig.called("a", 1)).result, new RegExp(id));
}

async function sandboxed(rig, agent) {
  await rig.setUp({});
  rig.provider.script("a", { tool: agent.shell(`${rig.cli.join(" ")} run -- true`) });
  await assertAnswers(rig.headless(agent, "a"), "a");
  assert.match((await rig.called("a", 1)).result, /in Codex's sandbox/);
}

export const setups = {
  gateway: { play: gateway, except: ["copilot"] },
  "under-run": { play: underRun },
  "mcp-caller": { play: mcpCaller, only: ["codex"] },
  sandboxed: { play: sandboxed, only: ["codex"] },
};
