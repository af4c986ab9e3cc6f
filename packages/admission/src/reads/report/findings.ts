import { formatTime, type Report, type ReportSection } from "@turngate/contracts";
import type { LimitWait } from "./evidence.ts";
import type { Level } from "./levels.ts";

/** Throughput within this share of the best is as good as the best. */
const NEAR_BEST = 0.93;
const ENOUGH_ENDINGS = 20;
const ENOUGH_ERRORS = 5;
/** In standard errors. It is high because every level gets its chance to look like a rise. */
const CLEAR_RISE = 3.5;
const ENOUGH_WAITS = 10;

const percent = (share: number): string => `${Math.round(share * 100)}%`;
const pace = ({ completedPerMinute }: Level): string => `${Number(completedPerMinute.toPrecision(3))} a minute`;

/** Whether `higher` clearly gained less than half of what its extra slots would give if nothing were shared. */
function fallsShort(higher: Level, base: Level): boolean {
  const factor = (1 + higher.concurrency / base.concurrency) / 2;
  const doubt = 2 * Math.hypot(higher.uncertainty, factor * base.uncertainty);
  return higher.completedPerMinute + doubt < factor * base.completedPerMinute;
}

/**
 * Throughput flattens at the lowest level that is near the best, allowing a standard error on each side. That level is
 * named only if a higher one clearly fell short, since otherwise more slots may still help.
 */
function throughputOf(levels: readonly Level[]): [flattensAt: number | null, finding: string] {
  const solid = levels.filter((level) => !level.thin);
  const top = solid.at(-1);
  if (top === undefined || solid.length === 1) {
    const seen = top === undefined ? "no level was" : `only ${top.concurrency} at once (${pace(top)}) was`;
    const advice = "Keep a queue waiting under a few different limits.";
    return [null, `The evidence is too thin to say where throughput flattens: ${seen} held long enough. ${advice}`];
  }
  const best = solid.reduce((most, level) => Math.max(most, level.completedPerMinute - level.uncertainty), 0);
  if (best === 0) return [null, "Nothing completed, so there is no throughput to compare."];
  const knee = solid.find((level) => level.completedPerMinute + level.uncertainty >= NEAR_BEST * best) ?? top;
  const at = knee.concurrency;
  if (knee === top) {
    return [null, `Throughput was still rising at ${at} at once (${pace(top)}), the highest level held long enough.`];
  }
  const above = `${top.concurrency} at once completed ${pace(top)}`;
  if (!solid.some((level) => level.concurrency > at && fallsShort(level, knee))) {
    return [null, `The evidence is too thin to say whether throughput rises past ${at} (${pace(knee)}): ${above}.`];
  }
  const below = solid[solid.indexOf(knee) - 1]?.concurrency;
  if (below === undefined && at > 1) {
    const seen = `${at} at once (${pace(knee)}), the lowest level held long enough`;
    return [null, `Throughput was already flat at ${seen}; ${above}. Try a lower limit to find where it flattens.`];
  }
  const gap =
    below !== undefined && below < at - 1
      ? ` The evidence between ${below} and ${at} is too thin, so it may flatten sooner.`
      : "";
  return [at, `Throughput flattens at ${at} at once (${pace(knee)}); ${above}.${gap}`];
}

interface Rise {
  index: number;
  below: number;
  above: number;
}

/** The split of the levels that best tells few errors below from many above, if any does so clearly. */
function clearestRise(levels: readonly Level[]): Rise | undefined {
  const endings = levels.reduce((total, level) => total + level.endings, 0);
  const errors = levels.reduce((total, level) => total + level.errors, 0);
  const variance = (errors / endings) * (1 - errors / endings);
  let [endingsBelow, errorsBelow, clearest] = [0, 0, CLEAR_RISE];
  let found: Rise | undefined;
  for (const [index, level] of levels.entries()) {
    const [endingsAbove, errorsAbove] = [endings - endingsBelow, errors - errorsBelow];
    const [below, above] = [errorsBelow / endingsBelow, errorsAbove / endingsAbove];
    const clarity = (above - below) / Math.sqrt(variance * (1 / endingsBelow + 1 / endingsAbove));
    const isEnough = endingsBelow >= ENOUGH_ENDINGS && errorsAbove >= ENOUGH_ERRORS && level.errors > 0;
    if (isEnough && above >= Math.max(2 * below, below + 0.05) && clarity > clearest) {
      clearest = clarity;
      found = { index, below, above };
    }
    endingsBelow += level.endings;
    errorsBelow += level.errors;
  }
  return found;
}

function errorsOf(levels: readonly Level[]): [errorsRiseAt: number | null, finding: string] {
  let rise = clearestRise(levels);
  if (rise === undefined) return [null, ""];
  // Errors that climb by degrees are clearest halfway up, but begin lower down.
  for (let lower: Rise | undefined = rise; lower !== undefined; lower = clearestRise(levels.slice(0, lower.index))) {
    rise = lower;
  }
  const at = (levels[rise.index] as Level).concurrency;
  const shares = `from ${percent(rise.below)} of attempts to ${percent(rise.above)}`;
  return [at, ` Failures and 429s rise at ${at} at once, ${shares}.`];
}

export function conclude(levels: readonly Level[]): Pick<ReportSection, "flattensAt" | "errorsRiseAt" | "finding"> {
  const [flattensAt, onThroughput] = throughputOf(levels);
  const [errorsRiseAt, onErrors] = errorsOf(levels);
  return { flattensAt, errorsRiseAt, finding: onThroughput + onErrors };
}

const LIMIT_NAMES: Record<string, string> = {
  capacity: "the cap on running turns of host",
  host_load: "pacing by the load of host",
  host_memory: "the memory of host",
  host_cpu: "the CPU of host",
  tool_limit: "the cap on running tools of host",
  provider_limit: "the concurrency limit of provider",
  model_limit: "the concurrency limit of model",
  pool_limit: "the concurrency limit of pool",
  tenant_limit: "the cap, rate or pause of tenant",
  rate_limit: "the rate limit of",
  cooldown: "the cooldowns of",
  usage_window: "the subscription windows of",
  budget: "the budget of",
};

export function narrowestOf(waits: readonly LimitWait[]): Report["narrowest"] {
  if (waits.length === 0) return null;
  const { reason, name, waitedMs, turns } = waits.reduce((most, each) => (each.waitedMs > most.waitedMs ? each : most));
  const share = waitedMs / waits.reduce((total, each) => total + each.waitedMs, 0);
  const limit = `${LIMIT_NAMES[reason] ?? `${reason} of`} ${name}`;
  const waited = `${turns} ${turns === 1 ? "turn" : "turns"} waited ${formatTime(waitedMs)} for it in all`;
  const caution = turns < ENOUGH_WAITS ? " That is thin evidence." : "";
  const finding = `The narrowest limit is ${limit}: ${waited}, ${percent(share)} of the waiting on limits.${caution}`;
  return { reason, name, waitedMs, share, finding };
}
