// The public API as the built package shows it, without prose, so that only a change of the API changes the report.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "@typescript/typescript6";
import { transformSync } from "esbuild";
import { dist, LIBRARY_ENTRIES, root } from "../layout.mjs";
import { askHelp, askServer } from "./served.mjs";
import { shapeOf } from "./shapes.mjs";

export const reportFolder = join(root, "tooling/api/report");

const page = (title, text, language = "text") =>
  `# ${title}\n\nWritten by \`npm run api\`. Do not edit.\n\n\`\`\`${language}\n${text.trim()}\n\`\`\`\n`;

function statementsOf(entry) {
  const text = readFileSync(join(dist, `${entry}.d.ts`), "utf8");
  const file = ts.createSourceFile("entry.d.ts", text, ts.ScriptTarget.Latest);
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  return file.statements.map((statement) =>
    printer
      .printNode(ts.EmitHint.Unspecified, statement, file)
      .replace(
        /^(export (?:type )?\{) (.+) \};$/,
        (_, start, names) => `${start}\n    ${names.replaceAll(", ", ",\n    ")},\n};`,
      ),
  );
}

/** Each statement stands once, under the names of all the entries that have it. */
function publicTypes() {
  const entries = Object.keys(LIBRARY_ENTRIES).map((entry) => ({
    name: entry === "index" ? "turngate" : `turngate/${entry}`,
    statements: statementsOf(entry),
  }));
  const sections = new Map();
  for (const statement of new Set(entries.flatMap(({ statements }) => statements))) {
    const names = entries.filter(({ statements }) => statements.includes(statement)).map(({ name }) => name);
    const heading = `// ${names.join(", ")}`;
    sections.set(heading, `${sections.get(heading) ?? heading}\n${statement}`);
  }
  return [...sections.values()].join("\n\n");
}

function routeOf(method, path, { description, parameters = [], requestBody, responses }) {
  const contents = (label, { content = {} }) =>
    Object.entries(content).map(([type, { schema }]) => `  ${label} ${type}: ${shapeOf(schema, "  ")}`);
  return [
    `${method.toUpperCase()} ${path}${description?.includes("operator's token") ? " (operator)" : ""}`,
    ...parameters.map((field) => `  ${field.in} ${field.name}${field.required ? "" : "?"}: ${shapeOf(field.schema)}`),
    ...contents("body", requestBody ?? {}),
    ...Object.entries(responses).flatMap(([status, reply]) => contents(status, reply)),
  ].join("\n");
}

function routesOf({ paths, components: { schemas } }) {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => routeOf(method, path, operation)),
  );
  const named = Object.keys(schemas).sort();
  return [...routes, ...named.map((name) => `${name} = ${shapeOf(schemas[name])}`)].join("\n\n");
}

async function errorCodes() {
  const source = readFileSync(join(root, "packages/contracts/src/errors.ts"), "utf8");
  const { code } = transformSync(source, { loader: "ts" });
  const { ERROR_STATUS } = await import(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`);
  return Object.entries(ERROR_STATUS).map(([name, status]) => `${status} ${name}`);
}

function defaultsOf(value, path) {
  const fields = typeof value === "object" && value !== null ? Object.keys(value).sort() : [];
  if (fields.length === 0) return [`${path.join(".")} = ${JSON.stringify(value)}`];
  return fields.flatMap((key) => defaultsOf(value[key], [...path, key]));
}

const usageOf = (commands) =>
  commands.map(({ forms, flags }) => [...forms, ...flags.map(({ flag }) => `  ${flag}`)].join("\n")).join("\n\n");

/** The text of each file of the report, by name. */
export async function makeReport() {
  const [{ openApi, settings, tools }, commands] = await Promise.all([askServer(), askHelp()]);
  const toolOf = ({ name, annotations = {}, inputSchema }) =>
    `${name} ${JSON.stringify(annotations, Object.keys(annotations).sort())}: ${shapeOf(inputSchema)}`;
  return {
    "types.md": page("Types, under the entries that have them", publicTypes(), "ts"),
    "routes.md": page("HTTP routes", routesOf(openApi)),
    "errors.md": page("Error codes, each with its HTTP status", (await errorCodes()).join("\n")),
    "settings.md": page("Default settings (routes.md has their types)", defaultsOf(settings, []).join("\n")),
    "mcp.md": page("MCP tools", tools.map(toolOf).join("\n\n")),
    "commands.md": page("Commands and flags", usageOf(commands)),
  };
}
