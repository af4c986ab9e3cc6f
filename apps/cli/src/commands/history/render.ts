import {
  describePause,
  differingRequestUsage,
  formatBytes,
  formatDuration,
  formatSpan,
  spansOf,
  type Turn,
  type TurnPage,
  type Usage,
} from "@turngate/contracts";
import { NONE, section, shareColumns, short } from "../../status/cells.ts";
import { table } from "../../terminal/table.ts";
import { plain, shellWord } from "../../terminal/text.ts";

/** A turn with those whose parent it is. */
export interface Story extends Turn {
  children: readonly Turn[];
  requests: readonly Turn[];
  tools: readonly Turn[];
  /** Whether some of those were left out. */
  truncated: boolean;
}

function tokens({ inputTokens = 0, cachedInputTokens, cacheWriteTokens, outputTokens = 0 }: Usage): string {
  const parts = [
    cachedInputTokens && `${cachedInputTokens} cached`,
    cacheWriteTokens && `${cacheWriteTokens} written to cache`,
  ];
  const cache = parts.filter(Boolean).join(", ");
  return `${inputTokens} in${cache && ` (${cache})`}, ${outputTokens} out`;
}

function spanCells(turn: Turn, nowMs: number): [before: string, since: string] {
  const { beforeMs, ranMs } = spansOf(turn, nowMs);
  return [formatSpan(beforeMs), ranMs === null ? NONE : formatSpan(ranMs)];
}

function why(turn: Turn): string {
  const reason = turn.endReason ?? turn.stopReason;
  return reason ? `${reason.code}: ${reason.message}` : (describePause(turn) ?? turn.waitingOn?.message ?? "");
}

export function renderHistory({ turns, next }: TurnPage, nowMs: number): string[] {
  const shares = shareColumns(turns);
  const rows = turns.map((turn) => [
    turn.id,
    `${turn.outcome ?? turn.state}${turn.kind === "turn" ? "" : ` (${turn.kind})`}`,
    `${formatDuration(nowMs - Date.parse(turn.submittedAt))} ago`,
    ...spanCells(turn, nowMs),
    ...shares.cells(turn),
    short(turn.threadId, 20),
    short(turn.label, 32),
    short(why(turn), 100),
  ]);
  const header = ["TURN", "STATE", "SUBMITTED", "WAITED", "RAN", ...shares.header, "THREAD", "LABEL", "WHY"];
  const more = next === null ? [] : [`For older turns, add --after ${next}`];
  return [...(rows.length === 0 ? ["No turns found."] : table([header, ...rows])), ...more];
}

function factsOf(turn: Turn, nowMs: number): string[][] {
  const { endReason, stopReason, startedAt, usage, peakBytes, cpuMs } = turn;
  const requestUsage = differingRequestUsage(turn);
  const facts = {
    Turn: turn.id,
    Kind: turn.kind,
    Label: turn.label,
    State: turn.outcome ?? turn.state,
    [endReason ? "End reason" : stopReason ? "Asked to stop" : "Why"]: why(turn),
    "Operated by": turn.operatedBy,
    Priority: turn.priority,
    Tenant: turn.tenant,
    Thread: turn.threadId,
    Parent: turn.parentId,
    Worker: turn.worker,
    Host: turn.host,
    Provider: turn.provider,
    Model: turn.model,
    Pools: turn.pools.join(", "),
    Profile: turn.profile,
    Submitted: turn.submittedAt,
    Started: startedAt,
    Ended: turn.endedAt,
    Ran: startedAt && spanCells(turn, nowMs)[1],
    "Paused for memory": turn.pausedMs > 0 ? formatSpan(turn.pausedMs) : null,
    Attempts: String(turn.attempt),
    "429s and overloads": turn.rateLimited > 0 ? String(turn.rateLimited) : null,
    "Peak memory": typeof peakBytes === "number" ? formatBytes(peakBytes) : "not measured",
    "CPU time": typeof cpuMs === "number" ? formatSpan(cpuMs) : "not measured",
    Tokens: usage ? tokens(usage) : "none reported",
    "Tokens of requests": requestUsage && tokens(requestUsage),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

function family(title: string, turns: readonly Turn[], nowMs: number): string[] {
  const rows = turns.map((turn) => [
    turn.id,
    turn.outcome ?? turn.state,
    ...spanCells(turn, nowMs),
    turn.peakBytes === null ? NONE : formatBytes(turn.peakBytes),
    turn.usage === null ? NONE : tokens(turn.usage),
    short(turn.label ?? turn.model ?? turn.provider, 32),
    short(why(turn), 100),
  ]);
  return section([title, "STATE", "WAITED", "RAN", "MEMORY", "TOKENS", "LABEL", "WHY"], rows);
}

export function renderStory(story: Story, nowMs: number): string[] {
  const waits = Object.entries(story.waitedMs).sort(([, a], [, b]) => b - a);
  const rest = plain(`There are more: turngate history --parent ${shellWord(story.id)}`);
  return [
    ...table(factsOf(story, nowMs)),
    ...section(
      ["WAITED FOR", "TIME"],
      waits.map(([reason, ms]) => [reason, formatSpan(ms)]),
    ),
    ...family("CHILD", story.children, nowMs),
    ...family("REQUEST", story.requests, nowMs),
    ...family("TOOL", story.tools, nowMs),
    ...(story.truncated ? ["", rest] : []),
  ];
}
