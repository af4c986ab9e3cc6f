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
      if (environment === undefined) return undefined;
      const mark = candidates
        .flatMap(({ tree }) => tree.watched?.marks ?? [])
        .find((each) => environment.includes(each));
      if (mark === undefined) return void this.#strangers.set(processKey(entry), [entry]);
      const marked = candidates.flatMap(({ tree }) => (tree.watched?.marks.includes(mark) ? tree : []));
      return marked.length === 1 ? marked[0] : this.#likeliest(marked, environment);
    };
    return (entry) => {
      if (entry.ageMs > NEW_ORPHAN_MS || this.#strangers.has(processKey(entry))) return undefined;
      const candidates = open.filter(
        ({ root, adopters }) => adopters.has(entry.parentPid) && entry.ageMs <= root.ageMs,
      );
      return candidates.length === 0 ? undefined : find(entry, candidates);
    };
  }

  /**
   * Some agents give every session's commands the same variable. The orphan is then that of the session with the nearest
   * folder around its own. Two terminals in one folder differ in a variable such as `TMUX_PANE`, which commands inherit.
   */
  async #likeliest(trees: Tree[], environment: string[]): Promise<Tree | undefined> {
    const folder = `${variableIn(environment, "PWD")}/`;
    const isContradicted = (variable: string): boolean =>
      !environment.includes(variable) && variableIn(environment, variable.split("=")[0] ?? "") !== undefined;
    const scores = trees.map(async (tree) => ({
      tree,
      depth: folder.startsWith(`${tree.watched?.cwd}/`) ? (tree.watched?.cwd?.length ?? 0) : 0,
      differences: (await this.#table.environmentOf(tree.root.pid))?.filter(isContradicted).length ?? 0,
    }));
    return (await Promise.all(scores)).sort((a, b) => b.depth - a.depth || a.differences - b.differences)[0]?.tree;
  }

  keepOnly(listing: Listing): void {
    for (const known of [this.#turnIds, this.#strangers])
      for (const [key, [entry]] of known) if (!listing.find(entry)) known.delete(key);
  }
}
