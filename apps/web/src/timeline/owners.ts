import type { MemoryOwner, MemoryStretch } from "@turngate/contracts";

/** They stand out on both themes' surfaces, and from the amber of a pause and the red of a failure. */
const COLORS = ["#5b7cfa", "#2fa877", "#a56de2", "#1fa9c9", "#d9639f", "#86a832", "#b5835a", "#3f8f96"];
/** The first so many differ most, and go to the largest owners. */
const BOLDEST = 5;
export const OTHER_WORK = "#8793b2";

export interface Owner extends MemoryOwner {
  key: string;
  color: string;
}

export const threadKey = (threadId: string): string => `thread ${threadId}`;
export const turnKey = (id: string): string => `turn ${id}`;
export const keyOf = ({ threadId, turnId, label }: MemoryOwner): string =>
  threadId === null ? turnKey(turnId ?? label) : threadKey(threadId);

/** Each owner as it was at its peak, the largest first. */
export function peaksOf(memory: readonly MemoryStretch[]): MemoryOwner[] {
  const peaks = new Map<string, MemoryOwner>();
  for (const owner of memory.flatMap(({ owners }) => owners))
    if (owner.bytes > (peaks.get(keyOf(owner))?.bytes ?? 0)) peaks.set(keyOf(owner), owner);
  return [...peaks.values()].sort((a, b) => b.bytes - a.bytes);
}

const hashOf = (key: string): number => [...key].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 0);

/** The largest owners, each with a colour of its own. That follows from its name where it can, so that it seldom changes. */
export function coloredOwners(memory: readonly MemoryStretch[]): Map<string, Owner> {
  const owners = new Map<string, Owner>();
  const taken = new Set<number>();
  for (const owner of peaksOf(memory).slice(0, COLORS.length)) {
    const key = keyOf(owner);
    const choices = owners.size < BOLDEST ? BOLDEST : COLORS.length;
    let place = hashOf(key) % choices;
    while (taken.has(place)) place = (place + 1) % choices;
    taken.add(place);
    owners.set(key, { ...owner, key, color: COLORS[place] as string });
  }
  return owners;
}
