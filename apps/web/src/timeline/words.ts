import { formatBytes, formatSpan, type TimelineBar, type TimelineInterval } from "@turngate/contracts";
import { formatCount } from "../count.ts";
import { capitalised } from "../turns/names.tsx";
import { reasonName } from "../wait-reasons.ts";
import type { Figures } from "./tip.tsx";

const clock = (options: Intl.DateTimeFormatOptions): ((atMs: number) => string) =>
  new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23", ...options }).format;

export const toTheMinute = clock({});
export const toTheSecond = clock({ second: "2-digit" });
export const toTheTenth = clock({ second: "2-digit", fractionalSecondDigits: 1 });
export const withDay = clock({ weekday: "short" });
export const withDate = clock({ month: "short", day: "numeric", second: "2-digit" });

export const titleOf = ({ label, id, kind }: TimelineBar): string =>
  label?.trim() ? label : kind === "command" ? "A command" : id;

export const isFailure = ({ outcome }: TimelineBar): boolean =>
  outcome === "failed" || outcome === "lost" || outcome === "expired";

export const largestOf = (bars: readonly TimelineBar[], count: number): TimelineBar[] =>
  bars
    .filter(({ peakBytes }) => peakBytes)
    .sort((a, b) => (b.peakBytes ?? 0) - (a.peakBytes ?? 0))
    .slice(0, count);

function stateOf({ outcome, startedMs, pauses }: TimelineBar): string {
  if (outcome !== undefined) return capitalised(outcome);
  if (startedMs === undefined) return "Queued";
  return pauses?.some(({ toMs }) => toMs === undefined) ? "Paused" : "Running";
}

/** The wait and the run are those of `turngate history`: from the submit to the last start, and from then on. */
export function figuresOfBar(bar: TimelineBar, nowMs: number): Figures {
  const { kind, submittedMs, startedMs, endedMs = nowMs, waitedMs = {}, peakBytes, pauses, suspensions } = bar;
  const [reason] = Object.entries(waitedMs).sort(([, a], [, b]) => b - a)[0] ?? [];
  const waitMs = (startedMs ?? endedMs) - submittedMs;
  const total = (intervals: readonly TimelineInterval[]): string =>
    formatSpan(intervals.reduce((sum, { fromMs, toMs = endedMs }) => sum + toMs - fromMs, 0));
  const facts = {
    [kind === "turn" ? "Turn" : "Command"]: stateOf(bar),
    Submitted: toTheSecond(submittedMs),
    Waited: kind !== "command" && formatSpan(waitMs),
    "Mostly for": waitMs > 0 && reason !== undefined && reasonName(reason),
    Ran: startedMs !== undefined && formatSpan(endedMs - startedMs),
    "Paused for memory": pauses !== undefined && total(pauses),
    Suspended: suspensions !== undefined && total(suspensions),
    "Peak memory": peakBytes !== undefined && formatBytes(peakBytes),
  };
  return {
    title: titleOf(bar),
    facts: Object.entries(facts).flatMap(([name, value]): Figures["facts"] => (value ? [[name, value]] : [])),
    note: bar.endReason?.message,
  };
}

export function figuresOfCrowd(bars: readonly TimelineBar[]): Figures {
  const failed = bars.filter(isFailure).length;
  const largest = largestOf(bars, 3).map((bar): [string, string] => [titleOf(bar), formatBytes(bar.peakBytes ?? 0)]);
  return {
    title: `${formatCount(bars.length)} ${bars[0]?.kind === "turn" ? "turns" : "commands"}`,
    facts: failed > 0 ? [["Failed", formatCount(failed)], ...largest] : largest,
    note: "Open to zoom in",
  };
}
