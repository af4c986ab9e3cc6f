import { BOUNDS } from "../../bounds.ts";
import { nothing, type Schema, type Struct } from "../schema.ts";
import { expectedOf, guardOf } from "./guard.ts";
import { isPlainObject } from "./json.ts";
import { invalid, type Path, show, unknownField } from "./refusals.ts";

// Objects are walked field by field, so that a refusal is one line that names one field and what it must be.

/** One path serves the whole walk. It leads to the value at hand, and is read only for a refusal. */
type Decode = (value: unknown, path: Path[number][]) => unknown;

interface DecoderOptions {
  /** Whether `null` for this optional field of the outermost object means that it was left out. */
  nullIsAbsent?: (field: string) => boolean;
}

/** The decoder returns a copy without absent fields, or throws `TurngateError`. */
export function decoderOf<Type>(schema: Schema, options: DecoderOptions = {}): (value: unknown, path?: Path) => Type {
  const decode = compile(schema, options);
  return (value, path = []) => decode(value, [...path]) as Type;
}

function compile(schema: Schema, options: DecoderOptions = {}): Decode {
  if (schema.kind === "struct") return compileStruct(schema, options);
  if (schema.kind === "record") return compileRecord(schema.key, schema.value);
  return schema.kind === "union" ? compileUnion(schema.members) : compileWhole(schema);
}

function compileWhole(schema: Schema): Decode {
  const accepts = guardOf(schema);
  const isSecret = schema.kind === "value" && schema.isSecret;
  return (value, path) => {
    if (accepts(value)) return value;
    throw invalid(path, `must be ${expectedOf(schema)}${isSecret ? "" : `; got ${show(value)}`}`);
  };
}

function compileUnion(members: readonly Schema[]): Decode {
  if (members.includes(nothing)) {
    const decode = compileUnion(members.filter((member) => member !== nothing));
    return (value, path) => (value === null ? null : decode(value, path));
  }
  if (members.length === 1) return compile(members[0] as Schema);
  const decodeWhole = compileWhole({ kind: "union", members });
  const [struct, another] = members.filter(({ kind }) => kind === "struct");
  if (struct === undefined || another !== undefined) return decodeWhole;
  const decodeStruct = compile(struct);
  return (value, path) => (isPlainObject(value) ? decodeStruct : decodeWhole)(value, path);
}

function asObject(value: unknown, path: Path): Record<string, unknown> {
  if (isPlainObject(value)) return value;
  throw invalid(path, `must be a plain JSON object; got ${show(value)}`);
}

function compileStruct(struct: Struct, { nullIsAbsent }: DecoderOptions): Decode {
  const entries = Object.entries(struct.fields);
  const fields = new Map(entries.map(([name, { schema }]) => [name, compile(schema)]));
  const required = entries.filter(([, { isOptional }]) => !isOptional).map(([name]) => name);
  return (value, path) => {
    const given = asObject(value, path);
    const decoded: Record<string, unknown> = {};
    for (const key of Object.keys(given)) {
      const item = given[key];
      if (item === undefined) continue;
      const decode = fields.get(key);
      if (decode === undefined) throw unknownField(path, key, [...fields.keys()]);
      if (item === null && nullIsAbsent?.(key)) continue;
      path.push(key);
      decoded[key] = decode(item, path);
      path.pop();
    }
    for (const key of required) {
      if (decoded[key] === undefined) throw invalid([...path, key], "is missing: give it a value");
    }
    return decoded;
  };
}

function compileRecord(names: Schema, values: Schema): Decode {
  const isName = guardOf(names);
  const expected = expectedOf(names);
  const decode = compile(values);
  return (value, path) => {
    const given = Object.entries(asObject(value, path)).filter(([, item]) => item !== undefined);
    // Twice the bound, since one patch may remove every entry and add as many.
    const kept = given.filter(([, item]) => item !== null).length;
    if (kept > BOUNDS.namedSettings || given.length > 2 * BOUNDS.namedSettings) {
      throw invalid(path, `may have at most ${BOUNDS.namedSettings} entries: remove some`);
    }
    return Object.fromEntries(
      given.map(([key, item]) => {
        if (key === "__proto__") throw invalid([...path, key], "is a reserved name: choose another");
        if (!isName(key)) throw invalid(path, `has the name ${show(key)}, but a name must be ${expected}`);
        return [key, decode(item, [...path, key])];
      }),
    );
  };
}
