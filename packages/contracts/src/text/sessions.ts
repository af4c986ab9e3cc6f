import type { HostStatus } from "../reads/status.ts";
import type { CommandStatus, SessionStatus } from "../sessions.ts";

/** One line beneath a session. The agent's own has no age, since the session has it. */
export interface SessionPart {
  name: string;
  /** What it is, or for a command its state. */
  role: "agent" | "helper" | "leftover" | CommandStatus["state"];
  pid: number | null;
  bytes: number;
  cores: number;
  ageMs: number | null;
}

/** The agent, then its commands, helpers and leftovers. Together they use what the session uses. */
export function partsOfSession(session: SessionStatus): SessionPart[] {
  const { own, pid, project, commands, helpers, leftovers } = session;
  const withoutProject = (name: string): string =>
    name.endsWith(` in ${project}`) ? name.slice(0, -` in ${project}`.length) : name;
  const name = session.agent ?? "main process";
  return [
    ...(own.bytes > 0 ? [{ ...own, name, role: "agent" as const, pid, ageMs: null }] : []),
    ...commands.map((command) => ({ ...command, role: command.state })),
    ...helpers.map((helper) => ({ ...helper, role: "helper" as const })),
    ...leftovers.map((leftover) => ({ ...leftover, role: "leftover" as const })),
  ].map((part) => ({ ...part, name: withoutProject(part.name) }));
}

export interface LeftBehind {
  pid: number;
  name: string;
  bytes: number;
  ageMs: number;
  /** The label of the dead session, or the id of the ended turn. */
  leftBy: string;
}

/** All that `clean` would end on a host, the largest first. */
export function leftBehindOn({ sessions, leftovers }: Pick<HostStatus, "sessions" | "leftovers">): LeftBehind[] {
  const all = [
    ...leftovers.map((each) => ({ ...each, leftBy: each.turnId })),
    ...sessions.flatMap(({ label, leftovers: left }) => left.map((each) => ({ ...each, leftBy: label }))),
  ];
  // Sessions that shared a process each list what it left, with a share of the memory.
  const byPid = new Map<number, LeftBehind>();
  for (const { pid, name, bytes, ageMs, leftBy } of all)
    byPid.set(pid, { pid, name, bytes: bytes + (byPid.get(pid)?.bytes ?? 0), ageMs, leftBy });
  return [...byPid.values()].sort((a, b) => b.bytes - a.bytes);
}

export const totalBytesOf = (parts: readonly { bytes: number }[]): number =>
  parts.reduce((sum, { bytes }) => sum + bytes, 0);

/** As in top(1), one busy core is "100%". */
export const formatCpu = (cores: number): string => `${Math.round(cores * 100)}%`;

/** "1 leftover", "3 leftovers". */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
