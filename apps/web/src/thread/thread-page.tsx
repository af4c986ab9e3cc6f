import type { ReactNode } from "react";
import { useCell } from "../cell.ts";
import { store } from "../feed/store.ts";
import { SevereBanners } from "../live/severe-banner.tsx";
import { queryOf } from "../search/query.ts";
import { Results } from "../search/results.tsx";
import { useHash } from "../shell/route.ts";
import { TurnList, TurnsCard } from "../turns/turn-list.tsx";

export function ThreadPage({ threadId }: { threadId: string }): ReactNode {
  const { rows, truncated } = useCell(store.turns);
  const { after } = queryOf(useHash());
  return (
    <>
      <div>
        <a href="#/">All turns</a>
        <h1 className="turn-heading">Thread {threadId}</h1>
        <p className="muted">Its turns run one at a time, in order of arrival.</p>
      </div>
      <SevereBanners />
      <TurnsCard title="Live turns">
        {(onResult) => (
          <TurnList
            onResult={onResult}
            rows={rows.filter(({ turn }) => turn.threadId === threadId)}
            truncated={truncated}
            empty={<h3>No live turns to show on this thread</h3>}
          />
        )}
      </TurnsCard>
      <section className="card turns" aria-labelledby="ended-title">
        <div className="card-title">
          <h2 id="ended-title">Ended turns</h2>
        </div>
        <Results
          query={after === undefined ? {} : { after }}
          scope={{ threadId, state: "ended", order: "newest", foldRequests: true }}
          empty={<h3>No turn of this thread has ended</h3>}
        />
      </section>
    </>
  );
}
