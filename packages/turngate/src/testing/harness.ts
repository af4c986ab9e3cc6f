import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startServer } from "@turngate/server";
import { describe, expect, onTestFinished } from "vitest";
import { connectGate, type Gate, openGate, type RunningTurn, type RunOptions, type SettingsPatch } from "../index.ts";

// Vitest runs these hooks last first, so a gate closes before its server, and a server before its directory goes.

export function tempDir(): string {
  const dir = mkdtempSync(join(tmpdir(), "turngate-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export async function serve(dataDir: string, settings?: SettingsPatch) {
  const server = await startServer({ dataDir, port: 0, settings });
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= server.close());
  onTestFinished(close);
  return { url: server.url, close };
}

export async function closing(opening: Promise<Gate>): Promise<Gate> {
  const gate = await opening;
  onTestFinished(() => gate.close());
  return gate;
}

type Open = (settings?: SettingsPatch, dataDir?: string) => Promise<Gate>;

/** Closes the gate and its service, and opens both again. */
type Restart = (gate: Gate, dataDir: string) => Promise<Gate>;

const servers = new WeakMap<Gate, { close(): Promise<void> }>();

const gates: Record<string, Open> = {
  embedded: (settings, dataDir = tempDir()) => closing(openGate({ dataDir, settings })),
  remote: async (settings, dataDir = tempDir()) => {
    const server = await serve(dataDir, settings);
    const gate = await closing(connectGate({ dataDir }));
    servers.set(gate, server);
    return gate;
  },
};

export function describeBothGates(topic: string, suite: (open: Open, restart: Restart) => void): void {
  for (const [kind, open] of Object.entries(gates)) {
    const restart: Restart = async (gate, dataDir) => {
      await gate.close();
      await servers.get(gate)?.close();
      return open(undefined, dataDir);
    };
    describe(`${topic}, ${kind}`, () => suite(open, restart));
  }
}

export function deferred<Value = void>() {
  let resolve!: (value: Value) => void;
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** A run whose work lasts until `finish` is called. */
export function begin(gate: Gate, options: RunOptions = {}) {
  const started = deferred<RunningTurn>();
  const over = deferred();
  const done = gate.run(options, (turn) => {
    started.resolve(turn);
    return over.promise;
  });
  // A test may look at the rejection only later.
  done.catch(() => undefined);
  const finish = () => {
    over.resolve();
    return done;
  };
  onTestFinished(() => over.resolve());
  return { started: started.promise, done, finish };
}

export async function untilWaiting(gate: Gate, count: number): Promise<void> {
  await expect.poll(async () => (await gate.status()).waiting).toBe(count);
}

/** Rejects with the signal's reason. */
export function untilAborted(signal: AbortSignal): Promise<never> {
  return new Promise((_resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
