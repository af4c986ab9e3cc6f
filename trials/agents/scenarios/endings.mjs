// However a prompt ends, its slot is soon free.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../until.mjs";
import { assertHoldsSlot, HOLD, RUNNING, WAITING } from "./checks.mjs";

const LIMIT_MS = 5000;

async function begin(rig, agent, step, flags) {
  await rig.setUp({ maxRunningTurns: 1 });
  rig.provider.script("a", step);
  const terminal = await rig.terminal(agent, { flags });
  await terminal.say("a");
  await rig.called("a");
  return terminal;
}

async function freed(rig, since = Date.now()) {
  await until("the turn to end", async () => (await rig.turns({ state: "ended" })).length > 0, 30_000);
  const tookMs = Date.now() - since;
  assert(tookMs <= LIMIT_MS, `The slot was free only after ${tookMs} ms`);
  assert.equal((await rig.turns(RUNNING)).length, 0);
  return `free after ${(tookMs / 1000).toFixed(1)} s`;
}

const midReply = (end, { endsProcess = false } = {}) => ({
  async play(rig, agent) {
    const terminal = await begin(rig, agent, HOLD, endsProcess ? agent.noDaemon : []);
    await assertHoldsSlot(rig, "the reply");
    await end(terminal, agent.keys);
    return freed(rig);
  },
});

/** A daemon goes on with the prompt of a closed terminal, so the slot is free only once that work is done. */
async function daemon(rig, agent) {
  (await begin(rig, agent, { ...HOLD, tool: agent.shell("git status") })).close();
  await assertHoldsSlot(rig, "the daemon's work");
  assert.equal(rig.provider.call("a").endedAt, undefined, "The daemon gave the prompt up");
  rig.provider.release("a");
  // With no terminal, it still runs the command and calls the provider again.
  const { at, result } = await rig.called("a", 1);
  assert.match(result, /No commits yet/);
  return freed(rig, at);
}

async function apiError(rig, agent) {
  await begin(rig, agent, { fail: true });
  return freed(rig, rig.provider.calls.at(-1).at);
}

async function refused(rig, agent) {
  const terminal = await begin(rig, agent, { tool: agent.shell("npm run build") });
  await terminal.shows(agent.asking);
  await rig.count(1, { state: "suspended" });
  await terminal.press(...agent.keys.refuse);
  const remark = await freed(rig);
  await rig.count(0, { ...RUNNING, kind: "tool" });
  return remark;
}

/** The prompt is taken back while it waits: it leaves the line, or frees the slot that it is given. */
async function escWaiting(rig, agent) {
  await rig.setUp({ maxRunningTurns: 1 });
  const free = await rig.occupy();
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  await rig.count(1, WAITING);
  await sleep(1000);
  await terminal.press(...agent.keys.interrupt);
  await sleep(LIMIT_MS);
  const stayed = await rig.turns(WAITING);
  await free();
  await until("the turn to end", async () => (await rig.turns({ state: "ended" })).length === 2, 30_000);
  return `${stayed.length > 0 ? "stayed in" : "left the"} line, and ${rig.provider.call("a") ? "ran" : "did not run"}`;
}

export const endings = {
  esc: midReply((terminal, keys) => terminal.press(...keys.interrupt)),
  "ctrl-c": { ...midReply((terminal, keys) => terminal.press("C-c", ...(keys.afterCtrlC ?? []))), except: ["pi"] },
  "api-error": { play: apiError },
  refused: { play: refused, except: ["pi"] },
  closed: midReply((terminal) => terminal.close(), { endsProcess: true }),
  killed: midReply((terminal) => terminal.kill(), { endsProcess: true }),
  daemon: { play: daemon, only: ["codex"] },
  "esc-waiting": { play: escWaiting },
};
