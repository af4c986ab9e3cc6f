// Bundles the JavaScript into dist/: `node tooling/bundle.mjs [ENTRY…]`, every entry by default. `web` is the dashboard.
// Programs may be running from dist/ meanwhile, so no file there is ever half written or missing.
import * as fs from "node:fs";
import { basename, join, relative } from "node:path";
import { build } from "esbuild";
import { bundleCommand } from "./command.mjs";
import { COMMAND_ENTRIES, dist, ENTRIES, mergedTypes, root, SOURCES, workshop } from "./layout.mjs";
import { bundleLibrary } from "./library.mjs";
import { noticesOf } from "./notices.mjs";
import { buildPage } from "./page.mjs";
import { copySqlite } from "./sqlite.mjs";

/** How long a replaced chunk stays, since a running program may still import it lazily. */
const GRACE_MS = 10 * 60_000;
const LAST_BUILD = join(workshop, "last-build.json");

async function bundle(options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    // Flat, so that any chunk finds the SQLite worker beside it and migrations/ one folder up.
    outdir: dist,
    chunkNames: "chunk-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    // The ES modules of a library, where it has them, let its unused parts be left out.
    mainFields: ["module", "main"],
    write: false,
    metafile: true,
    logLevel: "warning",
    ...options,
  });
  return outputFiles.map(({ path, text }) => ({
    name: basename(path),
    text,
    sources: Object.keys(metafile.outputs[relative(root, path)].inputs),
  }));
}

async function bundleEntries(names) {
  const others = names.filter((name) => !(name in COMMAND_ENTRIES));
  const entryPoints = Object.fromEntries(others.map((name) => [name, ENTRIES[name]]));
  const [files, command] = await Promise.all([
    bundleLibrary(bundle, entryPoints),
    others.length < names.length ? bundleCommand(bundle) : [],
  ]);
  return [...files, ...command];
}

function readDeclarations() {
  if (!fs.existsSync(mergedTypes)) return [];
  return fs.readdirSync(mergedTypes).map((name) => ({ name, text: fs.readFileSync(join(mergedTypes, name), "utf8") }));
}

const isChunk = (name) => name.startsWith("chunk-");

function replace(path, text, mode) {
  const scratch = join(workshop, `scratch-${process.pid}`);
  fs.writeFileSync(scratch, text, { mode });
  fs.renameSync(scratch, path);
}

function publish(files) {
  // Chunks go first: an entry must never name one that is not there yet.
  for (const { name, text } of files.toSorted((a, b) => isChunk(b.name) - isChunk(a.name))) {
    if (/^cli\.c?js$/.test(name)) replace(join(dist, name), text.replace(/^(#!.*\n)?/, "#!/usr/bin/env node\n"), 0o755);
    else replace(join(dist, name), text, 0o644);
  }
}

/** A chunk's modification time is when it was last part of the current build. */
function pruneChunks(current) {
  const previous = fs.existsSync(LAST_BUILD) ? JSON.parse(fs.readFileSync(LAST_BUILD, "utf8")) : [];
  const now = new Date();
  for (const name of fs.readdirSync(dist).filter(isChunk)) {
    const path = join(dist, name);
    if (previous.includes(name)) fs.utimesSync(path, now, now);
    else if (now - fs.statSync(path, { throwIfNoEntry: false })?.mtime > GRACE_MS) fs.rmSync(path, { force: true });
  }
  replace(LAST_BUILD, JSON.stringify(current), 0o644);
}

async function buildScripts(names) {
  const scripts = await bundleEntries(names).catch((error) => {
    // esbuild has already printed the errors that it found in the source.
    if (error.errors) process.exit(1);
    throw error;
  });
  for (const folder of [dist, workshop]) fs.mkdirSync(folder, { recursive: true });
  const sqlite = copySqlite();
  publish([...scripts, ...readDeclarations()]);
  // After a partial build the other entries still need their chunks.
  if (names.length < Object.keys(ENTRIES).length) return;
  const notices = noticesOf([...scripts.flatMap(({ sources }) => sources), ...sqlite]);
  publish([{ name: "THIRD-PARTY-LICENSES.txt", text: notices }]);
  pruneChunks(scripts.map(({ name }) => name));
  replace(SOURCES, JSON.stringify(Object.fromEntries(scripts.map(({ name, sources }) => [name, sources]))), 0o644);
}

const TARGETS = [...Object.keys(ENTRIES), "web"];
const asked = process.argv.length > 2 ? process.argv.slice(2) : TARGETS;
const unknown = asked.find((name) => !TARGETS.includes(name));
if (unknown !== undefined) {
  console.error(`There is no entry "${unknown}". Choose from: ${TARGETS.join(", ")}.`);
  process.exit(2);
}

const entries = Object.keys(ENTRIES).filter((name) => asked.includes(name));
if (entries.length > 0) await buildScripts(entries);
if (asked.includes("web") && !buildPage()) process.exit(1);
