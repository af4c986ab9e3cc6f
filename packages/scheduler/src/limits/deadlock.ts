import type { TurnRecord } from "@turngate/contracts";
import { byAge } from "../order/rank.ts";
import { fieldError } from "../state/errors.ts";
import type { LiveTurn, Slots } from "../state/model.ts";
import { keysNeededBy } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";

/** The turns that a started turn waits for: these of its dependents, and those that it is suspended on. */
export function* awaitedBy(
  state: State,
  turn: LiveTurn,
  dependents: Iterable<LiveTurn> | null | undefined,
): IterableIterator<LiveTurn> {
  for (const dependent of dependents ?? []) if (!dependent.progress.away) yield dependent;
  for (const [, on] of turn.progress.suspensions ?? []) {
    const awaited = on === null ? undefined : state.turns.get(on);
    if (awaited !== undefined) yield awaited;
  }
}

/**
 * The turns that were started inside a tool, at any depth, and borrow another's slot. An agent's command stops counting
 * once it is quiet.
 */
function turnsInside({ kind, progress, calls, dependents }: LiveTurn): LiveTurn[] {
  if (kind !== "tool" || progress.heldBySession) return [];
  const own = [...(calls ?? [])].filter((call) => call.spec.blocksParent && !call.progress.away);
  return [...own, ...[...(dependents ?? [])].flatMap(turnsInside)];
}

/** The turns that must all end before this one can. Of its dependents that are alike, one stands for all. */
function* predecessorsOf(state: State, turn: LiveTurn): IterableIterator<LiveTurn> {
  const blocker = turn.isStarted ? undefined : turn.thread?.blockerOf(turn);
  if (blocker !== undefined) yield blocker;
  else if (turn.isStarted)
    yield* awaitedBy(state, turn, [...(turn.dependents?.representatives() ?? []), ...turnsInside(turn)]);
}

/** Refuses to let `caller` wait for `target` when that, through other waits and their threads, waits for `caller`. */
export function checkWaitCanEnd(
  state: State,
  caller: LiveTurn,
  target: LiveTurn | null | undefined,
  field: string,
): void {
  if (!target) return;
  const reached = new Set([target]);
  for (const turn of reached) for (const next of predecessorsOf(state, turn)) reached.add(next);
  // A caller that simply runs is not among its parent's representatives.
  const isAwaited = caller.parent !== null && !caller.progress.away && reached.has(caller.parent);
  if (!reached.has(caller) && !isAwaited) return;
  const cause =
    target === caller
      ? `turn ${caller.id} would wait for itself`
      : `turn ${target.id} cannot end before turn ${caller.id} does`;
  throw fieldError("would_deadlock", field, `${cause}; use another thread, or do not wait`);
}

/** A turn as it will be when it waits for a start. */
type Start = Pick<TurnRecord, "spec" | "progress">;

/** Where a start needs a slot: at each of its quotas, and on any one of its hosts. */
interface Needs {
  quotas: readonly Slots[];
  hosts: readonly (readonly Slots[])[];
}

function slotsFor(state: State, start: Start, isInteractive: boolean): Needs {
  const { spec, progress } = start;
  const quotas = keysNeededBy(start).flatMap((key) => state.quotas.get(key) ?? []);
  if (spec.kind === "request" || progress.nested) return { quotas, hosts: [] };
  const floats = state.presence.isFleet && spec.worker !== undefined && spec.host === undefined;
  const hosts = (floats ? [...state.hosts.values()] : [state.host(spec.host ?? progress.host)]).map((host) =>
    spec.kind === "tool" ? [host.tools] : isInteractive ? [host] : [host, host.general],
  );
  return { quotas, hosts };
}

export function slotsAwaitedBy(state: State, turn: LiveTurn): Needs {
  if (turn.isStarted) return { quotas: turn.resuming ? turn.quotas : [], hosts: [] };
  return turn.progress.startNow ? { quotas: [], hosts: [] } : slotsFor(state, turn, turn.isInteractive);
}

const allOf = ({ quotas, hosts }: Needs): Slots[] => [...quotas, ...hosts.flat()];

/** A locked limit that stops the start: any of its quotas, or a host's if every one of its hosts is locked. */
export function lockedIn({ quotas, hosts }: Needs, isLocked: (scope: Slots) => boolean): Slots | undefined {
  return quotas.find(isLocked) ?? (hosts.every((host) => host.some(isLocked)) ? hosts[0]?.find(isLocked) : undefined);
}

/** A dependent that is about to wait: who waits for it, what it needs, and the slots that come free as it does. */
interface Proposal {
  awaiter: LiveTurn | null;
  /** The dependent itself, if it exists already. The turns behind it on its thread wait for it too. */
  moving: LiveTurn | undefined;
  frees: (holder: LiveTurn, scope: Slots) => boolean;
}

/** The holders that wait, if they fill every slot; else none. It stops looking once a slot is sure to come free. */
function fillingAll(
  { holders, maxConcurrent = Infinity }: Slots,
  isWaiting: (holder: LiveTurn) => boolean,
): LiveTurn[] {
  const waiting: LiveTurn[] = [];
  let spare = holders.size - maxConcurrent;
  for (const holder of holders) {
    if (isWaiting(holder)) waiting.push(holder);
    else if (--spare < 0) return [];
  }
  return waiting;
}

/**
 * Finds the turns that can never end, among all that `scopes` lead to. It begins with every turn that might be
 * stuck, and lets go of those that are not until none is left to.
 */
function findStuck(
  state: State,
  scopes: Iterable<Slots>,
  proposal?: Proposal,
): { stuck: Set<LiveTurn>; isLocked: (scope: Slots) => boolean } {
  // The proposal's ancestors wait for it, so it is enough to know whether it could start.
  const ancestors = new Set<LiveTurn>(proposal?.moving && [proposal.moving]);
  for (let turn = proposal?.awaiter ?? null; turn !== null; turn = turn.parent) ancestors.add(turn);
  const stuck = new Set<LiveTurn>();
  const suspects = new Map<Slots, LiveTurn[]>();
  const visit = (scope: Slots): void => {
    if (suspects.has(scope) || scope.holders.size < (scope.maxConcurrent ?? Infinity)) return;
    const waiting = fillingAll(
      scope,
      (holder) =>
        !proposal?.frees(holder, scope) &&
        (!!holder.dependents?.size || holder.resuming || ancestors.has(holder) || turnsInside(holder).length > 0),
    );
    suspects.set(scope, waiting);
    for (const holder of waiting) stuck.add(holder);
  };
  for (const scope of scopes) visit(scope);
  for (const turn of stuck) {
    if (ancestors.has(turn)) continue;
    for (const next of predecessorsOf(state, turn)) stuck.add(next);
    for (const scope of allOf(slotsAwaitedBy(state, turn))) visit(scope);
  }
  const isLocked = (scope: Slots): boolean =>
    (suspects.get(scope) ?? []).filter((holder) => stuck.has(holder)).length >= (scope.maxConcurrent ?? Infinity);
  const isHeldUp = (turn: LiveTurn): boolean =>
    ancestors.has(turn) ||
    lockedIn(slotsAwaitedBy(state, turn), isLocked) !== undefined ||
    [...predecessorsOf(state, turn)].some((next) => stuck.has(next));
  for (let size = -1; size !== stuck.size; ) {
    size = stuck.size;
    for (const turn of [...stuck].reverse()) if (!isHeldUp(turn)) stuck.delete(turn);
  }
  return { stuck, isLocked };
}

/**
 * A slot that is in use cannot be lent without breaking its limit, so a request or a blocking child that would close
 * a circle has to fail. `moving` is the dependent itself, if it is about to wait on another route.
 */
export function checkCanStart(state: State, parent: LiveTurn, start: Start, moving?: LiveTurn): void {
  const { spec, progress } = start;
  if (progress.startNow) return;
  const needs = slotsFor(state, start, progress.priority === "interactive" || parent.isInteractive);
  const scopes = allOf(needs);
  const frees = (holder: LiveTurn, scope: Slots): boolean =>
    holder === moving || (holder === parent && (spec.blocksParent === true || scopes.includes(scope)));
  const awaiter = progress.away ? null : parent;
  const locked = lockedIn(needs, findStuck(state, scopes, { awaiter, moving, frees }).isLocked);
  if (locked === undefined) return;
  const problem = `every slot of ${locked.label} is held by a turn that waits, at some depth, for turn ${parent.id}; name what the work needs on the outermost turn, or raise a limit`;
  throw fieldError("would_deadlock", "parentId", problem);
}

/** A lowered limit or a resumption can close a circle of waits that were accepted. Gives the youngest turn in one. */
export function deadlockedTurn(state: State): LiveTurn | undefined {
  if (state.lanes.all.size === 0) return undefined;
  const { stuck, isLocked } = findStuck(state, [
    ...state.quotas.values(),
    ...[...state.hosts.values()].flatMap((host) => [host, host.general, host.tools]),
  ]);
  const blocked = [...stuck].filter((turn) => !turn.progress.stop && lockedIn(slotsAwaitedBy(state, turn), isLocked));
  return blocked.sort(byAge).at(-1);
}
