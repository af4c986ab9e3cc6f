import {
  type Branch,
  type CommandStatus,
  labelOf,
  type ProcessIdentity,
  type ProcessStatus,
  type ProcessTree,
  type Profile,
  processKey,
  type ResourceUse,
  type SessionStatus,
} from "@turngate/contracts";
import { timestamp } from "../clocks/timestamp.ts";
import { growthOf, profileNames, samplesOf } from "../hosts/profiles.ts";
import { measuredWeight } from "../hosts/weights.ts";
import { livingBranches, toolOf } from "../sessions/commands.ts";
import { labelOfSession } from "../sessions/owners.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import type { Session } from "../state/session.ts";
import { workOf } from "../state/session-registry.ts";
import { ENTRY, type State, type UsageSample } from "../state/state.ts";

const SESSIONS_SHOWN = 100;

type Parts = Pick<SessionStatus, "own" | "helpers" | "commands" | "leftovers">;

const hundredths = (cores: number): number => Math.round(cores * 100) / 100;

function sumOf(parts: readonly ResourceUse[], shares = 1): ResourceUse {
  const sum = (figure: keyof ResourceUse): number => parts.reduce((all, part) => all + part[figure], 0) / shares;
  return { bytes: Math.round(sum("bytes")), cores: hundredths(sum("cores")) };
}

function processStatus(state: State, { monitor }: Host, branches: Branch[], shares = 1): ProcessStatus {
  const { pid, name, ageMs } = branches[0] as Branch;
  return { pid, name, ageMs: ageMs + state.time.nowMs - monitor.listedAtMs, ...sumOf(branches, shares) };
}

/** Whether the guard has paused this branch, or this root with all of its tree. */
function isPaused({ monitor }: Host, process: ProcessIdentity): boolean {
  return monitor.guard.paused.some(({ sighting }) =>
    sighting.targets.some(({ root, branch }) => processKey(branch ?? root) === processKey(process)),
  );
}

function partsOf(state: State, session: Session, tree: ProcessTree): Parts {
  const { host, record } = session;
  const company = state.sessions.of(host, tree);
  const claimed = new Set(
    company.flatMap(({ commands }) => commands.flatMap(({ branches }) => branches.map(processKey))),
  );
  const hookPids = new Set(company.flatMap((each) => each.hookPids));
  const unclaimed = tree.branches.filter((branch) => !claimed.has(processKey(branch)));
  const isHook = ({ pid }: Branch): boolean => hookPids.has(pid);
  const own = sumOf([tree, ...unclaimed.filter(isHook)], company.length);
  const helpers = unclaimed
    .filter((branch) => !isHook(branch))
    .map((branch) => processStatus(state, host, [branch], company.length));
  if (record.hasEnded) {
    const left = session.commands.flatMap((command) =>
      livingBranches(session, command).map((branch) => ({
        ...processStatus(state, host, [branch]),
        name: command.kind?.label ?? branch.name,
      })),
    );
    return { own, helpers: [], commands: [], leftovers: [...left, ...helpers] };
  }
  const commands = session.commands.flatMap((command): CommandStatus[] => {
    const living = livingBranches(session, command);
    if (living.length === 0) return [];
    const status = processStatus(state, host, living);
    const toolId = toolOf(state, command)?.id ?? null;
    const doing = living.some((branch) => isPaused(host, branch)) ? "paused" : command.isSettled ? "quiet" : "running";
    return [{ ...status, name: command.kind?.label ?? status.name, state: doing, toolId }];
  });
  return { own, helpers, commands, leftovers: [] };
}

function withTotals(
  state: State,
  host: Host,
  tree: ProcessTree | undefined,
  parts: Parts,
): Parts & Pick<SessionStatus, "bytes" | "cores" | "ageMs" | "terminal"> {
  return {
    ...parts,
    ...sumOf([parts.own, ...parts.helpers, ...parts.commands, ...parts.leftovers]),
    ageMs: tree?.isAlive ? tree.ageMs + state.time.nowMs - host.monitor.listedAtMs : null,
    terminal: tree?.terminal ?? null,
  };
}

function sessionStatus(state: State, session: Session): SessionStatus {
  const { host, record } = session;
  const tree = host.monitor.treeOf(record.process);
  const turns = [workOf(state, session)?.turn, ...session.turns].flatMap((turn) => (turn?.kind === "turn" ? turn : []));
  const turn = turns.find(({ isStarted }) => isStarted) ?? turns[0];
  const doing =
    turn === undefined ? "idle" : !turn.isStarted ? "waiting" : record.work?.isAsking ? "asking" : "working";
  const parts = tree ? partsOf(state, session, tree) : { own: sumOf([]), helpers: [], commands: [], leftovers: [] };
  return {
    id: session.id,
    label: labelOfSession(session),
    agent: record.agent ?? null,
    threadId: record.threadId || null,
    project: record.project ?? null,
    state: record.hasEnded ? "ended" : doing,
    turnId: turn?.id ?? null,
    pid: (record.agentProcess ?? record.process)?.pid ?? null,
    ...withTotals(state, host, tree, parts),
  };
}

/** A turn or a tool that registered a process with no session. Nothing tells its helpers from its commands. */
function registeredStatus(state: State, host: Host, turn: LiveTurn, tree: ProcessTree): SessionStatus {
  const label = labelOf(turn) ?? `turn ${turn.id}`;
  const isWholePaused = isPaused(host, tree);
  const commands = tree.branches.map(
    (branch): CommandStatus => ({
      ...processStatus(state, host, [branch]),
      state: isWholePaused || isPaused(host, branch) ? "paused" : "running",
      toolId: null,
    }),
  );
  // Only a command is ever paused, so this process is one.
  if (isWholePaused) {
    const ageMs = tree.ageMs + state.time.nowMs - host.monitor.listedAtMs;
    commands.unshift({ pid: tree.pid, name: label, ageMs, ...sumOf([tree]), state: "paused", toolId: turn.id });
  }
  return {
    id: turn.id,
    label,
    agent: null,
    threadId: turn.spec.threadId ?? null,
    project: null,
    state: "working",
    turnId: turn.id,
    pid: tree.pid,
    ...withTotals(state, host, tree, { own: sumOf(isWholePaused ? [] : [tree]), helpers: [], commands, leftovers: [] }),
  };
}

export function sessionStatuses(state: State, host: Host): SessionStatus[] {
  const registered = new Map(Array.from(host.measured, (turn) => [host.monitor.treeOf(turn.progress.process), turn]));
  const turns = [...registered].flatMap(([tree, turn]) =>
    tree && (tree.isAlive || tree.branches.length > 0) && state.sessions.of(host, tree).length === 0
      ? registeredStatus(state, host, turn, tree)
      : [],
  );
  const sessions = [...state.sessions.on(host)]
    .slice(-10 * SESSIONS_SHOWN)
    .map((session) => sessionStatus(state, session));
  return [...sessions, ...turns].sort((a, b) => b.bytes - a.bytes).slice(0, SESSIONS_SHOWN);
}

/** The largest first. */
export function profilesOf(state: State): Profile[] {
  const median = (values: number[]): number | null => values.toSorted((a, b) => a - b)[values.length >> 1] ?? null;
  return profileNames(state)
    .flatMap((name): Profile | [] => {
      const under = (key: string): UsageSample[][] =>
        [ENTRY.profile, ENTRY.cpuProfile, ENTRY.cpuTime].map((entry) => samplesOf(state, entry, key));
      // A resident agent teaches only its growth, and a turn that was not measured only what its tools took.
      const all = [name, growthOf(name)].map(under).find((each) => each.flat().length > 0);
      if (all === undefined) return [];
      const [bytes = [], cores = []] = all.map((samples) => samples.map(([size]) => size));
      const lastAtMs = Math.max(...all.map((samples) => samples.at(-1)?.[1] ?? -Infinity));
      return {
        name,
        runs: bytes.length,
        usualBytes: median(bytes),
        largestBytes: bytes.length === 0 ? null : Math.max(...bytes),
        cores: cores.length === 0 ? null : hundredths(median(cores) ?? 0),
        weight: measuredWeight(state, name),
        lastRunAt: timestamp(state.time.wallMs - (state.time.nowMs - lastAtMs)),
      };
    })
    .sort((a, b) => (b.usualBytes ?? 0) - (a.usualBytes ?? 0));
}
