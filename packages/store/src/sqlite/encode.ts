import type { Changes } from "@turngate/contracts";
import { endOf, escapeLoneSurrogates } from "../rows.ts";
import type { EncodedChanges } from "./protocol.ts";

/**
 * Builds the text of cells, from objects that do not change meanwhile. The turns of one commit share most of their
 * values, and times are slow to write, so a field's text is kept for as long as its value repeats.
 */
class Cells {
  readonly #parts: (string | number)[] = [];
  readonly #fields = new Map<string, { name: string; value: unknown; text: string }>();

  add(cell: string | number): this {
    this.#parts.push(cell, "\n");
    return this;
  }

  /** Adds what `JSON.stringify` would give. */
  addObject(object: object): this {
    const first = this.#parts.push("{");
    for (const key of Object.keys(object)) {
      const value = (object as Record<string, unknown>)[key];
      if (value === undefined) continue;
      const text = this.#textOf(key, value);
      this.#parts.push(this.#parts.length === first ? text.slice(1) : text);
    }
    this.#parts.push("}\n");
    return this;
  }

  text(): string | null {
    return this.#parts.length === 0 ? null : this.#parts.join("");
  }

  #textOf(key: string, value: unknown): string {
    let field = this.#fields.get(key);
    if (field === undefined) {
      field = { name: `,${JSON.stringify(key)}:`, value: undefined, text: "" };
      this.#fields.set(key, field);
    }
    if (field.value !== value) {
      field.value = value;
      field.text = field.name + JSON.stringify(value);
    }
    return field.text;
  }
}

/** The cells are in the order in which `writes.ts` binds them. */
export function encodeChanges({ added, updated, payloads, entries }: Changes): EncodedChanges {
  const [fresh, live, ended] = [new Cells(), new Cells(), new Cells()];
  for (const turn of added) {
    fresh.add(turn.seq).add(turn.progress.state).addObject(turn.progress);
    fresh
      .add(endOf(turn) ?? "")
      .add(JSON.stringify(turn.id))
      .addObject(turn.spec);
  }
  for (const turn of updated) {
    const end = endOf(turn);
    (end === null ? live : ended).add(turn.seq).add(turn.progress.state).addObject(turn.progress);
    if (end !== null) ended.add(end);
  }
  return [
    fresh.text(),
    live.text(),
    ended.text(),
    encodeRows(payloads.map(([seq, json]) => [seq, escapeLoneSurrogates(json)])),
    encodeRows(entries),
  ];
}

function encodeRows(rows: unknown[]): string | null {
  return rows.length === 0 ? null : JSON.stringify(rows);
}
