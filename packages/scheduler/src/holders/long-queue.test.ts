import { DEFAULT_LEASE_MS, DEFAULT_SETTINGS } from "@turngate/contracts";
import { expect, it } from "vitest";
import { Scheduler } from "../scheduler.ts";
import { Presence } from "../state/presence.ts";

/** How often the work offered to pause, and its result. */
function counted(slices) {
  for (let pauses = 0; ; pauses++) {
    const { done, value } = slices.next();
    if (done) return { pauses, value };
  }
}

it("goes through a worker's queue in slices, and only when an instance changes where its turns can run", () => {
  const turns = Array.from({ length: 3000 }, (_, index) => ({
    seq: index + 1,
    id: `t${index}`,
    spec: { worker: "w", host: index === 0 ? "there" : undefined },
    progress: { state: "waiting", age: index + 1, attempt: 0, submittedWallMs: 0 },
  }));
  const { pauses, value: scheduler } = counted(
    Scheduler.load({
      stored: { turns, entries: [] },
      settings: DEFAULT_SETTINGS,
      time: { nowMs: 0, asleepMs: 0, wallMs: 0 },
      presence: new Presence("here", true),
    }),
  );
  expect(pauses).toBe(6);
  const attach = (instance, host) =>
    counted(scheduler.applyInSlices("attach", { worker: "w", session: instance, instance, host }));
  const detach = ({ value }) => counted(scheduler.applyInSlices("detach", value.instance)).pauses;
  const away = () => scheduler.depths().find(({ reason }) => reason === "holder_away")?.count ?? 0;

  const [first, second] = [attach("a", "here"), attach("b", "here")];
  expect([first.pauses, second.pauses, away()]).toEqual([3, 0, 1]);
  const third = attach("c", "there");
  expect(away()).toBe(0);
  expect([detach(first), detach(third), away()]).toEqual([0, 3, 1]);
  expect([detach(second), away()]).toEqual([3, 3000]);

  attach("d", "here");
  expect([counted(scheduler.applyInSlices("drainWorker", { worker: "w", session: "d" })).pauses, away()]).toEqual([
    3, 3000,
  ]);
  attach("e", "here");
  scheduler.isPumping = true;
  scheduler.advance({ nowMs: 2 * DEFAULT_LEASE_MS, asleepMs: 0, wallMs: 0 });
  expect([counted(scheduler.pumpInSlices()).pauses >= 3, away()]).toEqual([true, 3000]);
});

function withWaiting(count, specOf, progress = {}) {
  const turns = Array.from({ length: count }, (_, index) => ({
    seq: index + 1,
    id: `t${index}`,
    spec: specOf(index),
    progress: { state: "waiting", age: index + 1, attempt: 0, submittedWallMs: 0, ...progress },
  }));
  return new Scheduler({
    stored: { turns, entries: [] },
    settings: DEFAULT_SETTINGS,
    time: { nowMs: 0, asleepMs: 0, wallMs: 0 },
    presence: new Presence("here", false),
  });
}

it.each(["holdThread", "cancelThread"])("%s goes through a long thread in slices", (name) => {
  const scheduler = withWaiting(3000, () => ({ threadId: "one" }));
  expect(counted(scheduler.applyInSlices(name, { threadId: "one" }))).toEqual({ pauses: 3, value: 3000 });
});

it("a change of settings goes through many lanes and quotas in slices", () => {
  const scheduler = withWaiting(3000, (index) => ({ pools: [`p${index}`] }));
  const { pauses } = counted(scheduler.applyInSlices("configure", { ...DEFAULT_SETTINGS, paused: true }));
  expect(pauses).toBe(12);
  expect(scheduler.view(scheduler.turns.get("t2999")).waitingOn.reason).toBe("paused");
});

it("turns that are all due at once expire in slices", () => {
  const scheduler = withWaiting(3000, () => ({}), { expiresAtAwakeMs: 5 });
  scheduler.isPumping = true;
  expect(counted(scheduler.advanceInSlices({ nowMs: 10, asleepMs: 0, wallMs: 10 })).pauses).toBe(3);
  expect(scheduler.turns.size).toBe(0);
});
