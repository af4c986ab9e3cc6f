import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));

/** Children inherit nothing else, so that no real key, provider or turngate server is within their reach. */
export const BARE_ENVIRONMENT = { PATH: process.env.PATH };

/** Runs the built `turngate serve` with these settings, in a data directory that `close` removes. */
export async function startBuiltServer(settings) {
  const dataDir = mkdtempSync(join(tmpdir(), "turngate-gateway-"));
  const config = join(dataDir, "config.json");
  writeFileSync(config, JSON.stringify(settings));
  const flags = ["--data-dir", dataDir, "--port", "0", "--durability", "process", "--config", config];
  const child = spawn(process.execPath, [CLI, "serve", ...flags], {
    env: BARE_ENVIRONMENT,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit").finally(() => rmSync(dataDir, { recursive: true, force: true }));
  await Promise.race([once(child.stdout, "data"), exited]);
  if (child.exitCode !== null) throw new Error(`turngate serve exited with ${child.exitCode}.`);
  return {
    url: JSON.parse(readFileSync(join(dataDir, "server.json"), "utf8")).url,
    token: readFileSync(join(dataDir, "operator.token"), "utf8").trim(),
    dataDir,
    async close() {
      child.kill("SIGTERM");
      await exited;
    },
  };
}
