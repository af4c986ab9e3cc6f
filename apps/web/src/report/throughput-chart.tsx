import { formatRate, type ReportSection } from "@turngate/contracts";
import type { ReactElement } from "react";

const TOP = 56;
const BASE = 160;
const MAX_LABELS = 10;
const MAX_VALUES = 8;

/** Widths are percentages and heights are pixels, so that the text keeps its size on any screen. */
export function ThroughputChart({ section }: { section: ReportSection }): ReactElement {
  const { levels, flattensAt, errorsRiseAt } = section;
  // A level seen for an instant can show any rate, so it does not set the scale.
  const solid = levels.filter((level) => !level.thin);
  const peak = Math.max(0, ...(solid.length > 0 ? solid : levels).map((level) => level.completedPerMinute)) || 1;
  const heightOf = (rate: number): number => Math.max(1, Math.min(1, rate / peak) * (BASE - TOP));
  const slot = 100 / Math.max(levels.length, 4);
  const stride = Math.ceil(levels.length / MAX_LABELS);
  const marks = [
    { at: flattensAt, text: `Flattens at ${flattensAt}`, className: "report-flat", y: 12 },
    { at: errorsRiseAt, text: `Errors rise at ${errorsRiseAt}`, className: "report-errors", y: 28 },
  ]
    .map((mark) => ({ ...mark, index: levels.findIndex((level) => level.concurrency === mark.at) }))
    .filter(({ index }) => index >= 0);
  const label = ["Turns completed per minute, by turns at once", ...marks.map(({ text }) => text)].join(". ");
  return (
    <figure className="report-chart">
      <svg role="img" aria-label={label} width="100%" height={BASE + 22}>
        {marks.map(({ index, text, className, y }) => {
          const x = (index + 0.5) * slot;
          return (
            <g key={className} className={className}>
              <line
                x1={`${x}%`}
                x2={`${x}%`}
                y1={y - 10}
                y2={BASE - heightOf(levels[index]?.completedPerMinute ?? 0) - 19}
              />
              <text x={`${x}%`} y={y} dx={x > 50 ? -6 : 6} textAnchor={x > 50 ? "end" : "start"}>
                {text}
              </text>
            </g>
          );
        })}
        {levels.map(({ concurrency, completedPerMinute, thin }, index) => {
          const height = heightOf(completedPerMinute);
          return (
            <g key={concurrency}>
              <rect
                className={thin ? "thin" : concurrency === flattensAt ? "marked" : undefined}
                x={`${(index + 0.18) * slot}%`}
                width={`${slot * 0.64}%`}
                y={BASE - height}
                height={height}
                rx={3}
              >
                <title>{`${concurrency} at once: ${formatRate(completedPerMinute)} per minute`}</title>
              </rect>
              {(levels.length <= MAX_VALUES || concurrency === flattensAt) && (
                <text x={`${(index + 0.5) * slot}%`} y={BASE - height - 5} textAnchor="middle">
                  {formatRate(completedPerMinute)}
                </text>
              )}
              {index % stride === 0 && (
                <text x={`${(index + 0.5) * slot}%`} y={BASE + 17} textAnchor="middle">
                  {concurrency}
                </text>
              )}
            </g>
          );
        })}
        <line className="report-axis" x1="0" x2="100%" y1={BASE} y2={BASE} />
      </svg>
      <figcaption className="muted small">
        Turns completed per minute, by turns at once.
        {solid.length < levels.length && " Hollow: thin evidence."}
      </figcaption>
    </figure>
  );
}
