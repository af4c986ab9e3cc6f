import type { TurnRecord } from "@turngate/contracts";
import { HERE } from "../scenario.ts";
import { holdsToolSlotOn, isRunning, type Row, rowsOf, waitsFor } from "./rows.ts";
import { slotsLeft, type World } from "./world.ts";

/** Whether the turn needs a slot of which those in `left` hold every one, or some while `settled` hold the rest. */
function isLockedOut(world: World, left: readonly Row[], row: Row, settled: readonly Row[] = []): boolean {
  const { spec, progress } = row;
  if (row.isWaiting ? progress.startNow : !row.isResuming) return false;
  const fills = (holds: (each: Row) => boolean, limit: number): boolean =>
    left.some(holds) && new Set([...left, ...settled].filter(holds)).size >= limit;
  const isFull = (quota: string): boolean =>
    fills((each) => isRunning(each) && each.quotas.includes(quota), world.ledger.slots(quota));
  if (row.quotas.some(isFull)) return true;
  const named = spec.host ?? (spec.worker === undefined ? progress.host : world.isFleet ? undefined : HERE);
  const hosts = world.hosts.filter(({ name }) => (named ?? name) === name);
  const isCapped = (name: string): boolean =>
    row.isTool
      ? fills((each) => holdsToolSlotOn(each, name), world.settings.maxRunningTools ?? Infinity)
      : slotsLeft(world, left, row, name) <= 0;
  return row.isWaiting && spec.kind !== "request" && !progress.nested && hosts.every(({ name }) => isCapped(name));
}

export function hasSettled({ hosts, activity, settings }: World, { id, isTool, isWaiting, progress }: Row): boolean {
  const host = isTool && !isWaiting ? hosts.find(({ name }) => name === progress.host) : undefined;
  const activeAtMs = Math.max(progress.startedAtMs ?? 0, activity.get(id)?.atMs ?? 0);
  return host !== undefined && host.reportedAtMs - activeAtMs > settings.memory.rampMs;
}

/** The turns that wait for a blocking child: their own, a dependent's, or that of whoever has a dependent's slot. */
export function awaitingChildren(world: World): Row[] {
  const settled = world.rows.filter((row) => hasSettled(world, row));
  let found: Row[] = [];
  const holdsUp = (row: Row): boolean =>
    row.blocksParent || found.includes(row) || (!row.takesHost && isLockedOut(world, found, row, settled));
  for (let size = -1; size !== found.length; ) {
    size = found.length;
    found = [...new Set(world.rows.flatMap((row) => (row.parent && holdsUp(row) ? row.parent : [])))];
  }
  return found;
}

/** Those that would be left if every turn that can end did, but for `staying`. */
function leftOf(world: World, rows: readonly Row[], staying?: Row): readonly Row[] {
  let left = rows;
  const isHeldUp = (row: Row): boolean =>
    row === staying || isLockedOut(world, left, row) || left.some((other) => waitsFor(rows, row, other));
  while (!left.every(isHeldUp)) left = left.filter(isHeldUp);
  return left;
}

/** Whether some tool can never start while this one keeps its place under the cap on tools, and could without it. */
export function locksToolOut(world: World, tool: Row): boolean {
  const left = leftOf(world, world.rows, tool);
  const others = left.filter((row) => row !== tool);
  return others.some((row) => row.isTool && isLockedOut(world, left, row) && !isLockedOut(world, others, row));
}

/**
 * What would become of one of these turns if every turn that can end did. It is `stuck` if it could never end, and
 * `locked out` if that is for want of a slot.
 */
export function prospectOf(world: World, records: TurnRecord[], id: string): "ends" | "stuck" | "locked out" {
  const left = leftOf(world, rowsOf(records));
  const row = left.find((each) => each.id === id);
  return row === undefined ? "ends" : isLockedOut(world, left, row) ? "locked out" : "stuck";
}

/** The records as they would be with this turn added or changed, and its parent having made way for it. */
export function withTurn({ rows }: World, turn: TurnRecord): TurnRecord[] {
  const { spec, progress } = turn;
  const [{ quotas }] = rowsOf([turn]) as [Row];
  const others = rows.flatMap((row): TurnRecord[] => {
    if (row.id === turn.id) return [];
    if (row.id !== spec.parentId || progress.orphaned || progress.state !== "waiting") return [row];
    const yielded = [...(row.progress.yielded ?? []), ...(spec.kind ? quotas : [])];
    return [
      { ...row, progress: { ...row.progress, yielded, state: spec.blocksParent ? "suspended" : row.progress.state } },
    ];
  });
  return [...others, turn].sort((a, b) => a.seq - b.seq);
}
