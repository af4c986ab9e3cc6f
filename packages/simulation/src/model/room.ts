import { HERE } from "../scenario.ts";
import { holdsToolSlotOn, isPrompt, isRunning, type Row, startedOn, tenantOf } from "./rows.ts";
import { isOnlyIoSevere, isSevere, isStrained } from "./sensing.ts";
import { awaitingChildren, hasSettled } from "./waits.ts";
import { type Host, hostsOf, isInLine, lineOf, RESOURCES, slotsLeft, type World } from "./world.ts";

/**
 * Each rule says whether a quota or a host refuses `row`. `ahead` holds the turns in line before it, for which room
 * may be kept. With `NOBODY` ahead, what is left is the hard limits and the slots that parents have lent.
 */
type Rule<Scope> = (world: World, row: Row, ahead: readonly Row[], scope: Scope) => boolean;

export const NOBODY: readonly Row[] = [];
export const ROUNDING = 1e-6;
const STUCK_AFTER_MS = 600_000;
const SLIGHT_CORES = 0.25;

const reserverOf = (ahead: readonly Row[], key: string): Row | undefined =>
  ahead.find(({ progress }) => progress.reservation?.scopes.includes(key));

const holdersOf = ({ rows }: World, quota: string): Row[] =>
  rows.filter((row) => isRunning(row) && row.quotas.includes(quota));

const QUOTA_RULES: [string, Rule<string>][] = Object.entries<Rule<string>>({
  slots: (world, _row, ahead, quota) =>
    holdersOf(world, quota).length + (reserverOf(ahead, quota) ? 1 : 0) >= world.ledger.slots(quota),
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
    return size - ledger.spent(quota, "requests") + ROUNDING < (reserverOf(ahead, quota) ? 2 : 1);
  },
  tokens({ ledger }, row, ahead, quota) {
    const size = ledger.size(quota, "tokens");
    if (size === undefined || !row.isWaiting) return false;
    const need = ({ spec }: Row): number => Math.min(size, spec.estimatedTokens || 1);
    const reserver = reserverOf(ahead, quota);
    const left = size - ledger.spent(quota, "tokens") + ROUNDING - (reserver ? need(reserver) : 0);
    const rivals = ahead.filter((each) => each !== reserver && each.isWaiting && each.quotas.includes(quota));
    return [...rivals, row].some((each) => need(each) > left);
  },
});

/** `ignores` picks the prompts that do not count. */
function isIdle(world: World, { name }: Host, ignores?: (prompt: Row) => boolean): boolean {
  const awaiting = awaitingChildren(world);
  return world.rows
    .filter((row) => row.takesHost && isRunning(row) && row.progress.host === name)
    .every((row) => awaiting.includes(row) || (isPrompt(row) && ignores?.(row)));
}

const hasLongWaited = ({ progress }: Row): boolean => !!(progress.overdue || progress.reservation?.lapses);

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

const isBelowToolOrRequest = ({ parent }: Row): boolean =>
  !!parent && (!parent.takesHost || isBelowToolOrRequest(parent));

const isToolAtWork = (world: World, { name }: Host): boolean =>
  startedOn(world.rows, name).some(
    (row) => row.isTool && (isRunning(row) || row.isResuming) && !hasSettled(world, row) && !isLight(world, row),
  );

const hasQuotas = (world: World, row: Row, ahead: readonly Row[]): boolean =>
  !isPaused(world, row) && row.quotas.every((quota) => !lackAt(world, row, ahead, quota));

/** The first tool that waits for nothing but this host. A started turn's goes before every turn, whatever their ranks. */
function toolAhead(world: World, row: Row, ahead: readonly Row[], host: Host): Row | undefined {
  const line = ahead !== NOBODY && world.rows.some((each) => each.isTool && each.isWaiting) ? lineOf(world) : [];
  return line.find(
    (tool, at) =>
      tool.isTool &&
      tool.isWaiting &&
      (ahead.includes(tool) || (tool.parent && !row.isTool)) &&
      hostsOf(world, tool).includes(host) &&
      hasQuotas(world, tool, line.slice(0, at)),
  );
}

const isFirstTool: Rule<Host> = (world, row, ahead, host) =>
  !isToolAtWork(world, host) && !toolAhead(world, row, ahead, host);

const HOST_RULES: [string, Rule<Host>][] = Object.entries<Rule<Host>>({
  silence: ({ ledger }, _row, _ahead, host) => host.name !== HERE && ledger.nowMs - host.reportedAtMs >= 3500,
  cap(world, row, ahead, host) {
    if (row.isTool)
      return (
        world.rows.filter((each) => holdsToolSlotOn(each, host.name)).length >=
        (world.settings.maxRunningTools ?? Infinity)
      );
    const keptFor = new Set<Row>();
    for (const each of takesKeptRoom(world, row, host) ? [] : world.rows) {
      const { parent, isWaiting, progress } = each;
      const isLender = parent?.takesHost && parent.progress.host === host.name && progress.age < row.progress.age;
      if (
        isWaiting &&
        isLender &&
        !(row.blocksParent && isBelowToolOrRequest(row)) &&
        isLentTo(world, each) &&
        isInLine(world, each)
      )
        keptFor.add(parent);
      else if (ahead.includes(each) && progress.reservation?.scopes.includes(host.key)) keptFor.add(each);
    }
    return keptFor.size >= slotsLeft(world, world.rows, row, host.name);
  },
  pressure(world, row, ahead, host) {
    const { settings, ledger } = world;
    const { sensed } = host;
    if (!settings.paceByHostLoad || !sensed || isPrompt(row)) return false;
    if (row.isTool) return isSevere(sensed) && !isFirstTool(world, row, ahead, host);
    const isKept = reserverOf(ahead, host.key) !== undefined && !takesKeptRoom(world, row, host);
    if (isLastResort(world, row, host)) return !isIntervalOver(world, host) || isKept;
    const stuckAtMs = sensed.severeSinceMs + (isIdle(world, host) ? settings.pacing.intervalMs : STUCK_AFTER_MS);
    if (isSevere(sensed) && !(isOnlyIoSevere(sensed) && ledger.nowMs >= stuckAtMs)) return true;
    return isStrained(sensed) && (!isIntervalOver(world, host) || isKept);
  },
  room(world, row, ahead, host) {
    const { settings, forecast } = world;
    if (!settings.paceByHostLoad || isPrompt(row)) return false;
    const reserver = row.isTool && row.parent ? undefined : reserverOf(ahead, host.key);
    const isNext = !row.isTool && isIntervalOver(world, host) && (!reserver || takesKeptRoom(world, row, host));
    // Prompts leave room for nobody, so a turn that has long waited does not wait for them to end.
    const mayUnstall = row.isTool
      ? isFirstTool(world, row, ahead, host)
      : isNext && isIdle(world, host, () => hasLongWaited(row)) && (row.progress.overdue || !isToolAtWork(world, host));
    if (mayUnstall) return false;
    const tool = toolAhead(world, row, ahead, host);
    const holder = !row.blocksParent || reserver?.progress.overdue ? reserver : undefined;
    return RESOURCES.some((resource) => {
      const room = settings[resource].forecast ? forecast.roomFor(host.name, resource, row.id) : undefined;
      const sizeOf = (each: Row | undefined): number => (each ? forecast.of(host.name, resource, each.id).expected : 0);
      if (room === undefined) return false;
      const size = sizeOf(row);
      if (isLight(world, row) && (resource === "cpu" || size <= room.available - room.floor)) return false;
      if (resource === "cpu" && size < SLIGHT_CORES && isNext) return false;
      const isHarmless = size === 0 && room.floor === 0 && !(holder && hasLongWaited(holder));
      const holderSpare = (holder && forecast.roomFor(host.name, resource, holder.id)?.spare) ?? room.spare;
      const margin = Math.max(0, room.spare - holderSpare);
      return !isHarmless && size + (margin + sizeOf(tool) + sizeOf(holder)) > room.spare;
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
    if (hasQuotas(world, row, ahead) && (row.isResuming || hostsOf(world, row).some(hasRoom))) yield row;
    ahead.push(row);
  }
}
