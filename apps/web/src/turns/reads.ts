import { BOUNDS, type ListQuery, type Turn, type TurnPage } from "@turngate/contracts";
import { useState } from "react";
import { call } from "../api.ts";
import { type Polled, usePolled } from "./use-polled.ts";

const TURN_REST_MS = 700;
const LIST_REST_MS = 1500;

export function useTurn(id: string): Polled<Turn> {
  return usePolled(id, () => call("get", { id }), TURN_REST_MS);
}

/** The pages that answer `queries`, as one. Its `next` is a cursor only for a single query. */
export function useList(...queries: ListQuery[]): Polled<TurnPage> {
  async function read(): Promise<TurnPage> {
    const pages = await Promise.all(queries.map((query) => call("list", query)));
    if (pages.length === 1) return pages[0] as TurnPage;
    const turns = new Map(pages.flatMap((page) => page.turns).map((turn) => [turn.id, turn]));
    return { turns: [...turns.values()], next: pages.find(({ next }) => next !== null)?.next ?? null };
  }
  return usePolled(JSON.stringify(queries), read, LIST_REST_MS);
}

/** The waiting turns of a thread, of which `maxWaiting` bounds the number. The more there are, the rarer they are read. */
export function useWaitingOf(threadId: string): Polled<Turn[]> {
  const [pages, setPages] = useState(1);
  async function read(): Promise<Turn[]> {
    const query: ListQuery = { threadId, state: "waiting", kind: "turn", limit: BOUNDS.pageSize };
    const turns: Turn[] = [];
    let after: string | undefined;
    do {
      const page = await call("list", { ...query, after });
      turns.push(...page.turns);
      after = page.next ?? undefined;
    } while (after !== undefined);
    setPages(Math.floor(turns.length / BOUNDS.pageSize) + 1);
    return turns;
  }
  return usePolled(threadId, read, LIST_REST_MS * pages);
}
