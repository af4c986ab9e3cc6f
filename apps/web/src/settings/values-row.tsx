import type { Settings } from "@turngate/contracts";
import { type ReactElement, useState } from "react";
import { Drafts, useDraft } from "./drafts.ts";
import { Fault, SaveButton, TextField } from "./fields.tsx";
import { useLossDialog } from "./loss-dialog.tsx";
import { numberIn, rangeFault, textOf } from "./numbers.ts";
import { OwnValue } from "./own-value.tsx";
import { draftKey, type HostScope, hostPatch, patchAt, valueAt, valuesIn } from "./patches.ts";
import { faultOfPair, type SaveFailure } from "./save-failure.ts";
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

/** The path of the field at which to show a refusal, if any is at fault, and what to say. */
function placed(
  refusal: SaveFailure,
  values: readonly Value[],
  draft: ByPath | undefined,
  scope: HostScope | undefined,
): [path: string | undefined, message: string] {
  const fieldAt = (path: string) => {
    const value = values.find((each) => path === each.path || path.endsWith(`.${each.path}`));
    return value && { key: value.path, label: value.label, isEdited: draft?.[value.path] !== undefined };
  };
  const { path = "", order } = refusal;
  const [refused, partner] = [fieldAt(path), fieldAt(path.replace(/\.stay$/, ".enter"))];
  if (refused === undefined) return [undefined, refusal.message];
  const [key, message] = order && partner ? faultOfPair(order, refused, partner) : [refused.key, refusal.message];
  // A change for all hosts can clash with one host's own value, which is not the one in view.
  const host = scope?.kind === "all" ? path.slice("hosts.".length, -refused.key.length - 1) : "";
  return [key, path === refused.key || host === "" ? message : `${message} That is on ${host}, which has its own.`];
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
  const savedText = (path: string, range: Value["range"]): string => textOf(valueAt(current, path), range);
  const [refused, complaint] = refusal ? placed(refusal, values, draft, scope) : [];

  /** With no text, the field follows the server again. */
  function edit(path: string, text: string | undefined): void {
    const edits = Object.entries({ ...draft, [path]: text }).filter(([, each]) => each !== undefined);
    drafts.set(key, edits.length === 0 ? undefined : Object.fromEntries(edits));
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
              value={draft?.[path] ?? savedText(path, range)}
              fault={faults[path] ?? (path === refused ? complaint : undefined)}
              onText={(text) => edit(path, text === savedText(path, range) && !busy ? undefined : text)}
              onKeyDown={(event) => event.key === "Escape" && edit(path, undefined)}
            >
              {draft && values.length === 1 && <SaveButton busy={busy}>Save</SaveButton>}
            </TextField>
          ))}
        </div>
        {refused === undefined && <Fault message={complaint} />}
        {draft && values.length > 1 && <SaveButton busy={busy}>Save</SaveButton>}
      </form>
      {dialog}
      {scope && (
        <OwnValue settings={settings} scope={scope} paths={paths} name={values.length > 1 ? "values" : "value"} />
      )}
    </div>
  );
}
