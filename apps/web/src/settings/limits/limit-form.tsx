import { type ReactElement, useEffect, useId, useRef, useState } from "react";
import { useConfirm } from "../../actions/confirm-dialog.tsx";
import { useSettings, useStatus } from "../../feed/store.ts";
import { Fault, SaveButton, TextField } from "../fields.tsx";
import { faultOfPair, type SaveFailure } from "../save-failure.ts";
import { useSave } from "../use-save.ts";
import { keyOf, type Limit, type LimitKind, type LimitName, limitPatch, patternOf, titleOf } from "./limit.ts";
import {
  changesOf,
  draftOf,
  type Editor,
  editors,
  type Faults,
  type FieldName,
  hasBudget,
  hasTyping,
  type LimitDraft,
  numberFieldsOf,
  withoutRestored,
} from "./limit-draft.ts";
import { NameField } from "./name-field.tsx";
import { knownNames, lookalikeOf, nameFault } from "./names.ts";

const NAME_HINTS: Record<LimitKind, string> = {
  provider: "As turns name it, such as openai.",
  model: "As turns name it.",
  pool: "team:* gives each team:… its own limit.",
  tenant: "* stands for each tenant that is not listed.",
};

type NamePart = "name" | "provider";

const BOUND_LABELS = { min: "Minimum at once", max: "Maximum at once" };

/** The field at which to show a refusal, and what to say. */
function placed(
  { path = "", message, order }: SaveFailure,
  draft: LimitDraft,
  edits: LimitDraft,
): [keyof Faults, string] {
  const bound = (key: "min" | "max") => ({ key, label: BOUND_LABELS[key], isEdited: key in edits });
  if (order) return faultOfPair(order, bound("min"), bound("max"));
  const field = path.split(".").at(-1) ?? "";
  return [field in draft ? (field as FieldName) : "form", message];
}

interface LimitFormProps {
  editorKey: string;
  editor: Editor;
  limits: readonly Limit[];
  /** The form has closed, and took the focus with it. */
  onClosed(): void;
}

export function LimitForm({ editorKey, editor, limits, onClosed }: LimitFormProps): ReactElement {
  const id = useId();
  const form = useRef<HTMLFormElement>(null);
  const status = useStatus();
  const settings = useSettings();
  const { dialog, confirm } = useConfirm();
  const { refusal, busy, save, dismiss } = useSave();
  const [found, setFound] = useState<Faults>({});
  const [refusals, setRefusals] = useState(0);
  const [kept, setKept] = useState<Partial<Record<NamePart, string>>>({});
  const { target: typed, opened, edits } = editor;
  const { kind } = typed;
  const isNew = opened === undefined;
  const target = isNew
    ? { kind, name: typed.name.trim(), provider: kind === "model" ? typed.provider.trim() : "" }
    : typed;
  const listed = limits.find((limit) => keyOf(limit) === keyOf(target));
  const isGone = !isNew && listed === undefined;
  const pattern = isNew ? patternOf(settings, limits, target) : undefined;
  const saved = draftOf(kind, isNew ? (pattern?.values ?? {}) : (listed?.values ?? opened));
  const draft = { ...saved, ...edits };
  const faults: Faults = { ...found };
  if (refusal) {
    const [field, message] = placed(refusal, draft, edits);
    faults[field] = message;
  }

  useEffect(() => {
    if (refusals > 0) form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [refusals]);

  const known = (part: NamePart): string[] =>
    part === "name" ? knownNames(limits, status, kind, target.provider) : knownNames(limits, status, "provider");
  const lookalike = (part: NamePart): string | undefined =>
    kept[part] === target[part] ? undefined : lookalikeOf(target[part], known(part));

  function partFault(part: NamePart): string | undefined {
    const other = lookalike(part);
    return other === undefined ? nameFault(target[part]) : `“${other}” exists, and this would be another. Choose one.`;
  }

  function change(field: keyof Faults, next: { target: LimitName } | { edits: LimitDraft }): void {
    // During a save, the values that count as saved are about to change.
    const made = "edits" in next && !busy ? { edits: withoutRestored(saved, next.edits) } : next;
    editors.set(editorKey, { ...editor, ...made });
    setFound({ ...found, [field]: undefined });
    dismiss();
  }

  function close(): void {
    const hadFocus = form.current?.contains(document.activeElement) || document.activeElement === document.body;
    editors.set(editorKey, undefined);
    if (hadFocus) onClosed();
  }

  async function leave(): Promise<void> {
    const question = { title: "Discard what you typed?", body: <p>It has not been saved.</p>, isLocal: true };
    if (!hasTyping(editor) || (await confirm({ ...question, no: "Keep editing", yes: "Discard" }))) close();
  }

  async function submit(): Promise<void> {
    const { changes, faults: next } = changesOf(kind, saved, isGone || pattern ? draft : edits);
    if (isNew) {
      next.name = listed ? `This ${kind} is already listed: edit it there.` : partFault("name");
      if (kind === "model") next.provider = partFault("provider");
    }
    setFound(next);
    if (Object.values(next).some(Boolean) || !(await save(limitPatch(target, changes)))) {
      return setRefusals((count) => count + 1);
    }
    const latest = editors.get(editorKey);
    if (latest === editor) return close();
    // More was typed meanwhile. If it is for the limit that was just added, the form now edits that.
    if (isNew && latest?.target === typed) editors.set(editorKey, { ...latest, target, opened: {} });
  }

  const input = (field: FieldName, label: string, placeholder?: string, hint?: string): ReactElement => (
    <TextField
      key={field}
      label={label}
      inputMode={field === "upstream" ? "url" : "decimal"}
      wide={field === "upstream"}
      placeholder={placeholder}
      hint={hint}
      value={draft[field] ?? ""}
      fault={faults[field]}
      onText={(text) => {
        const mode = ["maxConcurrent", "min", "max"].includes(field) ? { adaptive: draft.adaptive } : {};
        change(field, { edits: { ...edits, ...mode, [field]: text } });
      }}
    />
  );

  const check = (field: "adaptive" | "paused", label: string, hint: string): ReactElement => (
    <label className="settings-check wide">
      <input
        type="checkbox"
        checked={draft[field] ?? false}
        onChange={(event) => change("form", { edits: { ...edits, [field]: event.target.checked } })}
      />
      <span>
        {label} <span className="muted small">{hint}</span>
      </span>
    </label>
  );

  const naming = (part: NamePart, label: string, hint?: string): ReactElement => (
    <NameField
      label={label}
      hint={hint}
      value={typed[part]}
      known={known(part)}
      lookalike={lookalike(part)}
      fault={faults[part]}
      onText={(text) => change(part, { target: { ...typed, [part]: text } })}
      onKeep={() => {
        setKept({ ...kept, [part]: target[part] });
        setFound({ ...found, [part]: undefined });
      }}
    />
  );

  const noun = kind === "tenant" ? "tenant" : "limit";
  return (
    <form
      ref={form}
      className="settings-form"
      aria-labelledby={id}
      onKeyDown={(event) => {
        // In a name's field, Escape puts away the names on offer, and in the question it is the answer.
        if (event.key !== "Escape" || busy || (event.target as Element).closest("[list], dialog")) return;
        // Or the same key would close the question that it opens.
        event.preventDefault();
        void leave();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) void submit();
      }}
    >
      <h3 id={id}>{isNew ? `New ${noun}` : `Edit ${kind} ${titleOf(target)}`}</h3>
      {isGone && !busy && (
        <p className="notice warn" role="alert">
          This {kind} was removed elsewhere. Saving adds it again, as it stands here.
        </p>
      )}
      {isNew && (
        <div className="settings-grid">
          {kind !== "tenant" && (
            <div className="field">
              <label htmlFor={`${id}-kind`}>Applies to</label>
              <select
                className="input"
                id={`${id}-kind`}
                value={kind}
                onChange={(event) => change("name", { target: { ...typed, kind: event.target.value as LimitKind } })}
              >
                <option value="provider">A provider</option>
                <option value="model">A model</option>
                <option value="pool">A pool</option>
              </select>
            </div>
          )}
          {kind === "model" && naming("provider", "Provider")}
          {naming("name", "Name", NAME_HINTS[kind])}
        </div>
      )}
      {pattern && (
        <p className="notice">
          A {kind} with an entry of its own no longer follows <code>{pattern.name}</code>, so this one begins with a
          copy of those values.
        </p>
      )}
      <div className="settings-grid">
        {draft.adaptive
          ? [input("min", BOUND_LABELS.min), input("max", BOUND_LABELS.max)]
          : input("maxConcurrent", "Running at once", "Unlimited")}
        {kind === "tenant"
          ? check("paused", "Paused", "its waiting turns keep their place")
          : check("adaptive", "Adaptive", "rises while calls succeed, and halves on a 429")}
      </div>
      <div className="settings-grid">
        {numberFieldsOf(kind).map(([field, { label, empty, hint }]) => input(field, label, empty, hint))}
        {kind === "provider" &&
          input("upstream", "Upstream URL", "None", "Where the gateway sends this provider's calls.")}
      </div>
      {hasBudget(kind) && (
        <div className="settings-grid">
          {input("tokens", "Budget in tokens", "Unlimited", "Input and output, cached or not.")}
          {input("cost", "Budget in cost", "Unlimited", "In the currency of the prices.")}
          <div className="field">
            <label htmlFor={`${id}-per`}>Budget resets each</label>
            <select
              className="input"
              id={`${id}-per`}
              value={draft.per}
              onChange={(event) =>
                change("form", { edits: { ...edits, per: event.target.value as LimitDraft["per"] } })
              }
            >
              <option value="day">Day (UTC)</option>
              <option value="week">Week (Monday, UTC)</option>
              <option value="month">Month (UTC)</option>
            </select>
          </div>
        </div>
      )}
      <Fault message={faults.form} />
      <div className="settings-inline">
        <SaveButton busy={busy}>Save {noun}</SaveButton>
        <button type="button" className="button" disabled={busy} onClick={close}>
          Cancel
        </button>
      </div>
      {dialog}
    </form>
  );
}
