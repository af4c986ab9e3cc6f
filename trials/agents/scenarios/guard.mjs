// The guard acts on real processes, by the readings of a small stand-in host. The machine itself is never short of memory.
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { standInHost } from "../host.mjs";
import { isAlive, isStopped, oomScoreOf, parentOf, processesWith, usedKib } from "../processes.mjs";
import { until } from "../until.mjs";
import { assertAnswers, HOLD, MCP_SERVER } from "./checks.mjs";

const MIB = 2 ** 20;
const ENDED = /turngate ended the command .* at \d+ MiB, .* not for a fault in the code/;
const PAUSED = /turngate paused the command .* at \d+ MiB/;
const ACT_MS = 90_000;
const STEADY_LOOKS = 15;
const STEADY_KIB = 32 * 1024;

/** Once the file `start` exists it grows by 40 MiB a second, up to its own bound of 600 MiB or until the file `enough` exists. */
const GROWER = `import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
globalThis.held = [];
while (!existsSync("start")) await sleep(100);
while (held.length < 150 && !existsSync("enough")) {
  held.push(Buffer.alloc(4 * 2 ** 20, 1));
  await sleep(100);
}
console.log("grower finished");
`;

/** A host of 2 GiB with 320 MiB available, and an agent with an MCP server. `run` makes the step that starts the command. */
async function prepare(rig, agent, run = agent.shell) {
  const host = standInHost(join(rig.dir, "host"), "grow.mjs", 2);
  host.take((2048 - 320) * MIB);
  rig.write("project/grow.mjs", GROWER);
  agent.addMcp(rig, MCP_SERVER);
  await rig.turngate("serve", "--detach", ...host.flags);
  await rig.setUp({});
  rig.provider.script("a", { tool: run("node grow.mjs") }, HOLD);
  return host;
}

/** Gemini CLI takes 350 MiB more for a few seconds after its first command starts, which is more than the stand-in host has. */
async function untilSteady(pids) {
  const sizes = [];
  await until("the agent's memory to settle", () => {
    sizes.push(pids.reduce((sum, pid) => sum + usedKib(pid), 0));
    const last = sizes.slice(-STEADY_LOOKS);
    return last.length === STEADY_LOOKS && Math.max(...last) - Math.min(...last) < STEADY_KIB;
  });
}

/** Finds the command, and from then on looks for any stopped process that is not the command's. */
async function watchCommand(rig, host) {
  const pid = await until("the command to start", () => processesWith("node\0grow.mjs\0").at(-1));
  const helper = await until("the MCP server to start", () => processesWith(MCP_SERVER[1])[0]);
  const residents = [helper, parentOf(helper)];
  await untilSteady(residents);
  // Otherwise the garbage that an agent collects would look like memory that another program has taken.
  host.follow(residents);
  // What the agent freed before now looks like that already. Turning the guard off and on makes it forget.
  for (const guard of [false, true]) {
    await rig.api("PATCH", "/v1/settings", { memory: { guard } });
    await rig.api("GET", "/v1/status?fresh=true");
  }
  const stopped = new Set();
  setInterval(() => residents.filter(isStopped).map((each) => stopped.add(each)), 20).unref();
  await until("the command's oom_score_adj to be raised", () => oomScoreOf(pid) === "800", ACT_MS);
  return {
    pid,
    start: () => rig.write("project/start", ""),
    paused: () => until("the command to be paused", () => isStopped(pid), ACT_MS),
    assertAgentUntouched() {
      assert(residents.every(isAlive), "The agent or its MCP server has died");
      assert.deepEqual([...stopped], [], "The agent or its MCP server was stopped");
      assert.deepEqual(residents.map(oomScoreOf), [oomScoreOf("self"), oomScoreOf("self")]);
    },
  };
}

/** Another program has taken memory that it may give back, so the guard waits rather than end the command. */
async function pauseBehindAnother(host, command) {
  host.take(150 * MIB);
  command.start();
  await command.paused();
}

/** The note, which the model must have been sent just once. */
async function noteIn(rig, name, step, pattern) {
  const { body } = await rig.called(name, step);
  const notes = JSON.stringify(body).match(/turngate (ended|paused) the command .*?fault in the code/g) ?? [];
  assert(notes.length === 1 && pattern.test(notes[0]), `The model was told ${JSON.stringify(notes)}`);
  return notes[0].replaceAll('\\"', '"').split(",")[0];
}

async function finish(rig, command, headless) {
  command.assertAgentUntouched();
  rig.provider.release("a");
  await assertAnswers(headless, "a");
}

async function runaway(rig, agent) {
  const host = await prepare(rig, agent, agent.doomed);
  const headless = rig.headless(agent, "a", agent.unaskedInSandbox ?? agent.unasked);
  const command = await watchCommand(rig, host);
  command.start();
  const note = await noteIn(rig, "a", 1, ENDED);
  assert(!isAlive(command.pid), "The command lives");
  assert.doesNotMatch(rig.provider.call("a", 1).result, /grower finished/);
  await finish(rig, command, headless);
  return note;
}

/** The agent is idle when the command is ended, so the model reads of it with the next prompt. */
async function runawayLater(rig, agent) {
  const host = await prepare(rig, agent, agent.background ?? ((line) => agent.shell(`${line} >/dev/null 2>&1 &`)));
  rig.provider.release("a");
  const terminal = await rig.terminal(agent, { flags: agent.unasked });
  await terminal.say("a");
  const command = await watchCommand(rig, host);
  await terminal.answers("a");
  command.start();
  await until("the command to be ended", () => !isAlive(command.pid), ACT_MS);
  await terminal.say("b");
  const note = await noteIn(rig, "b", 0, ENDED);
  await terminal.answers("b");
  command.assertAgentUntouched();
  return note;
}

async function paused(rig, agent) {
  const host = await prepare(rig, agent);
  const headless = rig.headless(agent, "a", agent.unaskedInSandbox ?? agent.unasked);
  const command = await watchCommand(rig, host);
  await pauseBehindAnother(host, command);
  await sleep(3000);
  assert(isStopped(command.pid), "The command did not stay paused");
  rig.write("project/enough", "");
  host.take(-1024 * MIB);
  const note = await noteIn(rig, "a", 1, PAUSED);
  const results = rig.provider.calls.map(({ result }) => result);
  assert.match(results.join(), /grower finished/);
  await finish(rig, command, headless);
  return note;
}

async function pausedServerKilled(rig, agent) {
  const host = await prepare(rig, agent);
  const headless = rig.headless(agent, "a", agent.unaskedInSandbox ?? agent.unasked);
  const command = await watchCommand(rig, host);
  await pauseBehindAnother(host, command);
  // Each would start the other again, so both are stopped before either is killed.
  const pids = [rig.server.pid, await until("the supervisor", () => processesWith("supervisor.js")[0])];
  for (const signal of ["SIGSTOP", "SIGKILL"]) for (const pid of pids) process.kill(pid, signal);
  const killedAtMs = Date.now();
  await until("every process to go on", () => !processesWith("").some(isStopped), 10_000);
  const tookMs = Date.now() - killedAtMs;
  assert.deepEqual(processesWith(`${rig.cli[1]}\0serve\0`), [], "A new server was started");
  rig.write("project/enough", "");
  await rig.called("a", 1);
  assert.match(rig.provider.calls.map(({ result }) => result).join(), /grower finished/);
  await finish(rig, command, headless);
  return `went on within ${tookMs} ms`;
}

const interruptPaused = (keysOf) =>
  async function play(rig, agent) {
    const host = await prepare(rig, agent);
    const terminal = await rig.terminal(agent, { flags: agent.unasked });
    await terminal.say("a");
    const command = await watchCommand(rig, host);
    await pauseBehindAnother(host, command);
    await terminal.press(...keysOf(agent));
    const pressedAtMs = Date.now();
    await until("the turn to end", async () => (await rig.turns({ state: "running" })).length === 0, 20_000);
    // An agent that leaves an interrupted command running does so with a paused one too, which goes on once there is room.
    if (agent.leavesInterrupted) {
      rig.write("project/enough", "");
      host.take(-1024 * MIB);
    }
    await until("the command to end", () => !isAlive(command.pid), 20_000);
    const tookMs = Date.now() - pressedAtMs;
    await until("no process to be paused", () => !processesWith("").some(isStopped), 10_000);
    const { acts } = (await rig.api("GET", "/v1/status")).hosts[0].guard;
    assert(!acts.some(({ act }) => act === "ended"), "The guard ended the command, and not the agent");
    await terminal.say("b");
    await terminal.answers("b");
    command.assertAgentUntouched();
    return `the command ended after ${tookMs} ms`;
  };

export const guard = {
  runaway: { play: runaway },
  "runaway-later": { play: runawayLater },
  paused: { play: paused },
  "paused-no-server": { play: pausedServerKilled },
  "paused-esc": { play: interruptPaused(({ keys }) => keys.interrupt) },
  "paused-ctrl-c": {
    play: interruptPaused(({ keys }) => ["C-c", ...(keys.afterCtrlC ?? [])]),
    except: ["pi", "opencode"],
  },
};
