import {
  addUsage,
  type BackoffBody,
  backoffMs,
  type CooldownBody,
  type CooldownScope,
  checkCachedParts,
  hasTokens,
  type ReportedRates,
  type Throttle,
  type WindowsBody,
} from "@turngate/contracts";
import { withoutDebt } from "../collections/bucket.ts";
import { checkCanStart } from "../limits/deadlock.ts";
import { windowShortage } from "../limits/windows.ts";
import { isAnotherInUse, noteWindows } from "../quotas/accounts.ts";
import { halveLimit } from "../quotas/adaptive.ts";
import { settle } from "../quotas/charges.ts";
import { forgetRates, learnRates } from "../quotas/learned-rates.ts";
import { forgetWhenAtRest, quotaFor, saveQuota } from "../quotas/registry.ts";
import { checkAttempt, invalid, wrongState } from "../state/errors.ts";
import type { LiveTurn, Quota } from "../state/model.ts";
import {
  accountKey,
  modelKey,
  type ProviderRoute,
  poolKey,
  providerKey,
  quotaKeysOf,
  routeOf,
} from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import { requeue } from "../turns/lifecycle.ts";
import { stillShared } from "../turns/nesting.ts";
import { releaseWhere } from "../turns/reservations.ts";
import { movedRoute } from "./edits.ts";
import { countSpend, failExceeded } from "./spending.ts";
import { standIn } from "./submit.ts";

const DELAYS = { firstMs: 1000, longestMs: 60_000 };
const THROTTLES_KEPT = 8;

function keyOf({ provider, model, account }: CooldownScope): string {
  if (account !== undefined) return accountKey(provider, account, model);
  return model === undefined ? providerKey(provider) : modelKey(provider, model);
}

export function setCooldown(state: State, body: CooldownBody): void {
  const quota = quotaFor(state, keyOf(body));
  const untilMs = state.time.nowMs + body.durationMs;
  if (body.atLeast && untilMs <= (quota.record.cooldown?.untilMs ?? -Infinity)) return;
  quota.record.cooldown = { untilMs, successes: 0 };
  if (body.durationMs > 0) releaseWhere(state, (turn) => !turn.resuming && turn.quotas.includes(quota));
  saveQuota(state, quota);
}

export function reportWindows(state: State, body: WindowsBody): void {
  noteWindows(state, body);
  releaseWhere(state, (turn) => windowShortage(state, turn) !== undefined);
}

export function reportRates(state: State, turn: LiveTurn, body: ReportedRates & { attempt?: number }): void {
  checkAttempt(turn, body.attempt);
  if (!turn.isStarted) throw wrongState(turn, "only a started turn can have had a reply");
  const { provider, model } = routeOf(turn);
  const { account } = turn.spec;
  if (provider === undefined || model === undefined || account === undefined) {
    throw invalid("id", "rates are learned for one account's use of a model; name a provider, a model and an account");
  }
  const quota = quotaFor(state, accountKey(provider, account, model));
  // The provider's count replaces the charge, which must then never be refunded.
  turn.progress.charges = turn.progress.charges?.filter((charge) => charge.quota !== quota.key);
  state.journal.store(turn);
  const durationMs = learnRates(state, quota, turn, body);
  if (durationMs > 0) setCooldown(state, { provider, model, account, durationMs, atLeast: true });
}

/** Lets a quota be used again at once: no cooldown, no ramp after it, no debt, and no learned rate. */
function reopen(state: State, quota: Quota | undefined): void {
  if (quota === undefined || Object.keys(quota.record).length === 0) return;
  const { record } = quota;
  forgetRates(state, quota);
  record.cooldown = undefined;
  record.tokens &&= withoutDebt(record.tokens, state.time.nowMs);
  record.requests &&= withoutDebt(record.requests, state.time.nowMs);
  saveQuota(state, quota);
}

/** Clears all that lies within the scope. Without a model, that includes what is known of windows. */
export function clearCooldown(state: State, { provider, model, account }: CooldownScope): void {
  const isCleared = (label: string | undefined): boolean => account === undefined || label === account;
  for (const quota of state.quotas.values()) {
    if (quota.isNarrow || (quota.provider ?? quota.name) !== provider) continue;
    if (model !== undefined && (quota.provider === null || quota.name !== model)) continue;
    if (quota.record.accounts !== undefined) {
      quota.record.accounts = quota.record.accounts.filter(({ label }) => !isCleared(label));
      if (account !== undefined) saveQuota(state, quota);
    }
    if (isCleared(quota.account)) reopen(state, quota);
  }
}

export function clearPoolDebt(state: State, { pool }: { pool: string }): void {
  reopen(state, state.quotas.get(poolKey(pool)));
}

/** What cools down, or `undefined` if only the turn waits. */
function scopeOf(
  { provider, model }: ProviderRoute,
  account: string | undefined,
  scope: BackoffBody["scope"],
): CooldownScope | undefined {
  if (scope === "turn" || (scope === undefined && provider === undefined)) return undefined;
  const ofModel = scope?.endsWith("model") ?? model !== undefined;
  const ofAccount = scope?.startsWith("account") ?? account !== undefined;
  if (provider === undefined || (ofModel && model === undefined) || (ofAccount && account === undefined)) {
    throw invalid("scope", `the turn names no ${scope}; use a scope that it names, or "turn"`);
  }
  return { provider, model: ofModel ? model : undefined, account: ofAccount ? account : undefined };
}

/** For a call, a limit that also serves others than those who were refused stays as it is. */
function halveLimits(state: State, turn: LiveTurn, scope: CooldownScope): void {
  if (scope.account !== undefined && isAnotherInUse(state, scope.provider, scope.account)) return;
  const refused = turn.isCall ? quotaFor(state, keyOf(scope)).calls : Infinity;
  for (const quota of quotaKeysOf(routeOf(turn)).map((key) => quotaFor(state, key))) {
    if (quota.calls <= refused) halveLimit(state, quota, turn);
    forgetWhenAtRest(state, quota);
  }
}

/** Counts the attempt as refused, once. Past the bound, the oldest refusal is folded into its provider's next. */
function noteThrottle(state: State, { progress }: LiveTurn, provider: string): void {
  const { attempt, throttles = [] } = progress;
  if (throttles.at(-1)?.attempt === attempt) return;
  const { wallMs: endedWallMs } = state.time;
  const concurrency = Math.max(1, state.quotas.get(providerKey(provider))?.holders.size ?? 0);
  const all: Throttle[] = [
    ...throttles,
    { attempt, provider, concurrency, startedWallMs: progress.startedWallMs ?? endedWallMs, endedWallMs },
  ];
  progress.throttles = all;
  if (all.length <= THROTTLES_KEPT) return;
  const oldest = all.shift() as Throttle;
  const index = Math.max(
    0,
    all.findIndex((each) => each.provider === oldest.provider),
  );
  const heir = all[index] as Throttle;
  all[index] = { ...heir, count: (heir.count ?? 1) + (oldest.count ?? 1) };
}

/** For a refusal that may end the turn, or make it wait alone. A backoff that cools others down counts by itself. */
export function noteRefusal(state: State, turn: LiveTurn, { attempt }: { attempt?: number }): void {
  checkAttempt(turn, attempt);
  if (!turn.isStarted) throw wrongState(turn, "only a started turn can be refused");
  const { provider } = routeOf(turn);
  if (provider === undefined) throw invalid("id", "the turn names no provider that could have refused it");
  noteThrottle(state, turn, provider);
  state.journal.store(turn);
  state.journal.show(turn);
}

/** `jitter` is a random number from 0 to 1. */
export function backoff(state: State, turn: LiveTurn, body: BackoffBody & { jitter: number }): void {
  checkCachedParts(body.usage);
  checkAttempt(turn, body.attempt);
  const { progress } = turn;
  // A repeat of a call that had landed.
  if (!turn.isStarted && progress.returned && body.attempt !== undefined) return;
  if (!turn.isStarted) throw wrongState(turn, "only a started turn can back off");
  if (turn.blockingChildren > 0) throw wrongState(turn, "it cannot back off until its blocking children have ended");
  const from = routeOf(turn);
  const scope = scopeOf(from, turn.spec.account, body.scope);
  const route = movedRoute(from, body);
  if (route !== undefined && turn.parent !== null) {
    const moved = { ...progress, route, startNow: undefined, yielded: stillShared(turn) };
    checkCanStart(state, turn.parent, { spec: turn.spec, progress: moved }, turn);
  }

  const delayMs = body.retryAfterMs ?? backoffMs(DELAYS, progress.attempt - 1, body.jitter);
  if (body.usage !== undefined) settle(state, turn, body.usage);
  if (hasTokens(body.usage)) progress.retriedUsage = addUsage(progress.retriedUsage, body.usage);
  const exceeded = countSpend(state, turn);
  if (scope !== undefined) {
    noteThrottle(state, turn, scope.provider);
    setCooldown(state, { ...scope, durationMs: delayMs, atLeast: true });
    halveLimits(state, turn, scope);
  }
  requeue(state, turn, (waiting) => {
    waiting.notBeforeMs = scope === undefined ? state.time.nowMs + delayMs : undefined;
    if (route !== undefined) waiting.route = route;
  });
  standIn(state, turn);
  failExceeded(state, exceeded);
}
