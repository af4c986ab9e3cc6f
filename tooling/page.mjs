// Builds the dashboard into dist/web.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { dist, root, workshop } from "./layout.mjs";

const source = join(root, "apps/web");
const published = join(dist, "web");

const filesUnder = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => fs.statSync(join(folder, name), { throwIfNoEntry: false })?.isFile());

/** Assets go first and old ones last, so that index.html never names a missing file. */
function publish(built) {
  const names = filesUnder(built).toSorted((a, b) => (a === "index.html") - (b === "index.html"));
  for (const name of names) {
    fs.mkdirSync(dirname(join(published, name)), { recursive: true });
    fs.renameSync(join(built, name), join(published, name));
  }
  for (const name of filesUnder(published)) {
    if (!names.includes(name)) fs.rmSync(join(published, name), { force: true });
  }
}

/** Gives whether it succeeded. Vite has printed the reason if not. */
export function buildPage() {
  fs.mkdirSync(workshop, { recursive: true });
  const built = fs.mkdtempSync(join(workshop, "web-"));
  try {
    const vite = join(source, "node_modules/vite/bin/vite.js");
    const flags = ["--outDir", built, "--emptyOutDir", "--logLevel", "warn"];
    const { status } = spawnSync(process.execPath, [vite, "build", ...flags], {
      cwd: source,
      stdio: "inherit",
      // Under any other value, such as a test runner's, Vite would ship React's development build.
      env: { ...process.env, NODE_ENV: "production" },
    });
    if (status === 0) publish(built);
    return status === 0;
  } finally {
    fs.rmSync(built, { recursive: true, force: true });
  }
}
