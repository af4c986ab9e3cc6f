import {
  describePause,
  formatBytes,
  formatDuration,
  type HeavyTurn,
  type HostStatus,
  type QuotaStatus,
  SIGNAL_LABELS,
  type SignalName,
  type SignalStatus,
  type Status,
  type TenantStatus,
  type Turn,
} from "@turngate/contracts";
import { accountSection } from "./accounts.ts";
import { budgetSection } from "./budgets.ts";
import { NONE, section, shareColumns, short } from "./cells.ts";
import { forecastLines } from "./forecast.ts";
import { guardLines } from "./guard.ts";
import { leftoverSection } from "./leftovers.ts";

function outOf(used: number | null, limit: number | null): string {
  if (used === null) return NONE;
  return limit === null ? String(used) : `${Math.floor(used)} of ${limit}`;
}

function withSecond(row: string[], cells: string[]): string[] {
  return row.toSpliced(1, 0, ...cells);
}

function loadCells(host: HostStatus): string[] {
  const { running, maxRunningTurns, paceByHostLoad, pressure, memory } = host;
  const room = memory ? `${formatBytes(memory.availableBytes)} of ${formatBytes(memory.totalBytes)}` : "unknown";
  const kept = memory ? [memory.promisedBytes, memory.floorBytes].map(formatBytes) : [NONE, NONE];
  return [
    outOf(running, maxRunningTurns),
    paceByHostLoad ? "on" : "off",
    pressure,
    room,
    ...kept,
    outOf(host.runningTools, host.maxRunningTools),
  ];
}

export function formatReading(name: SignalName, value: number | null): string {
  return value === null ? NONE : name === "macosLevel" ? String(value) : `${value.toFixed(1)}%`;
}

function signalRow({ name, value, level }: SignalStatus): string[] {
  return [SIGNAL_LABELS[name], formatReading(name, value), name === "cpu" && level === "elevated" ? "busy" : level];
}

function heavyRow({ id, threadId, label, bytes }: HeavyTurn): string[] {
  return [id, short(threadId, 20), short(label, 40), formatBytes(bytes)];
}

function roleOf({ silent, leader }: HostStatus): string {
  return silent ? "silent" : leader ? "leader" : "follower";
}

/** Roles, and the host of each reading, are shown only when there are several hosts. */
export function hostSections(hosts: readonly HostStatus[], nowMs: number): string[] {
  const inFleet = (cell: string): string[] => (hosts.length > 1 ? [cell] : []);
  const leftovers = leftoverSection(hosts);
  return [
    ...section(
      ["HOST", ...inFleet("ROLE"), "RUNNING", "PACING", "PRESSURE", "MEMORY AVAILABLE", "PROMISED", "FLOOR", "TOOLS"],
      hosts.map((host) => [host.name, ...inFleet(roleOf(host)), ...loadCells(host)]),
    ),
    ...hosts.flatMap((host) => guardLines(host, hosts.length > 1, nowMs)),
    ...hosts.flatMap((host) => forecastLines(host, hosts.length > 1)),
    ...section(
      ["SIGNAL", ...inFleet("HOST"), "READING", "LEVEL"],
      hosts.flatMap(({ name, signals }) => signals.map((signal) => withSecond(signalRow(signal), inFleet(name)))),
    ),
    ...section(
      ["HEAVIEST", ...inFleet("HOST"), "THREAD", "LABEL", "MEMORY"],
      hosts.flatMap(({ name, heaviest }) => heaviest.map((turn) => withSecond(heavyRow(turn), inFleet(name)))),
    ),
    ...leftovers,
    ...(leftovers.length === 0
      ? []
      : ['"turngate clean" ends these, and "turngate top" shows what each session holds.']),
  ];
}

function quotaRow(quota: QuotaStatus, nowMs: number): string[] {
  return [
    quota.provider === null ? quota.name : `${quota.provider}/${quota.name}`,
    quota.account === undefined ? quota.kind : `account ${quota.account}`,
    outOf(quota.running, quota.maxConcurrent),
    String(quota.waiting),
    outOf(quota.requestsAvailable, quota.requestsPerMinute),
    outOf(quota.tokensAvailable, quota.tokensPerMinute),
    quota.cooldownUntil === null ? NONE : formatDuration(Date.parse(quota.cooldownUntil) - nowMs),
  ];
}

function tenantRow(tenant: TenantStatus): string[] {
  return [
    tenant.paused ? `${tenant.name} (paused)` : tenant.name,
    String(tenant.weight),
    outOf(tenant.running, tenant.maxConcurrent),
    outOf(tenant.waiting, tenant.maxWaiting),
    outOf(tenant.requestsAvailable, tenant.requestsPerMinute),
    outOf(tenant.tokensAvailable, tenant.tokensPerMinute),
  ];
}

function stateOf({ state, stop, held, paused, waitingOn }: Turn): string {
  if (stop !== null) return "stopping";
  if (paused) return "paused";
  // A held turn's position is the one that it would have if released, which another turn has meanwhile.
  if (held && state === "waiting") return "held";
  return waitingOn?.position ? `${state} #${waitingOn.position}` : state;
}

/** Puts each tool after the turn or tool that runs it, if that is listed. */
function nested(turns: readonly Turn[]): [turn: Turn, depth: number][] {
  const listed = new Set(turns.map(({ id }) => id));
  const under = new Map<string | null, Turn[]>();
  for (const turn of turns) {
    const above = turn.kind === "tool" && listed.has(turn.parentId ?? "") ? turn.parentId : null;
    const siblings = under.get(above) ?? [];
    siblings.push(turn);
    under.set(above, siblings);
  }
  const from = (id: string | null, depth: number): [Turn, number][] =>
    (under.get(id) ?? []).flatMap((turn) => [[turn, depth], ...from(turn.id, depth + 1)]);
  return from(null, 0);
}

function turnRow(turn: Turn, depth: number, shares: string[], nowMs: number): string[] {
  const since = turn.state === "waiting" ? turn.submittedAt : (turn.startedAt ?? turn.submittedAt);
  const estimate = turn.waitingOn?.estimatedStartAt;
  return [
    depth === 0 ? turn.id : `${"  ".repeat(depth - 1)}└ ${turn.id}`,
    turn.kind === "tool" ? `${stateOf(turn)} (tool)` : stateOf(turn),
    formatDuration(nowMs - Date.parse(since)),
    estimate ? `~${formatDuration(Date.parse(estimate) - nowMs)}` : NONE,
    ...shares,
    short(turn.threadId, 20),
    short(turn.label, 32),
    describePause(turn) ?? turn.waitingOn?.message ?? "",
  ];
}

/** The lines of the readable status. `turns` may be only the first of those that `status` counts. */
export function renderStatus(status: Status, turns: readonly Turn[], nowMs: number): string[] {
  const { running, suspended, waiting, tenants } = status;
  const shares = shareColumns(turns);
  const counts = `${running} running, ${suspended > 0 ? `${suspended} suspended, ` : ""}${waiting} waiting`;
  const inFleet = (cell: string): string[] => (status.hosts.length > 1 ? [cell] : []);
  const unlisted = running + suspended + waiting - turns.length;
  return [
    status.paused ? `${counts}. Paused: "turngate settings set paused=false" resumes.` : counts,
    ...hostSections(status.hosts, nowMs),
    ...section(
      ["QUOTA", "KIND", "RUNNING", "WAITING", "REQUESTS LEFT", "TOKENS LEFT", "COOLDOWN"],
      status.quotas.map((quota) => quotaRow(quota, nowMs)),
    ),
    ...accountSection(status.accounts, nowMs),
    ...section(["TENANT", "WEIGHT", "RUNNING", "WAITING", "REQUESTS LEFT", "TOKENS LEFT"], tenants.map(tenantRow)),
    ...budgetSection(status, nowMs),
    ...section(
      ["TURN", ...inFleet("HOST"), "STATE", "FOR", "STARTS IN", ...shares.header, "THREAD", "LABEL", "WHY"],
      nested(turns).map(([turn, depth]) =>
        withSecond(turnRow(turn, depth, shares.cells(turn), nowMs), inFleet(turn.host ?? NONE)),
      ),
    ),
    ...(unlisted > 0 ? [`… and ${unlisted} more`] : []),
  ];
}
