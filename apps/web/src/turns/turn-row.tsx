import { describePause, formatBytes, formatSpan, isQueued, spansOf, type Turn } from "@turngate/contracts";
import { memo, type ReactNode } from "react";
import { ActionButton } from "../actions/buttons.tsx";
import { REMOVE, type Result, START_NOW } from "../actions/perform.ts";
import { formatCount } from "../count.ts";
import type { QueueRow } from "../feed/queue.ts";
import { threadLink, turnLink } from "../shell/route.ts";
import { Clipped, capitalised, labelOf } from "./names.tsx";
import { StateBadge } from "./state-badge.tsx";
import { Clock, Since, Until } from "./times.tsx";

function Timing({ turn, position }: { turn: Turn; position: number | null }): ReactNode {
  const { startedAt, endedAt } = turn;
  if (endedAt !== null) {
    const { beforeMs, ranMs } = spansOf(turn, 0);
    const figures = [
      `waited ${formatSpan(beforeMs)}`,
      ranMs === null ? "never started" : `ran ${formatSpan(ranMs)}`,
      ...(turn.peakBytes === null ? [] : [`peak ${formatBytes(turn.peakBytes)}`]),
    ];
    return (
      <>
        <span>
          ended <Clock time={endedAt} />, <Since time={endedAt} /> ago
        </span>
        <span className="muted">{figures.join(" · ")}</span>
      </>
    );
  }
  if (turn.paused && startedAt)
    return (
      <span className="muted">
        started <Since time={startedAt} /> ago
      </span>
    );
  if (!isQueued(turn)) return <span className="muted">for {startedAt && <Since time={startedAt} />}</span>;
  const estimate = turn.waitingOn?.estimatedStartAt;
  return (
    <>
      <b>{turn.held ? "Held" : position === null ? "Waiting" : `#${formatCount(position)} in line`}</b>
      <span className="muted">
        {estimate ? (
          <>
            starts <Until time={estimate} />
          </>
        ) : (
          "no estimate yet"
        )}
      </span>
    </>
  );
}

interface TurnRowProps extends QueueRow {
  /** Absent when the row may only be looked at. */
  onResult?: (result: Result) => void;
  inFleet: boolean;
  /** The turn has left the list, and its row only keeps the others in place. */
  isGone?: boolean;
}

export const TurnRow = memo(({ turn, position, follows, onResult, inFleet, isGone }: TurnRowProps): ReactNode => {
  const name = labelOf(turn);
  const facts = [turn.provider, turn.model, ...turn.pools, turn.worker].filter(Boolean).join(" · ");
  const detail = isGone
    ? "No longer in this list"
    : (describePause(turn) ?? (turn.endReason ?? turn.waitingOn)?.message ?? facts);
  return (
    <div className={follows ? "turn follows" : "turn"}>
      {isGone ? <span className="state badge">Gone</span> : <StateBadge turn={turn} />}
      <div className="what">
        <div className="name">
          <a className="open clipped" href={turnLink(turn.id)} title={name} aria-label={name} data-testid="label">
            <Clipped text={name} />
          </a>
          <span className="tags">
            {turn.kind !== "turn" && <span className="badge">{capitalised(turn.kind)}</span>}
            {turn.threadId !== null && (
              <a className="thread clipped" href={threadLink(turn.threadId)} title={`Thread ${turn.threadId}`}>
                <Clipped text={turn.threadId} />
              </a>
            )}
            {turn.priority !== "normal" && <span className="cut muted">{turn.priority}</span>}
            {turn.tenant !== null && <span className="cut muted">for {turn.tenant}</span>}
            {inFleet && turn.host !== null && (
              <span className="on-host cut muted" title={`Host ${turn.host}`}>
                on {turn.host}
              </span>
            )}
          </span>
        </div>
        <p className="cut muted small" title={detail}>
          {detail}
        </p>
      </div>
      <div className="when small">{!isGone && <Timing turn={turn} position={position} />}</div>
      {onResult && (
        <div className="actions">
          {!isGone && turn.canStartNow && (
            <ActionButton action={START_NOW} turn={turn} className="small" onResult={onResult} />
          )}
          {!isGone && isQueued(turn) && (
            <ActionButton action={REMOVE} turn={turn} className="small quiet" onResult={onResult} />
          )}
        </div>
      )}
    </div>
  );
});
