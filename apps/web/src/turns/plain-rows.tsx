import type { Turn } from "@turngate/contracts";
import type { ReactNode } from "react";
import type { Result } from "../actions/perform.ts";
import type { QueueRow } from "../feed/queue.ts";
import { useStatus } from "../feed/store.ts";
import { TurnRow } from "./turn-row.tsx";
import { useHeldOrder } from "./use-held-order.ts";

export function rowOf(turn: Turn): QueueRow {
  return { turn, position: turn.waitingOn?.position ?? null, follows: false };
}

/** A list short enough to be drawn whole. */
export function PlainRows({
  rows,
  onResult,
  under,
}: {
  rows: readonly QueueRow[];
  onResult?: (result: Result) => void;
  /** What to show beneath a turn's row. */
  under?: (turn: Turn) => ReactNode;
}): ReactNode {
  const inFleet = useStatus().hosts.length > 1;
  const { shown, handlers } = useHeldOrder(rows);
  return (
    <ul className="plain-rows" {...handlers}>
      {shown.map((row) => (
        <li key={row.turn.id}>
          <TurnRow {...row} inFleet={inFleet} onResult={onResult} />
          {under?.(row.turn)}
        </li>
      ))}
    </ul>
  );
}
