// Records as the columns of either engine. Ids and keys are JSON strings, so that any text comes back as it was given.
import type { Changes, Entry, TurnRecord } from "@turngate/contracts";
import { ADDED_COLUMNS, endOf, UPDATED_COLUMNS, type Values, valuesOf } from "./columns.ts";
import { type HistoryPart, historyPartOf } from "./store.ts";

export interface TurnRow {
  seq: number;
  id: string;
  spec: string;
  progress: string;
}

export interface EntryRow {
  key: string;
  value: string;
}

export interface PayloadRow {
  seq: number;
  json: string;
}

export interface ChangedRows {
  added: Values[];
  updated: Values[];
  payloads: PayloadRow[];
  entries: EntryRow[];
  droppedKeys: string[];
  /** The part of the history that each ended turn joins. An ended turn is never written again. */
  ended: HistoryPart[];
}

/** UTF-8 cannot hold half of a surrogate pair, but a JSON escape can. */
function escapeLoneSurrogates(json: string): string {
  return json.replace(/\p{Surrogate}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
}

export function rowsOf({ added, updated, payloads, entries }: Changes): ChangedRows {
  const rows: ChangedRows = {
    added: added.map((turn) => valuesOf(ADDED_COLUMNS, turn)),
    updated: updated.map((turn) => valuesOf(UPDATED_COLUMNS, turn)),
    payloads: payloads.map(([seq, json]) => ({ seq, json: escapeLoneSurrogates(json) })),
    entries: [],
    droppedKeys: [],
    ended: [],
  };
  // A key's last value in the commit is the one that counts.
  for (const [key, value] of new Map(entries)) {
    if (value === null) rows.droppedKeys.push(JSON.stringify(key));
    else rows.entries.push({ key: JSON.stringify(key), value: JSON.stringify(value) });
  }
  for (const turns of [added, updated]) {
    for (const turn of turns) if (endOf(turn) !== null) rows.ended.push(historyPartOf(turn.spec.kind));
  }
  return rows;
}

/** A commit of more turns than this is written in parts, and the process does its other work in between. */
const PART_ROWS = 1000;

export const isLarge = ({ added, updated }: Changes): boolean => added.length + updated.length > PART_ROWS;

export function* rowsInParts({ added, updated, payloads, entries }: Changes): Generator<ChangedRows, void> {
  const none: Changes = { added: [], updated: [], payloads: [], entries: [] };
  for (let at = 0; at < added.length; at += PART_ROWS)
    yield rowsOf({ ...none, added: added.slice(at, at + PART_ROWS) });
  for (let at = 0; at < updated.length; at += PART_ROWS)
    yield rowsOf({ ...none, updated: updated.slice(at, at + PART_ROWS) });
  yield rowsOf({ ...none, payloads, entries });
}

/** The size of each part of the history: counted by its first prune, then followed. */
export type EndedCounts = Partial<Record<HistoryPart, number>>;

export function countEnded(counts: EndedCounts, { ended }: Pick<ChangedRows, "ended">): void {
  for (const part of ended) if (counts[part] !== undefined) counts[part]++;
}

export function recordOf({ seq, id, spec, progress }: TurnRow): TurnRecord {
  return { seq, id: JSON.parse(id), spec: JSON.parse(spec), progress: JSON.parse(progress) };
}

export const entryOf = ({ key, value }: EntryRow): Entry => [JSON.parse(key), JSON.parse(value)];

export const payloadOf = ({ seq, json }: PayloadRow): [seq: number, json: string] => [seq, json];

/** A long queue is loaded this many rows at a time, and the process does its other work in between. */
export const LOAD_ROWS = 1000;
