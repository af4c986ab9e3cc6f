import { type TurnKind, waitMessages } from "@turngate/contracts";
import { hasSettled, isToolAtWork } from "../hosts/measurement.ts";
import type { Host, LiveTurn, Slots } from "../state/model.ts";
import type { Session } from "../state/session.ts";
import { sessionOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";
import { lockedIn, slotsAwaitedBy } from "./deadlock.ts";
import type { Kept, Limit, Shortage } from "./limit.ts";

/** Severe I/O pressure that lasts this long may be a stuck signal, and then only paces. */
const STUCK_AFTER_MS = 600_000;

export const isKeptFor = (kind: TurnKind, { reservers }: Kept): boolean => reservers.some((each) => each.kind === kind);

export function nextPacedStartAtMs(host: Host): number {
  return (host.record.lastStartAtMs ?? -Infinity) + host.settings.pacing.intervalMs;
}

/**
 * When several turns share a process, turngate can only guess which of them started a command. If that command has
 * submitted a child, the turn that really waits for the child may be any of them.
 */
function mayAwaitChildOfOther(state: State, turn: LiveTurn): boolean {
  const session = sessionOf(state, turn);
  if (session?.record.process === undefined) return false;
  const sharing = state.sessions.of(session.host, session.record.process);
  const hasChildInLine = ({ turns }: Session): boolean => [...turns].some(({ childrenInLine }) => childrenInLine > 0);
  return sharing.some(({ commands }) => commands.length > 0) && sharing.some(hasChildInLine);
}

/**
 * Whether no turn on the host will end by itself. One that runs will not if its request or tool waits for a blocking
 * child, or for a slot whose holders do, but for any tools among them that have settled.
 */
export function isIdle(state: State, host: Host, ignoresPromptsAfterMs = Infinity): boolean {
  const verdicts = new Map<Slots, boolean>();
  const isHeldUp = (scope: Slots): boolean => {
    const { holders, maxConcurrent = Infinity } = scope;
    if (holders.size < maxConcurrent) return false;
    // It is marked first, since waits may form a circle.
    if (!verdicts.has(scope)) {
      verdicts.set(scope, false);
      const others = [...holders].filter((holder) => !awaitsChild(holder));
      const staying = holders.size - others.filter((holder) => !hasSettled(holder)).length;
      verdicts.set(scope, others.length < holders.size && staying >= maxConcurrent);
    }
    return verdicts.get(scope) === true;
  };
  const awaitsChild = (turn: LiveTurn): boolean =>
    turn.blockingChildren > 0 ||
    mayAwaitChildOfOther(state, turn) ||
    // An agent that a tool started is a child of the turn above, and the tool waits for it too.
    [...(turn.calls ?? [])].some(({ isBlockingChild }) => isBlockingChild) ||
    [...(turn.dependents?.representatives() ?? [])].some(
      (each) =>
        awaitsChild(each) || (each.kind !== "turn" && lockedIn(slotsAwaitedBy(state, each), isHeldUp) !== undefined),
    );
  const isIgnored = (turn: LiveTurn): boolean =>
    turn.isPrompt && (turn.progress.startedAtMs ?? 0) > ignoresPromptsAfterMs;
  for (const turn of host.holders) if (!turn.resuming && !isIgnored(turn) && !awaitsChild(turn)) return false;
  return true;
}

/**
 * At severe pressure with nothing running, the pressure may be the suspended parents' own memory, which only
 * their children can free. So a blocking child may start then. Prompts that went ahead under that pressure do not
 * count, since there may be no end of them.
 */
function isLastResort(state: State, host: Host, turn: LiveTurn): boolean {
  const isSevere = host.settings.paceByHostLoad && host.monitor.pressure === "severe";
  return isSevere && turn.isBlockingChild && isIdle(state, host, host.monitor.severeSinceMs);
}

/** Nothing is kept from such a child for turns that may not start. Under I/O pressure alone they may, and it could starve them. */
export function takesKeptRoom(state: State, host: Host, turn: LiveTurn): boolean {
  return isLastResort(state, host, turn) && !host.monitor.isOnlyIoSevere;
}

/** With no tool at work, waiting cannot make room for the first in line: its parent, and all others, may wait for it. */
export function isFirstTool(state: State, host: Host, kept: Kept): boolean {
  return !isKeptFor("tool", kept) && !isToolAtWork(state, host);
}

/** From when severe pressure allows paced starts. A task that merely waits in io_uring counts as stalled on I/O. */
function pacedDespiteSevereAtMs(state: State, host: Host, turn: LiveTurn): number {
  const { monitor, settings } = host;
  if (isLastResort(state, host, turn)) return -Infinity;
  if (!monitor.isOnlyIoSevere) return Infinity;
  return monitor.severeSinceMs + (isIdle(state, host) ? settings.pacing.intervalMs : STUCK_AFTER_MS);
}

/** Nothing is measured of who causes I/O pressure. */
function lackingOn(host: Host): Shortage["lacking"] {
  const { pressure, worst } = host.monitor;
  if (pressure !== "severe" && pressure !== "elevated") return { host, name: "cpu" };
  return worst === "ioFull" ? undefined : { host, name: "memory" };
}

/** Whether the host starts at most one turn each interval now. */
export function isPaced({ settings, monitor: { pressure, cpuBusy } }: Host): boolean {
  return settings.paceByHostLoad && (pressure === "severe" || pressure === "elevated" || cpuBusy);
}

export const pacing: Limit<Host> = (state, host, turn, kept) => {
  if (!isPaced(host)) return undefined;
  const { nowMs } = state.time;
  const { pressure, worst } = host.monitor;
  const pacedAtMs = pressure === "severe" ? pacedDespiteSevereAtMs(state, host, turn) : -Infinity;
  const dueAtMs = Math.max(pacedAtMs, nextPacedStartAtMs(host));
  const isDue = nowMs >= dueAtMs;
  if (isDue && (!isKeptFor("turn", kept) || takesKeptRoom(state, host, turn))) return undefined;
  const retryAtMs = isDue ? Infinity : dueAtMs;
  if (pressure === "severe")
    return {
      reason: "host_load",
      message: () => waitMessages.hostSevere(worst),
      retryAtMs,
      lacking: lackingOn(host),
      setting: `pacing.${worst}`,
    };
  return {
    reason: "host_load",
    message: () => waitMessages.hostPaced(pressure === "elevated" ? worst : "cpu", host.settings.pacing.intervalMs),
    retryAtMs,
    lacking: lackingOn(host),
    setting: "pacing.intervalMs",
    waitMs: (ahead) => Math.max(0, dueAtMs - nowMs) + ahead * host.settings.pacing.intervalMs,
  };
};

/** Tools are not paced, but at severe pressure they run one at a time. */
export const toolPacing: Limit<Host> = (state, host, _turn, kept) => {
  const { settings, monitor, tools } = host;
  if (!settings.paceByHostLoad || monitor.pressure !== "severe" || isFirstTool(state, host, kept)) return undefined;
  const message = (): string => waitMessages.hostSevere(monitor.worst);
  return {
    reason: "host_load",
    message,
    retryAtMs: Infinity,
    blockedBy: tools.holders,
    passable: false,
    setting: `pacing.${monitor.worst}`,
  };
};
