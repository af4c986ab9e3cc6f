// Each function installs turngate in the empty folder `place.cwd`, uses it, and gives a line for the report.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { checkInstalled } from "./checks.mjs";
import { footprintOf } from "./footprint.mjs";
import { start } from "./programs.mjs";

const MOST = { megabytes: 60, packages: 30 };
const PLAIN_SAMPLES = ["index", "client", "testing"];

/** `effect` is the major version that the project must end up with. Asking for none by number gives the newest. */
export const PROJECTS = {
  plain: { adds: [], samples: [] },
  effect3: { adds: ["effect@3"], effect: 3, samples: ["effect"] },
  effect4: { adds: ["effect", "@opentelemetry/api"], effect: 4, samples: ["effect4", "telemetry"] },
  workspace: { adds: ["effect", "@opentelemetry/api"], effect: 4, samples: ["effect4", "telemetry"] },
};

const writeManifest = (cwd, name, more) =>
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ name, private: true, ...more }));
const commandIn = (cwd) => join(cwd, "node_modules/.bin/turngate");

async function installQuietly(installer, args, place) {
  // For an install from git, an installer calls itself by name.
  const PATH = isAbsolute(installer) ? dirname(installer) + delimiter + place.env.PATH : place.env.PATH;
  const { child, ended, written } = start(installer, args, { ...place, env: { PATH } });
  child.stdin.end();
  await ended;
  const lines = `${written.stdout}\n${written.stderr}`.split("\n");
  // What npm thinks of this machine's own configuration is not about the package.
  const warnings = lines.filter(
    (line) => /\bwarn|ignored build|deprecated/i.test(line) && !/Unknown \w+ config/.test(line),
  );
  assert.deepEqual(warnings, [], `${args[0]} warned:\n${lines.join("\n")}`);
}

/** A member of a pnpm workspace that overrides `effect` to 4, and has strict peers. */
function makeWorkspace(root, spec) {
  const settings = { packages: ["app"], overrides: { effect: "^4.0.0" }, strictPeerDependencies: true };
  // pnpm builds a package from git only if it is told to.
  if (spec.startsWith("git+")) settings.onlyBuiltDependencies = [`turngate@${spec}`];
  writeFileSync(join(root, "pnpm-workspace.yaml"), JSON.stringify(settings));
  const member = join(root, "app");
  mkdirSync(member);
  writeManifest(member, "app");
  return member;
}

export async function inProject(name, spec, { npm, pnpm }, place) {
  const { adds, effect, samples } = PROJECTS[name];
  // A package from git has to be built, and npm asks that the project allow it.
  writeManifest(place.cwd, "project", spec.startsWith("git+") && { allowScripts: { [spec]: true } });
  const cwd = name === "workspace" ? makeWorkspace(place.cwd, spec) : place.cwd;
  if (name === "workspace") await installQuietly(pnpm, ["add", spec, ...adds], { ...place, cwd });
  else await installQuietly(npm, ["install", "--allow-git=all", spec, ...adds], place);
  const versions = footprintOf(place.cwd).packages.flatMap((each) => (each.name === "effect" ? each.version : []));
  const majors = versions.map((version) => Number.parseInt(version, 10));
  assert.deepEqual(majors, effect ? [effect] : [], "the project's versions of Effect");
  await checkInstalled(commandIn(cwd), [...PLAIN_SAMPLES, ...samples], { ...place, cwd });
  return effect ? `Effect ${versions[0]}` : "no Effect";
}

export async function alone(tarball, installer, place) {
  writeManifest(place.cwd, "project");
  const isPnpm = installer.endsWith("pnpm");
  await installQuietly(installer, [isPnpm ? "add" : "install", tarball], place);
  // From a lockfile, npm decides afresh what to build.
  if (!isPnpm) await installQuietly(installer, ["ci"], place);
  const { packages, megabytes } = footprintOf(place.cwd);
  const size = `${megabytes.toFixed(1)} MB, ${packages.length} packages`;
  assert.deepEqual(
    packages.filter(({ hasScript }) => hasScript),
    [],
    "packages with an install script",
  );
  assert.ok(megabytes <= MOST.megabytes && packages.length <= MOST.packages, `It takes ${size}`);
  await checkInstalled(commandIn(place.cwd), [], place);
  return size;
}

export async function globally(tarball, npm, place) {
  await installQuietly(npm, ["install", "--global", "--prefix", place.cwd, tarball], place);
  await checkInstalled(join(place.cwd, "bin/turngate"), [], place);
  return "the command works";
}
