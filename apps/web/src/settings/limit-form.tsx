import { type ReactElement, useEffect, useId, useRef, useState } from "react";
import { Fault, TextField } from "./fields.tsx";
import { changesOf, type DialField, draftOf, type Faults, type LimitDraft, nameFault } from "./limit-draft.ts";
import { keyOf, type Limit, type LimitKind, type LimitName, limitPatch, titleOf } from "./patches.ts";
import { useSave } from "./use-save.ts";

const NAME_HINTS: Record<LimitKind, string> = {
  provider: "As turns name it, such as openai.",
  model: "As turns name it.",
  pool: "tenant:* gives each tenant:… its own limit.",
};

interface LimitFormProps {
  /** Left out to add one. */
  limit?: Limit;
  limits: readonly Limit[];
  onClose(): void;
}

export function LimitForm({ limit, limits, onClose }: LimitFormProps): ReactElement {
  const id = useId();
  const form = useRef<HTMLFormElement>(null);
  const { refusal, save, dismiss } = useSave();
  const [typed, setTyped] = useState<LimitName>({ kind: "provider", provider: "", name: "" });
  // Only edited fields are held here: the others go on following the server.
  const [edits, setEdits] = useState<Partial<LimitDraft>>({});
  const [found, setFound] = useState<Faults>({});
  const [refusals, setRefusals] = useState(0);
  const saved = draftOf(limit?.dials ?? {});
  const draft = { ...saved, ...edits };
  const { kind } = limit ?? typed;
  const faults: Faults = { ...found };
  if (refusal)
    faults[refusal.field && refusal.field in draft ? (refusal.field as DialField) : "form"] = refusal.message;

  useEffect(() => {
    form.current?.querySelector<HTMLElement>(refusals === 0 ? "select, input" : "[aria-invalid=true]")?.focus();
  }, [refusals]);

  function forget(field: keyof Faults): void {
    setFound({ ...found, [field]: undefined });
    dismiss();
  }

  async function submit(): Promise<void> {
    const target = limit ?? { kind, name: typed.name.trim(), provider: kind === "model" ? typed.provider.trim() : "" };
    const { changes, faults: next } = changesOf(saved, edits);
    if (kind !== "provider") delete changes.upstream;
    if (limit === undefined) {
      const taken = limits.some((other) => keyOf(other) === keyOf(target));
      next.name = taken ? `This ${kind} is already listed: edit it there.` : nameFault(target.name);
      if (kind === "model") next.provider = nameFault(target.provider);
    }
    setFound(next);
    if (!Object.values(next).some(Boolean) && (await save(limitPatch(target, changes)))) onClose();
    else setRefusals((count) => count + 1);
  }

  const dial = (field: DialField, label: string, placeholder?: string, hint?: string): ReactElement => (
    <TextField
      key={field}
      label={label}
      inputMode={field === "upstream" ? "url" : "numeric"}
      wide={field === "upstream"}
      placeholder={placeholder}
      hint={hint}
      value={draft[field]}
      fault={faults[field]}
      onText={(text) => {
        // A bound being typed must stay in view, whatever is done elsewhere.
        const mode = ["maxConcurrent", "min", "max"].includes(field) ? { adaptive: draft.adaptive } : {};
        setEdits({ ...edits, ...mode, [field]: text });
        forget(field);
      }}
    />
  );

  const naming = (field: "name" | "provider", label: string, hint?: string): ReactElement => (
    <TextField
      label={label}
      hint={hint}
      value={typed[field]}
      fault={faults[field]}
      onText={(text) => {
        setTyped({ ...typed, [field]: text });
        forget(field);
      }}
    />
  );

  return (
    <form
      ref={form}
      className="settings-form"
      aria-labelledby={id}
      onKeyDown={(event) => event.key === "Escape" && onClose()}
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <h3 id={id}>{limit ? `Edit ${kind} ${titleOf(limit)}` : "New limit"}</h3>
      {limit === undefined && (
        <div className="settings-grid">
          <div className="field">
            <label htmlFor={`${id}-kind`}>Applies to</label>
            <select
              className="input"
              id={`${id}-kind`}
              value={kind}
              onChange={(event) => setTyped({ ...typed, kind: event.target.value as LimitKind })}
            >
              <option value="provider">A provider</option>
              <option value="model">A model</option>
              <option value="pool">A pool</option>
            </select>
          </div>
          {kind === "model" && naming("provider", "Provider")}
          {naming("name", "Name", NAME_HINTS[kind])}
        </div>
      )}
      <div className="settings-grid">
        {draft.adaptive
          ? [dial("min", "Minimum at once"), dial("max", "Maximum at once")]
          : dial("maxConcurrent", "Running at once", "Unlimited")}
        <label className="settings-check wide">
          <input
            type="checkbox"
            checked={draft.adaptive}
            onChange={(event) => setEdits({ ...edits, adaptive: event.target.checked })}
          />
          <span>
            Adaptive <span className="muted small">rises while calls succeed, and halves on a 429</span>
          </span>
        </label>
      </div>
      <div className="settings-grid">
        {dial("requestsPerMinute", "Requests per minute", "Unlimited")}
        {dial("tokensPerMinute", "Tokens per minute", "Unlimited")}
        {dial("burstMs", "Burst (ms)", "60000", "How much of the request rate may go at once.")}
        {kind === "provider" &&
          dial("upstream", "Upstream URL", "None", "Where the gateway sends this provider's calls.")}
      </div>
      <Fault message={faults.form} />
      <div className="settings-inline">
        <button type="submit" className="button primary">
          Save limit
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
      </div>
    </form>
  );
}
