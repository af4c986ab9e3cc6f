import type { ReactNode } from "react";
import { Filters } from "../search/filters.tsx";
import { isFiltered, queryOf } from "../search/query.ts";
import { Results } from "../search/results.tsx";
import { useHash } from "../shell/route.ts";

export function HistoryPage(): ReactNode {
  const query = queryOf(useHash());
  const empty = <h2>{isFiltered(query) ? "No ended turn matches" : "No turn has ended yet"}</h2>;
  return (
    <>
      <div>
        <h1>History</h1>
        <p className="muted">
          Turns that have ended, the last submitted first. {query.search && "Exact matches come before the rest."}
        </p>
      </div>
      <section className="card turns" aria-label="Ended turns">
        <Filters query={query} by="outcome" />
        <Results
          query={query}
          scope={{ state: "ended", order: "newest", foldRequests: !isFiltered(query) }}
          empty={empty}
        />
      </section>
    </>
  );
}
