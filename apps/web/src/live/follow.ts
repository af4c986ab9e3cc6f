import { type GateEvent, type Status, TurngateError } from "@turngate/contracts";
import { events, request } from "../api.ts";
import { signOut } from "../shell/session.ts";
import { recordHistory } from "./history.ts";
import { queue, type Role, store } from "./store.ts";

/** Events are drawn in batches, so that a burst of thousands costs a few renders. */
const BATCH_MS = 100;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

function statusAfter(status: Status | null, event: GateEvent): Status | null {
  if (event.type === "snapshot") return event.status;
  if (status === null) return null;
  switch (event.type) {
    case "counts":
      return { ...status, running: event.running, suspended: event.suspended, waiting: event.waiting };
    case "quotas":
      return { ...status, quotas: event.quotas };
    case "settings":
      return { ...status, paused: event.settings.paused };
    case "host": {
      const others = status.hosts.filter(({ name }) => name !== event.host.name);
      // The same order as a snapshot's, so that a reconnection moves no card.
      return { ...status, hosts: [...others, event.host].sort((a, b) => (a.name < b.name ? -1 : 1)) };
    }
    default:
      return status;
  }
}

/** Resolves to whether the page itself left the stream, for a new snapshot. */
async function followOnce(signal: AbortSignal, onSnapshot: () => void): Promise<boolean> {
  store.role.set((await request<{ role: Role }>("/v1/whoami")).role);
  let status: Status | null = null;
  let turnsChanged = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const publish = (): void => {
    clearTimeout(timer);
    timer = undefined;
    if (turnsChanged) store.turns.set(queue.view());
    turnsChanged = false;
    store.status.set(status);
  };
  try {
    for await (const event of events(signal)) {
      status = statusAfter(status, event);
      if ("settings" in event) store.settings.set(event.settings);
      if (event.type === "turn") queue.apply(event.turn);
      turnsChanged ||= event.type === "turn" || event.type === "snapshot";
      if (event.type === "snapshot") {
        queue.reset(event.turns, event.truncated);
        publish();
        store.connection.set("live");
        onSnapshot();
      } else timer ??= setTimeout(publish, BATCH_MS);
      if (queue.needsSnapshot) return true;
    }
    return false;
  } finally {
    clearTimeout(timer);
  }
}

/** Keeps the store up to date, through any outage, until the signal aborts or the token is refused. */
export async function follow(signal: AbortSignal): Promise<void> {
  let retryMs = FIRST_RETRY_MS;
  store.status.set(null);
  store.connection.set("connecting");
  recordHistory(signal);
  while (!signal.aborted) {
    const ending: unknown = await followOnce(signal, () => {
      retryMs = FIRST_RETRY_MS;
    }).catch((cause: unknown) => cause);
    if (signal.aborted || ending === true) continue;
    if (ending instanceof TurngateError && ending.code === "unauthorized") {
      return signOut("The server no longer accepts this tab's token. Sign in again.");
    }
    store.connection.set("disconnected");
    await new Promise((resolve) => setTimeout(resolve, retryMs));
    retryMs = Math.min(LONGEST_RETRY_MS, retryMs * 2);
  }
}
