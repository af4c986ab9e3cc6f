import { posix } from "node:path";
import type { Listing, ProcessEntry, ProcessTable } from "./process-table.ts";

/** From version 24 on, Node goes by the name of its main thread. */
const NODE_THREAD = /^(node-)?MainThread$/;
const INTERPRETER = /^(node|nodejs|bun|deno|python|pypy|ruby|perl|php|java|sh|bash|dash|zsh)[\d.]*$/i;
/** After these, the program is on the command line or on standard input, and every other word is an argument. */
const INLINE_PROGRAM = /^(-$|-[a-zA-Z]*[ceEps]|--(eval|print)\b)/;
const TAKES_VALUE = /^(-[rWXI]|--(require|import|loader|experimental-loader|env-file|config))$/;
const SCRIPT = /\.([cm]?[jt]sx?|py|rb|pl|php|sh|jar)$/;
const PACKAGE = /.*\/(?:node_modules(?:\/\.bin)?|(?:site|dist)-packages)\/((?:@[^/]+\/)?[^/]+)/;
const SAYS_LITTLE = /^(index|main|__main__|cli|server|app|run)\.\w+$/;
const USUAL_FOLDER = /^(\.{0,2}|dist|build|out|src|lib|bin)$/;
const MAX_NAME_LENGTH = 64;

function nameOfPath(path: string): string | undefined {
  if (!/^[\p{L}\p{N} _@+~./-]+$/u.test(path)) return undefined;
  const inPackage = PACKAGE.exec(`/${path}`)?.[1];
  if (inPackage !== undefined) return inPackage;
  const [file = "", ...folders] = path.split("/").reverse();
  const folder = SAYS_LITTLE.test(file) ? folders.find((each) => !USUAL_FOLDER.test(each)) : undefined;
  return (folder === undefined ? file : `${folder}/${file}`) || undefined;
}

/** The script, module or package that an interpreter runs. In doubt it gives nothing, since an argument may be a secret. */
export function scriptNameOf([, ...words]: readonly string[]): string | undefined {
  let mayBeValue = false;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    if (word.startsWith("-m")) return /^[\w.]+$/.exec(word.slice(2) || (words[at + 1] ?? ""))?.[0];
    if (INLINE_PROGRAM.test(word) && !/^-[DX]./.test(word)) return undefined;
    if (TAKES_VALUE.test(word)) at++;
    else if (word.startsWith("-")) mayBeValue = word.startsWith("--") ? !word.includes("=") : word === "-jar";
    else if (at > 0 || word !== "run") {
      const isScript = SCRIPT.test(word) || PACKAGE.test(word) || (!mayBeValue && word.includes("/"));
      return isScript ? nameOfPath(posix.normalize(word)) : undefined;
    }
  }
  return undefined;
}

/** npm makes its command line its name, so the words after its subcommand are dropped. */
const programOf = ({ name }: ProcessEntry): string =>
  NODE_THREAD.test(name) ? "node" : name.replace(/^(npm \S+) .*/s, "$1");

/** Names processes for people. An interpreter's command line is read once, and only the name is kept. */
export class ScriptNames {
  readonly #table: ProcessTable;
  readonly #known = new Map<number, { entry: ProcessEntry; script: string | undefined }>();

  constructor(table: ProcessTable) {
    this.#table = table;
  }

  /** An exec keeps the identity of a process and changes its program. */
  #lookUp(entry: ProcessEntry): { script: string | undefined } | undefined {
    const known = this.#known.get(entry.pid);
    return known?.entry.name === entry.name && known.entry.startTime === entry.startTime ? known : undefined;
  }

  async learn(entries: readonly ProcessEntry[], listing: Listing): Promise<void> {
    for (const [key, { entry }] of this.#known) if (!listing.find(entry)) this.#known.delete(key);
    const unread = entries.filter((entry) => !this.#lookUp(entry) && INTERPRETER.test(programOf(entry)));
    if (unread.length === 0) return;
    const lines = await this.#table.commandLinesOf?.(unread.map(({ pid }) => pid));
    for (const entry of unread) {
      const script = scriptNameOf(lines?.get(entry.pid) ?? [])?.slice(0, MAX_NAME_LENGTH);
      this.#known.set(entry.pid, { entry, script });
    }
  }

  readonly nameOf = (entry: ProcessEntry): string => this.#lookUp(entry)?.script ?? programOf(entry);
}
