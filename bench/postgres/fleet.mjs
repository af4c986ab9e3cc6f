import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { BARE_ENVIRONMENT, CLI } from "../../trials/gateway/built-server.mjs";

const CALL_TIMEOUT_MS = 60_000;

function poster(url, token, agent) {
  const { hostname, port } = new URL(url);
  const headers = { authorization: `Bearer ${token}`, prefer: "wait=30" };
  return (path, body) =>
    new Promise((resolve, reject) => {
      const outgoing = request({ method: "POST", hostname, port, path, headers, agent }, (reply) => {
        let json = "";
        reply.on("data", (chunk) => (json += chunk)).on("error", reject);
        reply.on("end", () => (reply.statusCode < 300 ? resolve(JSON.parse(json)) : reject(new Error(json))));
      });
      outgoing.on("timeout", () => outgoing.destroy(new Error(`No answer to ${path}`))).on("error", reject);
      outgoing.end(JSON.stringify(body));
    });
}

/** Runs the built `turngate serve` as one host of a fleet. The first on a database leads. */
export async function startMember(store, name, cap) {
  const dataDir = mkdtempSync(join(tmpdir(), "turngate-bench-"));
  const flags = ["--data-dir", dataDir, "--port", "0", "--host-name", name, "--max-running", String(cap)];
  const child = fork(CLI, ["serve", ...flags], {
    env: { ...BARE_ENVIRONMENT, TURNGATE_STORE: store },
    execArgv: [...process.execArgv, "--import", new URL("cpu-probe.mjs", import.meta.url).href],
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  const log = text(child.stderr);
  const exited = once(child, "exit").finally(() => rmSync(dataDir, { recursive: true, force: true }));
  await Promise.race([once(child.stdout, "data"), exited]);
  if (child.exitCode !== null) throw new Error(`turngate serve exited with ${child.exitCode}: ${await log}`);

  const read = (file) => readFileSync(join(dataDir, file), "utf8").trim();
  const agent = new Agent({ keepAlive: true, timeout: CALL_TIMEOUT_MS });
  const post = poster(JSON.parse(read("server.json")).url, read("client.token"), agent);
  return {
    async runTurn(threadId) {
      let turn = await post("/v1/turns", { threadId });
      while (turn.state === "waiting") turn = await post(`/v1/turns/${turn.id}/wait`, {});
      if (turn.state !== "running") throw new Error(`A turn was ${turn.state} when it should have started.`);
      await post(`/v1/turns/${turn.id}/finish`, {});
    },
    async cpuMs() {
      child.send("cpu");
      const [{ user, system }] = await once(child, "message");
      return (user + system) / 1000;
    },
    async close() {
      agent.destroy();
      child.kill("SIGTERM");
      await exited;
    },
  };
}
