// Every process has an owner: what an agent starts is found, by whatever route it was started.
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAlive, parentOf, processesGiven, processesWith, usedKib } from "../processes.mjs";
import { answerOf, promptOf } from "../providers/server.mjs";
import { PROJECTS } from "../rig.mjs";
import { until } from "../until.mjs";
import { assertAnswers, assertHoldsSlot, HOLD, MCP_SERVER, RUNNING, WAITING } from "./checks.mjs";

const MIB = 2 ** 20;

/** It keeps a part of a core busy until the file `go` exists, since a quiet command in the background holds no room. */
const BUILD = `import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
appendFileSync("log", "start\\n");
globalThis.held = Buffer.alloc(100 * 2 ** 20, 1);
while (!existsSync("go")) {
  const before = process.cpuUsage();
  while (process.cpuUsage(before).user < 30_000);
  await sleep(70);
}
appendFileSync("log", "end\\n");
`;

const DEV_SERVER = `import { createServer } from "node:http";
globalThis.held = Buffer.alloc(100 * 2 ** 20, 1);
createServer().listen(0, "127.0.0.1");
`;

/** Ways to leave a command running. With `setsid`, only its variables tell whose it is. */
const BY_AGENT = (agent, command) => agent.background(command);
const BY_SHELL = (agent, command) => agent.shell(`${command} >/dev/null 2>&1 &`);
const BY_SETSID = (agent, command) => agent.shell(`setsid --fork ${command} >/dev/null 2>&1; sleep 0.1`);

async function nestedRun(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  rig.write("project/nested.sh", `${rig.cli.join(" ")} run -- echo inner_done\n`);
  rig.provider.script("a", { tool: agent.shell("sh nested.sh") });
  const run = rig.headless(agent, "a", agent.unasked);
  await rig.called("a", 1);
  assert.match(rig.provider.calls.map(({ result }) => result).join(), /inner_done/);
  await assertAnswers(run, "a");
  const [outer, inner] = await rig.count(2, { outcome: "completed" });
  assert.equal(inner.parentId, outer.id);
}

async function throughMcp(rig, agent) {
  rig.write("inner.sh", `exec ${[rig.programOf(agent), ...agent.headless(promptOf("inner"))].join(" ")}\n`);
  agent.addMcp(rig, [...MCP_SERVER, "/bin/sh", join(rig.home, "inner.sh")]);
  await rig.setUp({ maxRunningTurns: 1 });
  rig.provider.script("a", { tool: agent.consult });
  await assertAnswers(rig.headless(agent, "a", agent.unasked), "a");
  assert.match(rig.provider.call("a", 1).result, new RegExp(answerOf("inner")));
  const [outer, inner] = await rig.count(2, { outcome: "completed" });
  assert.equal(inner.parentId, outer.id);
}

/** The first build's call has come back, and the second must still wait for it. */
const background = (leave) => async (rig, agent) => {
  rig.write("project/build.mjs", BUILD);
  rig.write("project/package.json", { scripts: { test: "node build.mjs" } });
  const log = () => rig.read("project/log").trim().replaceAll("\n", " ");
  await rig.setUp({ maxRunningTools: 1 });
  rig.provider.script("a", { tool: leave(agent, "npm test -- early") }, { tool: agent.shell("npm test -- late") });
  const terminal = await rig.terminal(agent, { flags: agent.unasked });
  await terminal.say("a");
  // Claude Code asks about every `&`.
  await until("the call to come back", async () => {
    if (agent.asking?.test(terminal.screen())) await terminal.press(...agent.keys.allow);
    return rig.provider.call("a", 1);
  });
  await until("a build to start", log);
  await sleep(6000);
  const tools = await rig.turns({ kind: "tool" });
  if (processesWith("early").length === 0) {
    assert.equal(`${tools.map(({ state }) => state)}`, "ended,running");
    return "the agent killed the build as its call came back, and its room was freed";
  }
  assert.equal(`${tools.map(({ state }) => state)}: ${log()}`, "running,waiting: start");
  await until("the build to be measured", async () => (await rig.turns({ kind: "tool" }))[0].peakBytes > 100 * MIB);
  rig.write("project/go", "");
  // Copilot CLI adds a result of its own when the first build ends, and so skips a step.
  await until("the second call to come back", () => rig.provider.calls.some(({ step }) => step >= 2));
  assert.equal(log(), "start end start end");
  await rig.count(2, { kind: "tool", outcome: "completed" });
};

/** A status line starts processes while a command awaits permission, and while it runs. None is the command. */
async function statusLine(rig, agent) {
  const command = "echo drawn >> ~/status; sleep 0.8; echo fine";
  rig.merge(".claude/settings.json", { statusLine: { type: "command", command, refreshInterval: 1 } });
  rig.write("project/build.mjs", BUILD);
  rig.write("project/package.json", { scripts: { build: "node build.mjs" } });
  await rig.setUp({ maxRunningTools: 1 });
  rig.provider.script("a", { tool: agent.shell("npm run build") });
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  await terminal.shows(agent.asking);
  await sleep(8000);
  assert(rig.read("status"), "The status line never ran");
  assert.equal((await rig.turns({ ...RUNNING, kind: "tool" })).length, 1, "The command lost its room");
  assert.equal((await rig.turns({ state: "suspended" })).length, 1, "The slot is not lent during the question");
  await terminal.press(...agent.keys.allow);
  await until("the build to be measured", async () => (await rig.turns({ kind: "tool" }))[0].peakBytes > 100 * MIB);
  rig.write("project/go", "");
  await terminal.answers("a");
  await rig.count(1, { kind: "tool", outcome: "completed" });
}

/** An agent is shown before its first prompt, and as one session after it. */
async function opened(rig, agent) {
  await rig.setUp({});
  const terminal = await rig.terminal(agent);
  const shown = async () => (await rig.sessions()).map(({ label, project, state }) => ({ label, project, state }));
  const before = await until("the agent to be shown", async () => (await shown())[0]);
  assert.deepEqual([before.project, before.state], ["project", "idle"]);
  await terminal.say("a");
  await rig.count(1, { outcome: "completed" });
  assert.deepEqual(await shown(), [before]);
}

async function twoTerminals(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  const first = await rig.terminal(agent);
  await first.say("a");
  await first.answers("a");
  const [{ threadId }] = await rig.count(1, { outcome: "completed" });
  const flags = agent.resume(threadId);
  const second = await rig.terminal({ ...agent, ready: new RegExp(answerOf("a")) }, { flags });
  if (agent.inUse) await second.shows(agent.inUse.shown).then(() => second.press(...agent.inUse.keys));
  for (const name of ["b", "c"]) rig.provider.script(name, HOLD);
  await first.say("b");
  await rig.called("b");
  await second.say("c");
  const [[running], [waiting]] = await Promise.all([rig.count(1, RUNNING), rig.count(1, WAITING), sleep(2000)]);
  assert(!rig.provider.call("c"), "Both terminals work at once");
  assert.deepEqual([running.threadId, waiting.threadId], [threadId, threadId]);
  assert.notEqual(running.label, waiting.label);
  rig.provider.release("b");
  await rig.called("c");
  await assertHoldsSlot(rig, "the second terminal's work");
  rig.provider.release("c");
  await rig.count(3, { outcome: "completed" });
}

/** The trial knows each project's processes by a variable that turngate knows nothing of. */
async function idle(rig, agent) {
  agent.addMcp(rig, MCP_SERVER);
  await rig.setUp({});
  for (const name of PROJECTS) {
    rig.write(`${name}/dev.mjs`, DEV_SERVER);
    const leave = agent.background && name !== PROJECTS[0] ? BY_AGENT : BY_SETSID;
    rig.provider.script(name, { tool: leave(agent, "node dev.mjs") });
    const before = ["cd", join(rig.home, name), "&&", `TRIAL_PROJECT=${name}`];
    const terminal = await rig.terminal(agent, { before, flags: [...agent.unasked, ...(agent.noDaemon ?? [])] });
    await terminal.say(name);
  }
  await rig.count(3, { outcome: "completed" });
  const pidsOf = (name) => processesGiven(`TRIAL_PROJECT=${name}`);
  const early = PROJECTS.flatMap(pidsOf);
  await sleep(5000);
  const devServerOf = (name) => processesWith("node\0dev.mjs").find((pid) => pidsOf(name).includes(pid));
  const usedBytes = () => PROJECTS.map((name) => pidsOf(name).reduce((sum, pid) => sum + usedKib(pid) * 1024, 0));
  const before = usedBytes();
  const shown = JSON.parse(await rig.turngate("top", "--json")).hosts.flatMap((host) => host.sessions);
  const after = usedBytes();
  const figures = PROJECTS.map((name, index) => {
    const own = shown.filter(({ project }) => project === name);
    assert(devServerOf(name), `${name} has no dev server`);
    const parts = own.map(({ state, helpers, commands }) => [state, helpers.length > 0, commands.length]);
    assert.deepEqual(parts, [["idle", true, 1]], `${name} is shown as ${JSON.stringify(own)}`);
    // An idle agent still collects its garbage.
    const [least, most] = [before[index], after[index]].sort((a, b) => a - b);
    const figure = `${Math.round(own[0].bytes / MIB)} of ${Math.round(after[index] / MIB)} MiB`;
    assert(own[0].bytes >= 0.95 * least && own[0].bytes <= 1.1 * most, `${name} is shown with ${figure}`);
    return figure;
  });

  // A hook or a status line ends by itself.
  const lasting = PROJECTS.slice(1).flatMap((name) => pidsOf(name).filter((pid) => early.includes(pid)));
  const others = [rig.server.pid, ...lasting];
  // The agent itself, since it would outlive its launcher.
  const mcpServer = processesWith(MCP_SERVER[1]).find((pid) => pidsOf(PROJECTS[0]).includes(pid));
  process.kill(parentOf(mcpServer), "SIGKILL");
  await until("the session to end", async () => (await rig.sessions()).some(({ state }) => state === "ended"), 30_000);
  assert(devServerOf(PROJECTS[0]), "The agent left no dev server");
  const left = pidsOf(PROJECTS[0]).length;
  await rig.turngate("clean", "--yes");
  await until("the leftovers to end", () => pidsOf(PROJECTS[0]).length === 0, 30_000);
  assert(others.every(isAlive), "clean ended a process of a living session");
  return `${figures.join(", ")}; clean ended ${left}, and spared ${others.length}`;
}

export const sessions = {
  "nested-run": { play: nestedRun },
  "through-mcp": { play: throughMcp },
  background: { play: background(BY_AGENT), only: ["claude", "codex", "gemini", "copilot"] },
  ampersand: { play: background(BY_SHELL) },
  setsid: { play: background(BY_SETSID) },
  // Codex will not open a conversation that another of its processes has open.
  "two-terminals": { play: twoTerminals, only: ["claude", "opencode", "gemini", "copilot", "pi"] },
  "status-line": { play: statusLine, only: ["claude"] },
  // No hook of Codex or Copilot CLI fires before the first prompt.
  opened: { play: opened, except: ["codex", "copilot"] },
  idle: { play: idle },
};
