import { TurngateError, type TurnRecord } from "@turngate/contracts";
import { routeOf } from "../state/quota-record.ts";
import { ENTRY, type State, type UsageSample } from "../state/state.ts";
import { isResident } from "./resources.ts";

const MAX_PROFILES = 1000;
const SAMPLES_KEPT = 256;
const FADES_AFTER_MS = 14 * 86_400_000;

/** A profile has samples of memory, of cores and, if it is an agent's shell command, of CPU time. */
export const PROFILE_ENTRIES = [ENTRY.profile, ENTRY.cpuProfile, ENTRY.cpuTime];

export const samplesOf = (state: State, entry: string, name: string): UsageSample[] =>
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

/** Keeps the profile until its oldest sample fades. With no samples, forgets it. `key` is its key in the store. */
export function setProfile(state: State, key: string, samples: UsageSample[]): void {
  if (samples.length === 0) state.profiles.delete(key);
  else state.profiles.set(key, samples);
  state.fadingProfiles.set(key, samples[0] && samples[0][1] + FADES_AFTER_MS);
  for (const host of state.hosts.values()) host.revision++;
}

function saveProfile(state: State, key: string, samples: UsageSample[]): void {
  setProfile(state, key, samples);
  state.journal.entry(key, samples.length === 0 ? null : samples);
}

export function fadeProfile(state: State, key: string): void {
  const fresh = state.profiles.get(key)?.filter(([, atMs]) => atMs + FADES_AFTER_MS > state.time.nowMs);
  saveProfile(state, key, fresh ?? []);
}

/** `entry` is the resource's. Each keeps the profiles that were taught last. */
export function learn(state: State, entry: string, name: string, sample: UsageSample): void {
  const known = state.profiles.get(entry + name);
  const others = known ? [] : [...state.profiles].filter(([key]) => key.startsWith(entry));
  if (others.length >= MAX_PROFILES) {
    const taughtAtMs = ([, samples]: [string, UsageSample[]]): number => samples.at(-1)?.[1] ?? 0;
    const [stalest] = others.reduce((a, b) => (taughtAtMs(b) < taughtAtMs(a) ? b : a));
    saveProfile(state, stalest, []);
  }
  saveProfile(state, entry + name, [...(known ?? []), sample].slice(-SAMPLES_KEPT));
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
