import { type HostStatus, partsOfSession, type SessionStatus, totalBytesOf } from "@turngate/contracts";

export const ORDERS = ["memory", "cpu"] as const;
export type Order = (typeof ORDERS)[number];

export interface Row {
  name: string;
  state: string;
  bytes: number;
  cores: number | null;
  ageMs?: number | null;
  pid?: number | null;
  terminal?: string | null;
  threadId?: string | null;
}

/** A line with a total, and the lines that it is made of. */
export interface Group extends Row {
  parts: Row[];
  /** It is kept on the screen however many sessions there are. */
  isSummary?: boolean;
}

/** When lines compete for the screen, a busy core is as notable as this much memory. */
const BYTES_PER_CORE = 2 ** 30;
const weightOf = ({ bytes, cores }: Row): number => bytes + (cores ?? 0) * BYTES_PER_CORE;

function comparing(order: Order): (a: Row, b: Row) => number {
  return (a, b) => (order === "cpu" ? (b.cores ?? 0) - (a.cores ?? 0) : 0) || b.bytes - a.bytes;
}

function sessionGroup(session: SessionStatus): Group {
  const parts = partsOfSession(session).map((part) => ({ ...part, state: part.role }));
  return { ...session, name: session.label, pid: null, parts };
}

/** The sessions, then what ended turns have left, then everything else. */
export function groupsOf({ sessions, leftovers, unowned }: HostStatus, order: Order): Group[] {
  const groups = sessions.map(sessionGroup).sort(comparing(order));
  if (leftovers.length > 0) {
    const parts = leftovers.map((each) => ({ ...each, state: "leftover", cores: null }));
    const bytes = totalBytesOf(parts);
    groups.push({ name: "Left by ended turns", state: "", bytes, cores: null, parts, isSummary: true });
  }
  if (unowned !== null) {
    const parts = unowned.programs.map(({ name, count, ...use }) => ({
      ...use,
      name: count > 1 ? `${name} ×${count}` : name,
      state: "",
    }));
    groups.push({ ...unowned, name: "In no session", state: "", parts, isSummary: true });
  }
  for (const { parts } of groups) parts.sort(comparing(order));
  return groups;
}

export const linesIn = (groups: readonly Group[]): number =>
  groups.reduce((sum, { parts }) => sum + 1 + parts.length, 0);

/** Leaves out the least notable parts, and then the last sessions, until at most `room` lines remain. */
export function fitted(groups: readonly Group[], room: number): Group[] {
  const sessionRoom = room - groups.filter(({ isSummary }) => isSummary).length;
  const kept = groups.filter(({ isSummary }, index) => isSummary || index < sessionRoom);
  const ranked = kept.flatMap(({ parts }) => parts).sort((a, b) => weightOf(b) - weightOf(a));
  const shown = new Set(ranked.slice(0, Math.max(0, room - kept.length)));
  return kept.map((group) => ({ ...group, parts: group.parts.filter((part) => shown.has(part)) }));
}
