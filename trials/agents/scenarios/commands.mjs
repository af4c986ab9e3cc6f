import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { standInHost } from "../host.mjs";
import { until } from "../until.mjs";
import { assertAnswers, HOLD, WAITING } from "./checks.mjs";

const GIB = 2 ** 30;

/** It takes the MiB that it is given, and lasts until the file `go` exists, and three seconds more. */
const SUITE = `import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
appendFileSync("log", "start\\n");
globalThis.held = Buffer.alloc(process.argv[2] * 2 ** 20, 1);
while (!existsSync("go")) await sleep(200);
await sleep(3000);
appendFileSync("log", "end\\n");
console.log("suite passed");
`;

function writeProject(rig, suiteMib = 0) {
  const scripts = {
    test: `node suite.mjs ${suiteMib}`,
    build: "echo built >> log",
    preinstall: "echo installed >> log",
  };
  rig.write("project/suite.mjs", SUITE);
  rig.write("project/package.json", { name: "project", version: "1.0.0", scripts });
  const log = join(rig.project, "log");
  return () => (existsSync(log) ? readFileSync(log, "utf8").trim().replaceAll("\n", " ") : "");
}

/** Three agents each start the suite, and two must wait for `reason`. `onceStarted` runs when all have their turns. */
async function threeSuites(rig, agent, { log, reason, onceStarted }) {
  const names = ["a", "b", "c"];
  const steps = ["ls", "git status", "npm test"].map((command, index) => ({
    hold: index === 0,
    tool: agent.shell(command),
  }));
  const runs = [];
  for (const name of names) {
    rig.provider.script(name, ...steps, HOLD);
    runs.push(rig.headless(agent, name));
    await rig.called(name);
  }
  await onceStarted?.();
  for (const name of names) {
    rig.provider.releaseOnce(name);
    // The others get past their light commands while the first suite fills the host.
    await until("the first suite to start", log);
  }
  await Promise.all([rig.called("b", 2), rig.called("c", 2), rig.count(2, { ...WAITING, kind: "tool" })]);
  await sleep(3000);
  const waiting = await rig.turns({ ...WAITING, kind: "tool" });
  assert.deepEqual(
    waiting.map(({ waitingOn }) => waitingOn.reason),
    [reason, reason],
  );
  assert.equal(log(), "start");
  rig.write("project/go", "");

  // No agent ends before the last suite, since that would make room.
  for (const name of names) {
    await rig.called(name, 3);
    // Codex gets a long command's output in parts.
    const results = rig.provider.calls.filter((call) => call.name === name).map(({ result }) => result);
    assert.match(results.join(), /suite passed/);
  }
  assert.equal(log(), "start end start end start end");
  for (const name of names) rig.provider.release(name);
  await Promise.all(names.map((name, index) => assertAnswers(runs[index], name)));
}

async function heavy(rig, agent) {
  await rig.setUp({ maxRunningTools: 1 });
  await threeSuites(rig, agent, { log: writeProject(rig), reason: "tool_limit" });
}

/** With no cap: the forecast alone sees that the host has room for one and a half suites of about 1 GiB. */
async function heavyForecast(rig, agent) {
  const host = standInHost(join(rig.dir, "host"), "suite.mjs");
  await rig.turngate("serve", "--detach", ...host.flags);
  await rig.setUp({ paceByHostLoad: true, memory: { floorBytes: 4 * GIB, rampMs: 1_200_000 } });
  const spare = async () => (await rig.api("GET", "/v1/status")).hosts[0].memory.spareBytes;
  async function onceStarted() {
    host.take((await spare()) - 1.5 * GIB);
    await until("the host to have room for one", async () => (await spare()) < 1.75 * GIB);
  }
  await threeSuites(rig, agent, { log: writeProject(rig, 900), reason: "host_memory", onceStarted });
}

async function rules(rig, agent) {
  const log = writeProject(rig);
  await rig.setUp({ maxRunningTools: 1 });
  rig.provider.script("a", { tool: agent.shell("npm install") }, { tool: agent.shell("npm run build") });
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  await rig.called("a", 1);
  await terminal.shows(agent.asking);
  assert.equal(log(), "", "A command ran without permission");
  await terminal.press(...agent.keys.allow);
  await terminal.answers("a");
  assert.equal(log(), "built");
  await rig.count(0, { state: "running", kind: "tool" });
}

/** A command that waits shows its place. Once it is removed it never runs, and the model is told so. */
async function cancelCommand(rig, agent) {
  const log = writeProject(rig);
  await rig.setUp({ maxRunningTools: 1 });
  await rig.occupy({ kind: "tool" });
  rig.provider.script("a", { tool: agent.shell("npm test") });
  const terminal = await rig.terminal(agent);
  await terminal.say("a");
  const [{ id }] = await rig.count(1, { ...WAITING, kind: "tool" });
  await terminal.shows(/turngate.*in line/i);
  await rig.turngate("cancel", id);
  assert.match((await rig.called("a", 1)).result, /turngate: /);
  await terminal.answers("a");
  assert.equal(log(), "");
}

export const commands = {
  heavy: { play: heavy },
  "heavy-forecast": { play: heavyForecast },
  rules: { play: rules, except: ["pi"] },
  "cancel-command": { play: cancelCommand, only: ["copilot", "pi"] },
};
