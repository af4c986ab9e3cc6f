import type { StoredState, TurnRecord } from "@turngate/contracts";
import type { Scheduler } from "@turngate/scheduler";

// The only place that looks inside the scheduler. Its public `takeStep` would change what the next pump does.
// biome-ignore lint/complexity/useLiteralKeys: the field is private
const stateOf = (scheduler: Scheduler): Scheduler["state"] => scheduler["state"];

/** What the store would hold if the commands so far were committed, copied so that the pump does not change it. */
export function withPendingChanges(stored: StoredState, scheduler: Scheduler): StoredState {
  const { added, updated, entries } = stateOf(scheduler).journal.changes();
  const copy = (record: TurnRecord | undefined): TurnRecord | undefined =>
    record && { ...record, progress: { ...record.progress } };
  const turns = [...stored.turns, ...added].map(
    (record) => copy(updated.find(({ seq }) => seq === record.seq) ?? added.find((each) => each === record)) ?? record,
  );
  return {
    turns: turns.filter(({ progress }) => progress.state !== "ended"),
    entries: stored.entries.concat(
      entries.map(([key, value]) => [key, value === null ? null : JSON.parse(JSON.stringify(value))]),
    ),
  };
}

export const hasLearnedLimit = (scheduler: Scheduler, quota: string): boolean =>
  stateOf(scheduler).quotas.get(quota)?.record.adaptive !== undefined;

export const promisedBytesOf = (scheduler: Scheduler): number => stateOf(scheduler).host(undefined).promisedBytes;

/**
 * A scheduler's state as lines that are equal for equal states, whatever order things happened in.
 * Estimated starts are left out: they rest on durations that are not stored.
 */
export function describeState(scheduler: Scheduler): string[] {
  const { queue, hosts, quotas, counts, boundedWaiting, profiles, fadingProfiles, time } = stateOf(scheduler);
  const { nextSeq, keeperId, front } = queue;
  const lines = [
    `queue ${nextSeq} ${keeperId} ${front?.id} ${front?.sinceMs}`,
    `counts ${counts.running} ${counts.suspended} ${counts.waiting} ${boundedWaiting}`,
    `next fading ${fadingProfiles.nextAtMs}`,
  ];
  for (const [name, { peaks, expectedBytes }] of profiles) lines.push(`profile ${name} ${expectedBytes} ${peaks}`);
  for (const { name, record, slots, running, promisedBytes, lenders } of hosts.values()) {
    const claim = `${record.tooLarge?.id} ${record.tooLarge?.sinceMs}`;
    lines.push(`host ${name} ${record.lastStartAtMs} ${claim} ${slots} ${running} ${promisedBytes} ${lenders.size}`);
  }
  for (const { key, record, holders, users, waiting, maxConcurrent } of quotas.values()) {
    if (users === 0) continue;
    lines.push(`${key} ${holders.size} ${users} ${waiting} ${record.requests?.spent} ${record.tokens?.spent}`);
    lines.push(`${key} ${maxConcurrent} ${JSON.stringify([record.cooldown, record.adaptive])}`);
  }
  for (const { key, record } of quotas.values()) {
    if ((record.cooldown?.untilMs ?? 0) > time.nowMs) lines.push(`${key} cools until ${record.cooldown?.untilMs}`);
  }
  for (const turn of scheduler.turns.values()) {
    const view = turn.progress.state === "running" ? undefined : scheduler.view(turn);
    const { reason, message, position, blockedBy = [] } = view?.waitingOn ?? {};
    // A full list is any ten of those in the way.
    const blockers = blockedBy.length < 10 ? blockedBy.toSorted() : "many";
    lines.push(`turn ${turn.id} ${turn.parent?.id} ${view?.canStartNow} ${reason} ${message} ${position} ${blockers}`);
  }
  return lines;
}
