import type { ReactElement } from "react";
import { useCanOperate, useConnection, useSettings, useStatus } from "../feed/store.ts";
import { CommandsCard } from "./commands-card.tsx";
import { SwitchRow } from "./fields.tsx";
import { HostCard } from "./host-card.tsx";
import { LimitsCard } from "./limits/limits-card.tsx";
import { useSave } from "./use-save.ts";
import { QUEUE } from "./values.ts";
import { ValuesRow } from "./values-row.tsx";
import "./settings.css";

const SWITCHES = {
  paused: {
    label: "Pause new turns",
    hint: "No new turn starts on any host. Running turns carry on, and waiting ones keep their place.",
  },
  agentsMayOperate: {
    label: "Let agents use the operator's commands",
    hint: "While this is off, commands such as force-stop and settings set are refused inside a session or a turn. That stops accidents, not attacks.",
  },
};

function SwitchCard({ name, locked }: { name: keyof typeof SWITCHES; locked: boolean }): ReactElement {
  const settings = useSettings();
  const { refusal, busy, save } = useSave();
  return (
    <div className="card settings-card">
      <fieldset disabled={locked}>
        <SwitchRow
          {...SWITCHES[name]}
          on={settings[name]}
          busy={busy}
          fault={refusal?.message}
          onToggle={(on) => void save({ [name]: on })}
        />
      </fieldset>
    </div>
  );
}

export function SettingsPage(): ReactElement {
  const settings = useSettings();
  const status = useStatus();
  const live = useConnection() === "live";
  const locked = !useCanOperate();
  return (
    <div className="stack settings">
      <h1>Settings</h1>
      {locked && (
        <p className="notice" role="status">
          {live ? (
            <>
              Read-only: this is a client token. Run <code>turngate open</code> to sign in as the operator.
            </>
          ) : (
            "Read-only until the connection is back. These are the last values seen."
          )}
        </p>
      )}
      <HostCard settings={settings} status={status} locked={locked} />
      <SwitchCard name="paused" locked={locked} />
      {status.capabilities.quotas && <LimitsCard of="quotas" settings={settings} locked={locked} />}
      <LimitsCard of="tenants" settings={settings} locked={locked} />
      <CommandsCard settings={settings} locked={locked} />
      <SwitchCard name="agentsMayOperate" locked={locked} />
      <section className="card settings-card" aria-labelledby="settings-queue">
        <header>
          <div>
            <h2 id="settings-queue">Queue and history</h2>
            <p className="muted small">An empty field returns to its default.</p>
          </div>
        </header>
        <fieldset disabled={locked}>
          <ValuesRow settings={settings} values={QUEUE} />
        </fieldset>
      </section>
    </div>
  );
}
