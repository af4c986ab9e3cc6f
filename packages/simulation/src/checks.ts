import type { StoredState, TurnRecord } from "@turngate/contracts";
import type { Scheduler, Time } from "@turngate/scheduler";
import { describeState, promisedBytesOf } from "./inspect.ts";
import { isMeasured, type Peak } from "./reference/forecast.ts";
import { ROUNDING, skipsLimits } from "./reference/rules.ts";
import { type Row, UNITS, type World } from "./reference/world.ts";
import { HOST, Violation } from "./scenario.ts";

const shown = (quota: string): string => quota.replaceAll("\n", " ");

function exceededLimit(world: World, row: Row): string | undefined {
  const isStart = row.state === "waiting";
  const cap = world.given.settings.maxRunningTurns ?? Infinity;
  if (isStart && row.takesHost && world.hostSlots() >= cap) return "maxRunningTurns";
  for (const quota of row.quotas) {
    if (world.holders(quota) >= world.slots(quota)) return `the slots of ${shown(quota)}`;
    if (isStart && world.isHeldBack(quota)) return `the cooldown of ${shown(quota)}`;
    for (const unit of isStart ? UNITS : []) {
      const size = world.size(quota, unit) ?? Infinity;
      const need = unit === "requests" ? 1 : Math.min(size, row.record.spec.estimatedTokens ?? 0);
      if (world.spent(quota, unit) + need > size + ROUNDING) return `the ${unit} of ${shown(quota)}`;
    }
  }
  return undefined;
}

/** Judges each start as it happened, so that start-now, resumption and a lowered limit excuse no other start. */
export function checkStarts(before: World, started: readonly string[]): void {
  for (const id of started) {
    const row = before.rows.find((each) => each.id === id) as Row;
    const blocker = row.state === "waiting" ? before.threadBlocker(row) : undefined;
    if (blocker) throw new Violation("thread order", `${id} started in spite of ${blocker.id}`);
    const limit = skipsLimits(row) ? undefined : exceededLimit(before, row);
    if (limit) throw new Violation("hard limit", `${id} started beyond ${limit}`);
    before.run(row);
  }
}

export function checkOrder(expected: readonly string[], started: readonly string[]): void {
  if (expected.join() === started.join()) return;
  throw new Violation("reference", `[${started}] started, but the rules start [${expected}]`);
}

/** The reference begins each step from what is stored, so what a pump stores must be checked too. */
export function checkBookkeeping(expected: World, actual: World): void {
  const kept = ({ keeperId, front, tooLarge, lastStartAtMs }: World): string =>
    `slot ${keeperId}, quotas ${front?.id}@${front?.sinceMs}, memory ${tooLarge?.id}@${tooLarge?.sinceMs}, last start ${lastStartAtMs}`;
  if (kept(expected) !== kept(actual)) {
    throw new Violation("bookkeeping", `kept: ${kept(actual)}; but by the rules: ${kept(expected)}`);
  }
  checkQuotas(expected, actual);
}

export function checkQuotas(expected: World, actual: World): void {
  for (const quota of new Set([...expected.quotas.keys(), ...actual.quotas.keys()])) {
    const [byRules, found] = [expected, actual].map((world) => [
      world.cooldown(quota),
      world.quotas.get(quota)?.adaptive,
    ]);
    if (!isSame(byRules, found)) {
      throw new Violation(
        "bookkeeping",
        `${shown(quota)} has ${JSON.stringify(found)}, not ${JSON.stringify(byRules)}`,
      );
    }
    for (const unit of UNITS) {
      const [due, spent] = [expected.spent(quota, unit), actual.spent(quota, unit)];
      if (Math.abs(due - spent) <= ROUNDING) continue;
      throw new Violation("bookkeeping", `${shown(quota)} has spent ${spent} ${unit}, not ${due}`);
    }
  }
}

export function checkStandIns({ rows }: World): void {
  for (const { id, parentId, takesHost, quotas } of rows) {
    const parent = takesHost ? undefined : rows.find((row) => row.id === parentId);
    const shared = parent?.quotas.find((quota) => quotas.includes(quota));
    if (shared) throw new Violation("bookkeeping", `${parentId} keeps ${shown(shared)} from its request ${id}`);
  }
}

export function checkPromised(expected: World, scheduler: Scheduler): void {
  const [due, promised] = [expected.promisedBytes(), promisedBytesOf(scheduler)];
  if (due !== promised) throw new Violation("forecast", `${promised} bytes are promised, not ${due}`);
}

export function checkProcesses(scheduler: Scheduler): void {
  const due = [...scheduler.turns.values()].filter(isMeasured).map(({ id }) => id);
  const asked = scheduler.processesOn(HOST).map(([id]) => id);
  if (due.sort().join() !== asked.sort().join())
    throw new Violation("forecast", `[${asked}] are measured, not [${due}]`);
}

export function checkPeaks({ entries }: StoredState, peaks: readonly Peak[]): void {
  const due = peaks.map(({ profile, bytes, atMs }) => `profile ${profile} ${bytes}@${atMs}`);
  const stored = entries.flatMap(([key, value]) =>
    key.startsWith("profile\n") ? (value as number[][]).map((peak) => `${shown(key)} ${peak.join("@")}`) : [],
  );
  if (due.sort().join() === stored.sort().join()) return;
  throw new Violation("learning", `the store has [${stored}], but the rules keep [${due}]`);
}

/** A request or a blocking child is as old as its parent; any other turn is younger than all before it. */
export function checkAges({ rows }: World, submitted: readonly string[]): void {
  for (const { id, record, parentId } of rows) {
    if (!submitted.includes(id) || record.progress.orphaned) continue;
    const due = rows.find((row) => row.id === parentId)?.record.progress.age ?? record.seq;
    if (record.progress.age !== due) throw new Violation("age", `${id} has the age ${record.progress.age}, not ${due}`);
  }
}

function isOverdue({ progress }: TurnRecord, time: Time): boolean {
  return progress.attempt === 0 && (progress.expiresAtAwakeMs ?? Infinity) <= time.nowMs - time.asleepMs;
}

export function checkNoneOverdue({ turns }: StoredState, time: Time): void {
  const late = turns.find((record) => isOverdue(record, time));
  if (late) throw new Violation("deadline", `${late.id} still waits after its timeout`);
}

/** A turn ends only by a command that bears on it or on a parent, or by its own timeout. */
export function checkEnds(ended: readonly TurnRecord[], mayEnd: ReadonlySet<string>, time: Time): void {
  const hasCause = (record: TurnRecord): boolean => {
    if (record.progress.outcome === "expired") return isOverdue(record, time);
    if (mayEnd.has(record.id)) return true;
    return record.progress.outcome === "cancelled" && mayEnd.has(record.spec.parentId ?? "");
  };
  const lost = ended.find((record) => !hasCause(record));
  if (lost) throw new Violation("lost turn", `${lost.id} ended ${lost.progress.outcome} without cause`);
}

export function checkNoneLost({ turns }: StoredState, owed: ReadonlySet<string>): void {
  if (turns.length === owed.size && turns.every(({ id }) => owed.has(id))) return;
  throw new Violation("lost turn", `the store has [${turns.map(({ id }) => id)}], but was given [${[...owed]}]`);
}

/** Equal as JSON, whatever the order of keys. */
function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const [left, right] = [a as Record<string, unknown>, b as Record<string, unknown>];
  for (const key in left) if (!isSame(left[key], right[key])) return false;
  for (const key in right) if (left[key] === undefined && right[key] !== undefined) return false;
  return true;
}

export function checkReload(live: Scheduler, reloaded: Scheduler): void {
  for (const { id, progress } of live.turns.values()) {
    const stored = reloaded.turns.get(id)?.progress;
    if (isSame(progress, stored)) continue;
    throw new Violation("reload", `${id} is ${JSON.stringify(progress)}, but stored as ${JSON.stringify(stored)}`);
  }
  const [before, after] = [describeState(live), describeState(reloaded)];
  if (before.length === after.length && before.every((line, at) => line === after[at] || after.includes(line))) return;
  const only = (these: string[], those: string[]): string => shown(these.filter((l) => !those.includes(l)).join("; "));
  throw new Violation("reload", `live: ${only(before, after)}; reloaded: ${only(after, before)}`);
}
