import type { GateEvent, Settings, Status } from "@turngate/contracts";
import { request, token } from "../api.ts";
import { signOut } from "../shell/session.ts";
import { nowMs, queue, type Role, store } from "./store.ts";
import type { News } from "./stream.ts";
import { subscribe } from "./subscribe.ts";

/** Events are drawn in batches, so that a burst of thousands costs a few renders. */
const BATCH_MS = 100;
const SLOW_SNAPSHOT_MS = 30;
/** The server gives its time each second. After so many without a word, it is shown as lost. */
const SILENT_SECONDS = 5;
/** By then the stream has been given up and tried again, unless the worker that reads it has died. */
const HOPELESS_SECONDS = 60;

function statusAfter(status: Status | null, event: GateEvent): Status | null {
  if (event.type === "snapshot") return event.status;
  if (status === null) return null;
  switch (event.type) {
    case "counts":
      return { ...status, running: event.running, suspended: event.suspended, waiting: event.waiting };
    case "quotas":
      return { ...status, quotas: event.quotas };
    case "tenants":
      return { ...status, tenants: event.tenants };
    case "accounts":
      return { ...status, accounts: event.accounts };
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

/** Writes the news to the store. It aborts `ended` when the page needs a new snapshot. */
function listen(bearer: string, ended: AbortController): void {
  let status: Status | null = null;
  let role: Role | undefined;
  let isAskingRole = false;
  let isWhole = false;
  let turnsChanged = false;
  let silentSeconds = 0;
  let batch: ReturnType<typeof setTimeout> | undefined;
  let slowSnapshot: ReturnType<typeof setTimeout> | undefined;

  const publish = (): void => {
    clearTimeout(batch);
    batch = undefined;
    if (!isWhole || role === undefined || ended.signal.aborted) return;
    if (turnsChanged) store.turns.set(queue.view());
    turnsChanged = false;
    store.role.set(role);
    store.status.set(status);
    store.hasSnapshot.set(true);
    store.connection.set("live");
  };
  // The snapshot of a long queue takes a second, and most pages need only the status and the settings from it.
  const readAhead = async (): Promise<void> => {
    if (store.status.get() !== null) return;
    const [first, settings] = await Promise.all([
      request<Status>("/v1/status", { bearer }),
      request<Settings>("/v1/settings", { bearer }),
    ]);
    if (status !== null || ended.signal.aborted) return;
    store.settings.set(settings);
    store.status.set(first);
  };
  const askRole = async (): Promise<void> => {
    isAskingRole = true;
    // After a failure, the next event asks again.
    role = (await request<{ role: Role }>("/v1/whoami", { bearer }).catch(() => undefined))?.role;
    isAskingRole = false;
    publish();
  };
  const hear = (news: News): void => {
    silentSeconds = 0;
    if (news.type === "refused") return signOut("The server no longer accepts this tab's token. Sign in again.");
    if (news.type === "broken") {
      isWhole = false;
      return store.connection.set("disconnected");
    }
    if (role === undefined && !isAskingRole) void askRole();
    slowSnapshot ??= setTimeout(() => readAhead().catch(() => undefined), SLOW_SNAPSHOT_MS);
    status = statusAfter(status, news);
    if ("settings" in news) store.settings.set(news.settings);
    if (news.type === "clock") nowMs.set(Date.parse(news.now));
    if (news.type === "turn") queue.apply(news.turn);
    if (news.type === "order") queue.reorder(news);
    turnsChanged ||= news.type === "turn" || news.type === "order" || news.type === "snapshot";
    if (news.type === "snapshot") {
      queue.reset(news.turns, news.truncated);
      isWhole = true;
      publish();
    } else batch ??= setTimeout(publish, BATCH_MS);
    if (news.type === "order" && queue.needsSnapshot) ended.abort();
  };

  // Ticks are counted rather than time measured, so that a tab which was itself held up does not blame the server.
  const watchdog = setInterval(() => {
    if (++silentSeconds >= SILENT_SECONDS) store.connection.set("disconnected");
    if (silentSeconds >= HOPELESS_SECONDS) ended.abort();
  }, 1000);
  ended.signal.addEventListener("abort", () => clearInterval(watchdog));
  subscribe(bearer, hear, ended);
}

/** Keeps the store up to date while the tab is in sight, through any outage, until the signal aborts. */
export function follow(signal: AbortSignal): void {
  store.status.set(null);
  store.hasSnapshot.set(false);
  store.connection.set("connecting");
  let listening: AbortController | undefined;
  const resume = (): void => {
    const bearer = token.get();
    if (listening !== undefined || document.hidden || signal.aborted || bearer === null) return;
    listening = new AbortController();
    listening.signal.addEventListener("abort", () => {
      listening = undefined;
      if (document.hidden) store.connection.set("connecting");
      // Not at once: a page that is being left runs no more timers.
      setTimeout(resume);
    });
    listen(bearer, listening);
  };
  document.addEventListener("visibilitychange", resume, { signal });
  signal.addEventListener("abort", () => listening?.abort());
  resume();
}
