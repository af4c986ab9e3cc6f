import { describeGuard, formatBytes, formatDuration, type HostStatus, type Status } from "@turngate/contracts";
import { plain } from "../terminal/text.ts";
import { short } from "./cells.ts";

const ACTS_SHOWN = 5;
const PAUSED_SHOWN = 10;
/** For so long, an agent's status line says that its command was ended. */
const JUST_ENDED_MS = 60_000;
/** With this, the status line fits in 100 columns. */
const LABEL_LENGTH = 24;

/** Whether the guard is on, what it keeps paused, and what it did last. */
export function guardLines(host: HostStatus, inFleet: boolean, nowMs: number): string[] {
  const { name, guard, silent } = host;
  const remedy = guard || silent ? "" : '. "turngate settings set memory.guard=true" turns it on.';
  const { paused = [], acts = [] } = guard ?? {};
  return [
    "",
    `Guard${inFleet ? ` on ${short(name, 60)}` : ""}: ${plain(describeGuard(host))}${remedy}`,
    ...paused
      .slice(0, PAUSED_SHOWN)
      .map(
        ({ label, owner, bytes, pausedMs }) =>
          `  Paused for ${formatDuration(pausedMs)}: ${short(label, 60)}, at ${formatBytes(bytes)}${ownedBy(label, owner)}`,
      ),
    ...acts
      .slice(0, ACTS_SHOWN)
      .map(
        ({ at, label, owner, message }) =>
          `  ${formatDuration(nowMs - Date.parse(at))} ago: ${plain(message)}${ownedBy(label, owner)}`,
      ),
  ];
}

const ownedBy = (label: string, owner: string): string => (owner === label ? "" : ` (${short(owner, 40)})`);

/** For a status line: the thread's largest paused command. */
export function pausedLine({ hosts }: Status, threadId: string): string | undefined {
  const [largest, ...others] = hosts
    .flatMap(({ guard }) => guard?.paused ?? [])
    .filter((command) => command.threadId === threadId)
    .sort((a, b) => b.bytes - a.bytes);
  if (largest === undefined) return undefined;
  const { label, bytes, pausedMs } = largest;
  const more = others.length > 0 ? `, and ${others.length} more` : "";
  return `paused ${short(label, LABEL_LENGTH)} at ${formatBytes(bytes)} for ${formatDuration(pausedMs)}${more} · memory is short`;
}

/** For a status line: what the guard has just ended in the thread. */
export function endedLine({ hosts }: Status, threadId: string, nowMs: number): string | undefined {
  const ended = hosts
    .flatMap(({ guard }) => guard?.acts ?? [])
    .find((each) => each.threadId === threadId && (each.act === "ended" || each.act === "killed"));
  if (ended === undefined || nowMs - Date.parse(ended.at) > JUST_ENDED_MS) return undefined;
  const { label, bytes, availableBytes } = ended;
  return `ended ${short(label, LABEL_LENGTH)} at ${formatBytes(bytes)} · out of memory, with ${formatBytes(availableBytes)} left`;
}
