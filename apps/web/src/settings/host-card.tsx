import { BOUNDS, named, type Settings, type Status, settingsOfHost } from "@turngate/contracts";
import { type ReactElement, type ReactNode, useId, useRef, useState } from "react";
import { SwitchRow, TextField } from "./fields.tsx";
import { wholeNumber } from "./limit-draft.ts";
import { type HostChange, type HostScope, hostPatch } from "./patches.ts";
import { useSave } from "./use-save.ts";

const SUGGESTED_CAP = 4;

interface RowProps {
  settings: Settings;
  scope: HostScope;
}

function valuesOf({ settings, scope }: RowProps): Pick<Settings, keyof HostChange> {
  return scope.kind === "all" ? settings : settingsOfHost(settings, scope.host);
}

/** Says where a host's own value stands in place of the general one. */
function OwnValue({
  settings,
  scope,
  field,
  onReset,
}: RowProps & { field: keyof HostChange; onReset(): void }): ReactNode {
  if (scope.kind === "all") {
    const hosts = Object.entries(settings.hosts).filter(([, own]) => own[field] !== undefined);
    if (hosts.length === 0) return null;
    const names = hosts.slice(0, 5).map(([name]) => name);
    const more = hosts.length > names.length ? ` and ${hosts.length - names.length} more` : "";
    return <p className="muted small">{`Set separately, and not changed here: ${names.join(", ")}${more}.`}</p>;
  }
  if (scope.kind === "only") return null;
  if (named(settings.hosts, scope.host)?.[field] === undefined) {
    return <p className="muted small">Follows the value for all hosts.</p>;
  }
  return (
    <button type="button" className="button" onClick={onReset}>
      Use the {field === "maxRunningTurns" ? "limit" : "pacing"} for all hosts
    </button>
  );
}

function PacingRow(props: RowProps): ReactElement {
  const { refusal, save } = useSave();
  const set = (paceByHostLoad: boolean | null): void =>
    void save(hostPatch(props.settings, props.scope, { paceByHostLoad }));
  return (
    <SwitchRow
      label="Pace new turns by host load"
      hint="Starts slow down while the host is busy, and stop under severe pressure."
      on={valuesOf(props).paceByHostLoad}
      fault={refusal?.message}
      onToggle={set}
    >
      <OwnValue {...props} field="paceByHostLoad" onReset={() => set(null)} />
    </SwitchRow>
  );
}

function CapRow(props: RowProps): ReactElement {
  const { settings, scope } = props;
  const cap = valuesOf(props).maxRunningTurns;
  const { refusal, save, dismiss } = useSave();
  const form = useRef<HTMLFormElement>(null);
  const [draft, setDraft] = useState<string>();
  const [fault, setFault] = useState<string>();
  // Switching off and on again brings the same number back.
  const [lastCap, setLastCap] = useState(cap ?? SUGGESTED_CAP);
  if (cap !== null && cap !== lastCap) setLastCap(cap);
  const text = draft ?? String(lastCap);
  // A merge patch cannot store "no cap" for one host: null would only remove the host's own number.
  const bound = scope.kind === "one" && settings.maxRunningTurns !== null;

  function edit(next: string | undefined): void {
    setDraft(next);
    setFault(undefined);
    dismiss();
  }

  async function set(maxRunningTurns: number | null): Promise<void> {
    setFault(undefined);
    if (!(await save(hostPatch(settings, scope, { maxRunningTurns })))) return;
    setDraft((current) => (current === draft ? undefined : current));
  }

  function submit(): void {
    const value = wholeNumber(text);
    if (value !== undefined && value <= BOUNDS.maxRunningTurns) void set(value);
    else setFault(`Enter a whole number from 1 to ${BOUNDS.maxRunningTurns}.`);
  }

  return (
    <SwitchRow
      label="Limit running turns"
      hint={
        bound
          ? "All hosts have a limit. This one can have its own number, but cannot go without."
          : "Turns past the limit wait, oldest first. Lowering it stops nothing that is running."
      }
      on={cap !== null}
      disabled={bound}
      fault={refusal?.message}
      onToggle={(on) => (on ? submit() : void set(null))}
    >
      <form
        ref={form}
        className="settings-cap"
        onSubmit={(event) => {
          event.preventDefault();
          // The button is about to go, and must not take the focus with it.
          form.current?.querySelector("input")?.focus();
          submit();
        }}
      >
        <TextField
          label={scope.kind === "all" ? "Turns at once on each host" : "Turns at once"}
          inputMode="numeric"
          value={text}
          fault={fault}
          hint={draft !== undefined && cap !== null ? `Not saved yet. The limit is ${cap} now.` : undefined}
          onText={edit}
          onKeyDown={(event) => event.key === "Escape" && edit(undefined)}
        >
          {draft !== undefined && (
            <button type="submit" className="button primary">
              {cap === null ? "Save and turn on" : "Save"}
            </button>
          )}
        </TextField>
      </form>
      <OwnValue {...props} field="maxRunningTurns" onReset={() => void set(null)} />
    </SwitchRow>
  );
}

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
  const [chosen, setChosen] = useState("");
  const { capabilities } = status;
  if (!capabilities.maxRunningTurns && !capabilities.paceByHostLoad) return null;
  const hosts = status.hosts.map(({ name }) => name);
  const scope = scopeOf(hosts, chosen);
  const choices = scope.kind === "one" ? [...new Set([...hosts, scope.host])] : hosts;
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
            onChange={(event) => setChosen(event.target.value)}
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
        {capabilities.paceByHostLoad && <PacingRow settings={settings} scope={scope} />}
        {capabilities.maxRunningTurns && <CapRow settings={settings} scope={scope} />}
      </fieldset>
    </section>
  );
}
