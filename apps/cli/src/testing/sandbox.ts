import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Status, Turn } from "@turngate/contracts";
import { test as base, vi } from "vitest";
import { CLI } from "../../../../tooling/layout.mjs";

export { CLI };

export const until = <T>(check: () => T | Promise<T>) => vi.waitUntil(check, { timeout: 60_000, interval: 25 });

/** A folder, a data directory in it, and the real processes that one test starts there. */
class Sandbox {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), "turngate-cli-")));
  readonly dataDir = join(this.dir, "data");
  readonly #cleanups: (() => Promise<unknown>)[] = [];
  #closed = false;

  /** Each process leads a group of its own, as a shell's job does. */
  spawn(file: string, args: string[], env: NodeJS.ProcessEnv = {}) {
    // The body of a test that has timed out goes on running.
    if (this.#closed) throw new Error("The test is over.");
    const child = spawn(file, args, {
      cwd: this.dir,
      detached: true,
      env: { PATH: process.env.PATH, HOME: this.dir, TURNGATE_DATA_DIR: this.dataDir, ...env },
    });
    // A test runner that is killed runs no cleanup, but its end closes this pipe.
    const reaper = spawn("/bin/sh", ["-c", 'read -r _ || kill -s KILL -- "-$0"', String(child.pid)], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    child.on("close", () => reaper.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    let closed = false;
    const done = new Promise<typeof output & { code: number | null; signal: string | null }>((resolve) => {
      child.on("close", (code, signal) => {
        closed = true;
        resolve({ code, signal, ...output });
      });
    });
    const signalGroup = (signal: NodeJS.Signals) => process.kill(-(child.pid as number), signal);
    this.#cleanups.push(async () => {
      try {
        if (!closed) signalGroup("SIGKILL");
      } catch {
        // It ended a moment ago.
      }
      await done;
    });
    const prints = (text: string) =>
      until(() => {
        if ((output.stdout + output.stderr).includes(text)) return true;
        if (closed) throw new Error(`Ended without printing "${text}":\n${output.stdout}${output.stderr}`);
        return false;
      });
    return { child, output, done, signalGroup, prints };
  }

  start(args: string[], env?: NodeJS.ProcessEnv) {
    return this.spawn(process.execPath, [CLI, ...args], env);
  }

  cli(...args: string[]) {
    return this.start(args).done;
  }

  async serve(...flags: string[]) {
    const server = this.start(["serve", "--port", "0", "--durability", "process", ...flags]);
    await server.prints("Controls:");
    return server;
  }

  get url(): string {
    return JSON.parse(this.read("data/server.json")).url;
  }

  async api<Reply = Turn>(method: string, path: string, body?: unknown): Promise<Reply> {
    const reply = await fetch(new URL(path, this.url), {
      method,
      headers: {
        authorization: `Bearer ${this.read("data/operator.token").trim()}`,
        "content-type": "application/json",
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
    return (await reply.json()) as Reply;
  }

  status() {
    return this.api<Status>("GET", "/v1/status");
  }

  async turns() {
    return (await this.api<{ turns: Turn[] }>("GET", "/v1/turns")).turns;
  }

  turn(label: string) {
    return until(async () => (await this.turns()).find((turn) => turn.label === label));
  }

  /** Queues a `run` whose command says that it has started, and exits with `code` once released. */
  async job(label: string, { code = 0, flags = [] as string[] } = {}) {
    const script = `echo ${label} >> started; echo out-${label}; read -r _; exit ${code}`;
    const run = this.start(["run", "--label", label, ...flags, "--", "sh", "-c", script]);
    const { id } = await this.turn(label);
    return {
      ...run,
      id,
      running: () => run.prints(`out-${label}`),
      release: () => {
        run.child.stdin.end("\n");
        return run.done;
      },
    };
  }

  /** The jobs that have started, in order. */
  started() {
    return existsSync(join(this.dir, "started")) ? this.read("started").trim().split("\n") : [];
  }

  read(name: string) {
    return readFileSync(join(this.dir, name), "utf8");
  }

  write(name: string, content: string | Uint8Array) {
    writeFileSync(join(this.dir, name), content);
    return join(this.dir, name);
  }

  /** A detached server is in no group that the test leads. Its arguments tell it from a process that took its pid. */
  #endDetachedServer() {
    try {
      rmSync(join(this.dataDir, "server.wanted"), { force: true });
      const pid = Number(this.read("data/turngate.pid"));
      if (readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(this.dataDir)) process.kill(pid, "SIGKILL");
    } catch {
      // There is none.
    }
  }

  async close() {
    this.#closed = true;
    await Promise.all(this.#cleanups.map((cleanup) => cleanup()));
    this.#endDetachedServer();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

export const test = base.extend<{ box: Sandbox }>({
  // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  box: async ({}, use) => {
    const box = new Sandbox();
    await use(box);
    await box.close();
  },
});
