import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { BOUNDS, formatBytes, isJsonObject, messageOf, type SettingsPatch } from "@turngate/contracts";
import { isMap, isScalar, LineCounter, parseDocument, type YAMLError } from "yaml";
import { UsageError } from "../arguments.ts";
import { decodeText } from "./decode-text.ts";
import { readPatch, readSetting, refuseDottedThousands } from "./setting-values.ts";

export interface ConfigFile {
  patch: SettingsPatch;
  /** "FILE, line N" for a dotted field that the file sets. */
  placeOf(field: string): string | undefined;
}

const READ_FAILURES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a directory",
  EACCES: "permission denied",
};

async function readBytes(fileName: string): Promise<Uint8Array> {
  const bytes = await buffer(createReadStream(fileName, { end: BOUNDS.bodyBytes })).catch((error) => {
    throw new UsageError(`--config: cannot read ${fileName}: ${READ_FAILURES[error.code] ?? messageOf(error)}.`);
  });
  if (bytes.length <= BOUNDS.bodyBytes) return bytes;
  throw new UsageError(`--config: ${fileName} is larger than ${formatBytes(BOUNDS.bodyBytes)}. Is it the right file?`);
}

/** YAML reads JSON, trailing commas included, but not its comments. Blanking them keeps every line in place. */
function withoutJsonComments(text: string): string {
  if (!/^\s*(\{|\/\/|\/\*)/.test(text)) return text;
  return text.replace(/"(?:\\.|[^"\\\n])*"|(?<!\w:)\/\/.*|\/\*[\s\S]*?\*\//g, (found) =>
    found.startsWith('"') ? found : found.replace(/[^\n]/g, " "),
  );
}

/** What pasting from a page or a chat leaves behind. The parser's own words for it would not help. */
const PASTE_FAULTS: readonly [RegExp, string][] = [
  [/^\s*```/, "this is a Markdown fence. Remove the lines that begin with ```"],
  [/^[^"'#]*(^ *|:)\u00a0/, "this line has a no-break space. Type an ordinary space in its place"],
  [/^[^"'#]*[“”]/, 'this line has curly quotes. Use straight ones (")'],
];

function refusePasteFaults(text: string, fileName: string): void {
  for (const [index, line] of text.split("\n").entries()) {
    const fault = PASTE_FAULTS.find(([pattern]) => pattern.test(line));
    if (fault !== undefined) throw new UsageError(`${fileName}, line ${index + 1}: ${fault[1]}.`);
  }
}

function describe(error: YAMLError): string {
  if (error.code === "MULTIPLE_DOCS") return "a second document begins here. Keep the settings in one";
  if (error.code === "DUPLICATE_KEY") return "this key is set twice. Keep one";
  if (error.code === "TAB_AS_INDENT") return "YAML cannot be indented with tabs. Use spaces";
  return error.message;
}

interface Field {
  name: string;
  line: number;
  blank: boolean;
  /** A number as it was written. */
  numeral: string | undefined;
}

function fieldsOf(node: unknown, lines: LineCounter, prefix = ""): Field[] {
  if (!isMap(node)) return [];
  return node.items.flatMap(({ key, value }): Field[] => {
    if (!isScalar(key)) return [];
    const name = `${prefix}${key.source ?? key.value}`;
    const blank = value === null || (isScalar(value) && value.value === null && value.source === "");
    const numeral = isScalar(value) && typeof value.value === "number" ? value.source : undefined;
    const { line } = lines.linePos(key.range?.[0] ?? 0);
    return [{ name, line, blank, numeral }, ...fieldsOf(value, lines, `${name}.`)];
  });
}

/** Reads JSON or YAML, whatever the file's name. An empty file changes nothing. */
export async function readConfigFile(fileName: string): Promise<ConfigFile> {
  const text = withoutJsonComments(decodeText(await readBytes(fileName), fileName));
  refusePasteFaults(text, fileName);
  const lineCounter = new LineCounter();
  // With `stringKeys`, a model named 3.10 does not become 3.1.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, stringKeys: true });
  const [problem] = [...document.errors, ...document.warnings];
  if (problem !== undefined) {
    throw new UsageError(`${fileName}, line ${lineCounter.linePos(problem.pos[0]).line}: ${describe(problem)}.`);
  }
  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (error) {
    throw new UsageError(`${fileName}: ${messageOf(error)}.`);
  }
  if (!isJsonObject(value)) {
    const { line } = lineCounter.linePos(document.contents?.range[0] ?? 0);
    throw new UsageError(`${fileName}, line ${line}: expected settings by name, such as "maxRunningTurns: 4".`);
  }
  const fields = fieldsOf(document.contents, lineCounter);
  // YAML reads a forgotten value as null, which would quietly lift a stored limit.
  const blank = fields.find((field) => field.blank);
  if (blank !== undefined) {
    throw new UsageError(
      `${fileName}, line ${blank.line}: ${blank.name} has no value. Give one, or null for its default.`,
    );
  }
  const lines = new Map(fields.map(({ name, line }) => [name, line]));
  const placeOf = (field: string): string | undefined =>
    lines.has(field) ? `${fileName}, line ${lines.get(field)}` : undefined;
  const at = <Result>(field: string, read: () => Result): Result => {
    try {
      return read();
    } catch (error) {
      throw new UsageError(`${placeOf(field) ?? fileName}: ${messageOf(error)}`);
    }
  };
  for (const { name, numeral } of fields) if (numeral) at(name, () => refuseDottedThousands(numeral, name));
  const patch = readPatch(value, [], (written, path) => at(path.join("."), () => readSetting(written, path)));
  return { patch: patch as SettingsPatch, placeOf };
}
