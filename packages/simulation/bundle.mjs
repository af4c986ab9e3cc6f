import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Bundles the simulation's command with the scheduler's source, and lends the file to `use`. */
export async function withBundle(plugins, use) {
  const folder = mkdtempSync(join(tmpdir(), "turngate-simulation-"));
  const outfile = join(folder, "simulate.cjs");
  const entryPoints = [fileURLToPath(new URL("src/main.ts", import.meta.url))];
  try {
    await build({ entryPoints, outfile, plugins, bundle: true, platform: "node", format: "cjs", logLevel: "silent" });
    return await use(outfile);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
