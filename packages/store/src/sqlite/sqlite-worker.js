// Stands in for the bundle's worker when the store runs from source. Every store that opens loads it anew, so it
// is bundled once and kept until a source changes.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** A replaced bundle stays this long, since another test may be about to load it. */
const GRACE_MS = 10 * 60_000;

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const modifiedMs = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs;

const sources = [...filesIn(here("..")), ...filesIn(here("../../../contracts/src"))]
  .filter((file) => /(?<!\.test)\.[jt]s$/.test(file))
  .concat(here("../../../../pnpm-lock.yaml"));
const key = createHash("sha256").update(JSON.stringify(sources.map((file) => [file, modifiedMs(file)])));
const cache = here("../../node_modules/.cache/sqlite-worker");
const bundle = join(cache, `${key.digest("hex").slice(0, 16)}.mjs`);

if (!existsSync(bundle)) {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [here("./sqlite-worker.ts")],
    bundle: true,
    format: "esm",
    platform: "node",
    external: ["better-sqlite3"],
    // The migrations are found relative to the source.
    define: { "import.meta.url": JSON.stringify(new URL("../migrations.ts", import.meta.url).href) },
    write: false,
  });
  mkdirSync(cache, { recursive: true });
  for (const file of filesIn(cache)) if (Date.now() - modifiedMs(file) > GRACE_MS) rmSync(file, { force: true });
  const scratch = join(cache, randomUUID());
  writeFileSync(scratch, outputFiles[0].contents);
  renameSync(scratch, bundle);
}
await import(pathToFileURL(bundle).href);
