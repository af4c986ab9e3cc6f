import { mkdtempSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { rowsOf } from "../rows.ts";
import { LogFlusher } from "./log-flusher.ts";

/** A flusher, its log, and a count of the syncs, which still reach the disk. */
async function openFlusher() {
  const folder = mkdtempSync(join(tmpdir(), "turngate-flusher-"));
  const logFile = join(folder, "store.db-wal");
  const log = await open(logFile, "w");
  const syncs = vi.spyOn(Object.getPrototypeOf(log), "datasync");
  await log.close();
  onTestFinished(() => {
    syncs.mockRestore();
    rmSync(folder, { recursive: true });
  });
  const flusher = new LogFlusher(join(folder, "store.db"));
  const commit = (times: number) => {
    for (let n = 0; n < times; n++) flusher.noteCommit(rowsOf({ added: [], updated: [], payloads: [], entries: [] }));
    return flusher.close();
  };
  return { logFile, syncs, commit };
}

it("leaves a short log alone, and syncs a long one once at a time", async () => {
  const { syncs, commit } = await openFlusher();
  await commit(10);
  expect(syncs).toHaveBeenCalledTimes(0);
  await commit(1000);
  expect(syncs).toHaveBeenCalledTimes(1);
});

it("goes on after a flush that fails", async () => {
  const { logFile, syncs, commit } = await openFlusher();
  rmSync(logFile);
  await commit(100);
  await (await open(logFile, "w")).close();
  await commit(100);
  expect(syncs).toHaveBeenCalledTimes(1);
});
