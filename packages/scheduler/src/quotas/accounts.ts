import { BOUNDS, type WindowReport, type WindowsBody } from "@turngate/contracts";
import type { LiveTurn, Quota } from "../state/model.ts";
import {
  ACCOUNT_IN_USE_MS,
  type Account,
  accountEndsAtMs,
  providerKey,
  routeOf,
  type Window,
} from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import { quotaFor, saveQuota } from "./registry.ts";

// A provider's quota remembers which accounts are in use, and the windows of their subscriptions.

/** Resets that are this close are the same one. */
const SAME_RESET_MS = 60_000;
/** An account of which nothing else is new is stored no more often. */
const HEARD_EVERY_MS = 60_000;

export function accountsOf(state: State, provider: string): readonly Account[] {
  return state.quotas.get(providerKey(provider))?.record.accounts ?? [];
}

export function covers(window: Window, model: string | undefined): boolean {
  return window.model === undefined || model?.toLowerCase().includes(window.model.toLowerCase()) === true;
}

export function isAnotherInUse(state: State, provider: string, label: string | undefined): boolean {
  const sinceMs = state.time.nowMs - ACCOUNT_IN_USE_MS;
  return accountsOf(state, provider).some((each) => each.label !== label && each.heardAtMs > sinceMs);
}

const isNamedAs = (a: Window | WindowReport, b: Window | WindowReport): boolean =>
  a.name === b.name && a.model === b.model;
const isSamePeriod = (a: Window, b: Window): boolean =>
  isNamedAs(a, b) && Math.abs(a.resetsAtMs - b.resetsAtMs) <= SAME_RESET_MS;

const currentWindows = (account: Account | undefined, nowMs: number): Window[] =>
  account?.windows.filter((each) => each.resetsAtMs > nowMs) ?? [];

/** Whether these are an account's own windows, at a later time. `undefined` if none can be compared. */
function continues(windows: readonly Window[], earlier: Account, nowMs: number): boolean | undefined {
  const pairs = currentWindows(earlier, nowMs).flatMap((old) =>
    windows.filter((each) => isNamedAs(each, old)).map((each) => [old, each] as const),
  );
  if (pairs.length === 0) return undefined;
  return pairs.every(([old, each]) => isSamePeriod(old, each) && (each.usedPercent ?? 0) >= (old.usedPercent ?? 0));
}

/**
 * A subscription gets a new label when its token is renewed or the server's are rotated, and its old label must not pass for
 * another account. Its first windows may give it away. If not, whatever it may have been before is no longer in use.
 */
function recognise(state: State, quota: Quota, body: WindowsBody, windows: readonly Window[]): void {
  const { nowMs } = state.time;
  const { account: label, labelsAgeMs = Infinity } = body;
  const { accounts = [] } = quota.record;
  const known = accounts.find((each) => each.label === label);
  if (currentWindows(known, nowMs).length > 0) return;
  const earlier = accounts.find((each) => continues(windows, each, nowMs));
  quota.record.accounts = accounts.flatMap((each) => {
    if (each === known) return [];
    const idle = { ...each, heardAtMs: nowMs - ACCOUNT_IN_USE_MS, windows: currentWindows(each, nowMs) };
    if (earlier !== undefined) return each === earlier ? { ...idle, label } : each;
    const mayBeIt = each.heardAtMs < nowMs - labelsAgeMs && continues(windows, each, nowMs) === undefined;
    return mayBeIt ? idle : each;
  });
}

function isUnchanged(before: readonly Window[], after: readonly Window[]): boolean {
  const isKnown = (each: Window): boolean =>
    before.some(
      (old) => isSamePeriod(old, each) && old.usedPercent === each.usedPercent && old.spentAtMs === each.spentAtMs,
    );
  return before.length === after.length && after.every(isKnown);
}

/** Past the bound, the account that would be forgotten first goes. */
function hear(state: State, quota: Quota, label: string, change: (windows: Window[]) => Window[]): void {
  const { nowMs } = state.time;
  const { accounts = [] } = quota.record;
  const known = accounts.find((each) => each.label === label);
  const windows = change(currentWindows(known, nowMs));
  if (known && nowMs - known.heardAtMs < HEARD_EVERY_MS && isUnchanged(known.windows, windows)) return;
  const others = accounts.filter((each) => each !== known && accountEndsAtMs(each) > nowMs);
  quota.record.accounts = [{ label, heardAtMs: nowMs, windows }, ...others]
    .sort((a, b) => accountEndsAtMs(b) - accountEndsAtMs(a))
    .slice(0, BOUNDS.accountsPerProvider);
  saveQuota(state, quota);
}

export function noteWindows(state: State, body: WindowsBody): void {
  if (body.windows.length === 0) return;
  const { nowMs } = state.time;
  const quota = quotaFor(state, providerKey(body.provider));
  const shown = body.windows.map(
    ({ spent, resetsInMs, ...report }): Window => ({
      ...report,
      resetsAtMs: nowMs + resetsInMs,
      ...(spent && { usedPercent: 100, spentAtMs: nowMs }),
    }),
  );
  recognise(state, quota, body, shown);
  hear(state, quota, body.account, (known) => {
    let windows = known;
    for (const fresh of shown) {
      const old = windows.find((each) => isNamedAs(each, fresh));
      // A reply that was on its way when the window was spent does not open it again.
      const isStillSpent = fresh.spentAtMs === undefined && old?.spentAtMs !== undefined;
      const window = isStillSpent ? { ...old, usedPercent: fresh.usedPercent } : fresh;
      windows = old ? windows.map((each) => (each === old ? window : each)) : [...windows, window];
    }
    return windows.slice(-BOUNDS.windowsPerAccount);
  });
}

/** A request that completes shows that its account is in use, and that what was spent before it began no longer is. */
export function noteServed(state: State, turn: LiveTurn): void {
  const { account } = turn.spec;
  const { provider, model } = routeOf(turn);
  if (account === undefined || provider === undefined || turn.kind !== "request") return;
  const isOpen = (window: Window): boolean =>
    covers(window, model) && (window.spentAtMs ?? Infinity) < (turn.progress.startedAtMs ?? 0);
  hear(state, quotaFor(state, providerKey(provider)), account, (windows) =>
    windows.map((each) => (isOpen(each) ? { ...each, spentAtMs: undefined } : each)),
  );
}
