import {
  formatBytes,
  formatCost,
  formatTime,
  type Report,
  type ReportProfile,
  type ReportTokens,
  type ReportWaits,
} from "@turngate/contracts";
import { type ReactElement, useId } from "react";
import { formatCount } from "../count.ts";
import { reasonName } from "../wait-reasons.ts";
import { type Column, FigureTable, SPREAD } from "./figure-table.tsx";
import { formatPercentiles, NO_FIGURE } from "./figures.ts";

const WAITS: Column<ReportWaits>[] = [
  { title: "Kind", cell: (row) => row.kind },
  { title: "Ended", cell: (row) => formatCount(row.count) },
  { title: "Wait", unit: SPREAD, cell: (row) => formatPercentiles(row.waitMs) },
  { title: "Mostly for", cell: (row) => Object.keys(row.waitedMs).map(reasonName)[0] ?? NO_FIGURE },
];

const PROFILES: Column<ReportProfile>[] = [
  { title: "Measured", cell: (row) => formatCount(row.count) },
  { title: "CPU time", unit: "in all", cell: (row) => (row.cpuMs ? formatTime(row.totalCpuMs) : NO_FIGURE) },
  { title: "CPU time", unit: SPREAD, cell: (row) => formatPercentiles(row.cpuMs) },
  {
    title: "Peak memory",
    unit: SPREAD,
    cell: ({ peakBytes: peak }) => (peak ? [peak.p50, peak.p95, peak.p99].map(formatBytes).join(" / ") : NO_FIGURE),
  },
];

const TOKENS: Column<ReportTokens>[] = [
  { title: "Input", cell: (row) => formatCount(row.inputTokens) },
  { title: "Cached", unit: "of the input", cell: (row) => formatCount(row.cachedInputTokens) },
  { title: "Cache writes", unit: "of the input", cell: (row) => formatCount(row.cacheWriteTokens) },
  { title: "Output", cell: (row) => formatCount(row.outputTokens) },
  { title: "Cost", cell: (row) => (row.cost === null ? NO_FIGURE : formatCost(row.cost)) },
  { title: "Without a price", cell: (row) => formatCount(row.unpricedTokens) },
];

function Breakdown<Row extends { name: string | null; kind?: string }>(props: {
  title: string;
  by: string;
  columns: Column<Row>[];
  rows: readonly Row[];
}): ReactElement | null {
  const { title, by, columns, rows } = props;
  const id = useId();
  if (rows.length === 0) return null;
  return (
    <div className="card">
      <h2 id={id}>{`${title} by ${by.toLowerCase()}`}</h2>
      <FigureTable
        aria-labelledby={id}
        by={by}
        columns={columns}
        rows={rows}
        headOf={({ kind, name }) => ({ key: `${kind} ${name ?? ""}`, name: name ?? <i>none</i> })}
      />
    </div>
  );
}

export function Breakdowns({ report }: { report: Report }): ReactElement {
  const hasTenants = report.waitsByTenant.some(({ name }) => name !== null);
  return (
    <>
      <Breakdown title="Waits" by="Priority" columns={WAITS} rows={report.waitsByPriority} />
      <Breakdown title="Waits" by="Tenant" columns={WAITS} rows={hasTenants ? report.waitsByTenant : []} />
      <Breakdown title="CPU and memory" by="Profile" columns={PROFILES} rows={report.profiles} />
      <Breakdown title="Tokens" by="Tenant" columns={TOKENS} rows={report.tokensByTenant} />
    </>
  );
}
