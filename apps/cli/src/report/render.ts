import {
  describeGuarded,
  formatBytes,
  formatCost,
  formatRate,
  formatTime,
  type Percentiles,
  type Report,
  type ReportLevel,
  type ReportProfile,
  type ReportSection,
  type ReportTokens,
  type ReportWaits,
  TOKEN_COUNTS,
} from "@turngate/contracts";
import { table } from "../terminal/table.ts";
import { plain } from "../terminal/text.ts";

const HEADINGS = [
  "AT ONCE",
  "TIME",
  "DONE",
  "PER MIN",
  "FAILED",
  "429S",
  "WAIT P50/95/99",
  "RUN P50/95/99",
  "TOKENS",
  "MEMORY",
];

const brief = (ms: number): string => formatTime(ms).replace(" ", "");

function spread(ms: Percentiles | null): string {
  return ms === null ? "-" : [ms.p50, ms.p95, ms.p99].map(brief).join("/");
}

function row(level: ReportLevel): string[] {
  return [
    `${level.concurrency}${level.thin ? "*" : ""}`,
    brief(level.observedMs),
    String(level.completed),
    formatRate(level.completedPerMinute),
    String(level.failed),
    String(level.rateLimited),
    spread(level.waitMs),
    spread(level.runMs),
    String(level.tokensPerCompleted ?? "-"),
    level.peakBytesPerCompleted === null ? "-" : formatBytes(level.peakBytesPerCompleted),
  ];
}

function section({ kind, name, finding, levels }: ReportSection): string[] {
  const title = plain(`${kind === "host" ? "Host" : "Provider"} ${name}`);
  return ["", title, plain(finding), ...table([HEADINGS, ...levels.map(row)])];
}

const nameOf = (name: string | null): string => (name === null ? "(none)" : plain(name));

function titled(title: string, headings: string[], rows: string[][]): string[] {
  return rows.length === 0 ? [] : ["", title, ...table([headings, ...rows])];
}

function waitRow({ name, kind, count, waitMs, waitedMs }: ReportWaits): string[] {
  const reasons = Object.entries(waitedMs).map(([reason, ms]) => `${plain(reason)} ${brief(ms)}`);
  return [nameOf(name), kind, String(count), spread(waitMs), reasons.slice(0, 3).join(", ") || "-"];
}

function profileRow({ name, count, totalCpuMs, cpuMs, peakBytes: peak }: ReportProfile): string[] {
  const memory = peak === null ? "-" : [peak.p50, peak.p95, peak.p99].map(formatBytes).join("/");
  return [nameOf(name), String(count), cpuMs === null ? "-" : brief(totalCpuMs), spread(cpuMs), memory];
}

function tokenRow(row: ReportTokens): string[] {
  const counts = TOKEN_COUNTS.map((name) => `${row[name]}`);
  return [nameOf(row.name), ...counts, row.cost === null ? "-" : formatCost(row.cost), `${row.unpricedTokens}`];
}

function breakdowns({ waitsByPriority, waitsByTenant, profiles, tokensByTenant }: Report): string[] {
  const waits = ["KIND", "ENDED", "WAIT P50/95/99", "MOSTLY FOR"];
  const uses = ["PROFILE", "MEASURED", "CPU", "CPU P50/95/99", "PEAK MEMORY P50/95/99"];
  const tokens = ["TENANT", "INPUT", "OF IT CACHED", "CACHE WRITES", "OUTPUT", "COST", "UNPRICED"];
  const hasTenants = waitsByTenant.some(({ name }) => name !== null);
  return [
    ...titled("Waits by priority", ["PRIORITY", ...waits], waitsByPriority.map(waitRow)),
    ...titled("Waits by tenant", ["TENANT", ...waits], hasTenants ? waitsByTenant.map(waitRow) : []),
    ...titled("CPU and memory by profile", uses, profiles.map(profileRow)),
    ...titled("Tokens by tenant", tokens, tokensByTenant.map(tokenRow)),
  ];
}

export function renderReport(report: Report): string[] {
  const { turns, from, to, narrowest, sections } = report;
  if (turns === 0) return ["No turn has ended in this period. Run some work, then ask again."];
  const guarded = describeGuarded(report);
  const hasThin = sections.some(({ levels }) => levels.some((level) => level.thin));
  return [
    plain(`${turns} ended ${turns === 1 ? "turn" : "turns"}, from ${from} to ${to}.`),
    ...(guarded ? [guarded] : []),
    plain(narrowest?.finding ?? "No turn that started had waited for a limit."),
    ...sections.flatMap(section),
    ...(hasThin ? ["", "* Held too briefly or too unevenly to judge its throughput."] : []),
    ...breakdowns(report),
  ];
}
