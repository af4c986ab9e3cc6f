import type { Changes, TurnRecord } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { equalitiesOf, FILTERS, folded, searchTextOf, wholeLine } from "./filters.ts";
import {
  type EndedQuery,
  type HistorySize,
  historyPartOf,
  type NotesPage,
  type PruneRequest,
  type RecordQuery,
  Store,
  type StoreService,
} from "./store.ts";

interface Ended {
  id: string;
  seq: number;
  atMs: number;
}

function matches(turn: TurnRecord, query: RecordQuery): boolean {
  const { afterSeq, beforeSeq = Infinity, search = "", isExact } = query;
  if (turn.seq <= afterSeq || turn.seq >= beforeSeq) return false;
  if (query.state === "live" && turn.progress.state === "ended") return false;
  if (isExact !== undefined && `\n${searchTextOf(turn)}\n`.includes(wholeLine(search)) !== isExact) return false;
  const isEqual = equalitiesOf(query).every(({ field }) => FILTERS[field].of(turn) === query[field]);
  return isEqual && searchTextOf(turn).includes(folded(search));
}

function hasTiesAsked(turn: TurnRecord, { foldRequests, hasRequests }: RecordQuery, all: TurnRecord[]): boolean {
  const isUnder = ({ spec }: TurnRecord, owner: TurnRecord): boolean =>
    spec.kind === "request" && owner.spec.kind !== "request" && [spec.parentId, spec.callerId].includes(owner.id);
  if (foldRequests && all.some((owner) => isUnder(turn, owner))) return false;
  return !hasRequests || all.some((request) => isUnder(request, turn));
}

/** Keeps JSON text, as the real stores do, so that it shares nothing with the scheduler. */
function memoryStore(): StoreService {
  const turns = new Map<string, string>();
  const payloads = new Map<number, string>();
  const entries = new Map<string, string>();
  let notes: NotesPage[] = [];
  const parsed = (json: string | undefined): TurnRecord[] => (json === undefined ? [] : [JSON.parse(json)]);
  const all = (): TurnRecord[] => [...turns.values()].flatMap(parsed);

  function commit(changes: Changes): void {
    for (const record of [...changes.added, ...changes.updated]) turns.set(record.id, JSON.stringify(record));
    for (const [seq, json] of changes.payloads) payloads.set(seq, json);
    for (const [key, value] of changes.entries) {
      if (value === null) entries.delete(key);
      else entries.set(key, JSON.stringify(value));
    }
  }

  function list(query: RecordQuery): TurnRecord[] {
    const found = all().filter((record, _, records) => matches(record, query) && hasTiesAsked(record, query, records));
    return (query.newestFirst ? found.reverse() : found).slice(0, query.limit);
  }

  function listEnded({ kind, fromWallMs, toWallMs, before, limit }: EndedQuery): TurnRecord[] {
    const endOf = ({ progress }: TurnRecord): number => progress.endedWallMs ?? -Infinity;
    return all()
      .filter((turn) => (turn.spec.kind ?? "turn") === kind)
      .filter((turn) => endOf(turn) >= fromWallMs && turn.progress.submittedWallMs <= toWallMs)
      .filter((turn) => before === undefined || (endOf(turn) - before.wallMs || turn.seq - before.seq) < 0)
      .sort((a, b) => endOf(b) - endOf(a) || b.seq - a.seq)
      .slice(0, limit);
  }

  function dropNotesBefore(wallMs: number): void {
    notes = notes.filter(({ atWallMs }) => atWallMs >= wallMs);
  }

  function historyOf({ part, endedBeforeWallMs, keep }: PruneRequest): Record<"ended" | "due", Ended[]> {
    const ended = all().flatMap(({ id, seq, spec, progress: { endedWallMs: atMs } }) =>
      atMs === undefined || historyPartOf(spec.kind) !== part ? [] : { id, seq, atMs },
    );
    ended.sort((a, b) => a.atMs - b.atMs);
    return { ended, due: ended.filter(({ atMs }, index) => atMs < endedBeforeWallMs || ended.length - index > keep) };
  }

  function prune(request: PruneRequest): HistorySize {
    const { ended, due } = historyOf(request);
    dropNotesBefore(request.endedBeforeWallMs);
    for (const { id, seq } of due) {
      turns.delete(id);
      payloads.delete(seq);
    }
    return { count: ended.length - due.length, oldestEndedWallMs: ended[due.length]?.atMs ?? null };
  }

  return {
    load: Effect.sync(() => ({
      turns: all().filter(({ progress }) => progress.state !== "ended"),
      entries: Array.from(entries, ([key, json]) => [key, JSON.parse(json)]),
    })),
    commit: (changes) => Effect.sync(() => commit(changes)),
    find: (ids) => Effect.sync(() => ids.flatMap((id) => parsed(turns.get(id)))),
    payloads: (seqs) => Effect.sync(() => [...payloads].filter(([seq]) => seqs.includes(seq))),
    list: (query) => Effect.sync(() => list(query)),
    listEnded: (query) => Effect.sync(() => listEnded(query)),
    addNotes: (page, keepFromWallMs) =>
      Effect.sync(() => {
        dropNotesBefore(keepFromWallMs);
        if (!notes.some(({ atWallMs }) => atWallMs === page.atWallMs)) notes.push({ ...page });
      }),
    listNotes: ({ fromWallMs, toWallMs, beforeWallMs, limit }) =>
      Effect.sync(() =>
        notes
          .filter((page) => page.atWallMs >= fromWallMs && page.atWallMs < beforeWallMs && page.fromWallMs <= toWallMs)
          .sort((a, b) => b.atWallMs - a.atWallMs)
          .slice(0, limit),
      ),
    prune: (request) => Effect.sync(() => prune(request)),
    countPrunable: (request) => Effect.sync(() => historyOf(request).due.length),
  };
}

/** A store that lasts as long as its layer. Its lists look at every turn, so it is for tests. */
export const memoryLayer: Layer.Layer<Store> = Layer.sync(Store, memoryStore);
