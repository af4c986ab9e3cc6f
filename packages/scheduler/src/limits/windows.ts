import { named, waitMessages } from "@turngate/contracts";
import { levelOf } from "../order/rank.ts";
import { accountsOf, covers } from "../quotas/accounts.ts";
import type { LiveTurn } from "../state/model.ts";
import { ACCOUNT_IN_USE_MS, routeOf, type Window } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import type { Shortage } from "./limit.ts";

interface Asker {
  provider: string;
  model?: string;
  account?: string;
  isBackground: boolean;
}

export function isShut(state: State, window: Window, { provider, model, isBackground }: Asker): boolean {
  if (!covers(window, model)) return false;
  const mostPercent = isBackground ? named(state.settings.providers, provider)?.backgroundUntilPercent : undefined;
  return window.spentAtMs !== undefined || (window.usedPercent ?? 0) >= (mostPercent ?? Infinity);
}

/** While every account in use is shut: the window at whose reset the first of them opens. */
export function holdingWindow(state: State, asker: Asker): Window | undefined {
  const { nowMs } = state.time;
  let first: Window | undefined;
  for (const { label, heardAtMs, windows } of accountsOf(state, asker.provider)) {
    if (label !== (asker.account ?? label)) continue;
    const [last] = windows.filter((each) => isShut(state, each, asker)).sort((a, b) => b.resetsAtMs - a.resetsAtMs);
    if (last === undefined || last.resetsAtMs <= nowMs) {
      if (Math.max(heardAtMs, last?.resetsAtMs ?? -Infinity) + ACCOUNT_IN_USE_MS > nowMs) return undefined;
    } else if (last.resetsAtMs < (first?.resetsAtMs ?? Infinity)) first = last;
  }
  return first;
}

/** The subscription window that holds a turn. Requests pass, since one of them may find that the reset came early. */
export function windowShortage(state: State, turn: LiveTurn): Shortage | undefined {
  const { provider, model } = routeOf(turn);
  if (provider === undefined || turn.kind !== "turn" || turn.resuming) return undefined;
  const { account } = turn.spec;
  const isBackground = turn.level === levelOf("background") && turn.parent === null;
  const window = holdingWindow(state, { provider, model, account, isBackground });
  if (window === undefined) return undefined;
  const { name, resetsAtMs, spentAtMs, usedPercent = 0 } = window;
  // Models that the same windows cover are held and let go together, however many they are.
  const covering = accountsOf(state, provider).flatMap(({ windows }) =>
    windows.flatMap((each) => (each.model !== undefined && covers(each, model) ? each.model : [])),
  );
  const inMs = resetsAtMs - state.time.nowMs;
  const atMs = state.time.wallMs + inMs;
  return {
    reason: "usage_window",
    message: () => waitMessages.window(provider, name, spentAtMs === undefined ? usedPercent : undefined, atMs, inMs),
    retryAtMs: resetsAtMs,
    name: provider,
    isLasting: true,
    waitMs: () => inMs,
    waitlistKey: ["window", provider, account, isBackground, ...covering].join("\n"),
  };
}
