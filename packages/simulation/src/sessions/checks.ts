import { PRIORITIES, type Settings } from "@turngate/contracts";
import type { LiveTurn, Scheduler } from "@turngate/scheduler";
import { checkReload } from "../checks.ts";
import { describeSessions } from "../inspect.ts";
import { Violation } from "../scenario.ts";

const kindOf = ({ spec }: LiveTurn): string => spec.kind ?? "turn";

/** Call just before a turn or a tool starts. */
export function checkStart(turns: LiveTurn[], settings: Settings, starter: LiveTurn): void {
  const { id, spec, progress } = starter;
  const others = turns.filter((turn) => turn !== starter && kindOf(turn) === kindOf(starter));
  const isTool = kindOf(starter) === "tool";
  const above = (turn: LiveTurn): LiveTurn | undefined =>
    turn.progress.orphaned ? undefined : turns.find((each) => each.id === turn.spec.parentId);
  const isInsideTool = (turn: LiveTurn): boolean => {
    const parent = above(turn);
    return parent !== undefined && (kindOf(parent) === "tool" || isInsideTool(parent));
  };
  if (isTool && isInsideTool(starter)) return;
  const holders = others.filter((turn) => turn.progress.state === "running" && !(isTool && isInsideTool(turn)));
  if (holders.length >= ((isTool ? settings.maxRunningTools : settings.maxRunningTurns) ?? Infinity))
    throw new Violation("hard limit", `${id} starts beside ${holders.map((turn) => turn.id)}`);
  if (isTool) return;
  const ofThread = (turn: LiveTurn): LiveTurn[] =>
    turn.spec.threadId === undefined
      ? []
      : turns.filter((each) => each !== turn && each.spec.threadId === turn.spec.threadId);
  if (ofThread(starter).some((turn) => turn.progress.state !== "waiting"))
    throw new Violation("hard limit", `${id} starts while its thread is busy`);
  // An overdue turn goes ahead of older ones. The world of the queue checks when a turn becomes overdue.
  if (settings.paceByHostLoad || spec.parentId !== undefined || progress.overdue) return;
  // A thread's next turn ranks as the best that waits on the thread.
  const ranksAs = PRIORITIES.find((priority) =>
    [starter, ...ofThread(starter)].some((turn) => (turn.progress.priority ?? "normal") === priority),
  );
  const passed = others.find(
    (turn) =>
      turn.progress.state === "waiting" &&
      !turn.progress.away &&
      turn.spec.parentId === undefined &&
      turn.progress.age < progress.age &&
      (turn.progress.priority ?? "normal") === ranksAs &&
      ofThread(turn).length === 0,
  );
  if (passed !== undefined) throw new Violation("starvation", `${id} passes ${passed.id}, which is older`);
}

export function checkSameAfterReload(live: Scheduler, reloaded: Scheduler): void {
  checkReload(live, reloaded);
  const [before, after] = [describeSessions(live), describeSessions(reloaded)];
  if (before !== after) throw new Violation("reload", `live: ${before}; reloaded: ${after}`);
}
