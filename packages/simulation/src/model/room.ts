import { HERE } from "../scenario.ts";
import { isSpent } from "./budgets.ts";
import { holdsToolSlotOn, isPrompt, isRunning, isSameFlow, type Row, startedOn, tenantOf } from "./rows.ts";
import { isOnlyIoSevere, isSevere, isStrained } from "./sensing.ts";
import { awaitingChildren, hasSettled } from "./waits.ts";
import { type Host, hostsOf, isInLine, RESOURCES, slotsLeft, type World } from "./world.ts";

/**
 * Each rule says whether a quota or a host refuses `row`. `ahead` holds the turns in line before it, for which room
 * may be kept. With `NOBODY` ahead, what is left is the hard limits and the slots that parents have lent.
 */
type Rule<Scope> = (world: World, row: Row, ahead: readonly Row[], scope: Scope) => boolean;

export const NOBODY: readonly Row[] = [];
export const ROUNDING = 1e-6;
const STUCK_AFTER_MS = 600_000;
const SLIGHT_CORES = 0.25;

const reserversOf = (ahead: readonly Row[], key: string): Row[] =>
  ahead.filter(({ progress }) => progress.reservation?.scopes.includes(key));

/** A started turn's tool goes before every turn, whatever their ranks. */
function reserversOn(world: World, row: Row, ahead: readonly Row[], { key }: Host): Row[] {
  const isBegunTool = (each: Row): boolean => each.isTool && !!each.parent;
  const goesBefore = (each: Row): boolean =>
    each.isTool !== row.isTool && [each, row].some(isBegunTool) ? each.isTool : ahead.includes(each);
  return ahead === NOBODY ? [] : reserversOf(world.rows, key).filter(goesBefore);
}

/** Those of the same kind that have reserved a quota too. */
const keepingSlots = (world: World, row: Row, ahead: readonly Row[], host: Host): Row[] =>
  reserversOn(world, row, ahead, host).filter(
    ({ isTool, quotas, progress }) =>
      isTool === row.isTool && quotas.some((each) => progress.reservation?.scopes.includes(each)),
  );

const holdersOf = ({ rows }: World, quota: string): Row[] =>
  rows.filter((row) => isRunning(row) && row.quotas.includes(quota));

const QUOTA_RULES: [string, Rule<string>][] = Object.entries<Rule<string>>({
  budget: ({ payments, settings, ledger, wallSkewMs }, row, _ahead, quota) =>
    row.isWaiting && isSpent(payments, settings, quota, ledger.nowMs + wallSkewMs),
  slots: (world, _row, ahead, quota) =>
    holdersOf(world, quota).length + reserversOf(ahead, quota).length >= world.ledger.slots(quota),
  cooldown(world, row, _ahead, quota) {
    const cooldown = row.isWaiting ? world.ledger.cooldown(quota) : undefined;
    if (cooldown?.probedAtMs === undefined) return row.isWaiting && world.ledger.isCooling(quota);
    const { probedAtMs } = cooldown;
    const since = holdersOf(world, quota).filter(({ progress }) => (progress.startedAtMs ?? 0) >= probedAtMs);
    return since.length >= 2 ** world.ledger.doublings(cooldown);
  },
  requests({ ledger }, row, ahead, quota) {
    const size = ledger.size(quota, "requests");
    if (size === undefined || !row.isWaiting) return false;
    return size - ledger.spent(quota, "requests") + ROUNDING < 1 + reserversOf(ahead, quota).length;
  },
  tokens({ ledger }, row, ahead, quota) {
    const size = ledger.size(quota, "tokens");
    if (size === undefined || !row.isWaiting) return false;
    const need = ({ spec }: Row): number => Math.min(size, spec.estimatedTokens || 1);
    const needed = [...reserversOf(ahead, quota), row].reduce((sum, each) => sum + need(each), 0);
    return size - ledger.spent(quota, "tokens") + ROUNDING < needed;
  },
});

/** `ignores` picks the prompts that do not count. */
function isIdle(world: World, { name }: Host, ignores?: (prompt: Row) => boolean): boolean {
  const awaiting = awaitingChildren(world);
  return world.rows
    .filter((row) => row.takesHost && isRunning(row) && row.progress.host === name)
    .every((row) => awaiting.includes(row) || (isPrompt(row) && ignores?.(row)));
}

const hasLongWaited = ({ progress }: Row): boolean => !!progress.reservation?.lapses;

/** A tool that declares no size, and whose profile was measured as small and short. */
const isLight = ({ forecast }: World, { isTool, spec: { memoryBytes, cpuCores, profile } }: Row): boolean =>
  isTool && (memoryBytes ?? cpuCores) === undefined && profile !== undefined && forecast.isLight(profile);

const isIntervalOver = ({ ledger, settings }: World, host: Host): boolean =>
  ledger.nowMs - host.lastStartAtMs >= settings.pacing.intervalMs;

/** The prompts that went ahead in spite of the pressure are not waited for, since there may be no end of them. */
function isLastResort(world: World, row: Row, host: Host): boolean {
  const { sensed } = host;
  if (!world.settings.paceByHostLoad || !sensed || !isSevere(sensed) || !row.blocksParent) return false;
  return isIdle(world, host, ({ progress }) => (progress.startedAtMs ?? 0) > sensed.severeSinceMs);
}

const takesKeptRoom = (world: World, row: Row, host: Host): boolean =>
  isLastResort(world, row, host) && !!host.sensed && !isOnlyIoSevere(host.sensed);

/** Whether this waiting child would take the slots that its suspended parent has left. */
export const isLentTo = ({ rows }: World, { parent, blocksParent }: Row): boolean =>
  blocksParent && !rows.some((row) => row.parent === parent && row.blocksParent && !row.isWaiting);

const isToolAtWork = (world: World, { name }: Host): boolean =>
  startedOn(world.rows, name).some(
    (row) => row.isTool && (isRunning(row) || row.isResuming) && !hasSettled(world, row) && !isLight(world, row),
  );

const hasQuotas = (world: World, row: Row, ahead: readonly Row[]): boolean =>
  !isPaused(world, row) && row.quotas.every((quota) => !lackAt(world, row, ahead, quota));

const isFirstTool: Rule<Host> = (world, row, ahead, host) =>
  !isToolAtWork(world, host) && !reserversOn(world, row, ahead, host).some(({ isTool }) => isTool);

const HOST_RULES: [string, Rule<Host>][] = Object.entries<Rule<Host>>({
  silence: ({ ledger }, _row, _ahead, host) => host.name !== HERE && ledger.nowMs - host.reportedAtMs >= 3500,
  cap(world, row, ahead, host) {
    const reservers = keepingSlots(world, row, ahead, host);
    const tools = world.rows.filter((each) => holdsToolSlotOn(each, host.name));
    if (row.isTool) return tools.length + reservers.length >= (world.settings.maxRunningTools ?? Infinity);
    const lendsTo = (child: Row): boolean =>
      child.isWaiting &&
      !!child.parent?.takesHost &&
      child.parent.progress.host === host.name &&
      isLentTo(world, child) &&
      isInLine(world, child);
    const lenders = new Set(
      row.parent || row.progress.overdue ? [] : world.rows.filter(lendsTo).map(({ parent }) => parent),
    );
    const kept = lenders.size + reservers.filter(({ parent }) => !lenders.has(parent)).length;
    return (takesKeptRoom(world, row, host) ? 0 : kept) >= slotsLeft(world, world.rows, row, host.name);
  },
  pressure(world, row, ahead, host) {
    const { settings, ledger } = world;
    const { sensed } = host;
    if (!settings.paceByHostLoad || !sensed || isPrompt(row)) return false;
    if (row.isTool) return isSevere(sensed) && !isFirstTool(world, row, ahead, host);
    const isKept =
      reserversOn(world, row, ahead, host).some(({ isTool }) => !isTool) && !takesKeptRoom(world, row, host);
    if (isLastResort(world, row, host)) return !isIntervalOver(world, host) || isKept;
    const stuckAtMs = sensed.severeSinceMs + (isIdle(world, host) ? settings.pacing.intervalMs : STUCK_AFTER_MS);
    if (isSevere(sensed) && !(isOnlyIoSevere(sensed) && ledger.nowMs >= stuckAtMs)) return true;
    return isStrained(sensed) && (!isIntervalOver(world, host) || isKept);
  },
  room(world, row, ahead, host) {
    const { settings, forecast } = world;
    if (!settings.paceByHostLoad || isPrompt(row)) return false;
    const reservers = reserversOn(world, row, ahead, host);
    const isNext =
      !row.isTool &&
      isIntervalOver(world, host) &&
      (reservers.every(({ isTool }) => isTool) || takesKeptRoom(world, row, host));
    // Prompts leave room for nobody, so a turn that has long waited does not wait for them to end.
    const mayUnstall = row.isTool
      ? isFirstTool(world, row, ahead, host)
      : isNext && isIdle(world, host, () => hasLongWaited(row)) && (hasLongWaited(row) || !isToolAtWork(world, host));
    if (mayUnstall) return false;
    const holders = reservers.filter((each) => !row.blocksParent || each.isTool || hasLongWaited(each));
    return RESOURCES.some((resource) => {
      const room = settings[resource].forecast ? forecast.roomFor(host.name, resource, row.id) : undefined;
      const sizeOf = ({ id }: Row): number => forecast.of(host.name, resource, id).expected;
      if (room === undefined) return false;
      const size = sizeOf(row);
      if (isLight(world, row) && (resource === "cpu" || size <= room.available - room.floor)) return false;
      if (resource === "cpu" && size < SLIGHT_CORES && isNext) return false;
      const isHarmless = size === 0 && room.floor === 0 && !holders.some(hasLongWaited);
      const spares = holders.map(({ id }) => forecast.roomFor(host.name, resource, id)?.spare ?? room.spare);
      const margin = room.spare - Math.min(room.spare, ...spares);
      return !isHarmless && size + holders.reduce((sum, each) => sum + sizeOf(each), margin) > room.spare;
    });
  },
  // A prompt that the host is short for goes ahead after an interval, and an interval after the last that did so.
  shortage: (world, row, _ahead, host) =>
    isShortFor(world, row, host) &&
    world.ledger.nowMs - Math.max(row.progress.submittedAtMs ?? -Infinity, host.lastPromptAtMs) <
      world.settings.pacing.intervalMs,
});

/** Whether this is a prompt, and memory pressure is severe or it does not fit above the floor, beside other prompts. */
export function isShortFor({ settings, forecast, rows }: World, row: Row, { name, sensed }: Host): boolean {
  if (!settings.paceByHostLoad || !sensed || !isPrompt(row)) return false;
  if (!isOnlyIoSevere(sensed)) return true;
  const room = settings.memory.forecast ? forecast.roomFor(name, "memory") : undefined;
  const promised = startedOn(rows, name)
    .filter(isPrompt)
    .reduce((sum, { id }) => sum + forecast.of(name, "memory", id).promised, 0);
  return room !== undefined && forecast.of(name, "memory", row.id).expected > room.available - promised - room.floor;
}

/** The name of the first rule by which this quota or host refuses the turn. */
export function lackAt(world: World, row: Row, ahead: readonly Row[], scope: string | Host): string | undefined {
  const skipsLimits = row.isWaiting && row.progress.startNow;
  if (typeof scope === "string") {
    return skipsLimits ? undefined : QUOTA_RULES.find(([, refuses]) => refuses(world, row, ahead, scope))?.[0];
  }
  if (row.spec.kind === "request" || !row.isWaiting) return undefined;
  return HOST_RULES.find(
    ([name, refuses]) =>
      (!(skipsLimits || row.progress.nested) || name === "silence") && refuses(world, row, ahead, scope),
  )?.[0];
}

export const isPaused = ({ settings }: World, { isWaiting, parent, progress }: Row): boolean =>
  !!(settings.paused || tenantOf(settings, progress.tenant).paused) &&
  isWaiting &&
  parent === undefined &&
  !progress.startNow;

/** The turns in line that lack nothing, in order. */
export function* withRoom(world: World, line: readonly Row[]): IterableIterator<Row> {
  const ahead: Row[] = [];
  for (const row of line) {
    const hasRoom = (host: Host): boolean => lackAt(world, row, ahead, host) === undefined;
    // Turns that differ only in their estimates keep their order.
    const isBehindLarger = ahead.some(
      (each, at) =>
        isSameFlow(each, row) &&
        `${each.quotas}` === `${row.quotas}` &&
        row.quotas.some((quota) => lackAt(world, each, ahead.slice(0, at), quota) === "tokens"),
    );
    if (!isBehindLarger && hasQuotas(world, row, ahead) && (row.isResuming || hostsOf(world, row).some(hasRoom)))
      yield row;
    ahead.push(row);
  }
}
