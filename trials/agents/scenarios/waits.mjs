// Waits that outlast every timeout which an agent has by default.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { assertAnswers, WAITING } from "./checks.mjs";

const WAIT_MS = 610_000;
/** Time for an agent to make its first call. */
const SETTLE_MS = 10_000;

/** A prompt in a terminal and a headless one wait behind `other`, and must go ahead of its like that came later. */
async function waitBehind(rig, agent, other) {
  const free = await rig.occupy(other);
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  const run = rig.headless(agent, "b");
  await rig.count(2, { search: " in project" });
  await sleep(SETTLE_MS);
  assert((await rig.turns({ ...WAITING, kind: other.kind })).length >= 2, "The two do not wait");
  await rig.occupy(other);
  await sleep(WAIT_MS);
  assert.equal(rig.provider.calls.length, 0, "A prompt went ahead without its turn");
  await free();
  await Promise.all([terminal.answers("a"), assertAnswers(run, "b")]);
}

async function forHost(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  await waitBehind(rig, agent, { kind: "turn" });
}

async function atGateway(rig, agent) {
  await waitBehind(rig, agent, { kind: "request", provider: await rig.setUpGateway() });
}

export const waits = { "long-wait": { play: forHost }, "long-gateway-wait": { play: atGateway, except: ["copilot"] } };
