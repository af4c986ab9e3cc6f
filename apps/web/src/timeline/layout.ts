import { BOUNDS, type TimelineBar } from "@turngate/contracts";
import { threadKey, turnKey } from "./owners.ts";
import { type Scale, SHORTEST_MS, shareAt } from "./period.ts";

/** No bar is drawn narrower, so that the shortest can be seen and pointed at. */
const LEAST_PX = 7;
const GAP_PX = 1;
/** Bars that would hide each other are put on further lines, up to so many. Beyond that, neighbours are drawn as one. */
const MOST_LINES = 8;
const CROWD_PX = 20;

/** One bar, or a crowd of bars that are too close to tell apart. Its ends are in pixels. */
export interface Item {
  bars: [TimelineBar, ...TimelineBar[]];
  left: number;
  right: number;
  ownerKey: string;
}

interface Row {
  threadId: string | undefined;
  name: string;
}

/** A row has a line for each of its turns that overlap, and under those the lines of its commands. */
export interface Line {
  row: Row;
  isFirst: boolean;
  items: Item[];
}

const endOf = ({ endedMs }: TimelineBar): number => endedMs ?? Infinity;

const isAfter = (last: Item, item: Item): boolean => endOf(last.bars[0]) <= item.bars[0].submittedMs;
const leavesInSight = (last: Item, item: Item): boolean =>
  isAfter(last, item) && last.left + LEAST_PX + GAP_PX <= item.left;

/** Puts each item on the first line that it fits on. Gives nothing if that takes more than `most` lines. */
function pack(items: Item[], follows: (last: Item, item: Item) => boolean, most = Infinity): Item[][] | undefined {
  const lines: Item[][] = [];
  for (const item of items) {
    const line = lines.find((each) => follows(each[each.length - 1] as Item, item));
    if (line !== undefined) line.push(item);
    else if (lines.push([item]) > most) return undefined;
  }
  return lines;
}

function crowded(line: Item[]): Item[] {
  const items: Item[] = [];
  for (const item of line) {
    const last = items.at(-1);
    if (last !== undefined && item.right - last.left <= CROWD_PX + LEAST_PX) {
      last.bars.push(item.bars[0]);
      last.right = item.right;
    } else {
      if (last !== undefined) last.right = Math.min(last.right, Math.max(last.left + GAP_PX * 3, item.left - GAP_PX));
      items.push(item);
    }
  }
  return items;
}

function linesOf(items: Item[], canZoom: boolean): Item[][] {
  const apart = pack(items, leavesInSight, canZoom ? MOST_LINES : Infinity);
  return apart ?? (pack(items, isAfter) ?? []).map(crowded);
}

/** The rows in the order of their first work. A command, or a child with no thread, is in the row of the turn above it. */
export function layOut(bars: readonly TimelineBar[], scale: Scale, width: number): Line[] {
  const byId = new Map(bars.map((bar) => [bar.id, bar]));
  const rows = new Map<string | undefined, { row: Row; turns: Item[]; commands: Item[] }>();
  for (const bar of bars.toSorted((a, b) => a.submittedMs - b.submittedMs || endOf(a) - endOf(b) || 0)) {
    let top = bar;
    for (let depth = 0; top.threadId === undefined && depth <= BOUNDS.delegationDepth; depth++) {
      const parent = top.parentId === undefined ? undefined : byId.get(top.parentId);
      if (parent === undefined) break;
      top = parent;
    }
    const { threadId } = top;
    const entry = rows.get(threadId) ?? { row: { threadId, name: threadId ?? "No thread" }, turns: [], commands: [] };
    rows.set(threadId, entry);
    // An agent's thread has an id that says nothing to a person.
    if (bar.kind === "turn" && bar.isOfAgent && bar.threadId !== undefined)
      entry.row.name = bar.label ?? entry.row.name;
    const left = Math.min(width - LEAST_PX, width * shareAt(scale, bar.submittedMs));
    const right = Math.max(left + LEAST_PX, width * shareAt(scale, endOf(bar)));
    const ownerKey = threadId === undefined ? turnKey(top.id) : threadKey(threadId);
    entry[bar.kind === "turn" ? "turns" : "commands"].push({ bars: [bar], left, right, ownerKey });
  }
  const canZoom = scale.toMs - scale.fromMs > SHORTEST_MS;
  return [...rows.values()].flatMap(({ row, turns, commands }) =>
    [...linesOf(turns, canZoom), ...linesOf(commands, canZoom)].map((items, index) => ({
      row,
      isFirst: index === 0,
      items,
    })),
  );
}
