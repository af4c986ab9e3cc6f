import { formatBytes, type TimelineDetail } from "@turngate/contracts";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { formatCount } from "../count.ts";
import { useHash } from "../shell/route.ts";
import { Acts } from "./acts.tsx";
import { Axis } from "./axis.tsx";
import { barLink } from "./bar.tsx";
import { MemoryChart } from "./memory-chart.tsx";
import { coloredOwners } from "./owners.ts";
import { periodOf, type Scale, scaleOf } from "./period.ts";
import { PeriodControls } from "./period-controls.tsx";
import { Rows } from "./rows.tsx";
import { Tip } from "./tip.tsx";
import { useDetail } from "./use-detail.ts";
import { largestOf, titleOf, withDate } from "./words.ts";
import "./timeline.css";

const LARGEST_SHOWN = 4;
const PARTS = { wait: "Waiting", run: "Running", suspension: "Suspended", pause: "Paused", failed: "Failed" };

const counted = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

function Summary({ bars }: Pick<TimelineDetail, "bars">): ReactNode {
  const turns = bars.filter(({ kind }) => kind === "turn").length;
  const largest = largestOf(bars, LARGEST_SHOWN);
  return (
    <div className="caption">
      <h2>
        {counted(turns, "turn")} and {counted(bars.length - turns, "command")}
      </h2>
      {largest.length > 0 && (
        <ul className="key" aria-label="Largest">
          <li>Largest:</li>
          {largest.map((bar) => (
            <li key={bar.id}>
              <a className="cut" href={barLink(bar)}>
                {titleOf(bar)}
              </a>
              {formatBytes(bar.peakBytes ?? 0)}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Picture({ detail, scale }: { detail: TimelineDetail; scale: Scale }): ReactNode {
  const { bars, acts, truncated } = detail;
  const [width, setWidth] = useState(0);
  const measure = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const { owners, hosts } = useMemo(() => {
    const memory = detail.memory.filter(({ toMs }) => toMs >= scale.fromMs);
    const names = [...new Set([...memory, ...acts].map(({ host }) => host))].sort();
    return {
      owners: coloredOwners(memory),
      hosts: names.map((name) => ({
        name,
        memory: memory.filter(({ host }) => host === name),
        acts: acts.filter(({ host }) => host === name),
      })),
    };
  }, [detail, acts, scale]);
  return (
    <section className="card picture" aria-label="Who did what">
      {bars.length > 0 && <Summary bars={bars} />}
      <div className="above">
        {hosts.map((host) => (
          <div key={host.name}>
            {host.memory.length > 0 && (
              <MemoryChart host={host.name} memory={host.memory} owners={owners} scale={scale} />
            )}
            {host.acts.length > 0 && <Acts acts={host.acts} scale={scale} width={width} />}
          </div>
        ))}
        <Axis ref={measure} scale={scale} width={width} />
      </div>
      {bars.length === 0 ? (
        <p className="empty muted">Nothing waited or ran in this time. Choose a longer period, or an earlier one.</p>
      ) : (
        <>
          {width > 0 && <Rows bars={bars} owners={owners} scale={scale} width={width} />}
          <ul className="key parts" aria-hidden="true">
            {Object.entries(PARTS).map(([part, name]) => (
              <li key={part}>
                <i className={`swatch ${part}`} />
                {name}
              </li>
            ))}
          </ul>
        </>
      )}
      {truncated && (
        <p className="notice warn">
          There is more in this time than can be drawn, so some is left out. A shorter period shows more of what has
          ended.
        </p>
      )}
    </section>
  );
}

export function TimelinePage(): ReactNode {
  const period = periodOf(useHash());
  const { value: detail, problem, isLoading } = useDetail(period);
  const isFitted = period.periodMs === undefined;
  const scale = useMemo(() => detail && scaleOf(detail, isFitted), [detail, isFitted]);
  return (
    <div className="timeline stack" aria-busy={isLoading}>
      <div className="row spread">
        <div>
          <h1>Timeline</h1>
          <p className="muted">
            {scale
              ? `${withDate(scale.fromMs)} to ${period.untilMs === undefined ? "now" : withDate(scale.toMs)}`
              : "Who did what, and when"}
          </p>
        </div>
        <PeriodControls period={period} scale={scale} />
      </div>
      {problem !== undefined && <p className="error">The timeline could not be brought up to date. {problem}</p>}
      {detail && scale ? (
        <Picture detail={detail} scale={scale} />
      ) : (
        problem === undefined && <p className="card empty muted">Loading the timeline</p>
      )}
      <Tip />
    </div>
  );
}
