import { named, type Settings } from "@turngate/contracts";
import { type ReactElement, useId, useRef, useState } from "react";
import { Drafts, useDraft } from "./drafts.ts";
import { Fault, SaveButton, Saving, TextField } from "./fields.tsx";
import { nameFault } from "./limits/names.ts";
import { useSave } from "./use-save.ts";

/** Past this many, the list is cut, and what is typed finds the rest. */
const MAX_SHOWN = 50;

const drafts = new Drafts<string>();

function Pattern({ pattern, waits, onGone }: { pattern: string; waits: boolean; onGone(): void }): ReactElement {
  const { refusal, busy, save } = useSave();
  const set = (value: boolean | null): Promise<boolean> => save({ heavyCommands: { [pattern]: value } });
  return (
    <li className="settings-row">
      <div className="settings-row-head">
        <div>
          <code>{pattern}</code>
          <p className="muted small">{waits ? "Waits for room" : "Never waits"}</p>
        </div>
        <div className="settings-inline">
          <Saving busy={busy} />
          <button
            type="button"
            role="switch"
            className="switch"
            aria-label={`${pattern} waits for room`}
            aria-checked={waits}
            onClick={() => void set(!waits)}
          />
          <button
            type="button"
            className="button"
            aria-label={`Remove pattern ${pattern}`}
            // The second click of a double one would hit the row that has moved up.
            onClick={async (event) => event.detail < 2 && (await set(null)) && onGone()}
          >
            Remove
          </button>
        </div>
      </div>
      <Fault message={refusal?.message} />
    </li>
  );
}

export function CommandsCard({ settings, locked }: { settings: Settings; locked: boolean }): ReactElement {
  const id = useId();
  const form = useRef<HTMLFormElement>(null);
  const { refusal, busy, save, dismiss } = useSave();
  const [fault, setFault] = useState<string>();
  const draft = useDraft(drafts, "");
  const typed = (draft ?? "").trim().replace(/\s+/g, " ");
  const all = Object.entries(settings.heavyCommands).sort(([a], [b]) => a.localeCompare(b));
  const isCut = all.length > MAX_SHOWN;
  const shown = isCut ? all.filter(([pattern]) => pattern.includes(typed)).slice(0, MAX_SHOWN) : all;

  async function add(): Promise<void> {
    const isListed = named(settings.heavyCommands, typed) !== undefined;
    const found = isListed ? "This pattern is already listed." : nameFault(typed);
    setFault(found);
    if (found === undefined && (await save({ heavyCommands: { [typed]: true } }))) drafts.settle("", draft);
  }

  return (
    <section className="card settings-card" aria-labelledby={id}>
      <header>
        <div>
          <h2 id={id}>Heavy commands</h2>
          <p className="muted small">Which of an agent's shell commands wait for room, over turngate's own choice.</p>
        </div>
      </header>
      <fieldset disabled={locked}>
        <form
          ref={form}
          className="settings-row"
          onSubmit={(event) => {
            event.preventDefault();
            if (!busy) void add();
          }}
        >
          <TextField
            label="Command begins with"
            placeholder="make test*"
            hint={`Write it as in a shell. * stands for any part of a word.${isCut ? ` Showing ${shown.length} of ${all.length}: type to find one.` : ""}`}
            value={draft ?? ""}
            fault={fault ?? refusal?.message}
            onText={(text) => {
              drafts.set("", text || undefined);
              setFault(undefined);
              dismiss();
            }}
          >
            <SaveButton busy={busy} plain>
              Add pattern
            </SaveButton>
          </TextField>
        </form>
        {shown.length > 0 && (
          <ul>
            {shown.map(([pattern, waits]) => (
              <Pattern
                key={pattern}
                pattern={pattern}
                waits={waits}
                onGone={() => form.current?.querySelector("input")?.focus()}
              />
            ))}
          </ul>
        )}
      </fieldset>
    </section>
  );
}
