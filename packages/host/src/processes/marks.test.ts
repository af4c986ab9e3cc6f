import { expect, test } from "vitest";
import { Marks } from "./marks.ts";
import { Listing, type ProcessEntry, type ProcessTable } from "./process-table.ts";
import { Tree } from "./tree.ts";

const ORPHAN = 99;
const SHARED = "GEMINI_CLI=1";
const entryOf = (pid: number, ageMs: number) => ({ pid, startTime: "1", parentPid: 1, ageMs }) as ProcessEntry;

/** The place of the session that gets an orphan. The sessions are given oldest first, and each has a command open. */
async function ownerOf(
  orphan: string[],
  ...sessions: [cwd: string, mark: string, ...own: string[]][]
): Promise<number> {
  const roots = sessions.map((_, index) => entryOf(10 + index, 60_000 - index));
  const trees = sessions.map(([cwd, mark], index) => {
    const process = roots[index] as ProcessEntry;
    return Object.assign(new Tree(process), { watched: { process, orphans: [], marks: [mark], cwd } });
  });
  const environmentOf = async (pid: number) => (pid === ORPHAN ? orphan : sessions[pid - 10]?.slice(2));
  const entry = entryOf(ORPHAN, 100);
  const marks = new Marks({ environmentOf } as ProcessTable);
  const found = await marks.sessionFinder(new Listing([...roots, entry]), trees)(entry);
  return trees.findIndex((tree) => tree === found);
}

test.each([
  ["whose name begins with another's", "/shop-api", "/shop"],
  ["inside another's", "/home/shop", "/home"],
])("case 130: where sessions share a mark, an orphan stays with a project %s", async (_, own, other) => {
  expect(await ownerOf([SHARED, `PWD=${own}/web`], [own, SHARED], [other, SHARED])).toBe(0);
});

test.each([0, 1])("case 130: of two terminals in one folder, an orphan stays with its own (%i)", async (pane) => {
  const orphan = [SHARED, "PWD=/shop", `TMUX_PANE=%${pane}`];
  expect(await ownerOf(orphan, ["/shop", SHARED, "TMUX_PANE=%0"], ["/shop", SHARED, "TMUX_PANE=%1"])).toBe(pane);
});

test("case 130: an orphan with the marks of two agents is the inner one's, in whatever folder it runs", async () => {
  const orphan = ["CLAUDE_PID=10", "OPENCODE_PID=11", "PWD=/shop"];
  expect(await ownerOf(orphan, ["/shop", "CLAUDE_PID=10"], ["/shop/api", "OPENCODE_PID=11"])).toBe(1);
});

test("an orphan with no mark is nobody's", async () => {
  expect(await ownerOf(["PWD=/shop", "CLAUDE_PID=100"], ["/shop", "CLAUDE_PID=10"])).toBe(-1);
});
