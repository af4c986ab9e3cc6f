import { availableParallelism, totalmem } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { openMacosMemory } from "./macos.ts";
import { availablePercent, type Memory, percent, type Reading, toSample } from "./reading.ts";
import { type RunProgram, runProgram } from "./run-program.ts";
import type { Sensors } from "./sensors.ts";

/** Longer than the 200 ms for which systeminformation repeats its last load. */
const BASELINE_MS = 250;
const GLANCE_MS = 200;
const ANSWER_TIMEOUT_MS = 5000;

/** The sensors of a host with no procfs. */
export async function openPortableSensors(
  platform: NodeJS.Platform,
  run: RunProgram = runProgram,
  totalBytes: number = totalmem(),
): Promise<Sensors> {
  const system = await import("systeminformation");
  const currentLoad = bounded(() => system.currentLoad());
  const mem = bounded(() => system.mem());
  const macos = platform === "darwin" ? openMacosMemory(run, totalBytes) : undefined;
  let glancedAtMs = -Infinity;
  let lastLoad: number | undefined;

  async function readCpu(): Promise<Reading<number>> {
    const load = await currentLoad();
    if (load === null) return null;
    if (load.rawCurrentLoad + load.rawCurrentLoadIdle > 0 && Number.isFinite(load.currentLoad)) {
      lastLoad = percent(load.currentLoad, 100);
    }
    return lastLoad;
  }

  async function readMemory(): Promise<{ level?: number | null; memory: Memory | null }> {
    if (macos) return macos.read();
    const found = await mem();
    if (found === null || !(found.total > 0 && found.available >= 0)) return { memory: null };
    return { memory: { totalBytes: found.total, availableBytes: Math.min(found.total, found.available) } };
  }

  // The first answer is an average since boot.
  await currentLoad();
  await sleep(BASELINE_MS);
  return {
    async sample() {
      glancedAtMs = performance.now();
      const [cpu, { level, memory }] = await Promise.all([readCpu(), readMemory()]);
      return toSample(
        { macosLevel: level, availableMemory: availablePercent(memory), cpu },
        memory,
        availableParallelism(),
      );
    },
    async availableBytes() {
      // Each reading runs a program.
      if (performance.now() - glancedAtMs < GLANCE_MS) return undefined;
      glancedAtMs = performance.now();
      return (macos ? await macos.glance() : (await readMemory()).memory)?.availableBytes;
    },
    async close() {
      if (platform === "win32") await system.powerShellRelease();
    },
  };
}

/** Gives `null` for a call that fails or is late, and starts no second call while one hangs. */
function bounded<T>(call: () => Promise<T>): () => Promise<T | null> {
  let pending: Promise<T | null> | undefined;
  return () =>
    (pending ??= new Promise((resolve) => {
      const timer = setTimeout(resolve, ANSWER_TIMEOUT_MS, null);
      const settle = (answer: T | null): void => {
        clearTimeout(timer);
        pending = undefined;
        resolve(answer);
      };
      Promise.resolve()
        .then(call)
        .then(settle, () => settle(null));
    }));
}
