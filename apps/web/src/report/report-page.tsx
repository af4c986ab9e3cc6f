import { describeGuarded, formatTime, type Report } from "@turngate/contracts";
import { type ReactElement, useMemo, useState } from "react";
import { call } from "../api.ts";
import { formatCount } from "../count.ts";
import { useConnection } from "../feed/store.ts";
import { useHash } from "../shell/route.ts";
import { useAnswer } from "../use-answer.ts";
import { Breakdowns } from "./breakdowns.tsx";
import { SectionCard } from "./section-card.tsx";
import "./report.css";

const PERIODS = [
  { label: "All history", sinceMs: 0, link: "#/report" },
  { label: "Last 24 hours", sinceMs: 86_400_000, link: "#/report?period=day" },
  { label: "Last hour", sinceMs: 3_600_000, link: "#/report?period=hour" },
];

function basisOf({ turns, from, to }: Report): string {
  const count = `From ${formatCount(turns)} ended ${turns === 1 ? "turn" : "turns"}`;
  if (from === null || to === null) return `${count}.`;
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  return `${count}, ${format.formatRange(new Date(from), new Date(to))}.`;
}

function Narrowest({ narrowest }: Pick<Report, "narrowest">): ReactElement {
  return (
    <section className="card report-narrowest" aria-labelledby="report-narrowest">
      <div>
        <h2 id="report-narrowest" className="report-eyebrow">
          Narrowest limit
        </h2>
        <p>{narrowest?.finding ?? "None: no limit held these turns back."}</p>
      </div>
      {narrowest && (
        <dl>
          <div>
            <dt>Share of waiting</dt>
            <dd>{Math.round(narrowest.share * 100)}%</dd>
          </div>
          <div>
            <dt>Time waited</dt>
            <dd>{formatTime(narrowest.waitedMs)}</dd>
          </div>
        </dl>
      )}
    </section>
  );
}

function Empty({ wholeHistory }: { wholeHistory: boolean }): ReactElement {
  return (
    <div className="card empty">
      <h2>{wholeHistory ? "Nothing to report yet" : "No turn ended in this period"}</h2>
      <p>
        The report finds how many turns at once get the most done.{" "}
        {wholeHistory ? "Send some work through the gate:" : "Choose a longer period, or send more work:"}
      </p>
      <code>turngate run -- your-command</code>
      <p>Try a few values of “Limit running turns” in Settings, so that there are levels to compare.</p>
    </div>
  );
}

export function ReportPage(): ReactElement {
  const live = useConnection() !== "disconnected";
  const hash = useHash();
  const sinceMs = PERIODS.find(({ link }) => link === hash)?.sinceMs ?? 0;
  const [refreshes, setRefreshes] = useState(0);
  // A new object asks again, even for the same period.
  const query = useMemo(() => ({ sinceMs, refreshes }), [sinceMs, refreshes]);
  const answer = useAnswer(query, live, () => call("report", sinceMs === 0 ? {} : { sinceMs }));
  const report = answer?.value;
  const guarded = report && describeGuarded(report);
  let basis = report && report.turns > 0 ? basisOf(report) : "What history says about your limits.";
  if (answer?.to !== query) basis = live ? "Reading history…" : "Waiting for the server…";
  return (
    <div className="stack report">
      <div className="row spread">
        <div>
          <h1>Tuning report</h1>
          <p className="muted" role="status">
            {basis}
          </p>
        </div>
        <div className="row">
          <select
            className="input"
            aria-label="Period"
            disabled={!live}
            value={sinceMs}
            onChange={({ target }) => location.assign(PERIODS[target.selectedIndex]?.link ?? hash)}
          >
            {PERIODS.map((period) => (
              <option key={period.label} value={period.sinceMs}>
                {period.label}
              </option>
            ))}
          </select>
          <button type="button" className="button" disabled={!live} onClick={() => setRefreshes(refreshes + 1)}>
            Refresh
          </button>
        </div>
      </div>
      {answer?.fault && (
        <p className="notice danger" role="alert">
          The report could not be made. {answer.fault}
        </p>
      )}
      {report?.turns === 0 && <Empty wholeHistory={answer?.to.sinceMs === 0} />}
      {report && report.turns > 0 && (
        <>
          <Narrowest narrowest={report.narrowest} />
          {guarded && <p className="notice">{guarded}</p>}
          {report.sections.map((section) => (
            <SectionCard key={`${section.kind}:${section.name}`} section={section} />
          ))}
          <Breakdowns report={report} />
        </>
      )}
    </div>
  );
}
