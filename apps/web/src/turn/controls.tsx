import { isQueued, PRIORITIES, type Priority, type Turn } from "@turngate/contracts";
import { type ReactNode, useState } from "react";
import { ActionButton, AimedButton } from "../actions/buttons.tsx";
import { ForceStopDialog } from "../actions/force-stop-dialog.tsx";
import { changePriority, REMOVE, type Result, START_NOW, STOP } from "../actions/perform.ts";
import { useResult } from "../actions/use-result.tsx";
import { useCanOperate, useStatus } from "../feed/store.ts";
import { capitalised } from "../turns/names.tsx";
import { isMovable, MoveControl } from "./move-control.tsx";

interface ControlProps {
  turn: Turn;
  onResult(result: Result): void;
}

function PriorityControl({ turn, onResult }: ControlProps): ReactNode {
  const [chosen, setChosen] = useState<Priority>();
  // With nothing else chosen, the box follows the turn, whoever changes it.
  if (chosen === turn.priority) setChosen(undefined);
  const priority = chosen ?? turn.priority;
  return (
    <div className="turn-edit">
      <select
        className="input"
        aria-label="Priority"
        value={priority}
        onChange={(event) => setChosen(event.target.value as Priority)}
      >
        {PRIORITIES.map((each) => (
          <option key={each} value={each}>
            {capitalised(each)}
          </option>
        ))}
      </select>
      <ActionButton action={changePriority(priority)} turn={turn} isIdle={chosen === undefined} onResult={onResult} />
    </div>
  );
}

export function Controls({ turn }: { turn: Turn }): ReactNode {
  const [line, onResult] = useResult();
  const [isAsking, setAsking] = useState(false);
  const canAct = useCanOperate() && turn.state !== "ended";
  const canForce = useStatus().capabilities.forceStop && turn.stop !== "forced";
  const shared = { turn, onResult };
  return (
    <>
      {canAct && isQueued(turn) && (
        <div className="turn-controls">
          {turn.canStartNow && <ActionButton action={START_NOW} className="primary" {...shared} />}
          <ActionButton action={REMOVE} {...shared} />
          <div className="turn-edits">
            <PriorityControl {...shared} />
            {turn.threadId !== null && isMovable(turn) && <MoveControl threadId={turn.threadId} {...shared} />}
          </div>
        </div>
      )}
      {canAct && !isQueued(turn) && (
        <div className="turn-controls">
          {turn.stop === null && <ActionButton action={STOP} {...shared} />}
          {canForce && (
            <AimedButton target={`Ask ${turn.id}`} className="button danger" onPress={() => setAsking(true)}>
              Force stop
            </AimedButton>
          )}
        </div>
      )}
      {line}
      {isAsking && <ForceStopDialog turn={turn} onClose={() => setAsking(false)} />}
    </>
  );
}
