// Runs in the guest: starts the editor, the agents and the gates.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { AGENT_MIB } from "./workloads.mjs";

const DATA_DIR = "/disk/turngate";
const LOG = "/disk/errors.log";
const CALM_LIMIT_MS = 90_000;
const started = new Set();

/** Resolves with its first line of output. The driver's immunity from the kernel is inherited, and is given up. */
async function launch(script) {
  const child = spawn("/bin/sh", ["-c", `echo 0 > /proc/self/oom_score_adj; exec 2>> ${LOG}; ${script}`], {
    detached: true,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const program = { child, lines, closed: once(child, "exit") };
  started.add(program);
  child.stdin.on("error", () => {});
  if ((await lines.next()).done)
    throw new Error(`This ended as it started: ${script}\n${readFileSync(LOG, "utf8").slice(-1000)}`);
  return program;
}

/** By the kernel's word, since the news of an exit may come late. A process that is dying has no memory. */
export function isAlive({ child }) {
  try {
    return /^VmRSS/m.test(readFileSync(`/proc/${child.pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

/** Kills all that was started, with its children. */
export async function endAll() {
  for (const { child } of started) {
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {
      // The kernel was first.
    }
  }
  await Promise.all([...started].map(({ closed }) => closed));
  started.clear();
}

export const startEditor = (mib) => launch(`exec /lab/bin/editor editor ${mib}`);

/** With the arguments of Debian's service. */
export const startEarlyoom = () => launch("exec earlyoom -r 3600 2>&1");

/** `run` resolves with whether the shell's command succeeded. `onOutput` gets each line that it prints. */
export async function startAgent(cgroup, onOutput) {
  const join = cgroup ? `echo 0 > ${cgroup}/cgroup.procs; ` : "";
  const agent = await launch(`${join}exec /lab/bin/agent agent ${AGENT_MIB}`);
  async function run(script) {
    agent.child.stdin.write(`${script}\n`);
    for (;;) {
      const { done, value } = await agent.lines.next();
      if (done || value.startsWith("status ")) return value === "status 0";
      onOutput(value);
    }
  }
  return { ...agent, run };
}

/** A new server that has learned nothing, with the settings that `turngate setup` makes. */
export async function startTurngate({ guard, cgroup }) {
  rmSync(DATA_DIR, { recursive: true, force: true });
  const flags = `--data-dir ${DATA_DIR} --pace --${guard ? "guard" : "no-guard"}${cgroup ? ` --cgroup ${cgroup}` : ""}`;
  const server = await launch(`exec node --no-opt /lab/dist/cli.cjs serve ${flags}`);
  const { url } = JSON.parse(readFileSync(`${DATA_DIR}/server.json`, "utf8"));
  const header = `authorization: Bearer ${readFileSync(`${DATA_DIR}/operator.token`, "utf8").trim()}`;
  const host = () => JSON.parse(execFileSync("wget", ["-qO-", "--header", header, `${url}/v1/status`])).hosts[0];
  // Pressure is an average that outlasts the run which caused it.
  for (const began = performance.now(); host().pressure !== "calm"; await sleep(1000))
    if (performance.now() - began > CALM_LIMIT_MS) throw new Error("The guest never became calm.");

  /** A shell's command that sends what `turngate hook` would. Under emulation, Node takes seconds to start. */
  function hook(event) {
    const fields = JSON.stringify({ agent: "claude", ...event }).slice(1);
    const body = `'{"pid":'$$',"parentPid":'$PPID',${fields}'`;
    return `exec wget -qO- --header '${header}' --post-data ${body} ${url}/hooks`;
  }
  return { ...server, hook, host };
}
