import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Turn, TurnSpec } from "@turngate/contracts";
import { CLI } from "../../../../tooling/layout.mjs";

const TOTAL_KIB = 16_000_000;

export type Role = "operator" | "client";

/** The built `turngate serve`, with a scratch data directory and sensor files that a test can rewrite. */
export class TestServer {
  readonly dir = mkdtempSync(join(tmpdir(), "turngate-web-"));
  readonly dataDir = join(this.dir, "data");
  readonly procfs = join(this.dir, "proc");
  url = "";
  #process: ChildProcess | undefined;

  constructor() {
    this.#write("cgroup/cgroup.controllers", "memory\n");
    this.#write("cgroup/memory.max", "max\n");
    this.#write("cgroup/memory.high", "max\n");
    this.#write("cgroup/memory.current", "0\n");
    this.#write("cgroup/memory.stat", "inactive_file 0\n");
    this.setHost({});
  }

  /** The server must never see half a file. */
  #write(name: string, content: string) {
    const path = join(this.dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, content);
    renameSync(`${path}.new`, path);
  }

  /** Each reading is a percentage, and calm unless given. `{ memoryFull: 50 }` is severe. */
  setHost({ memorySome = 0, memoryFull = 0, ioFull = 0, availableMemory = 80 }) {
    const line = (kind: string, value: number) => `${kind} avg10=${value.toFixed(2)} avg60=0.00 avg300=0.00 total=1\n`;
    this.#write("proc/pressure/memory", line("some", memorySome) + line("full", memoryFull));
    this.#write("proc/pressure/io", line("some", ioFull) + line("full", ioFull));
    this.#write("cgroup/memory.pressure", line("some", 0) + line("full", 0));
    const available = Math.round((TOTAL_KIB * availableMemory) / 100);
    this.#write("proc/meminfo", `MemTotal: ${TOTAL_KIB} kB\nMemFree: 1000 kB\nMemAvailable: ${available} kB\n`);
  }

  /** Gives the host two cores, each of which has been busy and idle for so many ticks in all. */
  setCpuTicks(busy: number, idle: number) {
    this.#write("proc/stat", `cpu0 ${busy} 0 0 ${idle}\ncpu1 ${busy} 0 0 ${idle}\n`);
  }

  /** After the first time, it takes the same port again. */
  async start(...flags: string[]) {
    const port = this.url === "" ? "0" : new URL(this.url).port;
    const place = ["--data-dir", this.dataDir, "--procfs", this.procfs, "--cgroup", join(this.dir, "cgroup")];
    const child = spawn(
      process.execPath,
      [CLI, "serve", "--port", port, "--durability", "process", ...place, ...flags],
      {
        env: { PATH: process.env.PATH, HOME: this.dir },
      },
    );
    this.#process = child;
    // A test runner that is killed runs no cleanup, but its end closes this pipe.
    const reaper = spawn("/bin/sh", ["-c", 'read -r _ || kill -s KILL "$0"', String(child.pid)], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    child.on("exit", () => reaper.kill("SIGKILL"));
    this.url = await new Promise<string>((resolve, reject) => {
      let output = "";
      const read = (chunk: Buffer) => {
        output += chunk;
        const url = /listening on (http:\S+)\n/.exec(output)?.[1];
        if (url !== undefined) resolve(url);
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child.on("close", () => reject(new Error(`turngate serve ended:\n${output}`)));
    });
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    const child = this.#process;
    if (child?.kill(signal)) await once(child, "exit");
  }

  signal(signal: NodeJS.Signals) {
    this.#process?.kill(signal);
  }

  async restart(signal?: NodeJS.Signals) {
    await this.stop(signal);
    await this.start();
  }

  token(role: Role = "operator") {
    return readFileSync(join(this.dataDir, `${role}.token`), "utf8").trim();
  }

  /** Calls as the operator, and throws on a refusal. */
  async api<Reply = Turn>(method: string, path: string, body?: unknown): Promise<Reply> {
    const reply = await fetch(this.url + path, {
      method,
      // A kept connection would not outlive a restart.
      headers: { authorization: `Bearer ${this.token()}`, connection: "close" },
      ...(body === undefined ? {} : { body: JSON.stringify(body) }),
    });
    if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
    return (await reply.json()) as Reply;
  }

  /** Submits `count` turns alike over kept connections, which cost far less than those of `api`. */
  async submitMany(count: number, spec: TurnSpec) {
    const agent = new Agent({ keepAlive: true });
    const options = { method: "POST", agent, headers: { authorization: `Bearer ${this.token()}` } };
    let left = count;
    const lane = async () => {
      while (left-- > 0) {
        const [reply] = await once(request(`${this.url}/v1/turns`, options).end(JSON.stringify(spec)), "response");
        const body = await text(reply);
        if (reply.statusCode !== 201) throw new Error(`POST /v1/turns: ${body}`);
      }
    };
    await Promise.all(Array.from({ length: 64 }, lane)).finally(() => agent.destroy());
  }

  async signInLink() {
    return (await this.api<{ url: string }>("POST", "/v1/sign-in-links")).url;
  }

  async close() {
    await this.stop("SIGKILL");
    rmSync(this.dir, { recursive: true, force: true });
  }
}
