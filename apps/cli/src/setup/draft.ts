import { isDeepStrictEqual } from "node:util";
import { valueAt } from "@turngate/agents";
import { messageOf } from "@turngate/contracts";
import { UsageError } from "../arguments.ts";
import { checkWritable, missingFolderOf, readText } from "./files.ts";
import { dotenv, toml } from "./formats/assignments.ts";
import type { Format, Path } from "./formats/format.ts";
import { jsonc } from "./formats/jsonc.ts";
import type { Undo } from "./undo.ts";

export interface Change {
  action: "add" | "change" | "remove";
  what: string;
  value?: unknown;
}

const BOM = "\ufeff";
const nameOf = (path: Path): string => path.filter((key) => typeof key === "string").join(".");

/** One of an agent's files, edited in memory. */
export class Draft {
  readonly path: string;
  readonly before: string | undefined;
  readonly undo: Undo;
  readonly changes: Change[] = [];
  readonly #format: Format;
  readonly #bom: string;
  #text: string;

  constructor(path: string, agent: string, undo: Undo | undefined) {
    this.path = path;
    this.before = this.#naming(() => readText(path));
    this.#bom = this.before?.startsWith(BOM) ? BOM : "";
    this.#text = this.before?.slice(this.#bom.length) ?? "";
    this.#format = path.endsWith(".toml") ? toml : path.endsWith(".env") ? dotenv : jsonc;
    const wasMissing = this.before === undefined;
    this.undo =
      undo && !wasMissing
        ? structuredClone(undo)
        : { agent, wasMissing, missingFolder: missingFolderOf(path), emptied: {}, settings: {} };
  }

  get after(): string | undefined {
    return this.#text === "" && this.undo.wasMissing ? undefined : this.#bom + this.#text;
  }

  read(...path: Path): unknown {
    return valueAt(
      this.#naming(() => this.#format.parse(this.#text)),
      ...path,
    );
  }

  put(path: Path, value: unknown): void {
    const old = this.read(...path);
    if (isDeepStrictEqual(old, value)) return;
    this.#text = this.#naming(() => this.#format.put(this.#text, path, value, this.undo.emptied));
    this.changes.push({ action: old === undefined ? "add" : "change", what: nameOf(path), value });
  }

  remove(path: Path): void {
    this.#text = this.#format.remove(this.#text, path, this.undo.emptied);
    this.changes.push({ action: "remove", what: nameOf(path) });
  }

  /** As `put`, for a value that may be the user's: `restoreSettings` brings theirs back. */
  set(path: Path, value: unknown): void {
    const old = this.read(...path);
    if (isDeepStrictEqual(old, value)) return;
    const key = JSON.stringify(path);
    const earlier = this.undo.settings[key];
    const isOurs = earlier && isDeepStrictEqual(earlier.wrote, old);
    const replaced = isOurs ? earlier.replaced : this.#format.sourceAt(this.#text, path);
    this.undo.settings[key] = { wrote: value, replaced };
    this.put(path, value);
  }

  /** As `set`, for the gateway's address. `called` is given when the agent is first routed; otherwise the gateway moved. */
  setAddress(path: Path, address: string, called?: string): void {
    if (this.read(...path) === address) return;
    const key = JSON.stringify(path);
    const history = called ? { called } : { called: this.undo.settings[key]?.called, movedAtMs: Date.now() };
    // An old address of the gateway is nothing to go back to.
    const replaced = called ? this.#format.sourceAt(this.#text, path) : this.undo.settings[key]?.replaced;
    this.undo.settings[key] = { wrote: address, replaced, ...history };
    this.put(path, address);
  }

  /** A value that the user has changed since is theirs, and stays. */
  restoreSettings(): void {
    for (const [key, { wrote, replaced }] of Object.entries(this.undo.settings)) {
      const path: Path = JSON.parse(key);
      delete this.undo.settings[key];
      if (!isDeepStrictEqual(this.read(...path), wrote)) continue;
      if (replaced === undefined) {
        this.remove(path);
      } else {
        this.#text = this.#format.respell(this.#text, path, replaced);
        this.changes.push({ action: "change", what: nameOf(path), value: this.read(...path) });
      }
    }
  }

  /** For a file that is all turngate's. No text removes it. */
  replace(what: string, text: string | undefined): void {
    if (text === this.before) return;
    if (this.before !== undefined && !this.before.includes("`turngate setup`")) {
      if (text === undefined) return;
      throw new UsageError(`${this.path} was not written by turngate. Move it away.`);
    }
    this.#text = text ?? "";
    this.undo.wasMissing = true;
    this.changes.push({ action: text === undefined ? "remove" : this.before === undefined ? "add" : "change", what });
  }

  checkWritable(): void {
    this.#naming(() => checkWritable(this.path));
  }

  #naming<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw new UsageError(`Cannot use ${this.path}: ${messageOf(error)}.`, { cause: error });
    }
  }
}
