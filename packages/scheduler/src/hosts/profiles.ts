import { TurngateError, type TurnRecord } from "@turngate/contracts";
import { routeOf } from "../quotas/record.ts";
import { ENTRY, type Lesson, type State } from "../state.ts";
import { isResident } from "./resources.ts";

const MAX_PROFILES = 1000;
const LESSONS_KEPT = 256;
const FADES_AFTER_MS = 14 * 86_400_000;

/** A profile has lessons of memory, of cores and, if it is an agent's shell command, of CPU time. */
export const PROFILE_ENTRIES = [ENTRY.profile, ENTRY.cpuProfile, ENTRY.cpuTime];

export const lessonsOf = (state: State, entry: string, name: string): Lesson[] =>
  state.profiles.get(entry + name) ?? [];

export function profileNames(state: State): string[] {
  return [...new Set(Array.from(state.profiles.keys(), (key) => key.split("\n")[1] as string))];
}

/** A tool never takes its provider's name, which is that of the agents that call it. */
export function profileNameOf(turn: TurnRecord): string | undefined {
  return turn.spec.profile ?? (turn.spec.kind === "tool" ? undefined : routeOf(turn).provider);
}

export const growthOf = (name: string): string => `${name}\ngrowth`;

/** A turn of a resident agent teaches its growth, apart from the sizes of turns that start a process. Names hold no control characters. */
export function learnedNameOf(turn: TurnRecord): string | undefined {
  const name = profileNameOf(turn);
  return name !== undefined && isResident(turn) ? growthOf(name) : name;
}

/** The profile that holds what the commands and tools of a profile's turns took. */
export const commandsOf = (name: string): string => `${name}\ntools`;

/** Keeps the profile until its oldest lesson fades. With no lessons, forgets it. `key` is its key in the store. */
export function setProfile(state: State, key: string, lessons: Lesson[]): void {
  if (lessons.length === 0) state.profiles.delete(key);
  else state.profiles.set(key, lessons);
  state.fadingProfiles.set(key, lessons[0] && lessons[0][1] + FADES_AFTER_MS);
  for (const host of state.hosts.values()) host.revision++;
  state.hostsChanged = true;
}

function saveProfile(state: State, key: string, lessons: Lesson[]): void {
  setProfile(state, key, lessons);
  state.journal.entry(key, lessons.length === 0 ? null : lessons);
}

export function fadeProfile(state: State, key: string): void {
  const fresh = state.profiles.get(key)?.filter(([, atMs]) => atMs + FADES_AFTER_MS > state.time.nowMs);
  saveProfile(state, key, fresh ?? []);
}

/** `entry` is the resource's. Each keeps the profiles that were taught last. */
export function learn(state: State, entry: string, name: string, lesson: Lesson): void {
  const known = state.profiles.get(entry + name);
  const others = known ? [] : [...state.profiles].filter(([key]) => key.startsWith(entry));
  if (others.length >= MAX_PROFILES) {
    const taughtAtMs = ([, lessons]: [string, Lesson[]]): number => lessons.at(-1)?.[1] ?? 0;
    const [stalest] = others.reduce((a, b) => (taughtAtMs(b) < taughtAtMs(a) ? b : a));
    saveProfile(state, stalest, []);
  }
  saveProfile(state, entry + name, [...(known ?? []), lesson].slice(-LESSONS_KEPT));
}

export function forgetProfile(state: State, { name }: { name: string }): void {
  const keys = [...state.profiles.keys()].filter((key) => key.split("\n")[1] === name);
  if (keys.length === 0) {
    throw new TurngateError("not_found", `name: no profile is named ${name}; use one that is listed`, {
      field: "name",
    });
  }
  for (const key of keys) saveProfile(state, key, []);
}
