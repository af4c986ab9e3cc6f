import type { Count } from "../values.ts";

/** The ended work that a change of settings would delete from history, beyond what is due to go anyway. */
export interface HistoryLoss {
  turns: Count;
  requestsAndTools: Count;
}

/** What to tell whoever is about to make the change. `undefined` if it deletes nothing. */
export function describeLoss({ turns, requestsAndTools: others }: HistoryLoss): string | undefined {
  const parts = [
    turns > 0 && `${turns} ended ${turns === 1 ? "turn" : "turns"}`,
    others > 0 && `${others} ${others === 1 ? "request or tool" : "requests and tools"}`,
  ].filter(Boolean);
  if (parts.length === 0) return undefined;
  const ids = turns > 0 ? " A turn whose id is forgotten runs again if it is submitted again." : "";
  return `This change deletes ${parts.join(" and ")} from history, for good.${ids}`;
}
