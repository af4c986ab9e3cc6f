import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { Audit } from "./audit.mjs";
import { crashRun } from "./run.mjs";

test("no promise breaks when the server and its workers are killed under load", { timeout: 240_000 }, async (t) => {
  const directory = mkdtempSync(join(tmpdir(), "turngate-crash-"));
  t.onTestFinished(() => rmSync(directory, { recursive: true }));
  // A developer's own fleet or server must stay out of it.
  vi.stubEnv("TURNGATE_STORE", "not a database").stubEnv("TURNGATE_TOKEN", "for-another-server");
  t.onTestFinished(() => void vi.unstubAllEnvs());
  const { faults, figures } = await crashRun({ directory, kills: 8, seed: 1 });
  expect(faults).toEqual([]);
  for (const name of ["serverKills", "workerKills", "handlersKilled", "delegated", "completed"]) {
    expect(figures[name], name).toBeGreaterThan(0);
  }
});

const sent = (id) => ({ type: "sent", id, ifLost: "end", digest: "d" });
const start = (id, more = {}) => ({ type: "start", id, attempt: 1, life: "w", digest: "d", ...more });
const end = { type: "end", id: "a", attempt: 1 };
const ended = (outcome) => ({ state: "ended", outcome, attempt: 1 });

test.each([
  ["is missing", [{ type: "acknowledged", id: "a" }], undefined],
  ["ran twice", [start("a"), end, start("a"), end], ended("completed")],
  ["changed payload", [start("a", { digest: "other" }), end], ended("completed")],
  ["above the cap", [sent("b"), start("a"), start("b"), end], ended("completed")],
  ["is still running", [start("a"), end], { state: "running" }],
  ["never returned", [start("a")], ended("completed")],
  ["a worker that lived", [start("a")], ended("lost")],
])("the audit notices: %s", (fault, entries, stored) => {
  const audit = new Audit(1);
  for (const entry of [sent("a"), ...entries]) audit.take(entry);
  audit.settle("a", stored);
  expect(audit.faults).toEqual([expect.stringContaining(fault)]);
});
