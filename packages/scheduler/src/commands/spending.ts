import { addUsage, costOf, endReasons, ownTokensOf, TurngateError, tokensBeyond } from "@turngate/contracts";
import { stopAndFail } from "../holders/stops.ts";
import { isHeldUp } from "../line/overdue.ts";
import { addSpend } from "../quotas/budgets.ts";
import type { LiveTurn } from "../state/model.ts";
import { routeOf } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import { end } from "../turns/lifecycle.ts";
import { releaseWhere } from "../turns/reservations.ts";

const isExceeded = ({ spec, progress }: LiveTurn): boolean =>
  (progress.spentTokens ?? 0) > (spec.maxTokens ?? Infinity);

/** The live turns whose `maxTokens` covers this one's usage, the innermost first. */
function coversOf(state: State, turn: LiveTurn): LiveTurn[] {
  const above = turn.progress.coveredBy?.flatMap((id) => state.turns.get(id) ?? []) ?? [];
  return turn.spec.maxTokens === undefined ? above : [turn, ...above];
}

/** The ids of the turns that will cover what is submitted beneath this one. Refuses if any has no tokens left. */
export function coversBelow(state: State, owner: LiveTurn | undefined): string[] | undefined {
  const covers = owner === undefined ? [] : coversOf(state, owner);
  const exceeded = covers.find(isExceeded);
  if (exceeded === undefined) return covers.length === 0 ? undefined : covers.map(({ id }) => id);
  const { message } = endReasons.budgetExceeded(exceeded.id, exceeded.spec.maxTokens ?? 0);
  throw new TurngateError("budget_exceeded", `${message}, so nothing more can be started for it`);
}

/**
 * Call once a turn's record has the usage that was reported. It counts what the report counts: a request by itself, and
 * a turn for what it used beyond its requests. Gives the turns that have now passed their `maxTokens`.
 */
export function countSpend(state: State, turn: LiveTurn): LiveTurn[] {
  const { progress } = turn;
  const own = ownTokensOf(progress);
  const counts = tokensBeyond(own, progress.countedUsage);
  const tokens = counts.inputTokens + counts.outputTokens;
  if (tokens === 0) return [];
  // Only a backoff is followed by more.
  if (progress.usage === undefined) progress.countedUsage = addUsage(progress.countedUsage, counts);
  const route = routeOf(turn);
  const { cost, unpricedTokens } = costOf(state.settings.providers, route, counts);
  const spend = { tokens, cost: cost ?? 0, unpricedTokens };
  if (route.provider !== undefined) addSpend(state, { kind: "provider", name: route.provider }, spend);
  if (progress.tenant !== undefined) addSpend(state, { kind: "tenant", name: progress.tenant }, spend);
  releaseWhere(state, (each) => isHeldUp(state, each));
  return coversOf(state, turn).filter((cover) => {
    const wasExceeded = isExceeded(cover);
    cover.progress.spentTokens = (cover.progress.spentTokens ?? 0) + tokens;
    state.journal.store(cover);
    return !wasExceeded && isExceeded(cover);
  });
}

/** Fails each of these turns, with all that it covers. */
export function failExceeded(state: State, exceeded: readonly LiveTurn[]): void {
  for (const cover of exceeded) {
    const reason = endReasons.budgetExceeded(cover.id, cover.spec.maxTokens ?? 0);
    for (const turn of [...(cover.covered ?? []), cover].filter(({ id }) => state.turns.has(id))) {
      if (turn.isStarted) stopAndFail(state, turn, reason, state.awakeMs);
      else end(state, turn, "failed", reason);
    }
  }
}
