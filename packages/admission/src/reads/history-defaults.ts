// A program's `defaults` are not stored, but those that keep more history are: otherwise a server, or a script that
// opens the same directory without them, would delete what the program meant to keep.
import { DEFAULT_SETTINGS, type SettingsPatch, type StoredState } from "@turngate/contracts";
import { entryOf } from "../core.ts";
import type { Inbox } from "../loop/inbox.ts";

const ENTRY = "historyDefaults";
const BOUNDING = ["historyMs", "maxHistory"] as const;

/** The defaults that apply: those that are given now, and any remembered bound of history that they leave out. */
export function defaultsFor(stored: StoredState, given: SettingsPatch | undefined): SettingsPatch | undefined {
  const remembered = Object.entries(entryOf<SettingsPatch>(stored, ENTRY) ?? {});
  const stillApply = remembered.filter(([name]) => given?.[name as keyof SettingsPatch] === undefined);
  return stillApply.length === 0 ? given : { ...given, ...Object.fromEntries(stillApply) };
}

export async function rememberDefaults(
  inbox: Inbox,
  stored: StoredState,
  defaults: SettingsPatch | undefined,
): Promise<void> {
  const wider = BOUNDING.filter((name) => (defaults?.[name] ?? 0) > DEFAULT_SETTINGS[name]);
  const value = wider.length === 0 ? null : Object.fromEntries(wider.map((name) => [name, defaults?.[name]]));
  if (JSON.stringify(value) === JSON.stringify(entryOf<SettingsPatch>(stored, ENTRY) ?? null)) return;
  await inbox.ask({ apply: ({ scheduler }) => scheduler.store(ENTRY, value) });
}
