export { memoryLayer } from "./memory.ts";
export { isToken, RETIRED_FILE, readRetiredTokens } from "./retired-tokens.ts";
export { ownDataDirectory, sqliteLayer } from "./sqlite/layer.ts";
export type { EndedQuery, NotesQuery } from "./store.ts";
export {
  HISTORY_PARTS,
  type HistoryPart,
  type HistorySize,
  historyPartOf,
  type PruneRequest,
  type RecordQuery,
  Store,
  type StoreService,
} from "./store.ts";
