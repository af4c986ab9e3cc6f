import { DEFAULT_LEASE_MS, DEFAULT_SETTINGS } from "@turngate/contracts";
import { Presence, Scheduler } from "@turngate/scheduler";
import { expect, it } from "vitest";
import { waiting, withProgress } from "../../store/src/testing/records.ts";
import { Upgrade } from "../../store/src/upgrade.ts";

it.each([
  ["agent-0123456789ab", "running"],
  ["a-program", "waiting"],
])("after the upgrade, behind 0.2's %s, whose process lives, the next turn is %s", (id, expected) => {
  const started = { state: "running", attempt: 1, host: "here", process: { pid: 7, startTime: "1" }, startedAtMs: 0 };
  const old = { ...withProgress(waiting(1, { payloadDigest: "d" }), started), id };
  const columns = { id: JSON.stringify(id), spec: JSON.stringify(old.spec), progress: JSON.stringify(old.progress) };
  const [row] = new Upgrade([]).turns([{ seq: old.seq, ...columns }]);
  const turn = { ...old, progress: row ? JSON.parse(row.progress) : old.progress };
  const at = (nowMs) => ({ nowMs, asleepMs: 0, wallMs: nowMs });
  const stored = { turns: [turn, waiting(2)], entries: [] };
  const settings = { ...DEFAULT_SETTINGS, maxRunningTurns: 1 };
  const scheduler = new Scheduler({ stored, settings, time: at(0), presence: new Presence("here") });
  scheduler.isPumping = true;
  scheduler.countWait("turn-2", 1);
  scheduler.advance(at(DEFAULT_LEASE_MS + 1));
  scheduler.pump();
  expect(scheduler.turns.get("turn-2").progress.state).toBe(expected);
});
