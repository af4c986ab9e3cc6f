import { lacksHost, lacksMemory, lacksQuota, skipsLimits } from "./rules.ts";
import type { Row, World } from "./world.ts";

const needsHost = (row: Row): boolean => row.takesHost && row.state === "waiting";

/** The first turn in line that lacks nothing. Those passed on the way may have room kept for them. */
function next(world: World): Row | undefined {
  const line = world.line();
  const sinceMs = world.given.nowMs;
  const [oldest] = line;
  const isFront = oldest && oldest.quotas.length > 1 && oldest.quotas.some((quota) => quota.startsWith("pool\n"));
  if (!isFront) world.front = undefined;
  else if (world.front?.id !== oldest.id) world.front = { id: oldest.id, sinceMs };

  const ahead: Row[] = [];
  for (const row of line) {
    if (skipsLimits(row)) return row;
    if (!lacksQuota(world, row, ahead)) {
      if (!needsHost(row)) return row;
      const hasSlot = !lacksHost(world, row, ahead);
      if (hasSlot && !lacksMemory(world, row, ahead)) return row;
      if (!ahead.some(needsHost)) world.keeperId = row.id;
      const claimantId = world.tooLarge?.id;
      if (hasSlot && ![...ahead, row].some(({ id }) => id === claimantId)) world.tooLarge = { id: row.id, sinceMs };
    }
    ahead.push(row);
  }
  return undefined;
}

/** The turns that must start or resume now, in order. Leaves `world` as it must be afterwards. */
export function referencePump(world: World): string[] {
  const started: string[] = [];
  for (let row = next(world); row !== undefined; row = next(world)) {
    world.run(row);
    started.push(row.id);
    if (world.keeperId === row.id) world.keeperId = undefined;
    if (world.tooLarge?.id === row.id) world.tooLarge = undefined;
  }
  return started;
}
