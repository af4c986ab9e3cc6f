import type { AccountStatus, WindowStatus } from "@turngate/contracts";
import { timestampOf } from "../clocks/timestamp.ts";
import { holdingWindow, isShut } from "../limits/windows.ts";
import { accountsOf } from "../quotas/accounts.ts";
import type { Window } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";

const MAX_ACCOUNTS_SHOWN = 200;

function windowStatus(state: State, provider: string, window: Window): WindowStatus {
  const holdsUntil = (isBackground: boolean): string | null => {
    const asker = { provider, model: window.model, isBackground };
    const holding = isShut(state, window, asker) ? holdingWindow(state, asker) : undefined;
    return holding === undefined ? null : timestampOf(holding.resetsAtMs, state.time);
  };
  return {
    name: window.name,
    model: window.model ?? null,
    usedPercent: window.usedPercent ?? null,
    resetsAt: timestampOf(window.resetsAtMs, state.time),
    spent: window.spentAtMs !== undefined,
    holdsTurnsUntil: holdsUntil(false),
    holdsBackgroundUntil: holdsUntil(true),
  };
}

export function accountStatus(state: State, provider: string, account: string): AccountStatus {
  const { windows = [] } = accountsOf(state, provider).find(({ label }) => label === account) ?? {};
  const current = windows.filter(({ resetsAtMs }) => resetsAtMs > state.time.nowMs);
  return { provider, account, windows: current.map((window) => windowStatus(state, provider, window)) };
}

export function accountStatuses(state: State): AccountStatus[] {
  const statuses: AccountStatus[] = [];
  for (const { name, record } of state.quotas.values()) {
    for (const { label } of record.accounts ?? []) {
      const status = accountStatus(state, name, label);
      if (status.windows.length > 0 && statuses.push(status) === MAX_ACCOUNTS_SHOWN) return statuses;
    }
  }
  return statuses;
}
