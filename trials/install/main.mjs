// Installs the last commit as a user would, outside the checkout, and uses it.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { root } from "../../tooling/layout.mjs";
import { findNewerNode, NEWER_NODE_ADVICE } from "../../tooling/testing/newer-node.mjs";
import { alone, globally, inProject, PROJECTS } from "./installs.mjs";
import { run } from "./programs.mjs";

const INSTALLERS = ["npm@11", "npm@12", "pnpm@10", "pnpm@12"];
const OPTIONS = { tarball: { type: "string" }, node: { type: "string", multiple: true } };

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({ options: OPTIONS, allowPositionals: true });
  } catch (error) {
    return refuse(`${error.message}. Give the beginnings of checks' names, --tarball FILE or --node PROGRAM.`);
  }
}

const { values: flags, positionals: asked } = readArguments();
const newerNode = findNewerNode() ?? refuse(`Effect 4 needs a newer Node: ${NEWER_NODE_ADVICE}.`);
const versionOf = (node) => run(node, ["-p", "process.versions.node"], {});

/** Each check's name, the Node that it runs on, and what it does. */
const checks = [{ name: "global", node: process.execPath, act: installGlobally }];
for (const source of ["tarball", "git"]) {
  for (const [project, { effect }] of Object.entries(PROJECTS)) {
    const act = async (place) => {
      const spec = source === "git" ? await gitUrl() : await pack();
      return inProject(project, spec, { npm: await installer("npm@11"), pnpm: await installer("pnpm@10") }, place);
    };
    checks.push({ name: `${source}/${project}`, node: effect === 4 ? newerNode : process.execPath, act });
  }
}
for (const node of flags.node?.map((path) => resolve(path)) ?? [newerNode]) {
  const major = Number.parseInt(await versionOf(node), 10);
  for (const name of INSTALLERS) {
    const act = async (place) => alone(await pack(), await installer(name), place);
    checks.push({ name: `size/node${major}/${name}`, node, act });
  }
}
const unknown = asked.find((word) => !checks.some(({ name }) => name.startsWith(word)));
if (unknown)
  refuse(`No check's name begins with "${unknown}". They are: ${checks.map(({ name }) => name).join(", ")}.`);

const scratch = mkdtempSync(join(tmpdir(), "turngate-install-"));
const made = new Map();

/** Makes something in a folder of its own, the first time that it is needed. */
function once(name, make) {
  if (!made.has(name)) made.set(name, make(join(scratch, name)));
  return made.get(name);
}

function clone() {
  return once("clone", (folder) => run("git", ["clone", "--quiet", root, folder], {}).then(() => folder));
}

async function gitUrl() {
  const cwd = await clone();
  return `git+${pathToFileURL(cwd)}#${await run("git", ["rev-parse", "HEAD"], { cwd })}`;
}

async function pack() {
  if (flags.tarball) return resolve(flags.tarball);
  const cwd = await clone();
  return once("tarball", async () => join(cwd, await run("npm", ["pack", "--silent"], { cwd })));
}

function installer(spec) {
  return once(spec.replace("@", ""), async (folder) => {
    await run("npm", ["install", "--prefix", folder, spec], { cwd: scratch });
    return join(folder, "node_modules/.bin", spec.split("@")[0]);
  });
}

async function installGlobally(place) {
  return globally(await pack(), "npm", place);
}

for (const { name, node, act } of checks) {
  if (asked.length > 0 && !asked.some((word) => name.startsWith(word))) continue;
  const cwd = join(scratch, name.replace(/\W/g, "-"));
  mkdirSync(cwd);
  const label = `${name}, on Node ${await versionOf(node)}`;
  try {
    console.log(`ok      ${label}: ${await act({ cwd, env: { PATH: dirname(node) + delimiter + process.env.PATH } })}`);
  } catch (error) {
    console.log(`FAILED  ${label}: ${error.message}`);
    process.exitCode = 1;
  }
}
if (process.exitCode) console.log(`The installs are kept in ${scratch}`);
else rmSync(scratch, { recursive: true });
