import type { Settings, Status } from "@turngate/contracts";
import { cell, useCell } from "../cell.ts";
import { Queue, type QueueView } from "./queue.ts";

export type Role = "operator" | "client";
type Connection = "connecting" | "live" | "disconnected";

export const queue = new Queue();

/** The server's time, as it last gave it. The browser's clock may be wrong, and a lost server's page stands still. */
export const nowMs = cell(0);

export const store = {
  turns: cell<QueueView>(queue.view()),
  hasSnapshot: cell(false),
  status: cell<Status | null>(null),
  settings: cell<Settings | null>(null),
  role: cell<Role>("client"),
  connection: cell<Connection>("connecting"),
};

/** The shell shows no page before the status and the settings have come. */
function arrived<T>(value: T | null): T {
  if (value === null) throw new Error("A page was shown before the status had come");
  return value;
}

/** While disconnected, the last that was heard. */
export function useStatus(): Status {
  return arrived(useCell(store.status));
}

export function useSettings(): Settings {
  return arrived(useCell(store.settings));
}

/** A client may only look. */
export function useRole(): Role {
  return useCell(store.role);
}

/** Whether a change could be made now. */
export function useCanOperate(): boolean {
  const connection = useConnection();
  return useRole() === "operator" && connection === "live";
}

export function useConnection(): Connection {
  return useCell(store.connection);
}
