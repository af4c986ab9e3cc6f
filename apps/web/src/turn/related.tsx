import { BOUNDS, type ListQuery, type Turn, type TurnKind } from "@turngate/contracts";
import { type ReactNode, useState } from "react";
import { cell, useCell } from "../cell.ts";
import { historyLink } from "../shell/route.ts";
import { labelOf } from "../turns/names.tsx";
import { PlainRows, rowOf } from "../turns/plain-rows.tsx";
import { useList } from "../turns/reads.ts";

const MAX_UNFOLDED = 50;

/** The ids of the turns whose requests are shown in a list. They stay so when the operator comes back to it. */
const unfolded = cell<readonly string[]>([]);

/** A turn's children, requests or tools, newest first. Requests and tools may name it as parent or as caller. */
function useRelatedRows(id: string, kind: TurnKind, title: string): ReactNode {
  const [limit, setLimit] = useState(10);
  const links: ListQuery[] = kind === "turn" ? [{ parentId: id }] : [{ parentId: id }, { callerId: id }];
  const { value: page } = useList(...links.map((link): ListQuery => ({ ...link, kind, order: "newest", limit })));
  if (!page?.turns.length) return null;
  return (
    <>
      <PlainRows rows={page.turns.toSorted((a, b) => b.seq - a.seq).map(rowOf)} />
      {page.next !== null && (
        <p className="more muted small">
          {limit < BOUNDS.pageSize ? (
            <button type="button" className="button small" onClick={() => setLimit(limit * 10)}>
              Show older {title.toLowerCase()}
            </button>
          ) : (
            <a href={historyLink({ kind })}>Older ones are in the history.</a>
          )}
        </p>
      )}
    </>
  );
}

export function Related({ id, kind, title }: { id: string; kind: TurnKind; title: string }): ReactNode {
  const rows = useRelatedRows(id, kind, title);
  if (rows === null) return null;
  return (
    <section className="card turns" aria-label={title}>
      <div className="card-title">
        <h2>{title}</h2>
      </div>
      {rows}
    </section>
  );
}

function RequestRows({ id }: { id: string }): ReactNode {
  return (
    useRelatedRows(id, "request", "Requests") ?? (
      <p className="more muted small" aria-busy="true">
        Loading
      </p>
    )
  );
}

/** A turn's requests beneath its row. They are read only while they are shown. */
export function FoldedRequests({ turn }: { turn: Turn }): ReactNode {
  const isOpen = useCell(unfolded).includes(turn.id);
  function setOpen(open: boolean): void {
    const others = unfolded.get().filter((id) => id !== turn.id);
    unfolded.set(open ? [...others, turn.id].slice(-MAX_UNFOLDED) : others);
  }
  return (
    <details className="folded" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="muted small" aria-label={`Requests of ${labelOf(turn)}`}>
        Requests
      </summary>
      {isOpen && <RequestRows id={turn.id} />}
    </details>
  );
}
