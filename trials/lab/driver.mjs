// Runs in the guest: puts workloads through their gates, and prints a line of JSON for each run.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { endAll, isAlive, startAgent, startEarlyoom, startEditor, startTurngate } from "./programs.mjs";
import { AGENT_MIB, isSafe, ROOM_MIB, WORKLOADS } from "./workloads.mjs";

const CGROUP = "/sys/fs/cgroup/agents";
const SWAP_DISK = "/dev/vdb";
/** Under `memory.high` the editor leaves more than the cgroup may take, so that the cgroup's limit is what binds. */
const CGROUP_SLACK_MIB = 384;

const report = (record) => console.log(JSON.stringify(record));
const figure = (file, pattern) => Number(readFileSync(file, "utf8").match(pattern)[1]);
const readCounters = () => ({
  seconds: performance.now() / 1000,
  kills: figure("/proc/vmstat", /^oom_kill (\d+)/m),
  stalled: figure("/proc/pressure/memory", /^full.*total=(\d+)/m) / 1e6,
});

/** Runs at most `cap` tasks at once, in the order of their arrival. */
function limiter(cap) {
  const waiting = [];
  let free = cap;
  return async (task) => {
    if (free-- <= 0) await new Promise((resolve) => waiting.push(resolve));
    const result = await task();
    free++;
    waiting.shift()?.();
    return result;
  };
}

/** One prompt's work. A command that fails is not tried again. */
async function answerPrompt(agent, commands, { turngate, limit, onFinish }) {
  const session = { session: `session-${agent.child.pid}`, cwd: "/tmp" };
  async function tell(event) {
    if (turngate === undefined || (await agent.run(turngate.hook({ ...session, ...event })))) return;
    if (isAlive(agent) && isAlive(turngate)) throw new Error(`The server refused the hook "${event.type}".`);
  }
  await tell({ type: "prompt" });
  for (const [index, { text, thinkMs, args }] of commands.entries()) {
    const call = { toolId: `call-${index}`, command: text };
    await sleep(thinkMs);
    await tell({ type: "tool-start", ...call });
    if (await limit(() => agent.run(`/lab/job command ${args.join(" ")}; exit $?`))) onFinish();
    await tell({ type: "tool-end", ...call });
  }
  await tell({ type: "stop" });
}

async function measure({ workload, hasSwap }, gate, cap) {
  const { agents: plans, limitS, isInCgroup } = WORKLOADS[workload];
  const cgroup = isInCgroup ? CGROUP : undefined;
  if (cgroup) writeFileSync(`${cgroup}/memory.high`, `${ROOM_MIB + plans.length * AGENT_MIB}M`);
  const hasServer = gate === "turngate" || gate === "unguarded";
  const turngate = hasServer ? await startTurngate({ guard: gate === "turngate", cgroup }) : undefined;
  if (gate === "earlyoom") await startEarlyoom();
  const waits = new Map();
  // Of each agent's waits, the first of each wording is kept.
  const noteWait = (agent, line) => {
    const key = `${agent} ${line.replace(/[\d.]+/g, "")}`;
    if (line.startsWith('{"waiting"') && !waits.has(key))
      waits.set(key, `${new Date().toISOString()} Agent ${agent}: ${JSON.parse(line).waiting}`);
  };
  const agents = await Promise.all(plans.map((_, index) => startAgent(cgroup, (line) => noteWait(index + 1, line))));
  const availableMib = Math.round(figure("/proc/meminfo", /^MemAvailable: +(\d+)/m) / 1024);
  const editorMib = availableMib - ROOM_MIB - (cgroup ? CGROUP_SLACK_MIB : 0);
  const editor = await startEditor(editorMib);

  let lost = plans.flat().length;
  const shared = { turngate, limit: limiter(cap ?? Infinity), onFinish: () => lost-- };
  const before = readCounters();
  const work = Promise.all(agents.map((agent, index) => answerPrompt(agent, plans[index], shared)));
  const isCutOff = await Promise.race([work.then(() => false), sleep(limitS * 1000, true, { ref: false })]);
  const after = readCounters();
  const run = {
    gate,
    cap,
    seconds: Number((after.seconds - before.seconds).toFixed(1)),
    stalled: Number((after.stalled - before.stalled).toFixed(2)),
    kills: after.kills - before.kills,
    lost,
    isCutOff,
    agentsLost: agents.filter((agent) => !isAlive(agent)).length,
    editorLived: isAlive(editor),
    serverLost: turngate && !isAlive(turngate),
    editorMib,
  };
  const acts = turngate && isAlive(turngate) ? turngate.host().guard?.acts : undefined;
  const notes = [...waits.values(), ...(acts ?? []).map(({ at, message }) => `${at} ${message}`)].sort();
  await endAll();
  await work;
  report({ workload, hasSwap, run, notes });
  return run;
}

/** Goes up from one at a time, until a cap does harm or gains nothing. A cap of every agent is no gate. */
async function searchCaps(row) {
  let best = Infinity;
  for (let cap = 1; cap < WORKLOADS[row.workload].agents.length; cap++) {
    const run = await measure(row, "cap", cap);
    if (!isSafe(run) || run.seconds >= best) return;
    best = run.seconds;
  }
}

writeFileSync("/sys/fs/cgroup/cgroup.subtree_control", "+memory");
mkdirSync(CGROUP);
const hasSwap = process.env.LAB_SWAP === "1";
if (hasSwap) for (const program of ["mkswap", "swapon"]) execFileSync(program, [SWAP_DISK]);
for (const [workload, gate] of process.argv[2].split(",").map((cell) => cell.split(":")))
  await (gate === "caps" ? searchCaps({ workload, hasSwap }) : measure({ workload, hasSwap }, gate));
report({ done: true });
