import {
  type HostOrders,
  type Input,
  type ProcessIdentity,
  processKey,
  TurngateError,
  type WatchedProcess,
} from "@turngate/contracts";
import { cancel } from "./commands/control.ts";
import { guardOrders } from "./guard/guard.ts";
import { force, killLater } from "./holders/stops.ts";
import { livingBranches, toolOf } from "./sessions/commands.ts";
import type { Host, LiveTurn } from "./state/model.ts";
import type { Command, Session } from "./state/session.ts";
import { forceSession, isAtWork } from "./state/session-registry.ts";
import type { State } from "./state/state.ts";

// Effects follow from state: a process is killed because its turn or its session is forced, whoever made it so.

/** What is killed to end a command. */
const topsOf = (session: Session, command: Command): ProcessIdentity[] =>
  livingBranches(session, command).flatMap(({ pid, startTime, orphans }) => [{ pid, startTime }, ...orphans]);

const startedTurnsOf = ({ turns }: Session): LiveTurn[] =>
  [...turns].filter((turn) => turn.isStarted && turn.kind === "turn");

const isSessionDoomed = (session: Session): boolean =>
  session.record.isForced === true && startedTurnsOf(session).every(({ progress }) => progress.stop === "forced");

/** A process dies only when every turn and session that has it, or may have started it, is forced, idle ones included. */
function killsOn(state: State, host: Host): HostOrders["kill"] {
  const doomed = new Map<string, HostOrders["kill"][number]>();
  const spared = new Set<string>();
  const note = (ownerId: string, process: ProcessIdentity, isForced: boolean): void => {
    if (isForced) doomed.set(processKey(process), [ownerId, process]);
    else spared.add(processKey(process));
  };
  for (const [id, process] of host.record.evicted ?? []) note(id, process, true);
  for (const { id, progress } of host.measured)
    if (progress.process) note(id, progress.process, progress.stop === "forced");
  const givesUp = (sessionId: string): boolean => {
    const rival = state.sessions.byId.get(sessionId);
    return rival === undefined || isSessionDoomed(rival);
  };
  const registered = new Set([...doomed.keys(), ...spared]);
  for (const session of state.sessions.on(host)) {
    const { process, mode, agent } = session.record;
    const ownerId = startedTurnsOf(session)[0]?.id ?? session.id;
    const isDoomed = isSessionDoomed(session);
    // Where a `turngate run` or a program has named the agent's process, that speaks for it, and its hooks' session does not.
    const isSpokenFor = (each: ProcessIdentity): boolean =>
      agent !== undefined &&
      (registered.has(processKey(each)) ||
        state.sessions.of(host, each).some(({ record }) => record.agent === undefined));
    // Terminals that have sent no prompt yet may depend on a shared process, so it is never killed.
    if (process && !isSpokenFor(process)) note(ownerId, process, isDoomed && mode !== "shared");
    for (const command of session.commands) {
      const tool = toolOf(state, command);
      if ((isDoomed || tool?.progress.stop === "forced") && (command.rivals ?? []).every(givesUp))
        for (const top of topsOf(session, command)) note(tool?.id ?? ownerId, top, true);
    }
  }
  for (const [, process, , isRunaway] of host.record.evicted ?? []) if (isRunaway) spared.delete(processKey(process));
  return [...doomed].flatMap(([key, kill]) => (spared.has(key) ? [] : [kill]));
}

function watchedOn(state: State, host: Host): WatchedProcess[] {
  const watched = new Map<string, WatchedProcess>();
  for (const { record, commands } of state.sessions.on(host)) {
    const { process, agentProcess, orphans = [], marks = [], cwd } = record;
    if (process === undefined) continue;
    const entry = watched.get(processKey(process)) ?? { process, orphans, marks: [] };
    watched.set(processKey(process), entry);
    entry.agentProcess ??= agentProcess;
    if (commands.some(({ isSettled }) => !isSettled)) Object.assign(entry, { marks: [...entry.marks, ...marks], cwd });
  }
  return [...watched.values()];
}

export function ordersFor(state: State, host: Host): HostOrders {
  const registered = [...host.measured].flatMap(({ id, progress: { process } }): HostOrders["measure"] =>
    process ? [[id, process]] : [],
  );
  const atWork = [...state.sessions.on(host)].filter((session) => session.record.isForced || isAtWork(state, session));
  const guard = guardOrders(host, registered.length + atWork.length > 0);
  return {
    measure: [
      ...registered,
      ...(host.record.evicted ?? []).map(([id, process]): [string, ProcessIdentity] => [id, process]),
    ],
    kill: killsOn(state, host),
    watch: watchedOn(state, host),
    atWork: atWork.map(({ id, revision, record: { agent, threadId, recordPath, work } }) => ({
      id,
      revision,
      threadId,
      ...(work && recordPath && { agent, recordPath }),
    })),
    isCloseLook:
      guard?.isUrgent === true || isPacing(state, host) || state.presence.nowMs < state.presence.closeLookUntilMs,
    guard,
  };
}

/** Cancels a thread's waiting turns, and forces its started turn and its sessions. Gives how many that changed. */
export function forceStopThread(
  state: State,
  { threadId, operatedBy }: Input<"forceStopThread"> & { operatedBy?: string },
): number {
  const thread = state.threads.get(threadId);
  const waiting = thread?.waiting().reverse() ?? [];
  const occupant = thread?.occupant?.progress.stop === "forced" ? undefined : thread?.occupant;
  for (const turn of waiting) cancel(state, turn, {});
  if (occupant) force(state, occupant, { operatedBy });
  const idle = [...state.sessions.byId.values()].filter(
    ({ record }) => record.threadId === threadId && !record.isForced,
  );
  for (const session of idle) forceSession(state, session);
  return waiting.length + (occupant ? 1 : 0) + idle.length;
}

/** Has these leftovers killed, each with all that it started. Gives the pids that were leftovers. */
export function clean(state: State, { host: name, pids }: Input<"clean">): number[] {
  if (name !== undefined && !state.hosts.has(name)) {
    throw new TurngateError("not_found", `host: no host is named ${name}; use one that status lists`, {
      field: "host",
    });
  }
  const host = state.host(name);
  const wanted = new Set(pids);
  const ofSessions = [...state.sessions.on(host)].flatMap(({ record }) =>
    record.hasEnded ? (host.monitor.treeOf(record.process)?.branches ?? []) : [],
  );
  const found = [...host.monitor.leftovers.map((each) => ({ ...each, orphans: [] })), ...ofSessions].filter(({ pid }) =>
    wanted.has(pid),
  );
  for (const { pid, startTime, orphans } of found)
    for (const process of [{ pid, startTime }, ...orphans]) killLater(state, host, `leftover ${pid}`, process);
  return [...new Set(found.map(({ pid }) => pid))];
}

/** While turns wait for load that may be another program's, their message should name it. */
function isPacing(state: State, { settings, monitor }: Host): boolean {
  const isLoaded = monitor.cpuBusy || monitor.pressure === "elevated" || monitor.pressure === "severe";
  return settings.paceByHostLoad && isLoaded && state.numbered.turn.inLine.size > 0;
}
