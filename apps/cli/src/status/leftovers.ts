import { formatBytes, formatDuration, type HostStatus, leftBehindOn } from "@turngate/contracts";
import { section, short } from "./cells.ts";

/** What dead sessions and ended turns have left. */
export function leftoverSection(hosts: readonly HostStatus[]): string[] {
  const inFleet = (cell: string): string[] => (hosts.length > 1 ? [cell] : []);
  return section(
    ["LEFT BEHIND", ...inFleet("HOST"), "PID", "MEMORY", "AGE", "BY"],
    hosts.flatMap((host) =>
      leftBehindOn(host).map(({ name, pid, bytes, ageMs, leftBy }) => [
        short(name, 32),
        ...inFleet(host.name),
        String(pid),
        formatBytes(bytes),
        formatDuration(ageMs),
        leftBy,
      ]),
    ),
  );
}
