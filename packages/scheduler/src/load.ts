import type { StoredState } from "@turngate/contracts";
import { refreshPromises } from "./forecast.ts";
import { HOST_ENTRY, type HostRecord } from "./host.ts";
import { index } from "./indexes.ts";
import { register } from "./lifecycle.ts";
import { LiveTurn } from "./live-turn.ts";
import { type Peaks, PROFILE_ENTRY, setProfile } from "./profiles.ts";
import { Quota, type QuotaRecord } from "./quota.ts";
import { forgetWhenAtRest, QUOTA_ENTRY } from "./quotas.ts";
import { QUEUE_ENTRY, type QueueRecord, type State } from "./state.ts";

/** Fills an empty state from the store. It takes the records over, and changes them from then on. */
export function load(state: State, stored: StoredState): void {
  for (const [key, value] of stored.entries) {
    if (key === QUEUE_ENTRY) {
      state.queue = value as QueueRecord;
    } else if (key.startsWith(HOST_ENTRY)) {
      state.host(key.slice(HOST_ENTRY.length)).record = value as HostRecord;
    } else if (key.startsWith(PROFILE_ENTRY)) {
      setProfile(state, key.slice(PROFILE_ENTRY.length), value as Peaks);
    } else if (key.startsWith(QUOTA_ENTRY)) {
      const quota = new Quota(key.slice(QUOTA_ENTRY.length), value as QuotaRecord, state.settings);
      state.quotas.set(quota.key, quota);
    }
  }
  const turns = stored.turns.map((record) => new LiveTurn(record));
  for (const turn of turns) register(state, turn);
  // Each thread is filled from its front, so that no turn is first only until another is loaded.
  const place = (turn: LiveTurn): number => (turn.isStarted ? 0 : turn.progress.returned ? 1 : 2);
  for (const turn of turns.sort((a, b) => place(a) - place(b))) index(state, turn);
  for (const quota of state.quotas.values()) forgetWhenAtRest(state, quota);
  for (const host of state.hosts.values()) {
    const { trees } = host.monitor;
    for (const id of trees.keys()) if (!state.turns.get(id)?.isStarted) trees.delete(id);
    refreshPromises(state, host);
  }
}
