// Behind the gateway, a call goes where the user sent it, and a dead server comes back with no prompt to start it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { assertAnswers, HOLD } from "./checks.mjs";

/** Stands for a program that must get no call. Resolves with the list of those that it gets. */
async function bystander(port) {
  const calls = [];
  const server = createServer((request, response) => {
    const { authorization, "x-api-key": key, "x-goog-api-key": googleKey } = request.headers;
    if (request.method === "POST" || authorization || key || googleKey) calls.push(`${request.method} ${request.url}`);
    response.writeHead(400).end();
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return calls;
}

async function portTaken(rig, agent) {
  await rig.setUpGateway({});
  const { port } = new URL(rig.server.url);
  await rig.turngate("stop");
  const calls = await bystander(Number(port));
  await rig.headless(agent, "a");
  assert.deepEqual(calls, []);
  await assertAnswers(rig.headless(agent, "b"), "b");
  assert.deepEqual(calls, []);
}

/** The gateway's upstream is the bystander, and an alias names the provider. */
async function alias(rig, agent) {
  const calls = await bystander(7000);
  rig.env.ANTHROPIC_BASE_URL = "http://127.0.0.1:7000";
  await rig.setUpGateway({});
  rig.env.ANTHROPIC_BASE_URL = rig.provider.url;
  // It would hide any call that the agent makes by itself.
  delete rig.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC;
  assert.match((await rig.headless(agent, "a")).output, /was started to call/);
  const terminal = await rig.terminal(agent);
  await terminal.say("b");
  await rig.count(2, { outcome: "cancelled" });
  const settings = JSON.stringify({ env: { ANTHROPIC_BASE_URL: rig.provider.url } });
  const overridden = { ...agent, headless: (prompt) => ["--settings", settings, ...agent.headless(prompt)] };
  await assertAnswers(rig.headless(overridden, "c"), "c");
  const compact = { ...agent, headless: () => ["--continue", "-p", "/compact"] };
  assert.match((await rig.headless(compact, "d")).output, /was started to call/);
  assert.deepEqual(calls, []);
}

async function killedInReply(rig, agent) {
  await rig.setUpGateway({});
  rig.provider.script("a", HOLD);
  const answer = rig.headless(agent, "a");
  await rig.called("a");
  const killedAtMs = performance.now();
  process.kill(rig.server.pid, "SIGKILL");
  rig.provider.release("a");
  await assertAnswers(answer, "a");
  return `answered ${((performance.now() - killedAtMs) / 1000).toFixed(1)} s after the kill`;
}

export const routing = {
  "port-taken": { play: portTaken, except: ["copilot"] },
  alias: { play: alias, only: ["claude"] },
  // Gemini CLI does not retry a reply whose connection was closed.
  "killed-in-reply": { play: killedInReply, only: ["claude", "codex", "opencode", "pi"] },
};
