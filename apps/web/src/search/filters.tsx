import { BOUNDS, OUTCOMES, PRIORITIES, TURN_KINDS, TURN_STATES } from "@turngate/contracts";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useSettings, useStatus } from "../feed/store.ts";
import { capitalised } from "../turns/names.tsx";
import { type Field, isFiltered, linkWith, type Query, queryOf } from "./query.ts";

const TYPING_MS = 250;

const CHOICES = {
  state: TURN_STATES.filter((state) => state !== "ended"),
  outcome: OUTCOMES,
  kind: TURN_KINDS,
  priority: PRIORITIES,
};

/** Another filter begins at its first page. */
const linkFor = (field: Field, value: string): string =>
  linkWith({ ...queryOf(location.hash), [field]: value, after: "" });

function Choice({ field, query }: { field: keyof typeof CHOICES; query: Query }): ReactNode {
  return (
    <select
      className="input"
      aria-label={capitalised(field)}
      value={query[field] ?? ""}
      onChange={(event) => location.assign(linkFor(field, event.target.value))}
    >
      <option value="">Any {field}</option>
      {CHOICES[field].map((choice) => (
        <option key={choice} value={choice}>
          {capitalised(choice)}
        </option>
      ))}
    </select>
  );
}

interface TextProps {
  field: Field;
  query: Query;
  hint: string;
  known?: readonly string[];
}

function Text({ field, query, hint, known = [] }: TextProps): ReactNode {
  const value = query[field] ?? "";
  const listId = useId();
  /** What has been typed. It yields to the address once that says something else than was sent to it. */
  const [draft, setDraft] = useState(value);
  const sent = useRef(value);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => {
    if (value !== sent.current) setDraft(value);
    sent.current = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  function send(text: string): void {
    // Back undoes a whole search, not each of its letters.
    const isRefinement = sent.current !== "" && text.startsWith(sent.current);
    sent.current = text;
    location[isRefinement ? "replace" : "assign"](linkFor(field, text));
  }
  return (
    <>
      <input
        type="search"
        className={`input ${field}-filter`}
        aria-label={capitalised(field)}
        placeholder={hint}
        maxLength={field === "search" ? BOUNDS.labelLength : BOUNDS.nameLength}
        list={known.length > 0 ? listId : undefined}
        value={draft}
        onChange={({ target }) => {
          setDraft(target.value);
          clearTimeout(timer.current);
          timer.current = setTimeout(send, TYPING_MS, target.value.trim());
        }}
      />
      <datalist id={listId}>
        {[...new Set(known)].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

export function Filters({ query, by }: { query: Query; by: "state" | "outcome" }): ReactNode {
  const { providers, tenants } = useSettings();
  const status = useStatus();
  const active = status.tenants.map(({ name }) => name);
  // History may hold any name. Among live turns, a filter is offered only for what is in use.
  const offers = (field: Field, inUse: readonly unknown[]): boolean =>
    by === "outcome" || inUse.length > 0 || field in query;
  return (
    <div className="filters" role="search" aria-label="Turns">
      <div className="filters-text">
        <Text field="search" query={query} hint="Search labels, threads and ids" />
        {isFiltered(query) && <a href={linkWith({})}>Clear filters</a>}
      </div>
      <Choice field={by} query={query} />
      <Choice field="kind" query={query} />
      <Choice field="priority" query={query} />
      {offers("tenant", active) && (
        <Text field="tenant" query={query} hint="Any tenant" known={[...active, ...Object.keys(tenants)]} />
      )}
      {offers("provider", status.quotas) && (
        <Text field="provider" query={query} hint="Any provider" known={Object.keys(providers)} />
      )}
    </div>
  );
}
