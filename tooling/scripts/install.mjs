import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../layout.mjs";
import { run, TO_STDERR } from "./run.mjs";

const STAMP = join(root, "node_modules/.turngate-stamp");

const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");

function hashManifests() {
  const members = ["packages", "apps"].flatMap((group) =>
    readdirSync(join(root, group)).map((name) => join(group, name)),
  );
  const manifests = [".", "tooling", "trials", "trials/bench", ...members.sort()].map((folder) =>
    join(folder, "package.json"),
  );
  const hash = createHash("sha256");
  for (const file of ["pnpm-lock.yaml", "pnpm-workspace.yaml", ...manifests]) hash.update(read(join(root, file)));
  return hash.digest("hex");
}

function requireNode(range) {
  const oldest = range.replace(">=", "");
  if (process.versions.node.localeCompare(oldest, "en", { numeric: true }) >= 0) return;
  console.error(`turngate needs Node ${oldest} or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

/** Installs the workspace with the pinned pnpm, unless nothing that decides the install has changed. */
export async function ensureInstalled() {
  const { engines, packageManager } = JSON.parse(read(join(root, "package.json")));
  requireNode(engines.node);

  const abi = `${process.platform}-${process.arch}-${process.versions.modules}`;
  const stamp = `${abi} ${hashManifests()}`;
  const previous = read(STAMP);
  if (previous === stamp) return;

  // pnpm would keep a native module that was built for another Node.
  if (previous && !previous.startsWith(`${abi} `)) rmSync(join(root, "node_modules"), { recursive: true });

  console.error("Installing dependencies. On Node 20, SQLite may take a minute or two to compile.");
  const install = ["install", "--frozen-lockfile", "--prod=false", "--config.confirm-modules-purge=false"];
  // Its warnings are of the workspace's links to a package that is yet to be built, and of scripts that nothing needs.
  install.push("--loglevel=error");
  // Only Node 20's SQLite needs its script.
  if (Number.parseInt(process.versions.node, 10) >= 22) install.push("--ignore-scripts");
  await run("npm", ["exec", "--yes", `--package=${packageManager}`, "--", "pnpm", ...install], TO_STDERR);
  writeFileSync(STAMP, stamp);
}
