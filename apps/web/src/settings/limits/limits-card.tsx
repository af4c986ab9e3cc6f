import type { Settings } from "@turngate/contracts";
import { type ReactElement, useEffect, useId, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useCell } from "../../cell.ts";
import { formatCount } from "../../count.ts";
import { Fault, TextField } from "../fields.tsx";
import { useSave } from "../use-save.ts";
import { keyOf, type Limit, type LimitValues, limitPatch, limitsOf, titleOf } from "./limit.ts";
import { type Editor, editors, hasTyping } from "./limit-draft.ts";
import { LimitForm } from "./limit-form.tsx";

/** Past this many, the list is cut and a filter finds the rest. */
const MAX_SHOWN = 50;

const CARDS = {
  quotas: {
    title: "Provider, model and pool limits",
    about: "Shared by all hosts. A turn starts when every limit that it names has room.",
    none: "No limits yet. Add one to stay under a provider's rate limit, or to share something scarce, such as browsers.",
    noun: "limit",
    firstKind: "provider",
  },
  tenants: {
    title: "Tenants",
    about: "Tenants share starts by weight, and each may have limits of its own.",
    none: "None is listed, so the tenants that turns name get equal shares.",
    noun: "tenant",
    firstKind: "tenant",
  },
} as const;

function summaryOf(values: LimitValues): string {
  const { maxConcurrent: limit, requestsPerMinute, tokensPerMinute, burstMs } = values;
  const parts = [
    values.paused && "Paused",
    values.weight && `weight ${values.weight}`,
    typeof limit === "number" && `${formatCount(limit)} at once`,
    typeof limit === "object" && `${formatCount(limit.min)} to ${formatCount(limit.max)} at once, adaptive`,
    requestsPerMinute && `${formatCount(requestsPerMinute)} requests/min`,
    tokensPerMinute && `${formatCount(tokensPerMinute)} tokens/min`,
    burstMs && `burst ${formatCount(burstMs)} ms`,
    values.budget?.tokens && `${formatCount(values.budget.tokens)} tokens a ${values.budget.per}`,
    values.budget?.cost && `a cost of ${values.budget.cost} a ${values.budget.per}`,
    values.maxWaiting && `${formatCount(values.maxWaiting)} waiting at most`,
    values.backgroundUntilPercent && `background until ${values.backgroundUntilPercent}%`,
    values.idleTimeoutMs && `idle timeout ${values.idleTimeoutMs / 1000} s`,
    values.inputPricePerMillion !== undefined && `input price ${values.inputPricePerMillion}`,
    values.cachedInputPricePerMillion !== undefined && `cached input price ${values.cachedInputPricePerMillion}`,
    values.cacheWritePricePerMillion !== undefined && `cache write price ${values.cacheWritePricePerMillion}`,
    values.outputPricePerMillion !== undefined && `output price ${values.outputPricePerMillion}`,
  ];
  return parts.filter(Boolean).join(" · ") || "Unlimited";
}

function Removal({ limit, onKeep, onGone }: { limit: Limit; onKeep(): void; onGone(): void }): ReactElement {
  const { refusal, busy, save } = useSave();
  const keep = useRef<HTMLButtonElement>(null);
  const id = useId();
  useEffect(() => keep.current?.focus(), []);
  const models = Object.keys(limit.values.models ?? {}).length;
  const also = [
    limit.values.upstream && "its upstream",
    Object.keys(limit.values).some((name) => name.endsWith("PricePerMillion")) && "its prices",
    models > 0 && (models === 1 ? "its model's limits" : `the limits of its ${models} models`),
  ].filter(Boolean);
  return (
    <div className="settings-form">
      <p id={id}>
        Remove the limits of {titleOf(limit)}
        {also.length > 0 && `, with ${also.join(" and ")}`}?
      </p>
      <Fault message={refusal?.message} />
      <div className="settings-inline">
        <button
          type="button"
          className="button danger"
          onClick={async () => (await save(limitPatch(limit, null))) && onGone()}
        >
          {busy ? "Removing…" : "Remove limit"}
        </button>
        <button ref={keep} type="button" className="button" aria-describedby={id} disabled={busy} onClick={onKeep}>
          Keep
        </button>
      </div>
    </div>
  );
}

interface LimitsCardProps {
  of: keyof typeof CARDS;
  settings: Settings;
  locked: boolean;
}

export function LimitsCard({ of, settings, locked }: LimitsCardProps): ReactElement {
  const { title, about, none, noun, firstKind } = CARDS[of];
  const id = useId();
  const limits = useMemo(() => limitsOf(settings), [settings]);
  const open = useCell(editors.all);
  const [filter, setFilter] = useState("");
  const [removing, setRemoving] = useState<string>();
  const add = useRef<HTMLButtonElement>(null);
  const isHere = ({ kind }: Limit): boolean => (kind === "tenant") === (of === "tenants");
  const own = limits.filter(isHere);
  const listed = new Set(own.map(keyOf));
  const needle = filter.trim().toLowerCase();
  const matches = new Set(own.filter((limit) => titleOf(limit).toLowerCase().includes(needle)).slice(0, MAX_SHOWN));
  const gone = [...open]
    .filter(([key]) => !listed.has(key) && !Object.hasOwn(CARDS, key))
    .map(([, { target, opened = {} }]) => ({ ...target, values: opened }));
  // A row with an open form stays, whatever becomes of its limit or of its place in the list.
  const rows = [...gone.filter(isHere), ...own.filter((limit) => matches.has(limit) || open.has(keyOf(limit)))];
  // The question must not come back by itself if its limit, removed elsewhere, is added again.
  if (removing !== undefined && !listed.has(removing)) setRemoving(undefined);

  const idOf = (part: string, key: string): string => `${id}-${part}-${encodeURIComponent(key)}`;
  const focusOn = (part: string, key: string): void =>
    (document.getElementById(idOf(part, key)) ?? add.current)?.focus();

  function begin(key: string, editor: Editor): void {
    if (!open.has(key)) flushSync(() => editors.set(key, editor));
    document.getElementById(idOf("row", key))?.querySelector<HTMLElement>("select, input")?.focus();
  }

  function form(key: string): ReactElement | undefined {
    const editor = open.get(key);
    const onClosed = (): void => focusOn(listed.has(key) ? "Edit" : "Add", key);
    return editor && <LimitForm editorKey={key} editor={editor} limits={limits} onClosed={onClosed} />;
  }

  function row(limit: Limit): ReactElement {
    const key = keyOf(limit);
    const editor = open.get(key);
    const button = (label: string, expanded: boolean, onClick: () => void): ReactElement => (
      <button
        id={idOf(label, key)}
        type="button"
        className="button"
        aria-label={`${label} ${limit.kind} ${titleOf(limit)}`}
        aria-expanded={expanded}
        onClick={onClick}
      >
        {label}
      </button>
    );
    return (
      <li key={key} id={idOf("row", key)} className="settings-row">
        {listed.has(key) && (
          <div className="settings-row-head settings-limit">
            <div>
              <strong>{titleOf(limit)}</strong> {of === "quotas" && <span className="badge">{limit.kind}</span>}
              <p className="muted small">{summaryOf(limit.values)}</p>
              {limit.values.upstream && <p className="muted small">Sends to {limit.values.upstream}</p>}
            </div>
            <div className="settings-inline">
              {button("Edit", editor !== undefined, () => {
                if (editor && !hasTyping(editor)) editors.set(key, undefined);
                else begin(key, { target: limit, opened: limit.values, edits: {} });
              })}
              {button("Remove", removing === key, () => setRemoving(removing === key ? undefined : key))}
            </div>
          </div>
        )}
        {removing === key && (
          <Removal
            limit={limit}
            onKeep={() => {
              setRemoving(undefined);
              focusOn("Remove", key);
            }}
            onGone={() => {
              editors.set(key, undefined);
              if (document.activeElement?.closest("form") === null) add.current?.focus();
            }}
          />
        )}
        {form(key)}
      </li>
    );
  }

  return (
    <section className="card settings-card" aria-labelledby={id}>
      <header>
        <div>
          <h2 id={id}>{title}</h2>
          <p className="muted small">{about}</p>
        </div>
        <button
          ref={add}
          type="button"
          className="button"
          disabled={locked}
          aria-expanded={open.has(of)}
          onClick={() => begin(of, { target: { kind: firstKind, provider: "", name: "" }, edits: {} })}
        >
          Add {noun}
        </button>
      </header>
      {(own.length > MAX_SHOWN || filter !== "") && (
        <div className="settings-row">
          <TextField
            label={`Find a ${noun}`}
            value={filter}
            fault={undefined}
            hint={`Showing ${matches.size} of ${own.length}.`}
            onText={setFilter}
          />
        </div>
      )}
      <fieldset disabled={locked}>
        {open.has(of) && (
          <div id={idOf("row", of)} className="settings-row">
            {form(of)}
          </div>
        )}
        {rows.length > 0 && <ul>{rows.map(row)}</ul>}
        {own.length + rows.length === 0 && !open.has(of) && <p className="settings-row muted">{none}</p>}
      </fieldset>
    </section>
  );
}
