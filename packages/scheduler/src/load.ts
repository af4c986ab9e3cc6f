import type { Entry, StoredState } from "@turngate/contracts";
import { instanceOf } from "./clocks/leases.ts";
import { withinDebt } from "./collections/bucket.ts";
import { eachInSlices, type Slices } from "./collections/slices.ts";
import { SortedList } from "./collections/sorted-list.ts";
import { PROFILE_ENTRIES, setProfile } from "./hosts/profiles.ts";
import { isPaused } from "./limits/pause.ts";
import { placeOf } from "./order/rank.ts";
import { forgetWhenAtRest } from "./quotas/registry.ts";
import { type HostRecord, LiveTurn, Quota } from "./state/model.ts";
import type { QuotaRecord } from "./state/quota-record.ts";
import type { SessionRecord } from "./state/session.ts";
import { loadSession } from "./state/session-registry.ts";
import { ENTRY, type State, type Unreported, type UsageSample } from "./state/state.ts";
import { indexNew } from "./turns/indexes.ts";
import { register } from "./turns/lifecycle.ts";
import { releaseWhere } from "./turns/reservations.ts";

function loadEntry(state: State, [key, value]: Entry): void {
  if (key === ENTRY.queue) {
    state.nextSeq = state.storedNextSeq = (value as { nextSeq: number }).nextSeq;
  } else if (key === ENTRY.unreported) {
    state.unreported = value as Unreported[];
  } else if (key.startsWith(ENTRY.host)) {
    state.host(key.slice(ENTRY.host.length)).record = value as HostRecord;
  } else if (key.startsWith(ENTRY.session)) {
    loadSession(state, key.slice(ENTRY.session.length), value as SessionRecord);
  } else if (PROFILE_ENTRIES.some((entry) => key.startsWith(entry))) {
    setProfile(state, key, value as UsageSample[]);
  } else if (key.startsWith(ENTRY.quota)) {
    const quota = new Quota(key.slice(ENTRY.quota.length), value as QuotaRecord, state.settings);
    quota.record.tokens &&= withinDebt(quota.record.tokens);
    state.quotas.set(quota.key, quota);
  }
}

const partOf = (turn: LiveTurn): number => (turn.isStarted ? 0 : turn.progress.returned ? 1 : 2);

/** Fills an empty state from the store. It takes the records over, and changes them from then on. */
export function* load(state: State, stored: StoredState): Slices {
  yield* eachInSlices(stored.entries, (entry) => loadEntry(state, entry));
  // Each thread is filled from its front, so that no turn is first only until another is loaded.
  const turns = new SortedList<LiveTurn>(
    (a, b) => partOf(a) - partOf(b) || placeOf(a) - placeOf(b) || a.arrival - b.arrival,
  );
  yield* eachInSlices(stored.turns, (record) => {
    const turn = new LiveTurn(record);
    register(state, turn);
    if (turn.parent !== null && turn.isBlockingChild) turn.parent.blockingChildren++;
    turns.add(turn);
  });
  // Attachments and open waits do not outlive a failed commit. Leases do, and run from when those ended.
  const { workers, leases, nowMs } = state.presence;
  yield* eachInSlices(leases, ([id, lease]) => {
    const turn = state.turns.get(id);
    if (turn === undefined) leases.delete(id);
    else if (lease.openWaits > 0 || instanceOf(state, turn)) Object.assign(lease, { openWaits: 0, seenAtMs: nowMs });
  });
  workers.clear();
  yield* eachInSlices(turns, (turn) => indexNew(state, turn));
  // Nothing is kept for a turn whose worker has yet to attach, or through a pause that began while the service was down.
  releaseWhere(state, (turn) => turn.lane === null || isPaused(state, turn));
  yield* eachInSlices(state.quotas.values(), (quota) => forgetWhenAtRest(state, quota));
  for (const host of state.hosts.values()) {
    host.monitor.judgeBy(host.settings.pacing);
    const { observed } = host.monitor;
    for (const id of observed.keys()) if (!state.turns.get(id)?.isStarted) observed.delete(id);
  }
}
