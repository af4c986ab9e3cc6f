import { DEFAULT_PAGE_SIZE, type ListQuery, TurngateError, type TurnPage, type TurnRecord } from "@turngate/contracts";
import type { RecordQuery } from "@turngate/store";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { Core } from "../core.ts";

/** Reads the store beside the loop, so that a slow query delays no start, and one that fails fails alone. */
export async function readBeside<Result>(read: Effect.Effect<Result, TurngateError>): Promise<Result> {
  return Either.getOrThrowWith(await Effect.runPromise(Effect.either(read)), (error) => error);
}

export async function readRecords({ inbox, store }: Core, query: RecordQuery): Promise<TurnRecord[]> {
  await inbox.read(() => undefined);
  return readBeside(store.list(query));
}

/** A page begins after a turn's number, which is marked while the exact matches are being listed. */
const CURSOR = /^(e?)(\d{1,15})$/;

type Filter = Omit<RecordQuery, "afterSeq" | "limit">;

async function readPage(
  core: Core,
  filter: Filter,
  { after, order, exactFirst, limit = DEFAULT_PAGE_SIZE }: ListQuery,
): Promise<{ page: TurnRecord[]; next: string | null }> {
  const cursor = after === undefined ? undefined : CURSOR.exec(after);
  if (cursor === null) {
    throw new TurngateError("invalid_request", "after: pass the `next` of the page before", { field: "after" });
  }
  let last = cursor && Number(cursor[2]);
  const read = (count: number, isExact?: boolean): Promise<TurnRecord[]> => {
    const range = order === "newest" ? { afterSeq: 0, beforeSeq: last, newestFirst: true } : { afterSeq: last ?? 0 };
    return readRecords(core, { ...filter, ...range, isExact, limit: count });
  };
  const isRanked = exactFirst === true && Boolean(filter.search);
  let exact: TurnRecord[] = [];
  if (isRanked && cursor?.[1] !== "") {
    exact = await read(limit + 1, true);
    if (exact.length <= limit) last = undefined;
  }
  const rest = exact.length > limit ? [] : await read(limit + 1 - exact.length, isRanked ? false : undefined);
  const page = [...exact, ...rest].slice(0, limit);
  const hasMore = exact.length + rest.length > limit;
  return { page, next: hasMore ? `${exact.length >= limit ? "e" : ""}${page.at(-1)?.seq}` : null };
}

/** One read finds them all, since a page is a run of what its filter matches. */
async function idsWithRequests(core: Core, filter: Filter, page: TurnRecord[]): Promise<string[]> {
  if (page.length === 0) return [];
  const seqs = page.map(({ seq }) => seq);
  const range = { afterSeq: Math.min(...seqs) - 1, beforeSeq: Math.max(...seqs) + 1, limit: page.length };
  const found = await readRecords(core, { ...filter, ...range, foldRequests: false, hasRequests: true });
  return found.flatMap(({ id, seq }) => (seqs.includes(seq) ? id : []));
}

export async function list(core: Core, query: ListQuery): Promise<TurnPage> {
  const { after, order, limit, exactFirst, ...filter } = query;
  if (exactFirst && filter.foldRequests) {
    const message = "foldRequests would hide the requests that a search finds: give it or exactFirst, not both";
    throw new TurngateError("invalid_request", message, { field: "foldRequests" });
  }
  const { page, next } = await readPage(core, filter, { after, order, limit, exactFirst });
  const folded = filter.foldRequests && { withRequests: await idsWithRequests(core, filter, page) };
  // Only the scheduler knows why a turn waits. One that has left the state asked for meanwhile is left out.
  const turns = await core.inbox.ask({
    isRepeatable: true,
    ids: () => page.flatMap(({ id, progress }) => (progress.state === "ended" ? [] : id)),
    answer: (batch) =>
      page
        .map((record) => batch.scheduler.view(batch.find(record.id) ?? record))
        .filter(({ state }) => (filter.state === "live" ? state !== "ended" : state === (filter.state ?? state))),
  });
  return { turns, next, ...folded };
}
