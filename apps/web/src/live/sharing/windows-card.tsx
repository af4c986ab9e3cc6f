import type { AccountStatus, WindowStatus } from "@turngate/contracts";
import { type ReactNode, useMemo } from "react";
import { useCell } from "../../cell.ts";
import { formatCount } from "../../count.ts";
import { store } from "../../feed/store.ts";
import { Until } from "../../turns/times.tsx";
import { UsageBar } from "../usage-bar.tsx";

function Window({ window }: { window: WindowStatus }): ReactNode {
  const { name, model, usedPercent, resetsAt, spent, holdsTurnsUntil, holdsBackgroundUntil } = window;
  const holdsUntil = holdsTurnsUntil ?? holdsBackgroundUntil;
  const used = usedPercent === null ? "Use unknown" : `${Math.round(usedPercent)}% used`;
  return (
    <div className="small">
      <p className="row spread">
        <span className="whole">
          {name.replaceAll("_", " ")}
          {model !== null && ` (${model})`}
        </span>
        <span>
          {spent ? "Spent" : used}
          <span className="muted">
            {" · resets "}
            <Until time={resetsAt} />
          </span>
        </span>
      </p>
      <UsageBar used={spent ? 100 : (usedPercent ?? 0)} limit={100} />
      {holdsUntil !== null && (
        <p className="cooling">
          Holds {holdsTurnsUntil === null ? "background turns" : "turns"}: they start <Until time={holdsUntil} />
        </p>
      )}
    </div>
  );
}

export function WindowsCard({ accounts }: { accounts: readonly AccountStatus[] }): ReactNode {
  const { rows, truncated } = useCell(store.turns);
  // The server orders accounts by their last reset, so a report could make them swap places.
  const shown = accounts
    .filter(({ windows }) => windows.length > 0)
    .sort((a, b) => a.provider.localeCompare(b.provider) || a.account.localeCompare(b.account));
  const isShown = shown.length > 0;
  const held = useMemo(
    () => (isShown ? rows.filter(({ turn }) => turn.waitingOn?.reason === "usage_window").length : 0),
    [rows, isShown],
  );
  if (!isShown) return null;
  return (
    <section className="card stack" aria-labelledby="windows-title">
      <div className="card-title">
        <h2 id="windows-title">Subscription windows</h2>
        {held > 0 && (
          <span className="badge warn">
            {formatCount(held)}
            {truncated && " or more"} held
          </span>
        )}
      </div>
      <ul className="quotas" tabIndex={0} aria-label="Windows of each account">
        {shown.map(({ provider, account, windows }) => (
          <li key={JSON.stringify([provider, account])} className="account">
            <p className="whole">
              <b>{provider}</b> <span className="muted small">{account}</span>
            </p>
            {windows.map((window) => (
              <Window key={JSON.stringify([window.name, window.model])} window={window} />
            ))}
          </li>
        ))}
      </ul>
    </section>
  );
}
