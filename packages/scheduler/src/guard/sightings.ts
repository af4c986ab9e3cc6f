import { type Branch, type ProcessIdentity, type ProcessTree, processKey } from "@turngate/contracts";
import { livingBranches, toolOf } from "../sessions/commands.ts";
import { labelOfSession } from "../sessions/owners.ts";
import type { Sighting } from "../state/guard.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import { nameOf } from "../state/name.ts";
import { QUIET_CORES } from "../state/series.ts";
import type { Session } from "../state/session.ts";
import { workOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";

// What the guard may touch. A process that is in no session's tree and no turn's never gets here.

/** A process that is this much older than its tool was not started for it, and may be an agent or a server. */
const RESIDENT_AGE_MS = 10_000;

type Owner = Pick<Sighting, "owner" | "turnId" | "threadId" | "sessionId">;

const identityOf = ({ pid, startTime }: ProcessIdentity): ProcessIdentity => ({ pid, startTime });

function ofBranches(host: Host, tree: ProcessTree, branches: Branch[], owner: Owner, isCommand: boolean): Sighting {
  const [first] = branches.toSorted((a, b) => b.ageMs - a.ageMs) as [Branch];
  return {
    key: processKey(first),
    label: first.name,
    isCommand,
    bytes: branches.reduce((sum, { bytes }) => sum + bytes, 0),
    startedAtMs: host.monitor.listedAtMs - first.ageMs,
    isAtWork: isCommand && branches.some(({ cores }) => cores >= QUIET_CORES),
    targets: branches.map((branch) => ({ root: identityOf(tree), branch: identityOf(branch) })),
    tops: branches.flatMap((branch) => [identityOf(branch), ...branch.orphans]),
    ...owner,
  };
}

function ofRoot(host: Host, tree: ProcessTree, owner: Owner): Sighting {
  const root = identityOf(tree);
  const startedAtMs = host.monitor.listedAtMs - tree.ageMs;
  return {
    key: processKey(root),
    label: owner.owner,
    isCommand: false,
    bytes: tree.bytes,
    startedAtMs,
    isAtWork: false,
    targets: [{ root }],
    tops: [root],
    ...owner,
  };
}

function ofSessions(state: State, host: Host, tree: ProcessTree, sessions: Session[]): Sighting[] {
  const ownerOf = (session: Session): Owner => {
    const turn =
      workOf(state, session)?.turn ?? [...session.turns].find(({ isStarted, kind }) => isStarted && kind === "turn");
    return {
      owner: labelOfSession(session),
      turnId: turn?.id ?? null,
      threadId: session.record.threadId || null,
      sessionId: session.id,
    };
  };
  const helpers = new Set(tree.branches);
  const commands = sessions.flatMap((session) =>
    session.commands.flatMap((command): Sighting[] => {
      const living = livingBranches(session, command);
      if (living.length === 0) return [];
      for (const branch of living) helpers.delete(branch);
      const seen = ofBranches(host, tree, living, ownerOf(session), true);
      const { callId, kind, releasedAtMs, isSettled } = command;
      const turnId = toolOf(state, command)?.id ?? seen.turnId;
      return [
        {
          ...seen,
          key: `${session.id} ${callId} ${releasedAtMs}`,
          label: kind?.label ?? seen.label,
          callId,
          turnId,
          isAtWork: !isSettled,
        },
      ];
    }),
  );
  const owner = ownerOf(sessions.at(-1) as Session);
  // What a dead agent left has nobody to be a helper to.
  const others = [...helpers].map((branch) => ofBranches(host, tree, [branch], owner, !tree.isAlive));
  return [...commands, ...others, ...(tree.isAlive ? [ofRoot(host, tree, owner)] : [])];
}

/** A tool's process is a command, with all that it starts. A turn's is an agent, and each of its children a command. */
function ofRegistered(host: Host, tree: ProcessTree, turns: LiveTurn[]): Sighting[] {
  const [turn] = turns as [LiveTurn];
  const owner = {
    owner: nameOf(turn.parent ?? turn),
    turnId: turn.id,
    threadId: (turn.parent ?? turn).spec.threadId ?? null,
  };
  const root = ofRoot(host, tree, owner);
  const isCommand =
    turns.length === 1 &&
    turn.kind === "tool" &&
    tree.pid !== turn.progress.embeddedIn?.pid &&
    root.startedAtMs >= (turn.progress.startedAtMs ?? 0) - RESIDENT_AGE_MS;
  const branches = tree.branches.map((branch) => ofBranches(host, tree, [branch], owner, true));
  if (!isCommand) return [{ ...root, label: nameOf(turn) }, ...branches];
  const bytes = branches.reduce((sum, branch) => sum + branch.bytes, tree.bytes);
  const startedAtMs = turn.progress.startedAtMs ?? 0;
  const activeAtMs = host.monitor.observed.get(turn.id)?.activity.atMs ?? startedAtMs;
  const isAtWork = host.monitor.listedAtMs - activeAtMs < host.settings.memory.rampMs;
  return [{ ...root, label: nameOf(turn), isCommand, bytes, startedAtMs, isAtWork }];
}

/** Every command, agent and helper in the host's last listing. */
export function sightingsOn(state: State, host: Host): Sighting[] {
  const registered = new Map<ProcessTree | undefined, LiveTurn[]>();
  for (const turn of host.measured) {
    const tree = host.monitor.treeOf(turn.progress.process);
    registered.set(tree, [...(registered.get(tree) ?? []), turn]);
  }
  return [...host.monitor.trees.values()].flatMap((tree) => {
    const [sessions, turns] = [state.sessions.of(host, tree), registered.get(tree)];
    if (sessions.length > 0) return ofSessions(state, host, tree, sessions);
    return turns === undefined ? [] : ofRegistered(host, tree, turns);
  });
}
