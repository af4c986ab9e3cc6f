import { describePause, type Turn, type WaitingOn } from "@turngate/contracts";
import type { ReactNode } from "react";
import { formatCount } from "../count.ts";
import { Since, Until } from "../turns/times.tsx";
import { TurnName } from "./turn-name.tsx";

function Wait({ position, estimatedStartAt, blockedBy }: WaitingOn): ReactNode {
  return (
    <>
      {position !== null && (
        <p className="muted">
          #{formatCount(position)} in line
          {estimatedStartAt && (
            <>
              , starts <Until time={estimatedStartAt} />
            </>
          )}
        </p>
      )}
      {blockedBy.length > 0 && (
        <p className="muted blockers">
          Waits for
          {blockedBy.map((id) => (
            <TurnName key={id} id={id} />
          ))}
        </p>
      )}
    </>
  );
}

/** Why the turn waits, is stopping or has ended. */
export function Standing({ turn }: { turn: Turn }): ReactNode {
  const { endReason, stopReason, waitingOn, startedAt, endedAt } = turn;
  if (endedAt !== null) {
    return (
      <div>
        <h2>{endReason?.message ?? "It ran to its end"}</h2>
        <p className="muted">
          Ended <Since time={endedAt} /> ago {endReason && <code>{endReason.code}</code>}
        </p>
      </div>
    );
  }
  return (
    <div>
      <h2>{stopReason?.message ?? describePause(turn) ?? waitingOn?.message ?? "It is at work"}</h2>
      {turn.state !== "waiting" && startedAt && (
        <p className="muted">
          Started <Since time={startedAt} /> ago
        </p>
      )}
      {waitingOn && <Wait {...waitingOn} position={turn.held ? null : waitingOn.position} />}
    </div>
  );
}
