// Drives the real coding agents against a scripted provider, each scenario in a namespace with loopback alone.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { CACHE, install } from "./install.mjs";
import { spawnIsolated } from "./isolation.mjs";
import { AGENTS } from "./programs/index.mjs";
import { SCENARIOS } from "./scenarios/index.mjs";

const INSIDE = fileURLToPath(new URL("inside.mjs", import.meta.url));
const TIMEOUT_MS = 20 * 60_000;
const NAMES = AGENTS.map(({ name }) => name);
const OPTIONS = {
  agent: { type: "string", multiple: true, default: NAMES },
  jobs: { type: "string", default: "2" },
  keep: { type: "boolean" },
};

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function readArguments() {
  try {
    const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
    const unknown =
      positionals.find((name) => !Object.hasOwn(SCENARIOS, name)) ?? values.agent.find((name) => !NAMES.includes(name));
    if (unknown !== undefined) throw new Error(`There is no "${unknown}"`);
    if (!/^[1-9]\d?$/.test(values.jobs)) throw new Error("--jobs must be from 1 to 99");
    return { ...values, scenarios: positionals.length > 0 ? positionals : Object.keys(SCENARIOS) };
  } catch (error) {
    return refuse(`${error.message}.
Usage: npm run agents -- [SCENARIO...] [--agent ${NAMES.join("|")}]... [--jobs N] [--keep]
Scenarios: ${Object.keys(SCENARIOS).join(", ")}`);
  }
}

async function play({ scenario, names }, keep) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "turngate-agents-")));
  const options = { stdio: ["ignore", "pipe", "inherit"], timeout: TIMEOUT_MS, killSignal: "SIGKILL" };
  const child = spawnIsolated([process.execPath, INSIDE, dir, CACHE, scenario, ...names], dir, options);
  const [said, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  const isKept = keep || code !== 0;
  const note = `${said.trim()}${isKept ? ` (see ${dir})` : ""}`;
  console.log(`${code === 0 ? "ok    " : "FAILED"}  ${scenario.padEnd(18)}${names.join(" ").padEnd(9)} ${note}`);
  if (code !== 0) process.exitCode = 1;
  if (!isKept) rmSync(dir, { recursive: true });
}

const asked = readArguments();
for (const probe of ["tmux -V", "git --version", "unshare --map-root-user --net true"]) {
  if (spawnSync("/bin/sh", ["-c", probe]).status !== 0) refuse(`This needs Linux, on which \`${probe}\` works.`);
}
const chosen = AGENTS.filter(({ name }) => asked.agent.includes(name));
for (const { name, node = "0" } of chosen) {
  if (process.versions.node.localeCompare(node, "en", { numeric: true }) < 0)
    refuse(`${name} needs Node ${node} or later. Run this with such a Node, or name the other agents with --agent.`);
}
await Promise.all(chosen.map(install));

const runs = asked.scenarios.flatMap((scenario) => {
  const { together, only = NAMES, except = [] } = SCENARIOS[scenario];
  const names = asked.agent.filter((name) => only.includes(name) && !except.includes(name));
  return together ? [{ scenario, names }] : names.map((name) => ({ scenario, names: [name] }));
});
const work = async () => {
  while (runs.length > 0) await play(runs.shift(), asked.keep);
};
await Promise.all(Array.from({ length: Number(asked.jobs) }, work));
