// The manual's tables of commands, routes and settings. Each stands between `<!-- NAME -->` and `<!-- end of NAME -->`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "@typescript/typescript6";
import { askHelp, askServer } from "../api/served.mjs";
import { root } from "../layout.mjs";

const code = (text) => `\`${text}\``;
const row = (cells) => `|${cells.map((cell) => cell.replaceAll("|", "\\|")).join("|")}|`;
const table = (head, rows) => [head, head.map(() => "-"), ...rows].map(row).join("\n");

/** The page describes these once, for all commands. */
const COMMON_FLAGS = /^(-h|--data-dir|--json)\b/;

function commandsOf(commands) {
  const described = new Set();
  const blocks = commands.map(({ summary, forms, flags }) => {
    const [rows, repeated] = [[], []];
    for (const { flag, meaning } of flags) {
      const isRepeated = COMMON_FLAGS.test(flag) || described.has(flag + meaning);
      if (!isRepeated) rows.push(`- ${code(flag)}: ${meaning.replaceAll("*", "\\*")}`);
      else if (!/^(-h|--data-dir)/.test(flag) && !forms.join().includes(flag)) repeated.push(code(flag.split(" ")[0]));
      described.add(flag + meaning);
    }
    const usage = forms.map((form) => form.replace(/^turngate | \[OPTIONS\]| \[--data-dir DIR\]/g, ""));
    const others = repeated.length === 0 ? "" : ` Takes ${repeated.join(", ")}.`;
    return [`**${usage.map(code).join(", ")}**: ${summary}.${others}`, ...rows].join("\n");
  });
  return blocks.join("\n\n");
}

function routesOf({ paths }) {
  const rows = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId, summary, description, parameters = [], requestBody }]) => {
      const inQuery = parameters.filter((field) => field.in === "query").map(({ name }) => name);
      const inBody = Object.keys(requestBody?.content["application/json"].schema.properties ?? {});
      const input = {
        submit: "[Below](#submit)",
        previewSettings: "[Settings](settings.md)",
        updateSettings: "[Settings](settings.md)",
      }[operationId];
      return [
        code(`${method.toUpperCase()} ${path}`),
        description?.includes("operator's token") ? `${summary} (operator)` : summary,
        input ?? [...inQuery, ...inBody].map(code).join(", "),
      ];
    }),
  );
  return table(["Route", "Does", "Input"], rows);
}

/** Each table of settings: the interfaces whose doc comments give the meanings, and where their fields lie. */
const SETTINGS = {
  general: [["Settings", ""]],
  host: [
    ["HostSettings", ""],
    ["PacingSettings", "pacing"],
    ["MemorySettings", "memory"],
    ["CpuSettings", "cpu"],
  ],
  quota: [["QuotaSettings", "pools.NAME"]],
  provider: [
    ["ModelSettings", "providers.NAME"],
    ["ProviderSettings", "providers.NAME"],
  ],
  tenant: [["TenantSettings", "tenants.NAME"]],
};

/** Durations and safe integers have far larger bounds, which are not worth a reader's time. */
const LARGEST_SHOWN = 1e9;

function rangeOf(schema) {
  const { minimum, maximum } = schema.anyOf?.[0] ?? schema;
  if (minimum === undefined) return "";
  return maximum <= LARGEST_SHOWN ? `${minimum}–${maximum}` : `≥${minimum}`;
}

function settingsOf({ components: { schemas } }, defaults) {
  const file = join(root, "packages/contracts/src/settings.ts");
  const { statements } = ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
  const resolve = (schema) => (schema.$ref ? schemas[schema.$ref.split("/").at(-1)] : schema);
  const fieldOf = (schema, key) =>
    resolve(
      schema.properties?.[key] ?? Object.values(schema.patternProperties ?? {})[0] ?? schema.additionalProperties,
    );
  const nested = Object.values(SETTINGS).flatMap((parts) => parts.map(([, path]) => path));

  const rowsOf = ([type, prefix]) =>
    statements
      .find((statement) => statement.name?.text === type)
      .members.flatMap(({ name, jsDoc }) => {
        const path = prefix === "" ? [name.text] : [...prefix.split("."), name.text];
        if (nested.includes(path.join(".")) || nested.includes(`${name.text}.NAME`)) return [];
        if (!jsDoc) throw new Error(`Give ${type}.${name.text} a doc comment in ${file}: the manual shows it`);
        const value = path.reduce((parent, key) => parent?.[key], defaults);
        const meaning = ts.getTextOfJSDocComment(jsDoc[0].comment).replace(/\s+/g, " ");
        const range = rangeOf(path.reduce(fieldOf, schemas.Settings));
        if (path.includes("NAME")) return [[code(name.text), range, meaning]];
        return [[code(path.join(".")), code(JSON.stringify(value)), range, meaning]];
      });

  const tables = Object.entries(SETTINGS).map(([name, parts]) => {
    const rows = parts.flatMap(rowsOf);
    const head = ["Setting", ...(parts[0][1].includes("NAME") ? [] : ["Default"]), "Range", "Meaning"];
    return [`${name} settings`, table(head, rows)];
  });
  const level = (threshold) => (threshold ? `${threshold.enter}/${threshold.stay}` : "none");
  const thresholds = Object.entries(defaults.pacing)
    .filter(([, signal]) => signal.elevated)
    .map(([name, { elevated, severe }]) => [code(`pacing.${name}`), level(elevated), level(severe)]);
  return { ...Object.fromEntries(tables), thresholds: table(["Signal", "`elevated`", "`severe`"], thresholds) };
}

function filled(name, tables) {
  const path = join(root, "docs/reference", name);
  const kept = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  const fresh = Object.entries(tables).reduce((page, [marker, text]) => {
    const between = new RegExp(`(?<=<!-- ${marker} -->\n).*(?=<!-- end of ${marker} -->)`, "s");
    if (!between.test(page)) throw new Error(`${path} lacks the markers for "${marker}"`);
    return page.replace(between, () => `\n${text}\n\n`);
  }, kept);
  return { path, kept, fresh };
}

/** Each page that has such tables: its text as it is kept, and as the built package would have it. */
export async function makePages() {
  const [{ openApi, settings }, commands] = await Promise.all([askServer(), askHelp()]);
  return [
    filled("cli.md", { commands: commandsOf(commands) }),
    filled("http-api.md", { routes: routesOf(openApi) }),
    filled("settings.md", settingsOf(openApi, settings)),
  ];
}
