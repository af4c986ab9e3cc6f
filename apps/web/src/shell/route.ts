import { useSyncExternalStore } from "react";

export type Route = { page: "live" | "settings" | "report" } | { page: "thread"; threadId: string };

const THREADS = "#/threads/";

export function threadLink(threadId: string): string {
  return THREADS + encodeURIComponent(threadId);
}

function parse(hash: string): Route {
  if (hash === "#/settings") return { page: "settings" };
  if (hash === "#/report") return { page: "report" };
  if (!hash.startsWith(THREADS) || hash === THREADS) return { page: "live" };
  try {
    return { page: "thread", threadId: decodeURIComponent(hash.slice(THREADS.length)) };
  } catch {
    return { page: "live" };
  }
}

function subscribe(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useRoute(): Route {
  return parse(useSyncExternalStore(subscribe, () => location.hash));
}
