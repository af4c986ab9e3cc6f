import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fakeHost } from "../../apps/cli/src/testing/fake-host.ts";
import { BARE_ENVIRONMENT, CLI } from "../gateway/built-server.mjs";

/** One built server of a fleet, with a data directory and sensors of its own. It keeps its port over restarts. */
export class Host {
  /** All that it has printed, in every life. */
  output = "";
  url = undefined;
  #child;
  #closed;
  #flags;
  #env;

  constructor(name, folder, store, env = {}) {
    this.#env = { ...BARE_ENVIRONMENT, ...env };
    this.name = name;
    this.dataDir = join(folder, "data");
    this.sensors = fakeHost(folder);
    this.#flags = ["--store", store, "--host-name", name, "--data-dir", this.dataDir, ...this.sensors.flags];
  }

  get isUp() {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  async start(...flags) {
    const port = this.url === undefined ? "0" : new URL(this.url).port;
    const command = [CLI, "serve", "--port", port, ...this.#flags, ...flags];
    this.#child = spawn(process.execPath, command, { env: this.#env, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [this.#child.stdout, this.#child.stderr]) stream.on("data", (text) => (this.output += text));
    this.#closed = once(this.#child, "close");
    await Promise.race([once(this.#child.stdout, "data"), this.#closed]);
    if (!this.isUp) throw new Error(`turngate serve exited with ${this.#child.exitCode}: ${this.output}`);
    this.url = JSON.parse(this.read("server.json")).url;
  }

  read(file) {
    return readFileSync(join(this.dataDir, file), "utf8").trim();
  }

  freeze() {
    this.#child.kill("SIGSTOP");
  }

  thaw() {
    this.#child.kill("SIGCONT");
  }

  /** Resolves with the exit code. */
  async kill(signal = "SIGKILL") {
    this.#child?.kill(signal);
    return (await this.#closed)?.[0];
  }

  /** One plain HTTP call, which is never retried and must succeed. */
  async api(method, path, body) {
    const headers = { authorization: `Bearer ${this.read("operator.token")}`, "content-type": "application/json" };
    const reply = await fetch(`${this.url}/v1${path}`, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${this.name}: ${method} ${path}: ${reply.status} ${await reply.text()}`);
    return reply.json();
  }
}
