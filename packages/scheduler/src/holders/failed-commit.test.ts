import { DEFAULT_LEASE_MS, DEFAULT_SETTINGS } from "@turngate/contracts";
import { expect, it } from "vitest";
import { Scheduler } from "../scheduler.ts";
import { Presence } from "../state/presence.ts";

const at = (nowMs) => ({ nowMs, asleepMs: 0, wallMs: nowMs });

/** A started ticket whose holder knows of it, after a batch that was never stored. */
function afterLosing(batch) {
  const presence = new Presence("here");
  const load = (turns) => {
    const scheduler = new Scheduler({
      stored: { turns, entries: [] },
      settings: DEFAULT_SETTINGS,
      time: at(0),
      presence,
    });
    return Object.assign(scheduler, { isPumping: true });
  };
  const first = load([]);
  const turn = first.submit({ id: "a", spec: {} });
  first.pump();
  const stored = structuredClone(first.takeStep().changes.added);
  first.told("a");
  batch(first, turn);
  first.pump();
  const scheduler = load(stored);
  return { scheduler, turn: scheduler.turns.get("a") };
}

it("does not take back a start that its holder knew of, although the next start was lost", () => {
  const { scheduler, turn } = afterLosing((first, a) => first.applyTo(a, "backoff", { retryAfterMs: 0, jitter: 0 }));
  scheduler.advance(at(DEFAULT_LEASE_MS));
  scheduler.pump();
  expect(turn.progress).toMatchObject({ outcome: "lost", attempt: 1 });
});

it("gives a suspension its whole lease, although an earlier one with its key was lost", () => {
  const { scheduler, turn } = afterLosing((first, a) => first.applyTo(a, "suspend", { leaseMs: 5000 }));
  scheduler.advance(at(6000));
  scheduler.applyTo(turn, "suspend", { leaseMs: 5000 });
  scheduler.pump();
  expect(turn.progress.state).toBe("suspended");
});
