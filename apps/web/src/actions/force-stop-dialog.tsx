import { formatBytes, type Turn } from "@turngate/contracts";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useCell } from "../cell.ts";
import { useCanOperate } from "../feed/store.ts";
import { labelOf, type Named } from "../turns/names.tsx";
import { useTurn } from "../turns/reads.ts";
import { ActionButton, AimedButton, ignoreHeldKey } from "./buttons.tsx";
import { useReport } from "./late-result.tsx";
import { FORCE_STOP, type Result, underWay } from "./perform.ts";

function fateOf({ state, outcome, endReason, stop }: Turn): string | undefined {
  if (outcome !== null) return `It has ended: ${outcome}.${endReason ? ` ${endReason.message}.` : ""}`;
  if (state === "waiting") return "It is waiting again, so there is nothing to stop.";
  return stop === "forced" ? "It keeps its slot until its holder finishes, or its grace runs out." : undefined;
}

/** Asks about one attempt of one turn, whatever changes behind it, and then follows that turn to its end. */
export function ForceStopDialog({ turn, onClose }: { turn: Named & { bytes?: number }; onClose(): void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const { value: now, problem } = useTurn(turn.id);
  const [attempt, setAttempt] = useState<number>();
  if (now && attempt === undefined) setAttempt(now.attempt);
  const [result, setResult] = useState<Result>();
  const report = useReport(setResult);
  const isSending = useCell(underWay).get(turn.id) === FORCE_STOP.text;
  const isOffline = !useCanOperate() || problem !== undefined;
  // Once an order may have arrived, no answer of the operator's can keep the turn running.
  const [mayHaveArrived, setMayHaveArrived] = useState(false);
  if (result?.isUnknown && !mayHaveArrived) setMayHaveArrived(true);
  useEffect(() => dialog.current?.showModal(), []);
  const fate = now && fateOf(now);
  const isAsking = fate === undefined && result?.failed !== false;
  useEffect(() => {
    if (!isAsking) dialog.current?.querySelector("button")?.focus();
  }, [isAsking]);
  return (
    <dialog
      ref={dialog}
      className="card"
      aria-labelledby="stop-title"
      aria-describedby="stop-text"
      onClose={onClose}
      onKeyDown={ignoreHeldKey}
    >
      <div className="stack">
        <h2 id="stop-title">{isAsking ? "Force stop this turn?" : "Force stop"}</h2>
        <div id="stop-text" className="stack">
          <dl className="facts">
            <dt>Turn</dt>
            <dd>{labelOf(turn)}</dd>
            <dt>Thread</dt>
            <dd>{turn.threadId ?? "None"}</dd>
            <dt>Id</dt>
            <dd>{turn.id}</dd>
            {turn.bytes !== undefined && (
              <>
                <dt>Memory</dt>
                <dd>{formatBytes(turn.bytes)}</dd>
              </>
            )}
          </dl>
          {isAsking && <p>This kills the processes that it has registered. Work that it has not saved is lost.</p>}
        </div>
        <div role="status">
          {isSending && <p>The order has been sent, and cannot be taken back.</p>}
          {result && !isSending && <p className={result.failed ? "error" : undefined}>{result.text}</p>}
          {isAsking && isOffline && !isSending && <p>Nothing can be stopped until the server answers again.</p>}
          {problem ? <p className="error">{problem}</p> : <p className="muted">{fate}</p>}
        </div>
        <div className="row end">
          <AimedButton
            target={`Close ${turn.id}`}
            className="button"
            onPress={() => dialog.current?.close()}
            onMiss={() => dialog.current?.close()}
          >
            {isAsking && !isSending && !mayHaveArrived ? "Keep running" : "Close"}
          </AimedButton>
          {/* It keeps the place, or the button before it would move as the turn arrives, and a click here be refused. */}
          {isAsking && !now && (
            <button type="button" className="button action danger" disabled>
              {FORCE_STOP.text}
            </button>
          )}
          {isAsking && now && (
            <ActionButton
              action={FORCE_STOP}
              turn={{ ...now, attempt: attempt ?? now.attempt }}
              className="danger"
              isIdle={isOffline && !isSending}
              onResult={report}
            />
          )}
        </div>
      </div>
    </dialog>
  );
}
