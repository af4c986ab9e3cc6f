import { formatDuration, type HostStatus, type TimelineHost } from "@turngate/contracts";
import { type ReactNode, useEffect } from "react";
import uPlot from "uplot";
import { useCell } from "../cell.ts";
import { lastMinutes, withGaps } from "./past/points.ts";
import { usePlot } from "./past/use-plot.ts";

const HEIGHT = 64;
const SHORTEST_SPAN_MS = 30_000;

export interface Series {
  label: string;
  /** The name of a colour token. */
  color: string;
  read(host: HostStatus): number | null;
  readPast(host: TimelineHost): number | null;
}

interface ChartProps {
  title: string;
  host: HostStatus;
  series: readonly Series[];
  /** The top of the scale, unless a value is higher. */
  top: number;
  format(value: number): string;
}

function createPlot(element: HTMLElement, colors: string[]): uPlot {
  const style = getComputedStyle(element);
  const lines = colors.map((name): uPlot.Series => {
    const stroke = style.getPropertyValue(`--${name}`);
    return {
      stroke,
      fill: () => `color-mix(in srgb, ${stroke} 12%, transparent)`,
      width: 1.5,
      points: { show: false },
    };
  });
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [2, 0, 1, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false }, y: { auto: false } },
    axes: [{ show: false }, { show: false }],
    series: [{}, ...lines],
  };
  return new uPlot(options, [[], ...colors.map(() => [])], element);
}

/** The legend gives the present values as text, so the drawing is hidden from screen readers. */
export function Chart({ title, host, series, top, format }: ChartProps): ReactNode {
  const { times, at } = withGaps(useCell(lastMinutes).moments ?? [], lastMinutes.stepMs);
  const colors = series.map(({ color }) => color);
  const { holder, plot } = usePlot(colors.join(), (element) => createPlot(element, colors));
  const hosts = at.map((moment) => moment?.hosts.find(({ name }) => name === host.name));
  const values = series.map(({ readPast }) => hosts.map((then) => (then ? readPast(then) : null)));
  const max = Math.max(top, ...values.flat().map((value) => value ?? 0));
  const endMs = times.at(-1) ?? 0;
  const spanMs = Math.max(SHORTEST_SPAN_MS, endMs - (times[0] ?? 0));

  useEffect(() => {
    if (plot?.series.length !== values.length + 1) return;
    plot.batch(() => {
      plot.setData([times, ...values], false);
      plot.setScale("x", { min: endMs - spanMs, max: endMs });
      plot.setScale("y", { min: 0, max });
    });
  });

  return (
    <figure className="chart">
      <figcaption className="row spread">
        <h3>{title}</h3>
        <span className="muted small">
          0 to {format(max)}, last {formatDuration(spanMs)}
        </span>
      </figcaption>
      <div ref={holder} className="plot" aria-hidden="true" />
      <ul className="legend">
        {series.map(({ label, color, read }) => {
          const value = read(host);
          return (
            <li key={label}>
              <i style={{ background: `var(--${color})` }} />
              {label} <b>{value === null ? "unknown" : format(value)}</b>
            </li>
          );
        })}
      </ul>
    </figure>
  );
}
