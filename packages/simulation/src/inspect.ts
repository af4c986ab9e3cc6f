import { CPU, forecastOf, type LiveTurn, MEMORY, Presence, type Scheduler } from "@turngate/scheduler";
import type { Forecast, Resource } from "./model/world.ts";

// The only place that looks inside the scheduler.
// biome-ignore lint/complexity/useLiteralKeys: the field is private
const stateOf = (scheduler: Scheduler): Scheduler["state"] => scheduler["state"];

const idsOf = (turns: readonly LiveTurn[]): string[] => turns.map(({ id }) => id);

export const hasLearnedLimit = (scheduler: Scheduler, quota: string): boolean =>
  stateOf(scheduler).quotas.get(quota)?.record.adaptive !== undefined;

export function figuresOf(scheduler: Scheduler): Forecast {
  const state = stateOf(scheduler);
  const on = (host: string, resource: Resource): ReturnType<typeof forecastOf> =>
    forecastOf(state, state.host(host), resource === "cpu" ? CPU : MEMORY);
  return {
    of: (host, resource, id) => on(host, resource).of(state.turns.get(id) as LiveTurn),
    roomFor: (host, resource, id) => on(host, resource).roomFor(state.turns.get(id ?? "")),
    // biome-ignore lint/complexity/useLiteralKeys: the field is private
    explainedPercent: (host) => Math.max(...state.host(host).monitor["explained"]),
    isLight: (profile) => scheduler.profiles().some(({ name, weight }) => name === profile && weight === "light"),
  };
}

/**
 * Whether a turn that a draining worker waits for has a reservation. A reloaded scheduler cannot be compared with such a
 * one: loading ends every drain, and so releases that reservation.
 */
export const keepsRoomForDrain = (scheduler: Scheduler): boolean =>
  [...stateOf(scheduler).awaitedByDrains].some(({ progress }) => progress.reservation?.scopes.length);

/** The same hosts and workers, for a second scheduler. Loading would detach the workers, so the copy refuses to. */
export function copyOfPresence(scheduler: Scheduler): Presence {
  const { localHost, isFleet, monitors, workers } = stateOf(scheduler).presence;
  const kept = Object.assign(new Map(workers), { clear() {} });
  return Object.assign(new Presence(localHost, isFleet), { monitors: new Map(monitors), workers: kept });
}

/**
 * A scheduler's state as lines that are equal for equal states, whatever order things happened in.
 * Estimated starts are left out, since they rest on durations that are not stored. So are positions among several
 * priorities or tenants, which rest on the starts that each limit has counted.
 */
export function describeState(scheduler: Scheduler): string[] {
  const { storedNextSeq, hosts, quotas, counts, boundedWaiting, profiles, unreported, ...timers } = stateOf(scheduler);
  const lines = [
    `queue ${storedNextSeq} ${counts.running} ${counts.suspended} ${counts.waiting} ${boundedWaiting} ${unreported}`,
    `next ${timers.fadingProfiles.nextAtMs} ${timers.reservations.nextAtMs} ${timers.waitTimeouts.nextAtMs}`,
  ];
  for (const [name, samples] of profiles) lines.push(`profile ${name} ${samples}`);
  for (const host of hosts.values()) {
    const { label, record, holders, tools, lenders, reservers, started } = host;
    if (started.size === 0 && (record.lastStartAtMs ?? record.lastPromptAtMs) === undefined) continue;
    lines.push(`${label} ${record.lastStartAtMs} ${record.lastPromptAtMs} ${idsOf(reservers)}`);
    lines.push(`${label} ${holders.size} ${host.general.holders.size} ${tools.holders.size} ${lenders.size}`);
    for (const resource of [MEMORY, CPU]) {
      const forecast = forecastOf(stateOf(scheduler), host, resource);
      // Sums differ in their last digits with the order of their terms.
      const figures = [forecast.promised, forecast.roomFor()?.spare ?? 0].map((each) => Math.round(each * 100 + 0.123));
      lines.push(`${label} ${resource.name} ${figures}`);
    }
  }
  for (const { key, holders, users, waiting, maxConcurrent, reservers } of quotas.values()) {
    if (users > 0) lines.push(`${key} ${holders.size} ${users} ${waiting} ${maxConcurrent} ${idsOf(reservers)}`);
  }
  const waiting = [...scheduler.turns.values()].filter((turn) => !turn.isStarted);
  const flows = new Set(waiting.map(({ listedLevel, tenant }) => `${listedLevel} ${tenant}`));
  for (const turn of scheduler.turns.values()) {
    const view = turn.progress.state === "running" ? undefined : scheduler.view(turn);
    const { reason, message, position, blockedBy = [] } = view?.waitingOn ?? {};
    const place = flows.size === 1 ? position : "";
    // A full list is any ten of those in the way.
    const blockers = blockedBy.length < 10 ? blockedBy.toSorted() : "many";
    lines.push(`turn ${turn.id} ${turn.parent?.id} ${view?.canStartNow} ${reason} ${message} ${place} ${blockers}`);
  }
  return lines;
}

/** What a reload must keep of each session. A command with no tool and no process is not stored. */
export function describeSessions(scheduler: Scheduler): string {
  const lines = Array.from(stateOf(scheduler).sessions.byId.values(), (session) => {
    const { commands = [], ...record } = session.toRecord();
    const kept = commands.map(({ callId, toolId, branches, isSettled }) => [callId, toolId, branches, isSettled]);
    return JSON.stringify([session.id, record, kept, Array.from(session.turns, ({ id }) => id).sort()]);
  });
  return lines.sort().join(" ");
}
