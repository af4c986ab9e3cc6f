import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { BARE_ENVIRONMENT, CLI } from "../gateway/built-server.mjs";
import { connect } from "./lean-client.mjs";

async function launch(dataDir, flags, env) {
  const startedAt = performance.now();
  const child = fork(CLI, ["serve", "--data-dir", dataDir, "--port", "0", ...flags], {
    env: { ...BARE_ENVIRONMENT, ...env },
    execArgv: [...process.execArgv, "--expose-gc", "--import", new URL("server-probe.mjs", import.meta.url).href],
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  const log = text(child.stderr);
  const exited = once(child, "exit");
  await Promise.race([once(child.stdout, "data"), exited]);
  if (child.exitCode !== null) throw new Error(`turngate serve exited with ${child.exitCode}: ${await log}`);

  const read = (file) => readFileSync(join(dataDir, file), "utf8").trim();
  const [{ url }, token] = [JSON.parse(read("server.json")), read("operator.token")];
  const client = connect(url, token);
  const ask = async (question) => {
    child.send(question);
    return (await once(child, "message"))[0];
  };
  return {
    ...client,
    url,
    token,
    pid: child.pid,
    ask,
    startMs: performance.now() - startedAt,
    /** Collects garbage first, so it changes the resident size. */
    liveHeapBytes: () => ask("heap"),
    async cpuMs() {
      const { user, system } = await ask("cpu");
      return (user + system) / 1000;
    },
    async stop(signal) {
      client.disconnect();
      child.kill(signal);
      await exited;
    },
  };
}

/** Runs the built `turngate serve` in a data directory that `fill` may write first, and that `close` removes. */
export async function startServer(flags, env = {}, fill = async () => {}) {
  const dataDir = mkdtempSync(join(tmpdir(), "turngate-bench-"));
  const server = {
    dataDir,
    async crashAndRestart() {
      await server.stop("SIGKILL");
      Object.assign(server, await launch(dataDir, flags, env));
    },
    async close() {
      await server.stop?.("SIGTERM");
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
  try {
    await fill(dataDir);
    return Object.assign(server, await launch(dataDir, flags, env));
  } catch (error) {
    await server.close();
    throw error;
  }
}

export async function withServer(flags, measure) {
  const server = await startServer(flags);
  try {
    return await measure(server);
  } finally {
    await server.close();
  }
}
