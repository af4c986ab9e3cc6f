import type { OrderList } from "@turngate/contracts";
import { take } from "../collections/take.ts";
import { byThreadOrder } from "../order/rank.ts";
import type { LiveTurn, Thread } from "../state/model.ts";
import type { State } from "../state/state.ts";

/** A thread whose turns are all held is in no line, and is looked for among so many. */
const MAX_OTHER_THREADS = 1000;

export type Lines = Record<OrderList, LiveTurn[]>;

function inThreadOrder(state: State, inLine: LiveTurn[], count: number): LiveTurn[] {
  const threads = new Set<Thread>();
  const consider = (thread: Thread | null): void => {
    if (thread !== null && thread.queue.size + (thread.held?.size ?? 0) > 1) threads.add(thread);
  };
  for (const { thread } of inLine) consider(thread);
  for (const thread of take(state.threads.values(), MAX_OTHER_THREADS)) consider(thread);
  const found: LiveTurn[] = [];
  for (const { queue, held } of threads) {
    const left = count - found.length;
    const waiting = take(queue, left).concat(take(held ?? [], left));
    for (const turn of take(waiting.sort(byThreadOrder), left)) found.push(turn);
  }
  return found;
}

/** The first `count` in line, of all kinds together, and as many in the order of their threads. */
export function linesOf(state: State, count: number): Lines {
  const tool = state.numbered.tool.inOrder(count);
  const request = state.numbered.request.inOrder(count - tool.length);
  const turn = state.numbered.turn.inOrder(count - tool.length - request.length);
  return { tool, request, turn, threads: inThreadOrder(state, turn, count) };
}
