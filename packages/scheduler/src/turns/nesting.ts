import type { LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";
import { update } from "./indexes.ts";

// A tool inside a tool is part of work that has been admitted. It skips the host's limits and shares the quotas that
// are held above it, but only for as long as there is such a tool and such a holder.

/** The tools that a turn with this parent is inside. */
export function toolsAbove(parent: LiveTurn | null | undefined): LiveTurn[] {
  const tools: LiveTurn[] = [];
  for (let above = parent; above; above = above.parent) if (above.kind === "tool") tools.push(above);
  return tools;
}

export const keysHeldBy = (turns: LiveTurn[]): string[] => turns.flatMap(({ quotas }) => quotas.map(({ key }) => key));

/** Of the quotas that a tool goes without, those that its parent or a tool above still holds for it. */
export function stillShared({ kind, parent, progress: { yielded } }: LiveTurn): string[] | undefined {
  if (kind !== "tool" || parent === null || yielded === undefined) return undefined;
  const held = keysHeldBy([parent, ...toolsAbove(parent)]);
  return yielded.filter((key) => held.includes(key));
}

/** The requests and tools without a parent that come from a turn's work, at any depth. */
function callsFrom({ calls, dependents }: LiveTurn): LiveTurn[] {
  const below = [...[...(calls ?? [])].filter(({ parent }) => parent === null), ...(dependents ?? [])];
  return below
    .filter(({ kind }) => kind !== "turn")
    .flatMap((each) => [...(each.parent === null ? [each] : []), ...callsFrom(each)]);
}

/**
 * Call when a turn has lost its parent. The tools from there down take on what was held for them, `wasHeld`, unless their
 * own requests and tools need it. `isDemoted`: it was interactive only through that parent, and so may those below it have been.
 * Any of them that waits may belong in another lane.
 */
export function renest(state: State, turn: LiveTurn, wasHeld: string[], isDemoted: boolean): void {
  const dependents = [...(turn.dependents ?? [])];
  if (turn.isNestedTool) {
    const own = [...dependents.filter(({ kind }) => kind !== "turn"), ...callsFrom(turn)];
    const shared = stillShared(turn) ?? [];
    const staysYielded = (key: string): boolean =>
      shared.includes(key) || (turn.isStarted && (!wasHeld.includes(key) || keysHeldBy(own).includes(key)));
    update(state, turn, (progress) => {
      progress.yielded = progress.yielded?.filter(staysYielded);
      if (toolsAbove(turn.parent).length === 0) progress.nested = undefined;
    });
  } else if (isDemoted || turn.lane !== null) {
    update(state, turn, () => {});
  }
  for (const dependent of dependents) renest(state, dependent, wasHeld, isDemoted && !dependent.isInteractive);
}
