// Prints the round trip of a typical commit under load: 64 turns added, 64 started and 64 ended.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TurnRecord } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { Store, sqliteLayer } from "../index.ts";
import { changes, ended, range, waiting } from "./records.ts";

const BATCH = 64;
const COMMITS = 2000;

function started(turn: TurnRecord): TurnRecord {
  const progress = { ...turn.progress, attempt: 1, startedWallMs: Date.now(), startedAtMs: Date.now(), host: "local" };
  return { ...turn, progress: { ...progress, state: "running" } };
}

const measure = Effect.gen(function* () {
  const store = yield* Store;
  const timesMs: number[] = [];
  let queued: TurnRecord[] = [];
  let running: TurnRecord[] = [];
  for (const round of range(0, COMMITS)) {
    const finished = running.map((turn) => ended(turn, Date.now()));
    running = queued.map(started);
    queued = range(round * BATCH + 1, BATCH).map((seq) => ({
      ...waiting(seq, { threadId: `thread-${seq % 1000}` }),
      id: String(seq).padStart(26, "0"),
    }));
    const batch = changes({ added: queued, updated: [...running, ...finished], entries: [["clock", round]] });
    const beganMs = performance.now();
    yield* store.commit(batch);
    timesMs.push(performance.now() - beganMs);
  }
  const meanMs = timesMs.reduce((sum, ms) => sum + ms) / COMMITS;
  const at = (share: number): string | undefined => timesMs.sort((a, b) => a - b)[COMMITS * share]?.toFixed(2);
  return `median ${at(0.5)} ms, mean ${meanMs.toFixed(2)} ms, 99th percentile ${at(0.99)} ms`;
});

for (const durability of ["process", "full"] as const) {
  const dataDir = mkdtempSync(join(tmpdir(), "turngate-commit-time-"));
  const result = await Effect.runPromise(Effect.provide(measure, sqliteLayer({ dataDir, durability })));
  process.stdout.write(`${durability}: ${result}\n`);
  rmSync(dataDir, { recursive: true });
}
