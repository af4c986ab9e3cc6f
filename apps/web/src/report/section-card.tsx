import { formatBytes, type ReportLevel, type ReportSection } from "@turngate/contracts";
import { type ReactElement, useId } from "react";
import { formatCount } from "../count.ts";
import { formatPercentiles, formatRate, formatTime, NO_FIGURE } from "./figures.ts";
import { ThroughputChart } from "./throughput-chart.tsx";

const COLUMNS: readonly { title: string; unit?: string; cell(level: ReportLevel): string }[] = [
  { title: "Throughput", unit: "per minute", cell: (level) => formatRate(level.completedPerMinute) },
  { title: "Observed", cell: (level) => formatTime(level.observedMs) },
  { title: "Completed", cell: (level) => formatCount(level.completed) },
  { title: "Failed", cell: (level) => formatCount(level.failed) },
  { title: "429s", cell: (level) => formatCount(level.rateLimited) },
  { title: "Wait", unit: "p50 / p95 / p99", cell: (level) => formatPercentiles(level.waitMs) },
  { title: "Run", unit: "p50 / p95 / p99", cell: (level) => formatPercentiles(level.runMs) },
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
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="report-table" tabIndex={0} aria-label={`Figures for ${section.kind} ${section.name}`}>
      <table className="table">
        <thead>
          <tr>
            <th scope="col">At once</th>
            {COLUMNS.map(({ title, unit }) => (
              <th key={title} scope="col">
                {title} {unit && <small>{unit}</small>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {section.levels.map((level) => (
            <tr key={level.concurrency} className={level.thin ? "thin" : undefined}>
              <th scope="row">
                {level.concurrency} {level.thin && <small>thin</small>}
                {level.concurrency === section.flattensAt && <small className="report-flat">flattens</small>}{" "}
                {level.concurrency === section.errorsRiseAt && <small className="report-errors">errors rise</small>}
              </th>
              {COLUMNS.map(({ title, cell }) => (
                <td key={title}>{cell(level)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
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
