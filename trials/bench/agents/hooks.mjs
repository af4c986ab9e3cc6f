import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BARE_ENVIRONMENT, CLI } from "../../gateway/built-server.mjs";
import { interleave, median, ratio } from "../embedded/measure.mjs";
import { scaled } from "../load.mjs";
import { childrenCpuMs, cpuMsOf } from "./cpu-time.mjs";

const RUNS = scaled(21);
const STARTS = scaled(7);
/** For a stopped server and its supervisor to leave the cores. */
const EXIT_MS = 200;

export const method = `${RUNS} interleaved runs of "node -e 0" and of each "turngate hook" that need not wait, and ${STARTS} of a prompt
that must start the server on an existing store, at the default durability. Times are medians, and CPU times are means. A start's
CPU time includes the server's. --against PATH/dist/cli.js adds another build, and the ratio of a start is then to that build's.`;

const LIGHT = { tool_name: "Bash", tool_input: { command: "git status" } };
const EVENTS = {
  "a prompt": { hook_event_name: "UserPromptSubmit" },
  "before a light command": { hook_event_name: "PreToolUse", ...LIGHT },
  "after it": { hook_event_name: "PostToolUse", ...LIGHT },
  "an answer": { hook_event_name: "Stop" },
};

function timeNode(args, env, input) {
  const [cpuBeforeMs, startedAt] = [childrenCpuMs(), performance.now()];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, input, encoding: "utf8" });
  const ms = performance.now() - startedAt;
  if (status !== 0) throw new Error(`node ${args.join(" ")} exited with ${status}: ${stderr}`);
  return { ms, cpuMs: childrenCpuMs() - cpuBeforeMs, stdout };
}

/** One build of the command, with a data directory of its own. */
function openBuild(name, cli) {
  const dir = mkdtempSync(join(tmpdir(), "turngate-bench-"));
  const env = { ...BARE_ENVIRONMENT, HOME: dir, TMPDIR: dir, TURNGATE_DATA_DIR: join(dir, "data") };
  const command = (args, input) => timeNode([cli, ...args], env, input);
  const hook = (event) => {
    const timed = command(["hook", "claude"], JSON.stringify({ session_id: "bench", cwd: dir, ...event }));
    // A hook that fails lets the agent go on, and would be timed all the same.
    if (timed.stdout !== "{}\n") throw new Error(`The hook of ${cli} said: ${timed.stdout}`);
    return timed;
  };
  const pidFile = join(dir, "data/turngate.pid");
  const serverPid = () => Number(readFileSync(pidFile, "utf8"));
  // To the server this process is an agent, and an agent may not run `turngate stop`.
  const stop = async () => {
    if (existsSync(pidFile)) process.kill(serverPid());
    while (existsSync(pidFile)) await sleep(10);
    await sleep(EXIT_MS);
  };
  return {
    name,
    hook,
    serve: () => command(["serve", "--detach", "--port", "0"]),
    async startByPrompt() {
      await stop();
      const { ms, cpuMs } = hook(EVENTS["a prompt"]);
      const serverCpuMs = cpuMsOf(serverPid());
      hook(EVENTS["an answer"]);
      return { ms, cpuMs: cpuMs + serverCpuMs };
    },
    async close() {
      await stop();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

/** A row for each way, with its ratio to the first. */
async function compare(ways, rounds) {
  const results = (await interleave(ways, rounds, ({ time }) => time())).map((runs) => ({
    ms: median(runs.map(({ ms }) => ms)),
    cpuMs: runs.reduce((sum, { cpuMs }) => sum + cpuMs, 0) / runs.length,
  }));
  return results.map(({ ms, cpuMs }, index) => ({
    way: ways[index].way,
    ms: Number(ms.toFixed(1)),
    ratio: ratio(ms, results[0].ms),
    "CPU ms": Number(cpuMs.toFixed(1)),
    "CPU ratio": ratio(cpuMs, results[0].cpuMs),
  }));
}

export async function run({ against }) {
  const builds = [...(against ? [openBuild("the other build", against)] : []), openBuild("this build", CLI)];
  try {
    for (const build of builds) build.serve();
    const bare = { way: "node -e 0", time: () => timeNode(["-e", "0"], BARE_ENVIRONMENT) };
    const hooks = builds.flatMap(({ name, hook }) =>
      Object.entries(EVENTS).map(([what, event]) => ({ way: `${name}: ${what}`, time: () => hook(event) })),
    );
    const starts = builds.map(({ name, startByPrompt }) => ({ way: `${name}: a start`, time: startByPrompt }));
    return [...(await compare([bare, ...hooks], RUNS)), ...(await compare(starts, STARTS))];
  } finally {
    for (const build of builds) await build.close();
  }
}
