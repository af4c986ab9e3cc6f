import { addUsage, hasTokens, type Usage } from "@turngate/contracts";
import { spend } from "../collections/bucket.ts";
import type { LiveTurn, Quota } from "../state/model.ts";
import type { State } from "../state/state.ts";
import { noteServed } from "./accounts.ts";
import { raiseLimit } from "./adaptive.ts";
import { awaitsProbe, cooldownEndsAtMs, startedAfter } from "./cooldown.ts";
import { forgetUnconfirmedRates, noteOutput } from "./learned-rates.ts";
import { saveQuota } from "./registry.ts";

function spendOn(state: State, quota: Quota, requests: number, tokens: number): void {
  const { record, requestRate, tokenRate } = quota;
  const { nowMs } = state.time;
  if (requestRate !== undefined && requests !== 0)
    record.requests = spend(record.requests, requestRate, requests, nowMs);
  if (tokenRate !== undefined && tokens !== 0) record.tokens = spend(record.tokens, tokenRate, tokens, nowMs);
  if (requestRate !== undefined || tokenRate !== undefined) saveQuota(state, quota);
}

/** A start costs one request and its estimate, on each quota that has a rate. */
export function chargeStart(state: State, turn: LiveTurn): void {
  const { nowMs } = state.time;
  for (const quota of turn.quotas) {
    const { cooldown } = quota.record;
    if (cooldown !== undefined && awaitsProbe(cooldown, nowMs)) {
      cooldown.probedAtMs = nowMs;
      saveQuota(state, quota);
    }
    if (quota.requestRate === undefined && quota.tokenRate === undefined) continue;
    const tokens = quota.tokenRate === undefined ? 0 : turn.estimatedTokens;
    turn.progress.charges = [...(turn.progress.charges ?? []), { quota: quota.key, tokens }];
    spendOn(state, quota, 1, tokens);
  }
}

/** Gives back what the start cost on these quotas. */
export function refund(state: State, turn: LiveTurn, quotas: readonly Quota[]): void {
  for (const quota of quotas) {
    const charge = turn.progress.charges?.find((each) => each.quota === quota.key);
    if (charge === undefined) continue;
    turn.progress.charges = turn.progress.charges?.filter((each) => each !== charge);
    spendOn(state, quota, -1, -charge.tokens);
  }
}

/** A request's usage shows on the turn that made it, and on any tool or request in between. */
function creditOwner(state: State, request: LiveTurn, usage: Usage): void {
  for (const owner of ownersOf(request)) {
    owner.progress.requestUsage = addUsage(owner.progress.requestUsage, usage);
    state.journal.store(owner);
  }
}

/** The started turns from whose work a request or a tool comes, up to the first that is of the kind `turn`. */
export function ownersOf(turn: LiveTurn): LiveTurn[] {
  const owner = turn.parent ?? turn.caller;
  if (turn.kind === "turn" || !owner?.isStarted) return [];
  return [owner, ...ownersOf(owner)];
}

/** Replaces the estimate with what was really used. */
export function settle(state: State, turn: LiveTurn, usage: Usage): void {
  if (!hasTokens(usage)) return;
  if (turn.kind === "request") creditOwner(state, turn, usage);
  const { inputTokens = 0, cachedInputTokens = 0, outputTokens = 0, outputLimitedApart, cachedInputExempt } = usage;
  const input = cachedInputExempt ? inputTokens - cachedInputTokens : inputTokens;
  for (const quota of turn.quotas) {
    if (quota.kind === "account") {
      // The provider's own count corrects a learned rate, unless the call never reached it.
      if (inputTokens + outputTokens === 0) refund(state, turn, [quota]);
      noteOutput(state, quota, outputTokens);
      continue;
    }
    const isProviders = quota.kind === "provider" || quota.kind === "model";
    const used = outputLimitedApart && isProviders ? input : input + outputTokens;
    const charged = turn.progress.charges?.find((each) => each.quota === quota.key)?.tokens ?? 0;
    spendOn(state, quota, 0, used - charged);
  }
}

/** A success may raise an adaptive limit, and after a cooldown it doubles what may be in flight. */
export function noteSuccess(state: State, turn: LiveTurn): void {
  noteServed(state, turn);
  for (const quota of turn.quotas) {
    raiseLimit(state, quota);
    forgetUnconfirmedRates(state, quota, turn);
    const { cooldown } = quota.record;
    if (cooldown === undefined || !startedAfter(cooldown, turn)) continue;
    cooldown.successes++;
    if (state.time.nowMs >= cooldownEndsAtMs(cooldown)) quota.record.cooldown = undefined;
    saveQuota(state, quota);
  }
}
