import { type Ancestor, labelOf, type Owner, processKey } from "@turngate/contracts";
import type { Host, LiveTurn } from "../state/model.ts";
import type { Command, Session } from "../state/session.ts";
import { workOf } from "../state/session-registry.ts";
import type { State } from "../state/state.ts";
import { openAt, toolOf } from "./commands.ts";

/** Where a process stands: its ancestors on a host, and the turn that its environment names. */
export interface Whereabouts {
  host: Host;
  line: readonly Ancestor[];
  turnId: string | undefined;
}

/** The started work around a process. */
export interface Enclosure {
  turn: LiveTurn | undefined;
  /** Innermost first. */
  tools: LiveTurn[];
  label: string | null;
}

export const labelOfSession = ({ record: { label, threadId, process } }: Session): string =>
  label ?? (threadId === "" ? `Process ${process?.pid}` : threadId);

/** Of the sessions on one process, the one that started what is `below` it, and the tools that this is inside. */
function starterOf(
  state: State,
  sessions: Session[],
  below: readonly Ancestor[],
): { session: Session; tools: LiveTurn[] } {
  const [{ record, host }] = sessions as [Session];
  const agentAt = below.findIndex(({ pid }) => pid === record.agentProcess?.pid);
  const child = below[(agentAt === -1 ? below.length : agentAt) - 1];
  const all = sessions.flatMap(({ commands }) => commands);
  const claimed =
    child && all.filter(({ branches }) => branches.some((each) => processKey(each) === processKey(child)));
  // No listing may have shown the command's process yet.
  const commands =
    claimed?.length || !child
      ? (claimed ?? [])
      : openAt(state, all, state.time.nowMs - child.ageMs, host.monitor.ageErrorMs);
  const isAtWork = (session: Session): boolean =>
    [workOf(state, session)?.turn, ...session.turns].some((turn) => turn?.isStarted && turn.kind === "turn");
  const latest = sessions.toSorted((a, b) => Number(isAtWork(b)) - Number(isAtWork(a)) || b.heardAtMs - a.heardAtMs);
  // A process is known to be a command's only if a hook announced the command and a listing has shown the process. A wrong
  // guess could leave a turn waiting for its own slot, so a guess never picks an idle session over one that is at work.
  const isKnown = ({ kind }: Command): boolean => kind !== undefined && !!claimed?.length;
  const isStarter = (each: Session): boolean =>
    each.commands.some((command) => commands.includes(command) && (isKnown(command) || isAtWork(each)));
  const session = latest.find(isStarter) ?? (latest[0] as Session);
  return { session, tools: session.commands.flatMap((each) => (commands.includes(each) && toolOf(state, each)) || []) };
}

/**
 * The innermost started turn around a process, and the tools around it. A session further out may have begun a new turn since it
 * started what is nearer, so its turn counts only if none is nearer. Of the rest, the innermost is the youngest. `isOwn` leaves out the sessions of the very agent that asks.
 */
export function enclosureOf(
  state: State,
  { host, line, turnId }: Whereabouts,
  isOwn?: (session: Session) => boolean,
): Enclosure {
  const around = new Set([turnId === undefined ? undefined : state.turns.get(turnId)]);
  const places = new Set(line.map(processKey));
  for (const turn of line.length === 0 ? [] : host.measured) {
    const { process, embeddedIn } = turn.progress;
    // A program that embeds the gate may register itself, and is not inside its own turns.
    if (process && places.has(processKey(process)) && process.pid !== embeddedIn?.pid) around.add(turn);
  }
  const hasRegisteredTurn = (nearer: readonly Ancestor[]): boolean =>
    [...around].some((turn) => {
      const process = turn?.kind === "turn" && turn.isStarted ? turn.progress.process : undefined;
      return process !== undefined && nearer.some((each) => processKey(each) === processKey(process));
    });
  let label: string | null = null;
  let isInTurn = false;
  for (const [depth, process] of line.entries()) {
    const sessions = state.sessions.of(host, process).filter((session) => !isOwn?.(session));
    if (sessions.length === 0) continue;
    const { session, tools } = starterOf(state, sessions, line.slice(0, depth));
    label ??= labelOfSession(session);
    if (isInTurn || hasRegisteredTurn(line.slice(0, depth))) continue;
    const turns = [workOf(state, session)?.turn, ...session.turns].filter((turn) => turn?.kind === "turn");
    for (const turn of [...turns, ...tools]) around.add(turn);
    isInTurn = turns.some((turn) => turn?.isStarted);
  }
  for (const turn of around) around.add(turn?.parent ?? undefined).add((turn?.parent && turn.caller) ?? undefined);
  const started = [...around].flatMap((turn) => (turn?.isStarted ? turn : [])).sort((a, b) => b.seq - a.seq);
  const [innermost] = started;
  return {
    turn: started.find(({ kind }) => kind === "turn"),
    tools: started.filter(({ kind }) => kind === "tool"),
    label: label ?? (innermost ? (labelOf(innermost) ?? `turn ${innermost.id}`) : null),
  };
}

/** A new turn borrows the slot of the turn around it. Inside a tool that holds pools it may need those, and so is the tool's child. */
export function parentOfTurn({ turn, tools: [tool] }: Enclosure): LiveTurn | undefined {
  return turn === undefined || (tool !== undefined && tool.seq > turn.seq && tool.quotas.length > 0) ? tool : turn;
}

export function ownerOf(state: State, whereabouts: Whereabouts): Owner {
  const enclosure = enclosureOf(state, whereabouts);
  const { turn, tools, label } = enclosure;
  return { parentOfTurn: parentOfTurn(enclosure)?.id ?? null, parentOfTool: (tools[0] ?? turn)?.id ?? null, label };
}
