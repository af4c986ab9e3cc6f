import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { promptOf } from "../providers/server.mjs";
import { until } from "../until.mjs";
import { assertAnswers, assertHoldsSlot, HOLD, RUNNING, WAITING } from "./checks.mjs";

/** Checks the rig itself, with no turngate. */
async function alone(rig, agent) {
  rig.provider.script("a", { tool: agent.shell("git status") });
  await assertAnswers(rig.headless(agent, "a"), "a");
  assert.match(rig.provider.call("a", 1).result, /No commits yet/);
  const terminal = await rig.terminal(agent);
  await terminal.say("b");
  await terminal.answers("b");
}

async function fourTerminals(rig) {
  await rig.setUp({ maxRunningTurns: 2 });
  const names = ["a", "b", "c", "d"];
  const terminals = await Promise.all(names.map((_, index) => rig.terminal(rig.agents[index % rig.agents.length])));
  const started = () => names.filter((name) => rig.provider.call(name)).join("");
  assert.equal((await rig.turns()).length, 0, "An idle terminal has a turn");
  for (const [index, name] of names.entries()) {
    rig.provider.script(name, HOLD);
    await terminals[index].say(name);
    await rig.count(index + 1);
  }
  await Promise.all([rig.called("a"), rig.called("b"), rig.count(2, WAITING), sleep(3000)]);
  assert.equal(started(), "ab");

  rig.provider.release("a");
  await rig.called("c");
  const [last] = await rig.count(1, WAITING);
  assert.equal(started(), "abc");

  await rig.turngate("start-now", last.id);
  await Promise.all([rig.called("d"), rig.count(3, RUNNING)]);
  for (const name of names) rig.provider.release(name);
  await Promise.all(names.map((name, index) => terminals[index].answers(name)));
  await rig.count(4, { outcome: "completed" });
}

async function headless(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  const free = await rig.occupy();
  const run = rig.headless(agent, "a");
  const [{ priority }] = await rig.count(1, WAITING);
  await sleep(2000);
  assert(!rig.provider.call("a"), "The prompt did not wait");
  assert.equal(priority, "normal");
  await free();
  await assertAnswers(run, "a");
  await rig.count(2, { outcome: "completed" });
}

/** A waiting prompt says so. One that is removed, or that the user takes back, never runs. */
async function waiting(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  const free = await rig.occupy();
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  const [turn] = await rig.count(1, WAITING);
  assert.equal(turn.priority, "interactive");
  // Still so, once a passing notice would be gone.
  await sleep(7000);
  await terminal.shows(/turngate.*(waiting|in line)/i);
  await rig.turngate("cancel", turn.id);
  await sleep(3000);
  await free();
  assert(!rig.provider.call("a"), "The removed prompt ran");
  // Claude Code puts it back in the input.
  await terminal.press("C-u");
  await terminal.say("b");
  await terminal.answers("b");
}

async function subagent(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  rig.provider.script("a", { tool: agent.subagent(promptOf("helper")) });
  rig.provider.script("helper", { tool: agent.shell("ls") }, HOLD);
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  await rig.called("helper", 1);
  await assertHoldsSlot(rig, "the subagent's work");
  rig.provider.release("helper");
  await terminal.answers("a");
  await rig.count(0, RUNNING);
}

/** A subagent's subagent does not name the session. The first one then fails, and has no hook for its end. */
async function nestedSubagent(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  rig.write("project/package.json", { scripts: { test: "true" } });
  rig.provider.script("a", { tool: agent.subagent(promptOf("helper")) });
  rig.provider.script("helper", { tool: agent.subagent(promptOf("inner")) }, { fail: true });
  rig.provider.script("inner", { tool: agent.shell("npm test") });
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  await terminal.answers("a");
  await until("the turn to end", async () => (await rig.turns(RUNNING)).length === 0, 10_000);
  const [turns, tools] = await Promise.all([rig.turns(), rig.turns({ kind: "tool" })]);
  assert.deepEqual(
    [turns.map(({ outcome }) => outcome), tools.map(({ parentId }) => parentId)],
    [["completed"], [turns[0].id]],
  );
}

async function midTurn(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  for (const name of ["a", "b"]) rig.provider.script(name, HOLD);
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  await rig.called("a");
  await terminal.say("b");
  await sleep(2000);

  // Other work waits too. The message may go before it or after it, but not beside it.
  const free = await rig.occupy({ id: "other" });
  rig.provider.release("a");
  const isOtherRunning = async () => (await rig.api("GET", "/v1/turns/other")).state === "running";
  await until("the message or the other work", async () => rig.provider.call("b") || isOtherRunning());
  await sleep(4000);
  assert(!(rig.provider.call("b") && (await isOtherRunning())), "The message ran beside other work");
  await free();
  await rig.called("b");
  await assertHoldsSlot(rig, "the message's work");
  rig.provider.release("b");
  await terminal.answers("b");
  await rig.count(0, RUNNING);
}

export const prompts = {
  alone: { play: alone },
  "four-terminals": { play: fourTerminals, together: true },
  headless: { play: headless },
  waiting: { play: waiting },
  subagent: { play: subagent, except: ["pi"] },
  "nested-subagent": { play: nestedSubagent, only: ["copilot"] },
  "mid-turn": { play: midTurn },
};
