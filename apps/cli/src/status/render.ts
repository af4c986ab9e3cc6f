import {
  formatBytes,
  formatDuration,
  type HostStatus,
  type QuotaStatus,
  SIGNAL_LABELS,
  type SignalName,
  type SignalStatus,
  type Status,
  type Turn,
} from "@turngate/contracts";
import { table } from "../table.ts";
import { cut, plain } from "../text.ts";

const NONE = "-";

function short(text: string | null, length: number): string {
  return text === null ? NONE : cut(plain(text), length);
}

function outOf(used: number | null, limit: number | null): string {
  if (used === null) return NONE;
  return limit === null ? String(used) : `${Math.floor(used)} of ${limit}`;
}

function section(header: string[], rows: string[][]): string[] {
  return rows.length === 0 ? [] : ["", ...table([header, ...rows])];
}

function hostRow({ name, running, maxRunningTurns, paceByHostLoad, pressure, memory }: HostStatus): string[] {
  const room = memory ? `${formatBytes(memory.availableBytes)} of ${formatBytes(memory.totalBytes)}` : "unknown";
  const kept = memory ? [memory.promisedBytes, memory.floorBytes].map(formatBytes) : [NONE, NONE];
  return [name, outOf(running, maxRunningTurns), paceByHostLoad ? "on" : "off", pressure, room, ...kept];
}

export function formatReading(name: SignalName, value: number | null): string {
  return value === null ? NONE : name === "macosLevel" ? String(value) : `${value.toFixed(1)}%`;
}

function signalRow({ name, value, level }: SignalStatus): string[] {
  return [SIGNAL_LABELS[name], formatReading(name, value), name === "cpu" && level === "elevated" ? "busy" : level];
}

export function hostSections(host: HostStatus): string[] {
  const heavy = host.heaviest.map(({ id, threadId, label, bytes }) => [
    id,
    short(threadId, 20),
    short(label, 40),
    formatBytes(bytes),
  ]);
  return [
    ...section(["HOST", "RUNNING", "PACING", "PRESSURE", "MEMORY AVAILABLE", "PROMISED", "FLOOR"], [hostRow(host)]),
    ...section(["SIGNAL", "READING", "LEVEL"], host.signals.map(signalRow)),
    ...section(["HEAVIEST", "THREAD", "LABEL", "MEMORY"], heavy),
  ];
}

function quotaRow(quota: QuotaStatus, nowMs: number): string[] {
  return [
    quota.kind === "model" ? `${quota.provider}/${quota.name}` : quota.name,
    quota.kind,
    outOf(quota.running, quota.maxConcurrent),
    String(quota.waiting),
    outOf(quota.requestsAvailable, quota.requestsPerMinute),
    outOf(quota.tokensAvailable, quota.tokensPerMinute),
    quota.cooldownUntil === null ? NONE : formatDuration(Date.parse(quota.cooldownUntil) - nowMs),
  ];
}

function turnRow(turn: Turn, nowMs: number): string[] {
  const since = turn.state === "waiting" ? turn.submittedAt : (turn.startedAt ?? turn.submittedAt);
  const place = turn.waitingOn?.position ? ` #${turn.waitingOn.position}` : "";
  const estimate = turn.waitingOn?.estimatedStartAt;
  return [
    turn.id,
    turn.stop === null ? turn.state + place : "stopping",
    formatDuration(nowMs - Date.parse(since)),
    estimate ? `~${formatDuration(Date.parse(estimate) - nowMs)}` : NONE,
    short(turn.threadId, 20),
    short(turn.label, 32),
    turn.waitingOn?.message ?? "",
  ];
}

/** The lines of the readable status. `turns` may be only the first of those that `status` counts. */
export function renderStatus(status: Status, turns: readonly Turn[], nowMs: number): string[] {
  const { running, suspended, waiting } = status;
  const counts = `${running} running, ${suspended > 0 ? `${suspended} suspended, ` : ""}${waiting} waiting`;
  const unlisted = running + suspended + waiting - turns.length;
  return [
    status.paused ? `${counts}. Paused: "turngate settings set paused=false" resumes.` : counts,
    ...status.hosts.flatMap(hostSections),
    ...section(
      ["QUOTA", "KIND", "RUNNING", "WAITING", "REQUESTS LEFT", "TOKENS LEFT", "COOLDOWN"],
      status.quotas.map((quota) => quotaRow(quota, nowMs)),
    ),
    ...section(
      ["TURN", "STATE", "FOR", "STARTS IN", "THREAD", "LABEL", "WHY"],
      turns.map((turn) => turnRow(turn, nowMs)),
    ),
    ...(unlisted > 0 ? [`… and ${unlisted} more`] : []),
  ];
}
