import { processKey } from "@turngate/contracts";
import { type Listing, type ProcessEntry, type ProcessTable, variableIn } from "./process-table.ts";
import type { Tree } from "./tree.ts";

/** An orphan is looked at when it is new. One that is older belongs to no command that is open now. */
const NEW_ORPHAN_MS = 15_000;

/** What processes' environments say of whose they are. Each is read once, and only what was asked of it is kept. */
export class Marks {
  readonly #table: ProcessTable;
  readonly #turnIds = new Map<string, [ProcessEntry, string | undefined]>();
  readonly #strangers = new Map<string, [ProcessEntry]>();

  constructor(table: ProcessTable) {
    this.#table = table;
  }

  async turnIdOf(entry: ProcessEntry): Promise<string | undefined> {
    const known = this.#turnIds.get(processKey(entry));
    // On macOS every read runs a program, and each terminal has many processes that could be asked.
    if (known !== undefined || this.#table.isCostly) return known?.[1];
    const environment = await this.#table.environmentOf(entry.pid);
    const turnId = variableIn(environment, "TURNGATE_TURN_ID");
    if (environment !== undefined) this.#turnIds.set(processKey(entry), [entry, turnId]);
    return turnId;
  }

  /**
   * Finds the session of an orphan whose parent ended before any listing showed it, as `npm run dev &` leaves one. It must
   * have been taken in by init or an ancestor of the agent, and have a variable that the agent gives its commands.
   */
  sessionFinder(
    listing: Listing,
    trees: readonly Tree[],
  ): (entry: ProcessEntry) => Promise<Tree | undefined> | undefined {
    const open = trees
      .flatMap((tree) => {
        const root = tree.watched?.marks.length ? listing.find(tree.root) : undefined;
        return root ? { tree, root, adopters: new Set([1, ...listing.lineOf(root).map(({ pid }) => pid)]) } : [];
      })
      // An agent inside another has the variables of both.
      .sort((a, b) => a.root.ageMs - b.root.ageMs);
    const find = async (entry: ProcessEntry, candidates: typeof open): Promise<Tree | undefined> => {
      const environment = await this.#table.environmentOf(entry.pid);
      const marked = candidates.filter(({ tree }) => tree.watched?.marks.some((mark) => environment?.includes(mark)));
      if (environment !== undefined && marked.length === 0) this.#strangers.set(processKey(entry), [entry]);
      const folder = variableIn(environment, "PWD");
      return (marked.find(({ tree }) => tree.watched?.cwd && folder?.startsWith(tree.watched.cwd)) ?? marked[0])?.tree;
    };
    return (entry) => {
      if (entry.ageMs > NEW_ORPHAN_MS || this.#strangers.has(processKey(entry))) return undefined;
      const candidates = open.filter(
        ({ root, adopters }) => adopters.has(entry.parentPid) && entry.ageMs <= root.ageMs,
      );
      return candidates.length === 0 ? undefined : find(entry, candidates);
    };
  }

  keepOnly(listing: Listing): void {
    for (const known of [this.#turnIds, this.#strangers])
      for (const [key, [entry]] of known) if (!listing.find(entry)) known.delete(key);
  }
}
