import { type HostReport, type HostSample, type ProcessTree, processKey } from "@turngate/contracts";
import { watchHolder } from "../clocks/leases.ts";
import type { Use } from "../hosts/measurement.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import type { Command, Session } from "../state/session.ts";
import { forgetSession, saveSession, workOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";
import { claimBranches, livingBranches, measureCommand, reviewCommands, toolOf } from "./commands.ts";
import { forgetIfOver } from "./events.ts";
import { endWork, followRecord, reviewWork, SILENCE_MS, setAsking } from "./work.ts";

/** Finds and measures the sessions' commands in the host's latest listing. */
export function measureSessions(state: State, host: Host, { processes }: HostReport): void {
  if (processes === undefined) return;
  for (const tree of processes.trees) {
    const sessions = state.sessions.of(host, tree);
    const hadProcess = new Set(
      sessions.flatMap(({ commands }) => commands.filter(({ branches }) => branches.length > 0)),
    );
    claimBranches(state, sessions, tree, state.time.nowMs - processes.ageMs, processes.ageErrorMs);
    for (const session of sessions) {
      for (const command of session.commands) {
        measureCommand(state, session, command);
        // Some agents have no hook for a permission that was given. The command's process tells of it.
        const hasAppeared = !hadProcess.has(command) && command.branches.length > 0;
        if (hasAppeared && session.record.work?.activity?.state !== "asking") setAsking(session, false);
      }
    }
  }
}

/** What each started turn and tool uses. A command's memory is never charged to its agent: it is a tool's, or is kept apart. */
export function usesOn(state: State, host: Host, { trees = [] }: HostSample): Map<LiveTurn, Use> {
  const uses = new Map<LiveTurn, Use>();
  for (const [id, bytes, cpu] of trees) {
    const turn = state.turns.get(id);
    if (turn?.host !== host || turn.progress.process === undefined) continue;
    // What `turngate run` or a tool starts is the job itself, with all its children.
    const tree = turn.kind === "turn" && !turn.spec.isCommand ? host.monitor.treeOf(turn.progress.process) : undefined;
    const ofBranches = tree?.branches.reduce((sum, branch) => sum + branch.bytes, 0) ?? 0;
    const commandBytes = tree && ofBranches > 0 ? Math.round((bytes * ofBranches) / (tree.bytes + ofBranches)) : 0;
    uses.set(turn, { memory: bytes - commandBytes, cpu, commandBytes });
  }
  for (const tree of host.monitor.trees.values()) {
    const sessions = state.sessions.of(host, tree);
    const turns = new Set(sessions.flatMap((session) => startedTurnsOf(state, session)));
    const agent = { memory: tree.bytes, cpu: tree.cores, commandBytes: 0 };
    for (const { bytes, cores } of sessions.length > 0 ? tree.branches : [])
      Object.assign(agent, { memory: agent.memory + bytes, cpu: agent.cpu + cores });
    for (const command of sessions.flatMap(({ commands }) => commands)) {
      const [{ bytes, cores, seenAtMs }, tool] = [command.use, toolOf(state, command)];
      agent.memory -= bytes;
      if (tool?.isStarted && seenAtMs !== undefined) uses.set(tool, { memory: bytes, cpu: cores });
      if (tool !== undefined || command.isSettled) agent.cpu -= cores;
      else agent.commandBytes += bytes;
    }
    for (const turn of tree.isAlive ? turns : []) {
      // Around the agent there may be a script, which is in a tree of its own.
      const { process } = turn.progress;
      const around = process && processKey(process) !== processKey(tree) ? uses.get(turn) : undefined;
      const share = (figure: keyof Use): number => (around?.[figure] ?? 0) + Math.max(0, agent[figure]) / turns.size;
      uses.set(turn, {
        memory: Math.round(share("memory")),
        cpu: share("cpu"),
        commandBytes: Math.round(share("commandBytes")),
      });
    }
  }
  return uses;
}

function startedTurnsOf(state: State, session: Session): LiveTurn[] {
  const turns = [...session.turns, workOf(state, session)?.turn];
  return turns.flatMap((turn) => (turn?.isStarted && turn.kind === "turn" ? turn : []));
}

/** Looks for what no hook tells: the agent's death, an interrupt, a command that has ended or was denied. */
export function reviewSessions(state: State, host: Host, report: HostReport): void {
  const seen = new Map(report.sessions?.map((each) => [each.id, each]));
  for (const session of state.sessions.on(host)) {
    const { record } = session;
    const tree = report.processes && host.monitor.treeOf(record.process);
    const { revision, activity } = seen.get(session.id) ?? {};
    if (tree === undefined && revision === undefined) continue;
    if (tree?.isAlive === false) {
      record.hasEnded = true;
      endWork(state, session, "failed");
    }
    // A report that was begun before the session's last event may miss what that event began.
    const isCurrent = revision === session.revision;
    if (isCurrent) followRecord(state, session, activity);
    const isListed = tree !== undefined || record.process === undefined;
    if (isListed && (isCurrent || session.commands.every(({ isSettled }) => isSettled))) reviewCommands(state, session);
    if (isWaitingForCommand(state, session)) session.heardAtMs = state.presence.nowMs;
    reviewWork(state, session);
    for (const turn of session.turns) if (turn.progress.heldBySession) watchHolder(state, turn);
    if (tree !== undefined) record.orphans = orphansOf(tree);
    saveSession(state, session);
    const isGone = record.hasEnded && tree?.branches.length === 0;
    if (isGone && session.turns.size + session.commands.length === 0) forgetSession(state, session);
    else forgetIfOver(state, session);
  }
}

/** One that stays quiet may be a server whose return was never reported, so it does not speak for its agent for ever. */
function isWaitingForCommand(state: State, session: Session): boolean {
  const isAtWork = (command: Command): boolean =>
    livingBranches(session, command).length > 0 && state.time.nowMs - command.use.activity.atMs <= SILENCE_MS;
  return session.commands.some(
    (command) =>
      command.returnedAtMs === undefined && (isAtWork(command) || toolOf(state, command)?.isStarted === false),
  );
}

function orphansOf({ branches }: ProcessTree): Session["record"]["orphans"] {
  const found = branches.filter(({ orphans }) => orphans.length > 0).sort((a, b) => a.pid - b.pid);
  return found.length === 0 ? undefined : found.map(({ pid, startTime, orphans }) => [{ pid, startTime }, orphans]);
}
