import type { Settings, Status } from "@turngate/contracts";
import { type ReactNode, useId } from "react";
import { cell, useCell } from "../cell.ts";
import { CapRow, FlagRow } from "./host-rows.tsx";
import type { HostScope } from "./patches.ts";
import { CAUTION, INTERACTIVE_SLOTS, MAX_PAUSE, MEMORY, PACING } from "./values.ts";
import { ValuesRow } from "./values-row.tsx";

/** These outlive the page, as what was typed under them does. */
const chosenHost = cell("");
const isUnfolded = cell(false);

function scopeOf(hosts: string[], chosen: string): HostScope {
  const [first, ...others] = hosts;
  // A chosen host that leaves stays chosen, lest the next click change every host.
  if (chosen !== "") return { kind: "one", host: chosen };
  return first !== undefined && others.length === 0 ? { kind: "only", host: first } : { kind: "all" };
}

export function HostCard({
  settings,
  status,
  locked,
}: {
  settings: Settings;
  status: Status;
  locked: boolean;
}): ReactNode {
  const id = useId();
  const chosen = useCell(chosenHost);
  const unfolded = useCell(isUnfolded);
  const { capabilities } = status;
  if (!capabilities.maxRunningTurns && !capabilities.paceByHostLoad) return null;
  const hosts = status.hosts.map(({ name }) => name);
  const scope = scopeOf(hosts, chosen);
  const choices = scope.kind === "one" ? [...new Set([...hosts, scope.host])] : hosts;
  const row = { settings, scope };
  return (
    <section className="card settings-card" aria-labelledby={id}>
      <header>
        <div>
          <h2 id={id}>Host</h2>
          <p className="muted small">
            Changes apply to <strong>{scope.kind === "all" ? "all hosts" : scope.host}</strong>.
          </p>
        </div>
        {(hosts.length > 1 || scope.kind === "one") && (
          <select
            className="input"
            aria-label="Host to change"
            value={chosen}
            onChange={(event) => chosenHost.set(event.target.value)}
          >
            <option value="">All hosts</option>
            {choices.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        )}
      </header>
      <fieldset key={chosen} disabled={locked}>
        {capabilities.paceByHostLoad && <FlagRow {...row} path="paceByHostLoad" />}
        {capabilities.maxRunningTurns && (
          <>
            <CapRow {...row} field="maxRunningTurns" />
            <ValuesRow {...row} values={[INTERACTIVE_SLOTS]} />
            <CapRow {...row} field="maxRunningTools" />
          </>
        )}
        <FlagRow {...row} path="memory.guard" />
        <ValuesRow {...row} values={[MAX_PAUSE]} />
        {capabilities.memoryForecast && <ValuesRow {...row} values={[CAUTION]} />}
        {capabilities.paceByHostLoad && <FlagRow {...row} path="cpu.forecast" />}
        {capabilities.paceByHostLoad && (
          <details
            className="settings-more"
            open={unfolded}
            onToggle={(event) => isUnfolded.set(event.currentTarget.open)}
          >
            <summary>Memory forecast and pacing thresholds</summary>
            {capabilities.memoryForecast && <FlagRow {...row} path="memory.forecast" />}
            {capabilities.memoryForecast && <ValuesRow {...row} title="Memory" values={MEMORY} />}
            {PACING.map(([title, values]) => (
              <ValuesRow key={title} {...row} title={title} values={values} />
            ))}
          </details>
        )}
      </fieldset>
    </section>
  );
}
