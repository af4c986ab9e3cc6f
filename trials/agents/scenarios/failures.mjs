// With turngate broken or gone, an agent still runs its commands and answers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { processesWith } from "../processes.mjs";
import { until } from "../until.mjs";
import { assertAnswers, HOLD, WAITING } from "./checks.mjs";

async function stillAnswers(rig, agent) {
  for (const name of ["x", "y"]) rig.provider.script(name, { tool: agent.shell("git status") });
  await assertAnswers(rig.headless(agent, "x"), "x");
  const terminal = await rig.terminal(agent);
  await terminal.say("y");
  await terminal.answers("y");
  for (const name of ["x", "y"]) assert.match(rig.provider.call(name, 1).result, /No commits yet/);
}

/** The server dies under a prompt that runs and one that waits. */
async function serverKilled(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  rig.provider.script("a", HOLD);
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  await rig.called("a");
  const waiter = rig.headless(agent, "b");
  await rig.count(1, WAITING);
  process.kill(rig.server.pid, "SIGKILL");
  rig.provider.release("a");
  // Well before a silence would lend the slot.
  await until("the waiting prompt to go ahead", () => rig.provider.call("b"), 120_000);
  await Promise.all([terminal.answers("a"), assertAnswers(waiter, "b")]);
  await terminal.say("c");
  await terminal.answers("c");
}

/** The hook that tells of an answer has to start the server, which takes as long as on an overloaded machine. */
async function slowRestart(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  rig.provider.script("a", HOLD);
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  await rig.called("a");
  const old = rig.server.pid;
  process.kill(old, "SIGKILL");
  await until("the server to die", () => !existsSync(`/proc/${old}`));
  rig.provider.release("a");
  const pid = await until("a new server", () => processesWith(`${rig.cli[1]}\0serve\0`)[0]);
  process.kill(pid, "SIGSTOP");
  await sleep(20_000);
  process.kill(pid, "SIGCONT");
  const ended = () => rig.turns({ state: "ended" }).catch(() => []);
  await until("the answered turn to end", async () => (await ended()).length === 1, 60_000);
  await terminal.answers("a");
}

async function unwritable(rig, agent) {
  await rig.setUp({});
  process.kill(rig.server.pid, "SIGKILL");
  // Root would write through any file mode. The mount belongs to this namespace alone.
  execFileSync("mount", ["--bind", "-o", "ro", rig.dataDir, rig.dataDir]);
  await stillAnswers(rig, agent);
}

async function uninstalled(rig, agent) {
  await rig.setUp({});
  await rig.turngate("stop");
  rmSync(rig.installed, { recursive: true });
  await stillAnswers(rig, agent);
}

/** Every hook dies of a signal. */
async function crashing(rig, agent) {
  await rig.setUp({});
  writeFileSync(rig.cli[1], 'process.kill(process.pid, "SIGKILL");');
  await stillAnswers(rig, agent);
}

export const failures = {
  "server-killed": { play: serverKilled },
  "slow-restart": { play: slowRestart },
  unwritable: { play: unwritable },
  crashing: { play: crashing, only: ["copilot", "pi"] },
  uninstalled: { play: uninstalled },
};
