import { BOUNDS, type Settings } from "@turngate/contracts";
import { type ReactElement, useRef, useState } from "react";
import { Drafts, useDraft } from "./drafts.ts";
import { SaveButton, SwitchRow, TextField } from "./fields.tsx";
import { numberIn } from "./numbers.ts";
import { OwnValue } from "./own-value.tsx";
import { draftKey, type HostScope, hostPatch, patchAt, valueAt, valuesIn } from "./patches.ts";
import { useSave } from "./use-save.ts";

const CAPS = {
  maxRunningTurns: {
    label: "Limit running turns",
    hint: "Turns past the limit wait in line. Lowering it stops nothing that is running.",
    count: "Turns at once",
    name: "limit",
    suggested: 4,
  },
  maxRunningTools: {
    label: "Limit running tools",
    hint: "Builds, tests and other commands that are run as tools. They take no turn's slot.",
    count: "Tools at once",
    name: "limit on tools",
    suggested: 2,
  },
};

const FLAGS = {
  paceByHostLoad: {
    label: "Pace new turns by host load",
    hint: "Starts slow down while the host is busy, and stop under severe pressure.",
    name: "pacing",
  },
  "memory.guard": {
    label: "Guard against running out of memory",
    hint: "When memory is about to run out, commands that grow are paused. One is ended if waiting cannot help.",
    name: "guard",
  },
  "memory.forecast": {
    label: "Forecast memory",
    hint: "With pacing on, work starts only when there is memory for it.",
    name: "memory forecast",
  },
  "cpu.forecast": {
    label: "Forecast CPU",
    hint: "With pacing on, work starts only when there are cores for it.",
    name: "CPU forecast",
  },
};

const drafts = new Drafts<string>();

interface RowProps {
  settings: Settings;
  scope: HostScope;
}

export function FlagRow({ settings, scope, path }: RowProps & { path: keyof typeof FLAGS }): ReactElement {
  const { label, hint, name } = FLAGS[path];
  const { refusal, busy, save } = useSave();
  return (
    <SwitchRow
      label={label}
      hint={hint}
      on={valueAt(valuesIn(settings, scope), path) === true}
      busy={busy}
      fault={refusal?.message}
      onToggle={(on) => void save(hostPatch(settings, scope, patchAt([[path, on]])))}
    >
      <OwnValue settings={settings} scope={scope} name={name} paths={[path]} />
    </SwitchRow>
  );
}

export function CapRow(props: RowProps & { field: keyof typeof CAPS }): ReactElement {
  const { settings, scope, field } = props;
  const { label, hint, count, name, suggested } = CAPS[field];
  const cap = valuesIn(settings, scope)[field];
  const { refusal, busy, save, dismiss } = useSave();
  const form = useRef<HTMLFormElement>(null);
  const key = draftKey(scope, field);
  const draft = useDraft(drafts, key);
  const [fault, setFault] = useState<string>();
  // Switching off and on again brings the same number back.
  const [lastCap, setLastCap] = useState(cap ?? suggested);
  if (cap !== null && cap !== lastCap) setLastCap(cap);
  const text = draft ?? String(lastCap);
  // Null would only remove this number, and leave in force the general one or a default.
  const off = scope.kind === "one" && settings[field] === null ? null : "none";

  function edit(next: string | undefined): void {
    drafts.set(key, next);
    setFault(undefined);
    dismiss();
  }

  async function set(value: number | typeof off): Promise<void> {
    setFault(undefined);
    const isSaved = await save(hostPatch(settings, scope, patchAt([[field, value]])));
    if (isSaved && value !== off) drafts.settle(key, draft);
  }

  function submit(): void {
    const value = numberIn(text, { min: 1, max: BOUNDS.maxRunningTurns });
    if (value !== undefined) void set(value);
    else setFault(`Enter a whole number from 1 to ${BOUNDS.maxRunningTurns}.`);
  }

  return (
    <SwitchRow
      label={label}
      hint={hint}
      on={cap !== null}
      busy={busy}
      fault={refusal?.message}
      onToggle={(on) => (on ? submit() : void set(off))}
    >
      <form
        ref={form}
        className="settings-cap"
        onSubmit={(event) => {
          event.preventDefault();
          // The button is about to go, and must not take the focus with it.
          form.current?.querySelector("input")?.focus();
          if (draft !== undefined || cap === null) submit();
        }}
      >
        <TextField
          label={scope.kind === "all" ? `${count} on each host` : count}
          inputMode="numeric"
          value={text}
          fault={fault}
          hint={draft !== undefined && cap !== null ? `Not saved yet. The limit is ${cap} now.` : undefined}
          // Typed back to what it was, the field follows the server again.
          onText={(next) => edit(next === String(lastCap) && !busy ? undefined : next)}
          onKeyDown={(event) => event.key === "Escape" && edit(undefined)}
        >
          {draft !== undefined && <SaveButton busy={busy}>{cap === null ? "Save and turn on" : "Save"}</SaveButton>}
        </TextField>
      </form>
      <OwnValue settings={settings} scope={scope} name={name} paths={[field]} />
    </SwitchRow>
  );
}
