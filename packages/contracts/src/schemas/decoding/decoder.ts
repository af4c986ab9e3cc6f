import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import * as AST from "effect/SchemaAST";
import { BOUNDS } from "../../bounds.ts";
import { isPlainObject } from "./json.ts";
import { invalid, type Path, show, unknownField } from "./refusals.ts";

// Schema judges single values. Objects are walked here, because Schema's decoder reports a tree of issues, where a
// refusal is one line that names one field and its mend.

type Decode = (value: unknown, path: Path) => unknown;

interface DecoderOptions {
  /** Whether `null` for this optional field of the outermost object means that it was left out. */
  nullIsAbsent?: (field: string) => boolean;
}

/** The decoder returns a copy without absent fields, or throws `TurngateError`. */
export function decoderOf<Type>(
  schema: Schema.Schema<Type>,
  options: DecoderOptions = {},
): (value: unknown, path?: Path) => Type {
  const decode = compile(schema.ast, options);
  return (value, path = []) => decode(value, path) as Type;
}

function compile(ast: AST.AST, options: DecoderOptions = {}): Decode {
  if (AST.isTypeLiteral(ast)) {
    const [entries] = ast.indexSignatures;
    return entries === undefined ? compileStruct(ast, options) : compileRecord(entries);
  }
  if (AST.isUnion(ast)) {
    const [only, ...others] = ast.types.filter((type) => !(AST.isLiteral(type) && type.literal === null));
    if (only !== undefined && others.length === 0) {
      const decode = compile(only);
      return (value, path) => (value === null ? null : decode(value, path));
    }
    const [struct] = others;
    if (only !== undefined && !AST.isTypeLiteral(only) && others.length === 1 && struct && AST.isTypeLiteral(struct)) {
      return compileValueOrStruct(ast, only, struct);
    }
  }
  const accepts = guardOf(ast);
  const expected = Option.getOrElse(AST.getDescriptionAnnotation(ast), () => String(ast));
  const secret = ast.annotations.secret === true;
  return (value, path) => {
    if (accepts(value)) return value;
    throw invalid(path, secret ? `must be ${expected}` : `must be ${expected}; got ${show(value)}`);
  };
}

/** Most fields are a filter on a string or a number, which needs none of Schema's parser. */
function guardOf(ast: AST.AST): (value: unknown) => boolean {
  if (AST.isStringKeyword(ast)) return (value) => typeof value === "string";
  if (AST.isNumberKeyword(ast)) return (value) => typeof value === "number";
  if (!AST.isRefinement(ast)) return Schema.is(Schema.make(ast));
  const accepts = guardOf(ast.from);
  return (value) => accepts(value) && Option.isNone(ast.filter(value, {}, ast));
}

/** An object is judged field by field, so that the fault is named. */
function compileValueOrStruct(union: AST.AST, single: AST.AST, struct: AST.TypeLiteral): Decode {
  const accepts = guardOf(union);
  const decodeStruct = compileStruct(struct, {});
  const expected = Option.getOrElse(AST.getDescriptionAnnotation(single), () => String(single));
  const shape = struct.propertySignatures.map(({ name }) => `"${String(name)}": …`).join(", ");
  return (value, path) => {
    if (isPlainObject(value)) return decodeStruct(value, path);
    if (accepts(value)) return value;
    throw invalid(path, `must be ${expected}, or { ${shape} }; got ${show(value)}`);
  };
}

function asObject(value: unknown, path: Path): Record<string, unknown> {
  if (isPlainObject(value)) return value;
  throw invalid(path, `must be a plain JSON object; got ${show(value)}`);
}

function compileStruct(ast: AST.TypeLiteral, { nullIsAbsent }: DecoderOptions): Decode {
  const fields = new Map(ast.propertySignatures.map(({ name, type }) => [String(name), compile(type)]));
  const required = ast.propertySignatures.filter((field) => !field.isOptional).map((field) => String(field.name));
  return (value, path) => {
    const given = asObject(value, path);
    const decoded: Record<string, unknown> = {};
    for (const key of Object.keys(given)) {
      const item = given[key];
      if (item === undefined) continue;
      const decode = fields.get(key);
      if (decode === undefined) throw unknownField(path, key, [...fields.keys()]);
      if (item !== null || !nullIsAbsent?.(key)) decoded[key] = decode(item, [...path, key]);
    }
    for (const key of required) {
      if (decoded[key] === undefined) throw invalid([...path, key], "is missing: give it a value");
    }
    return decoded;
  };
}

function compileRecord(entries: AST.IndexSignature): Decode {
  const isName = guardOf(entries.parameter);
  const expected = Option.getOrElse(AST.getDescriptionAnnotation(entries.parameter), () => "text");
  const decode = compile(entries.type);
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
