import type { ListQuery, Turn } from "@turngate/contracts";
import type { ReactNode } from "react";
import type { Result } from "../actions/perform.ts";
import type { QueueRow } from "../feed/queue.ts";
import { FoldedRequests } from "../turn/related.tsx";
import { ownerOf } from "../turns/owner.ts";
import { PlainRows, rowOf } from "../turns/plain-rows.tsx";
import { useList } from "../turns/reads.ts";
import { linkWith, listQueryOf, type Query } from "./query.ts";

/** The server's order, but for a live tool, which goes under its turn if that is listed. */
function rowsOf(turns: readonly Turn[]): QueueRow[] {
  const listed = new Map(turns.map((turn) => [turn.id, turn]));
  const under = (owner?: string): QueueRow[] =>
    turns
      .filter((turn) => ownerOf(turn, listed) === owner)
      .flatMap((turn) => [{ ...rowOf(turn), follows: owner !== undefined }, ...under(turn.id)]);
  return under();
}

interface ResultsProps {
  query: Query;
  /** What the page asks for whatever the address says. */
  scope: ListQuery;
  empty: ReactNode;
  onResult?: (result: Result) => void;
}

/** One page of the server's answer to the query in the address. */
export function Results({ query, scope, empty, onResult }: ResultsProps): ReactNode {
  const { value: page, problem, isLoading } = useList({ ...listQueryOf(query), ...scope });
  const next = page?.next;
  const toTop = (): void => scrollTo(0, 0);
  const first = page?.turns[0];
  // New turns push these off a first page that shows the newest. A cursor is a turn's number, so one can name this page.
  const isMoving = first && scope.order === "newest" && !query.after && !query.search;
  const pinned = isMoving ? linkWith({ ...query, after: String(first.seq + 1) }) : undefined;
  const under = (turn: Turn): ReactNode => page?.withRequests?.includes(turn.id) && <FoldedRequests turn={turn} />;
  return (
    <div aria-busy={isLoading} data-pinned={pinned}>
      {problem && (
        <p className="more error" role="alert">
          {problem}
        </p>
      )}
      {!page && !problem && <p className="empty muted">Loading</p>}
      {page &&
        (page.turns.length === 0 ? (
          <div className="empty">{empty}</div>
        ) : (
          <PlainRows key={String(isLoading)} rows={rowsOf(page.turns)} onResult={onResult} under={under} />
        ))}
      {(query.after || next) && (
        <nav className="more row spread" aria-label="Pages of turns">
          <span>
            {query.after && (
              <a href={linkWith({ ...query, after: "" })} onClick={toTop}>
                First page
              </a>
            )}
          </span>
          {next && (
            <a href={linkWith({ ...query, after: next })} onClick={toTop}>
              Next page
            </a>
          )}
        </nav>
      )}
    </div>
  );
}
