import type { Settings } from "@turngate/contracts";
import { type ReactElement, useState } from "react";
import { Drafts, useDraft } from "./drafts.ts";
import { Fault, SaveButton, TextField } from "./fields.tsx";
import { useLossDialog } from "./loss-dialog.tsx";
import { numberIn, rangeFault, textOf } from "./numbers.ts";
import { OwnValue } from "./own-value.tsx";
import { draftKey, type HostScope, hostPatch, patchAt, valueAt, valuesIn } from "./patches.ts";
import { useSave } from "./use-save.ts";
import type { Value } from "./values.ts";

type ByPath = Record<string, string | undefined>;

const drafts = new Drafts<ByPath>();

interface ValuesRowProps {
  settings: Settings;
  /** Left out for values that no host has of its own. */
  scope?: HostScope;
  title?: string;
  values: readonly Value[];
}

/** Numbers that are saved together. Only those that were edited are sent. */
export function ValuesRow({ settings, scope, title, values }: ValuesRowProps): ReactElement {
  const paths = values.map(({ path }) => path);
  const key = draftKey(scope, paths.join());
  const draft = useDraft(drafts, key);
  const { dialog, approve } = useLossDialog();
  const { refusal, busy, save, dismiss } = useSave(scope ? undefined : approve);
  const [faults, setFaults] = useState<ByPath>({});
  const current = valuesIn(settings, scope);
  const refused = paths.find((path) => refusal?.path?.endsWith(path));

  function edit(next: ByPath | undefined): void {
    drafts.set(key, next);
    setFaults({});
    dismiss();
  }

  async function submit(): Promise<void> {
    const changes: [string, number | null][] = [];
    const found: ByPath = {};
    for (const { path, range } of values) {
      const text = draft?.[path]?.trim();
      if (text === undefined) continue;
      const value = text === "" ? null : numberIn(text, range);
      if (value === undefined) found[path] = rangeFault(range, true);
      else changes.push([path, value]);
    }
    setFaults(found);
    if (changes.length === 0 || Object.keys(found).length > 0) return;
    if (await save(hostPatch(settings, scope, patchAt(changes)))) drafts.settle(key, draft);
  }

  return (
    <div className="settings-row">
      <form
        className="settings-values"
        aria-label={title}
        onKeyDown={(event) => event.key === "Escape" && edit(undefined)}
        onSubmit={(event) => {
          event.preventDefault();
          // The button is about to go, and must not take the focus with it.
          if (!document.activeElement?.matches("input")) event.currentTarget.querySelector("input")?.focus();
          void submit();
        }}
      >
        {title && <h3>{title}</h3>}
        <div className={values.length > 1 ? "settings-grid" : "settings-cap"}>
          {values.map(({ path, label, hint, empty = "Default", range }) => (
            <TextField
              key={path}
              label={label}
              hint={hint}
              placeholder={empty}
              inputMode="decimal"
              value={draft?.[path] ?? textOf(valueAt(current, path), range)}
              fault={faults[path] ?? (path === refused ? refusal?.message : undefined)}
              onText={(text) => edit({ ...draft, [path]: text })}
            >
              {draft && values.length === 1 && <SaveButton busy={busy}>Save</SaveButton>}
            </TextField>
          ))}
        </div>
        {refused === undefined && <Fault message={refusal?.message} />}
        {draft && values.length > 1 && <SaveButton busy={busy}>Save</SaveButton>}
      </form>
      {dialog}
      {scope && (
        <OwnValue settings={settings} scope={scope} paths={paths} name={values.length > 1 ? "values" : "value"} />
      )}
    </div>
  );
}
