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

export async function list(core: Core, query: ListQuery): Promise<TurnPage> {
  const { after, order, limit = DEFAULT_PAGE_SIZE, ...filter } = query;
  if (after !== undefined && !/^\d{1,15}$/.test(after)) {
    throw new TurngateError("invalid_request", "after: pass the `next` of the page before", { field: "after" });
  }
  const last = after === undefined ? undefined : Number(after);
  const range = order === "newest" ? { afterSeq: 0, beforeSeq: last, newestFirst: true } : { afterSeq: last ?? 0 };
  const records = await readRecords(core, { ...filter, ...range, limit: limit + 1 });
  const page = records.slice(0, limit);
  // Only the scheduler knows why a turn waits. One that has left the state asked for meanwhile is left out.
  const turns = await core.inbox.ask({
    isRepeatable: true,
    ids: () => page.flatMap(({ id, progress }) => (progress.state === "ended" ? [] : id)),
    answer: (batch) =>
      page
        .map((record) => batch.scheduler.view(batch.find(record.id) ?? record))
        .filter(({ state }) => (filter.state === "live" ? state !== "ended" : state === (filter.state ?? state))),
  });
  return { turns, next: records.length > limit ? String(page.at(-1)?.seq) : null };
}
