import { equalitiesOf, folded, tiesOf, wholeLine } from "../filters.ts";
import type { RecordQuery } from "../store.ts";

const LIVE = "turns INDEXED BY live_turns WHERE ended_wall_ms IS NULL";
const ENDED = "turns INDEXED BY ended_turns WHERE ended_wall_ms IS NOT NULL";

/** Where the turns of a query are found soonest. */
function sourcesOf({ state, parentId, callerId }: RecordQuery): string[] {
  if ((parentId ?? callerId) !== undefined) return [`turns WHERE ${state === "live" ? "state != 'ended'" : "true"}`];
  if (state === undefined) return [LIVE, ENDED];
  return [state === "ended" ? ENDED : LIVE];
}

export function listStatement(query: RecordQuery): { text: string; values: Record<string, string | number | null> } {
  const { search, isExact, afterSeq, beforeSeq = Infinity, newestFirst, limit } = query;
  const conditions = ["seq > :afterSeq", "seq < :beforeSeq"];
  const values: Record<string, string | number | null> = { afterSeq, beforeSeq, limit };
  const sources = sourcesOf(query);
  for (const { field, column, value } of equalitiesOf(query)) {
    // The index of the history has no state, and asking for one would read each row of the table.
    if (field === "state" && sources[0] === ENDED) continue;
    conditions.push(`${column} = :${field}`);
    values[field] = value;
  }
  if (search !== undefined) {
    conditions.push("search GLOB :search");
    values.search = `*${folded(search).replace(/[*?[]/g, "[$&]")}*`;
    if (isExact !== undefined) {
      conditions.push(`instr(char(10) || search || char(10), :whole) ${isExact ? ">" : "="} 0`);
      values.whole = wholeLine(search);
    }
  }
  conditions.push(...tiesOf(query, "turns"));
  const selects = sources.map(
    (source) => `SELECT seq, id, spec, progress FROM ${source} AND ${conditions.join(" AND ")}`,
  );
  return { text: `${selects.join(" UNION ALL ")} ORDER BY seq ${newestFirst ? "DESC" : "ASC"} LIMIT :limit`, values };
}
