import { formatBytes, formatRate, formatTime, type ReportLevel, type ReportSection } from "@turngate/contracts";
import { type ReactElement, useId } from "react";
import { formatCount } from "../count.ts";
import { type Column, FigureTable, SPREAD } from "./figure-table.tsx";
import { formatPercentiles, NO_FIGURE } from "./figures.ts";
import { ThroughputChart } from "./throughput-chart.tsx";

const COLUMNS: Column<ReportLevel>[] = [
  { title: "Throughput", unit: "per minute", cell: (level) => formatRate(level.completedPerMinute) },
  { title: "Observed", cell: (level) => formatTime(level.observedMs) },
  { title: "Completed", cell: (level) => formatCount(level.completed) },
  { title: "Failed", cell: (level) => formatCount(level.failed) },
  { title: "429s", cell: (level) => formatCount(level.rateLimited) },
  { title: "Wait", unit: SPREAD, cell: (level) => formatPercentiles(level.waitMs) },
  { title: "Run", unit: SPREAD, cell: (level) => formatPercentiles(level.runMs) },
  {
    title: "Tokens",
    unit: "per turn",
    cell: ({ tokensPerCompleted: tokens }) => (tokens === null ? NO_FIGURE : formatCount(tokens)),
  },
  {
    title: "Memory",
    unit: "per turn",
    cell: ({ peakBytesPerCompleted: bytes }) => (bytes === null ? NO_FIGURE : formatBytes(bytes)),
  },
];

function LevelTable({ section }: { section: ReportSection }): ReactElement {
  return (
    <FigureTable
      aria-label={`Figures for ${section.kind} ${section.name}`}
      by="At once"
      columns={COLUMNS}
      rows={section.levels}
      headOf={({ concurrency, thin }) => ({
        key: concurrency,
        className: thin ? "thin" : undefined,
        name: (
          <>
            {concurrency} {thin && <small>thin</small>}
            {concurrency === section.flattensAt && <small className="report-flat">flattens</small>}{" "}
            {concurrency === section.errorsRiseAt && <small className="report-errors">errors rise</small>}
          </>
        ),
      })}
    />
  );
}

export function SectionCard({ section }: { section: ReportSection }): ReactElement {
  const id = useId();
  const seen = section.levels.length > 0;
  return (
    <section className="card report-section" aria-labelledby={id}>
      <div className="report-summary">
        <div>
          <h2 id={id}>
            <span className="report-eyebrow">{section.kind === "host" ? "Host" : "Provider"}</span> {section.name}
          </h2>
          <p>{section.finding}</p>
        </div>
        {seen && <ThroughputChart section={section} />}
      </div>
      {seen && <LevelTable section={section} />}
    </section>
  );
}
