import { isSevere, isStrained, isUnknown, TOTAL_BYTES } from "./sensing.ts";
import type { Claim, Row, World } from "./world.ts";

/** Each rule says whether it refuses `row`. `ahead` holds the turns in line before it. */
type QuotaRule = (world: World, row: Row, ahead: readonly Row[], quota: string) => boolean;
type HostRule = (world: World, row: Row, ahead: readonly Row[]) => boolean;

export const ROUNDING = 1e-6;

/** Spells end at one, two, four, … times the first. This is true in the first, the third, and so on. */
function isOddSpell(world: World, { sinceMs }: Claim, firstMs: number): boolean {
  const spells = (world.given.nowMs - sinceMs) / firstMs;
  return spells < 1 || Math.floor(Math.log2(spells)) % 2 === 1;
}

/** The older turn whose share of this quota is being kept. */
function shareKeptFor(world: World, ahead: readonly Row[], quota: string): Row | undefined {
  const { front } = world;
  if (front === undefined || isOddSpell(world, front, 60_000)) return undefined;
  return ahead.find((each) => each.id === front.id && each.quotas.includes(quota));
}

const slots: QuotaRule = (world, _row, ahead, quota) => {
  const limit = world.slots(quota);
  return limit !== Infinity && world.holders(quota) + (shareKeptFor(world, ahead, quota) ? 1 : 0) >= limit;
};

const requests: QuotaRule = (world, row, ahead, quota) => {
  const size = world.size(quota, "requests");
  if (size === undefined || row.state !== "waiting") return false;
  return size - world.spent(quota, "requests") + ROUNDING < (shareKeptFor(world, ahead, quota) ? 2 : 1);
};

const tokens: QuotaRule = (world, row, ahead, quota) => {
  const size = world.size(quota, "tokens");
  if (size === undefined || row.state !== "waiting") return false;
  const left = size - world.spent(quota, "tokens") + ROUNDING;
  const need = (each: Row): number => Math.min(size, each.record.spec.estimatedTokens || 1);
  const claimant = shareKeptFor(world, ahead, quota);
  const rivals = ahead.filter((each) => each !== claimant && each.state === "waiting" && each.quotas.includes(quota));
  return [...rivals, row].some((each) => need(each) + (claimant ? need(claimant) : 0) > left);
};

const cooldown: QuotaRule = (world, row, _ahead, quota) => row.state === "waiting" && world.isHeldBack(quota);

const QUOTA_RULES = [cooldown, slots, requests, tokens];

const isPaused = (world: World, row: Row): boolean =>
  world.given.settings.paused && row.state === "waiting" && row.parentId === undefined;

export const skipsLimits = (row: Row): boolean => row.state === "waiting" && row.record.progress.startNow === true;

export function lacksQuota(world: World, row: Row, ahead: readonly Row[]): boolean {
  if (isPaused(world, row)) return true;
  return row.quotas.some((quota) => QUOTA_RULES.some((rule) => rule(world, row, ahead, quota)));
}

const isIdle = (world: World): boolean => !world.rows.some((row) => row.takesHost && row.state === "running");

const isIntervalOver = ({ given, lastStartAtMs }: World): boolean =>
  given.nowMs - lastStartAtMs >= given.settings.pacing.intervalMs;

function isLastResort(world: World, row: Row): boolean {
  return world.given.settings.paceByHostLoad && isSevere(world.given.sensed) && row.blocksParent && isIdle(world);
}

function isMemoryKept(world: World): boolean {
  const firstMs = Math.max(1000, 4 * world.given.settings.pacing.intervalMs);
  return world.tooLarge !== undefined && isOddSpell(world, world.tooLarge, firstMs);
}

function slotKeptFor(world: World, ahead: readonly Row[]): Row | undefined {
  const keeper = ahead.find((each) => each.id === world.keeperId);
  if (keeper === undefined || isPaused(world, keeper)) return undefined;
  if (keeper.quotas.some((quota) => world.isCooling(quota))) return undefined;
  return world.tooLarge?.id === keeper.id && !isMemoryKept(world) ? undefined : keeper;
}

const cap: HostRule = (world, row, ahead) => {
  const limit = world.given.settings.maxRunningTurns;
  if (limit === null) return false;
  if (isLastResort(world, row)) return world.hostSlots() >= limit;
  const lenders = world.count(
    (parent) =>
      parent.takesHost &&
      parent.record.progress.age < row.record.progress.age &&
      ahead.some((child) => child.state === "waiting" && child.blocksParent && child.parentId === parent.id),
  );
  const keeper = slotKeptFor(world, ahead);
  return world.hostSlots() + lenders + (keeper && !keeper.blocksParent ? 1 : 0) >= limit;
};

const pressure: HostRule = (world, row, ahead) => {
  const { settings, sensed } = world.given;
  if (!settings.paceByHostLoad) return false;
  if (isSevere(sensed)) return !(isLastResort(world, row) && isIntervalOver(world));
  return isStrained(sensed) && (!isIntervalOver(world) || slotKeptFor(world, ahead) !== undefined);
};

const HOST_RULES = [cap, pressure];

export const lacksHost: HostRule = (world, row, ahead) => HOST_RULES.some((rule) => rule(world, row, ahead));

export const lacksMemory: HostRule = (world, row, ahead) => {
  const { settings, sensed } = world.given;
  if (!settings.paceByHostLoad || !settings.memory.forecast || isUnknown(sensed)) return false;
  if (isIdle(world) && isIntervalOver(world) && (isLastResort(world, row) || !slotKeptFor(world, ahead))) return false;
  const floor = settings.memory.floorBytes ?? Math.round(TOTAL_BYTES / 10);
  let needed = world.expectedBytes(row) + world.promisedBytes() + floor;
  const claimant = ahead.find((each) => each.id === world.tooLarge?.id);
  if (claimant && !row.blocksParent && isMemoryKept(world)) needed += world.expectedBytes(claimant);
  return needed > sensed.reading.availableBytes;
};
