import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { named, type Settings, settingsOfHost } from "@turngate/contracts";
import { hasMovedToFleet } from "../fleet-mark.ts";

export const WHAT_THE_GUARD_DOES =
  "when memory is about to run out, it pauses commands that grow, and ends one if waiting cannot help.";
export const guardSwitch = (isOn: boolean): string => `"turngate settings set memory.guard=${isOn}"`;

const markOf = (dataDir: string): string => join(dataDir, "guard.chosen");

/** The settings cannot tell an "off" that somebody chose from the default. After this mark, every "off" is a choice. */
export const markGuardChosen = (dataDir: string): void => writeFileSync(markOf(dataDir), "");

/** What `setup` does about the guard, and what it says. A dry run may have no server, and so no settings. */
export function planGuard(
  dataDir: string,
  server: { settings: Settings; host: string } | undefined,
  isDryRun: boolean,
): { turnsOn: boolean; line: string } {
  const left = (line: string): { turnsOn: boolean; line: string } => ({ turnsOn: false, line });
  // The general setting would also end commands on other people's machines.
  const isInFleet = hasMovedToFleet(dataDir) || (server !== undefined && !existsSync(join(dataDir, "turngate.db")));
  if (isInFleet) return left('In a fleet, "turngate serve --guard" turns the guard on for one host.');
  const own = server && named(server.settings.hosts, server.host)?.memory?.guard;
  const isOn = server !== undefined && settingsOfHost(server.settings, server.host).memory.guard;
  if (own !== undefined) return left(`The guard stays ${isOn ? "on" : "off"}, as this host's own settings have it.`);
  if (isOn) return left(`The guard is on. ${guardSwitch(false)} turns it off.`);
  if (existsSync(markOf(dataDir))) {
    return left(
      server
        ? `The guard stays off, as you set it. ${guardSwitch(true)} turns it on.`
        : "The guard would stay as you set it.",
    );
  }
  const line = `${isDryRun ? "Would turn" : "Turned"} the guard on: ${WHAT_THE_GUARD_DOES} ${guardSwitch(false)} turns it off.`;
  return { turnsOn: true, line };
}
