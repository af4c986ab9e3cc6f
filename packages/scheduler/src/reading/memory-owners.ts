import type { MemoryOwner, MemoryStretch } from "@turngate/contracts";
import { take } from "../collections/take.ts";
import { isSilent } from "../limits/silence.ts";
import type { Host } from "../state/model.ts";
import type { State } from "../state/state.ts";
import { sessionStatuses } from "./sessions.ts";

const MAX_HOSTS = 50;
const MAX_OWNERS = 8;
const LABEL_LENGTH = 80;

export interface MemoryReading extends Omit<MemoryStretch, "fromMs" | "toMs"> {
  /** Some process that is measured there is at work. */
  isAtWork: boolean;
  isShort: boolean;
}

/** The sessions that `top` shows, added up by thread. A tool or a child with no thread counts for the turn above it. */
function readingOf(state: State, host: Host): MemoryReading | [] {
  const { memory, pressure, guard } = host.monitor;
  if (memory === null || isSilent(state, host)) return [];
  const sessions = sessionStatuses(state, host).filter(({ bytes }) => bytes > 0);
  const owners = new Map<string, MemoryOwner>();
  for (const session of sessions) {
    let turn = session.turnId === null ? undefined : state.turns.get(session.turnId);
    while (turn?.parent && turn.spec.threadId === undefined) turn = turn.parent;
    const threadId = session.threadId ?? turn?.spec.threadId ?? null;
    const label = (session.agent === null ? (threadId ?? session.label) : session.label).slice(0, LABEL_LENGTH);
    const key = threadId === null ? `turn ${turn?.id ?? session.id}` : `thread ${threadId}`;
    const owner = owners.get(key) ?? { label, threadId, turnId: turn?.id ?? null, bytes: 0 };
    owner.bytes += session.bytes;
    owners.set(key, owner);
  }
  return {
    host: host.label,
    totalBytes: memory.totalBytes,
    usedBytes: memory.totalBytes - memory.availableBytes,
    ownedBytes: sessions.reduce((sum, { bytes }) => sum + bytes, 0),
    pressure,
    owners: [...owners.values()].sort((a, b) => b.bytes - a.bytes).slice(0, MAX_OWNERS),
    isAtWork: sessions.some(({ state: doing }) => doing === "working"),
    isShort: guard.isShort,
  };
}

export function memoryReadings(state: State): MemoryReading[] {
  return take(state.hosts.values(), MAX_HOSTS).flatMap((host) => readingOf(state, host));
}
