import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef, useSyncExternalStore } from "react";
import type { Result } from "../actions/perform.ts";
import { useResult } from "../actions/use-result.tsx";
import type { QueueRow, QueueView } from "../feed/queue.ts";
import { useRefreshed } from "../feed/refresh.ts";
import { useCanOperate, useConnection, useStatus } from "../feed/store.ts";
import { TurnRow } from "./turn-row.tsx";
import { type HeldRow, useHeldOrder } from "./use-held-order.ts";

/** Absent when the page may only look. */
type OnResult = ((result: Result) => void) | undefined;

/** The width at which the style sheet stacks a row. */
const narrow = matchMedia("(max-width: 720px)");

function subscribeToWidth(listener: () => void): () => void {
  narrow.addEventListener("change", listener);
  return () => narrow.removeEventListener("change", listener);
}

function Rows({ rows: current, onResult }: { rows: readonly QueueRow[]; onResult: OnResult }): ReactNode {
  const { shown: rows, handlers } = useHeldOrder(current);
  const scroller = useRef<HTMLDivElement>(null);
  const inFleet = useStatus().hosts.length > 1;
  const height = useSyncExternalStore(subscribeToWidth, () => (narrow.matches ? 138 : 56));
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 4,
  });
  useEffect(() => virtualizer.measure(), [virtualizer, height]);
  const shown = virtualizer.getVirtualItems().map((item) => ({ item, row: rows[item.index] as HeldRow }));
  useRefreshed(shown.map(({ row }) => row.turn));
  return (
    <div ref={scroller} className="scroller" tabIndex={0} role="group" aria-label="Scrolling list of turns">
      <ul {...handlers} style={{ height: virtualizer.getTotalSize() }}>
        {shown.map(({ item, row }) => (
          <li
            key={row.turn.id}
            aria-posinset={item.index + 1}
            aria-setsize={rows.length}
            style={{ height, transform: `translateY(${item.start}px)` }}
          >
            <TurnRow {...row} onResult={onResult} inFleet={inFleet} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function TurnList({
  rows,
  truncated,
  empty,
  onResult,
}: QueueView & { empty: ReactNode; onResult: OnResult }): ReactNode {
  return (
    <>
      {rows.length === 0 ? <div className="empty">{empty}</div> : <Rows rows={rows} onResult={onResult} />}
      {truncated && (
        <p className="more muted small">Only the oldest turns are listed. Search to find any of the rest.</p>
      )}
    </>
  );
}

/** The frame of a list with actions, which says what the last of them did. */
export function TurnsCard({ title, children }: { title: string; children(onResult: OnResult): ReactNode }): ReactNode {
  const [line, onResult] = useResult();
  const canOperate = useCanOperate();
  const connection = useConnection();
  return (
    <section className={`card turns ${connection}`} aria-labelledby="turns-title">
      <div className="card-title">
        <h2 id="turns-title">{title}</h2>
        {line}
      </div>
      {children(canOperate ? onResult : undefined)}
    </section>
  );
}
