import { type BackoffBody, type CooldownBody, type CooldownScope, TurngateError } from "@turngate/contracts";
import { halveLimit } from "../adaptive.ts";
import { settle } from "../charges.ts";
import { checkRequestCanStart } from "../deadlock.ts";
import { requeue } from "../lifecycle.ts";
import { type LiveTurn, type ProviderRoute, routeOf } from "../live-turn.ts";
import { modelKey, providerKey, quotaKeysOf } from "../quota.ts";
import { quotaFor, saveQuota } from "../quotas.ts";
import type { State } from "../state.ts";
import { checkAttempt, wrongState } from "./refusals.ts";
import { standInForParent } from "./submit.ts";

const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 60_000;
const THROTTLES_KEPT = 8;

function keyOf({ provider, model }: CooldownScope): string {
  return model === undefined ? providerKey(provider) : modelKey(provider, model);
}

export function setCooldown(state: State, body: CooldownBody): void {
  const quota = quotaFor(state, keyOf(body));
  const untilMs = state.time.nowMs + body.durationMs;
  if (body.atLeast && untilMs <= (quota.record.cooldown?.untilMs ?? -Infinity)) return;
  quota.record.cooldown = { untilMs, successes: 0 };
  saveQuota(state, quota);
}

/** Without a model, clears the provider's and all its models'. There is no ramp afterwards. */
export function clearCooldown(state: State, scope: CooldownScope): void {
  for (const quota of state.quotas.values()) {
    const isNamed = quota.key === keyOf(scope) || (scope.model === undefined && quota.provider === scope.provider);
    if (!isNamed || quota.record.cooldown === undefined) continue;
    quota.record.cooldown = undefined;
    saveQuota(state, quota);
  }
}

function invalid(field: string, problem: string): TurngateError {
  return new TurngateError("invalid_request", `${field}: ${problem}`, { field });
}

/** What cools down, or `undefined` if only the turn waits. */
function scopeOf({ provider, model }: ProviderRoute, scope: BackoffBody["scope"]): CooldownScope | undefined {
  if (scope === "turn" || (scope === undefined && provider === undefined)) return undefined;
  if (provider === undefined || (scope === "model" && model === undefined)) {
    throw invalid("scope", `the turn names no ${scope}; use a scope that it names, or "turn"`);
  }
  return scope === "provider" ? { provider } : { provider, model };
}

function movedRoute(from: ProviderRoute, { provider, model }: BackoffBody): ProviderRoute | undefined {
  if (provider === undefined && model === undefined) return undefined;
  if (provider === undefined && from.provider === undefined) throw invalid("model", "needs a provider; give both");
  return provider === undefined || provider === from.provider
    ? { provider: from.provider, model: model ?? from.model }
    : { provider, model };
}

/** The requeue that follows stores it. */
function noteThrottle(state: State, { progress }: LiveTurn, provider: string): void {
  const { wallMs: endedWallMs } = state.time;
  const concurrency = Math.max(1, state.quotas.get(providerKey(provider))?.holders.size ?? 0);
  const throttle = { provider, concurrency, startedWallMs: progress.startedWallMs ?? endedWallMs, endedWallMs };
  progress.throttles = [...(progress.throttles ?? []), throttle].slice(-THROTTLES_KEPT);
}

/** `jitter`, from 0 to 1, keeps turns that failed together from coming back together. */
export function backoff(state: State, turn: LiveTurn, body: BackoffBody, jitter: number): void {
  checkAttempt(turn, body.attempt);
  const { progress } = turn;
  // A repeat of a call that had landed.
  if (!turn.isStarted && progress.returned && body.attempt !== undefined) return;
  if (!turn.isStarted) throw wrongState(turn, "only a started turn can back off");
  if (turn.blockingChildren > 0) throw wrongState(turn, "it cannot back off until its blocking children have ended");
  const from = routeOf(turn);
  const scope = scopeOf(from, body.scope);
  const route = movedRoute(from, body);
  if (route !== undefined && turn.isRequest && turn.parent !== null) {
    checkRequestCanStart(state, turn.parent, quotaKeysOf(route, turn.spec.pools));
  }

  const longestMs = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** (progress.attempt - 1));
  const delayMs = body.retryAfterMs ?? Math.round(longestMs * (0.5 + jitter / 2));
  if (body.usage !== undefined) settle(state, turn, body.usage);
  if (scope !== undefined) {
    noteThrottle(state, turn, scope.provider);
    setCooldown(state, { ...scope, durationMs: delayMs, atLeast: true });
    for (const quota of turn.quotas) if (quota.kind !== "pool") halveLimit(state, quota, turn);
  }
  requeue(state, turn, (waiting) => {
    waiting.notBeforeMs = scope === undefined ? state.time.nowMs + delayMs : undefined;
    if (route !== undefined) waiting.route = route;
  });
  if (turn.isRequest) standInForParent(state, turn);
}
