import type { Route } from "@turngate/contracts";
import {
  type CallName,
  fieldsOf,
  invalid,
  SCHEMAS,
  type Schema,
  show,
  unknownField,
} from "@turngate/contracts/schemas";
import { readJsonObject } from "./body.ts";
import { type Exchange, hasBody, pathFields } from "./router.ts";

type RawInput = Record<string, unknown>;

function unescapeField(field: string, text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw invalid([field], `must be percent-encoded UTF-8, with "%" as %25; got ${show(text)}`);
  }
}

/** Text that is not of the field's type stays text, for the schema to refuse in its own words. */
function fromText(schema: Schema, text: string): unknown {
  const type = schema.kind === "value" ? schema.json.type : undefined;
  if (type === "boolean" && (text === "true" || text === "false")) return text === "true";
  return (type === "integer" || type === "number") && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

function readQuery(query: string, types: ReadonlyMap<string, Schema>): RawInput {
  const input: RawInput = {};
  for (const pair of query.replaceAll("+", " ").split("&")) {
    if (pair === "") continue;
    const [escaped = "", ...value] = pair.split("=");
    const key = unescapeField("query", escaped);
    const type = types.get(key);
    if (type === undefined) {
      if (types.size > 0) throw unknownField([], key, [...types.keys()]);
      throw invalid([key], "is not a known query field: this route takes no query");
    }
    if (Object.hasOwn(input, key)) throw invalid([key], "is in the query twice: give it once");
    const text = unescapeField(key, value.join("="));
    // Forms and URL templates send the filters that are not in use as empty.
    input[key] = text === "" ? undefined : fromText(type, text);
  }
  return input;
}

/** Gathers a call's input from the path and the query or the body. The service checks the values. */
export function makeInputReader(name: CallName, route: Route): (exchange: Exchange) => Promise<RawInput> {
  const inPath = pathFields(route);
  const inQuery = hasBody(route) ? [] : Object.entries(fieldsOf(SCHEMAS[name].input));
  const queryTypes = new Map(inQuery.map(([field, { schema }]) => [field, schema]));
  for (const field of inPath) queryTypes.delete(field);

  return async ({ request, params, query }) => {
    const queried = query === "" ? {} : readQuery(query, queryTypes);
    const input = hasBody(route) ? await readJsonObject(request) : queried;
    for (const field of inPath) {
      const value = unescapeField(field, params[field] ?? "");
      if (input[field] !== undefined && input[field] !== value) {
        throw invalid([field], "in the body differs from the one in the path: leave it out of the body");
      }
      input[field] = value;
    }
    return input;
  };
}
