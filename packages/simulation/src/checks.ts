import type { Turn, TurnRecord } from "@turngate/contracts";
import type { Scheduler, Time } from "@turngate/scheduler";
import { describeState } from "./inspect.ts";
import { timeoutOf } from "./model/clocks.ts";
import { Ledger, UNITS } from "./model/ledger.ts";
import { firstTermMs, needsHost } from "./model/passes.ts";
import { isPaused, lackAt, NOBODY, ROUNDING, withRoom } from "./model/room.ts";
import { isSameFlow, quotasOf, type Row, startedOn, threadBlocker, toolsAbove } from "./model/rows.ts";
import { isUnknown, TOTAL_BYTES } from "./model/sensing.ts";
import { type Host, hostsOf, isInLine, lineOf, RESOURCES, type World } from "./model/world.ts";
import { Violation } from "./scenario.ts";
import type { ModelStore } from "./store.ts";

// No check covers these:
// - what the forecast learns, how large a reserve is enough, or a parent that never ends while the forecast is on;
// - the general `maxWaiting`, embedded tickets, repeated submits, or a host that is forgotten;
// - holders that wait for a request which is itself suspended, or whether a wait is charged to the right reason;
// - shares of memory, CPU and pacing, or among more than four tenants;
// - one sensor failing while others work, changed thresholds, or hosts without Linux's pressure files.

/** Judges one start or resumption, just before it happens. */
export function checkStart(world: World, line: readonly Row[], row: Row, host: Host | undefined): void {
  const blocker = row.isWaiting ? threadBlocker(world.rows, row) : undefined;
  if (blocker) throw new Violation("thread order", `${row.id} started in spite of ${blocker.id}`);
  if (!line.includes(row) || isPaused(world, row) || (host && !hostsOf(world, row).includes(host))) {
    throw new Violation("hard limit", `${row.id} started although it had a reason of its own to wait`);
  }
  const ahead = line.slice(0, line.indexOf(row));
  for (const scope of host ? [...row.quotas, host] : row.quotas) {
    if (!lackAt(world, row, ahead, scope)) continue;
    const [hard, name] = [lackAt(world, row, NOBODY, scope), typeof scope === "string" ? scope : scope.name];
    if (hard) throw new Violation("hard limit", `${row.id} started in spite of the ${hard} of ${name}`);
    throw new Violation("order", `${row.id} took room on ${name} that was kept for a turn ahead`);
  }
  // Any of its limits may have given the start to its priority and tenant, and so to their first turn that needs that limit.
  const isShared = line.some((each) => !isSameFlow(each, row));
  const needsAll = (other: Row): boolean =>
    row.quotas.every((quota) => other.quotas.includes(quota)) &&
    (!host ||
      !needsHost(row) ||
      (needsHost(other) && other.isTool === row.isTool && hostsOf(world, other).includes(host)));
  for (const better of withRoom(world, ahead)) {
    const isOwed = isSameFlow(better, row) && !better.progress.startNow && needsAll(better);
    if (!isShared || isOwed || better.isResuming || better.progress.overdue)
      throw new Violation("order", `${row.id} started, but ${better.id} is ahead and had room`);
  }
}

const END_CODES = {
  completed: [undefined],
  failed: ["error", "attempts_exhausted", "stopped", "forced", "deadlock"],
  cancelled: ["removed", "stopped", "forced", "parent_ended", "deadlock"],
  expired: ["wait_timeout"],
  lost: ["holder_lost"],
};

/** A turn that did not complete says why, and one that timed out has failed for that reason. */
export function checkEndReason({ progress }: TurnRecord, { id, outcome, endReason }: Turn): void {
  const timeout = timeoutOf(progress);
  const codes: unknown[] = timeout ? [outcome === "failed" && timeout] : outcome ? END_CODES[outcome] : [];
  if (!codes.includes(endReason?.code) || endReason?.message === "")
    throw new Violation("end reason", `${id} ended ${outcome} with ${JSON.stringify(endReason)}`);
}

export const isExpired = ({ progress }: TurnRecord, time: Time): boolean =>
  progress.attempt === 0 && (progress.expiresAtAwakeMs ?? Infinity) <= time.nowMs - time.asleepMs;

/** Nothing is left that should have started, expired or lapsed by `time`. */
export function checkNothingDue(check: "idle" | "deadline", world: World, time: Time): void {
  const fail = (row: Row | undefined, what: string): void => {
    if (row) throw new Violation(check, `${row.id} ${what} at ${time.nowMs} ms`);
  };
  const keepsTooLong = ({ progress: { reservation } }: Row): boolean =>
    !!reservation?.scopes.length && reservation.untilMs <= time.nowMs;
  fail(withRoom(world, lineOf(world)).next().value, "could start");
  fail(
    world.rows.find((row) => isExpired(row, time)),
    "waits after its timeout",
  );
  fail(world.rows.find(keepsTooLong), "keeps room after its term");
}

/** Room is kept only for an overdue turn in line and for a set term, and its quotas only once it has room on a host. */
export function checkReservations(world: World, before: readonly Row[]): void {
  for (const row of world.rows) {
    const { scopes = [], untilMs = 0, lapses = 0 } = row.progress.reservation ?? {};
    if (scopes.length === 0) continue;
    const fail = (problem: string): never => {
      throw new Violation("reservation", `${row.id} keeps ${scopes} until ${untilMs} ms, but ${problem}`);
    };
    const { ledger } = world;
    if (!isInLine(world, row) || isPaused(world, row)) fail("is not in line");
    if (row.isWaiting && row.quotas.some((quota) => ledger.isCooling(quota))) fail("waits out a cooldown");
    const was = before.find(({ id }) => id === row.id)?.progress.reservation;
    const needsTokens = row.quotas.some((quota) => ledger.size(quota, "tokens"));
    const termMs = Math.max(needsTokens ? 120_000 : 0, firstTermMs(world)) * 2 ** lapses;
    if (untilMs !== was?.untilMs && untilMs !== ledger.nowMs + termMs) fail(`its term is ${termMs} ms`);
    for (const key of scopes.filter((each) => !was?.scopes.includes(each))) {
      const hosts = hostsOf(world, row);
      if (!row.progress.overdue) fail("is not overdue");
      if (!row.quotas.includes(key) && !hosts.some((host) => host.key === key)) fail(`does not need ${key}`);
      if (row.quotas.includes(key) && row.isWaiting && hosts.every((host) => lackAt(world, row, NOBODY, host)))
        fail("has no room on a host");
    }
  }
}

export function checkLedger({ ledger, settings, rows }: World, store: ModelStore): void {
  const stored = new Ledger(store.entries, settings, ledger.nowMs);
  for (const quota of new Set([...ledger.quotas.keys(), ...stored.quotas.keys()])) {
    const [due, found] = [ledger, stored].map((each) => [each.cooldown(quota), each.quotas.get(quota)?.adaptive]);
    if (!isSame(due, found)) {
      throw new Violation("ledger", `${quota} has ${JSON.stringify(found)}, not ${JSON.stringify(due)}`);
    }
    for (const unit of UNITS) {
      const [owed, spent] = [ledger.spent(quota, unit), stored.spent(quota, unit)];
      if (Math.abs(owed - spent) > ROUNDING)
        throw new Violation("ledger", `${quota} spent ${spent} ${unit}, not ${owed}`);
    }
  }
  for (const { id, parent, takesHost, quotas } of rows) {
    const shared = takesHost ? undefined : parent?.quotas.find((quota) => quotas.includes(quota));
    if (shared) throw new Violation("ledger", `${parent?.id} keeps ${shared} from its request ${id}`);
  }
}

/** A tool skips the host's limits only inside another, and a quota only while its parent or a tool above has that. */
export function checkNesting({ rows }: World): void {
  for (const row of rows.filter(({ isTool }) => isTool)) {
    const { id, parent, progress } = row;
    const above = toolsAbove(parent);
    if (above.length > 0 !== !!progress.nested)
      throw new Violation("hard limit", `${id} is inside ${above.length} tools, but nested is ${progress.nested}`);
    const named = ({ spec, progress }: Row): string[] => quotasOf(progress.route ?? spec, spec.pools);
    const family = [...above, ...(parent ? [parent] : [])].flatMap(named);
    const skipped = row.isWaiting && named(row).find((quota) => !row.quotas.includes(quota) && !family.includes(quota));
    if (skipped) throw new Violation("hard limit", `${id} would start without ${skipped}, which nothing above it has`);
  }
}

/** A declared size is believed. A host promises no more than its turns expect, and all of it until it samples them. */
export function checkForecast({ hosts, rows, forecast, settings }: World): void {
  for (const { name, reportedAtMs, sensed } of settings.paceByHostLoad ? hosts : []) {
    for (const resource of RESOURCES) {
      const fail = (what: string, figures: unknown): never => {
        throw new Violation("forecast", `${what} has the ${resource} figures ${JSON.stringify(figures)}`);
      };
      let [allPromised, allUsed] = [0, 0];
      for (const { id, spec, progress } of startedOn(rows, name)) {
        const figures = forecast.of(name, resource, id);
        const { expected, promised, used } = figures;
        const declared =
          resource === "memory"
            ? spec.memoryBytes
            : spec.cpuCores && Math.min(spec.cpuCores, sensed?.reading.cores ?? Infinity);
        const least = reportedAtMs < (progress.startedAtMs ?? 0) ? expected : 0;
        if (expected !== (declared ?? expected) || !(promised >= least && promised <= expected)) fail(id, figures);
        allPromised += promised;
        allUsed += used ?? 0;
      }
      const room = forecast.roomFor(name, resource);
      const { availableBytes, cores } = sensed?.reading ?? {};
      const supply =
        resource === "cpu" ? cores && cores + 0.25 - allUsed : sensed && isUnknown(sensed) ? undefined : availableBytes;
      if (room === undefined && supply === undefined) continue;
      const floor = resource === "cpu" ? 0 : (settings.memory.floorBytes ?? Math.round(TOTAL_BYTES / 10));
      const { reserve = -1, forTools = -1, spare = 0 } = room ?? {};
      const due = (supply ?? Number.NaN) - allPromised - Math.max(floor, reserve) - forTools;
      if (!(reserve >= 0 && forTools >= 0 && Math.abs(spare - due) < 0.001)) fail(name, room);
    }
  }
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
  // It starts nothing, since it is not pumping, but works out what the drains wait for.
  reloaded.pump();
  const [before, after] = [describeState(live), describeState(reloaded)];
  if (before.length === after.length && before.every((line, at) => line === after[at] || after.includes(line))) return;
  const only = (these: string[], those: string[]): string => these.filter((line) => !those.includes(line)).join("; ");
  throw new Violation("reload", `live: ${only(before, after)}; reloaded: ${only(after, before)}`);
}
