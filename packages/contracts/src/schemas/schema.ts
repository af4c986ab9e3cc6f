// A type, as data. generated.ts makes one of each type of the contracts, with a function here for each construct.

/** Text, a number, a flag, or one literal. */
export interface Value {
  kind: "value";
  /** Completes the sentence "<field> must be …" in an error. */
  expected: string;
  accepts: (value: unknown) => boolean;
  /** Its JSON Schema. */
  json: { type?: string; [keyword: string]: unknown };
  literal?: string;
  /** A refusal does not repeat it. */
  isSecret?: true;
}

export interface Field {
  schema: Schema;
  isOptional: boolean;
}

export interface Struct {
  kind: "struct";
  fields: Readonly<Record<string, Field>>;
  name?: string;
}

export type Schema =
  | Value
  | Struct
  | { kind: "record"; key: Schema; value: Schema }
  | { kind: "list"; item: Schema; maxItems?: number }
  | { kind: "tuple"; items: readonly Schema[] }
  | { kind: "union"; members: readonly Schema[]; name?: string };

function typed(type: string, expected: string, accepts: Value["accepts"]): Value {
  return { kind: "value", expected, accepts, json: { type } };
}

export const string = typed("string", "text", (value) => typeof value === "string");
export const number = typed("number", "a number", Number.isFinite);
export const boolean = typed("boolean", "true or false", (value) => typeof value === "boolean");
export const nothing = typed("null", "null", (value) => value === null);

export function literal(text: string): Value {
  const json = { type: "string", enum: [text] };
  return { kind: "value", expected: `"${text}"`, accepts: (value) => value === text, json, literal: text };
}

const membersOf = (schema: Schema): readonly Schema[] => (schema.kind === "union" ? schema.members : [schema]);

export const literalOf = (schema: Schema): string | undefined => (schema.kind === "value" ? schema.literal : undefined);

/** A literal that a wider member accepts is left out. */
export function union(...parts: Schema[]): Schema {
  const all = parts.flatMap(membersOf);
  const wider = all.filter((each): each is Value => each.kind === "value" && each.literal === undefined);
  const isCovered = (text: string | undefined): boolean => text !== undefined && wider.some((one) => one.accepts(text));
  const members = all.filter((each) => !isCovered(literalOf(each)));
  return members.length === 1 ? (members[0] as Schema) : { kind: "union", members };
}

export const oneOf = (texts: readonly string[]): Schema => union(...texts.map(literal));
export const list = (item: Schema): Schema => ({ kind: "list", item });
export const tuple = (...items: Schema[]): Schema => ({ kind: "tuple", items });
export const optional = (schema: Schema): Field => ({ schema, isOptional: true });

function mapValues<From, To>(
  entries: Readonly<Record<string, From>>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  const changed: Record<string, To> = {};
  for (const key in entries) changed[key] = change(entries[key] as From, key);
  return changed;
}

export function struct(fields: Record<string, Schema | Field>): Struct {
  return {
    kind: "struct",
    fields: mapValues(fields, (one) => ("kind" in one ? { schema: one, isOptional: false } : one)),
  };
}

export function fieldsOf(schema: Schema): Struct["fields"] {
  if (schema.kind !== "struct") throw new Error(`A ${schema.kind} has no fields`);
  return schema.fields;
}

/** The schema of one field. */
export function fieldOf(schema: Schema, name: string): Schema {
  const field = fieldsOf(schema)[name];
  if (field === undefined) throw new Error(`There is no field ${name}`);
  return field.schema;
}

export function merge(...parts: Schema[]): Struct {
  return { kind: "struct", fields: Object.assign({}, ...parts.map(fieldsOf)) };
}

/** OpenAPI lists an object, or a choice of objects, once under its name. */
export function named(name: string, schema: Schema): Schema {
  if (schema.kind === "struct") return { ...schema, name };
  return schema.kind === "union" && schema.members.every(({ kind }) => kind === "struct")
    ? { ...schema, name }
    : schema;
}

const keysOf = (keys: Schema): string[] => membersOf(keys).flatMap((key) => literalOf(key) ?? []);

export function mapped(keys: Schema, fieldAt: (key: Schema) => Schema | Field): Struct {
  return struct(Object.fromEntries(keysOf(keys).map((key) => [key, fieldAt(literal(key))])));
}

export const indexed = (schema: Schema, key: Schema): Schema =>
  union(...keysOf(key).map((name) => fieldOf(schema, name)));

export function record(key: Schema, value: Schema): Schema {
  return key.kind === "union" || literalOf(key) ? mapped(key, () => value) : { kind: "record", key, value };
}

function filterFields(schema: Schema, keeps: (name: string) => boolean): Struct {
  return struct(Object.fromEntries(Object.entries(fieldsOf(schema)).filter(([name]) => keeps(name))));
}

export const pick = (schema: Schema, keys: Schema): Struct =>
  filterFields(schema, (name) => keysOf(keys).includes(name));
export const omit = (schema: Schema, keys: Schema): Struct =>
  filterFields(schema, (name) => !keysOf(keys).includes(name));
export const partial = (schema: Schema): Struct => struct(mapValues(fieldsOf(schema), (one) => optional(one.schema)));

/** The same shape with every field optional, at any depth, and with `change` applied to each. */
function loosen(schema: Schema, change: (member: Schema, name?: string, isOptional?: boolean) => Schema): Schema {
  const member: typeof change = (inner, ...field) => change(loosen(inner, change), ...field);
  if (schema.kind === "union") return union(...schema.members.map((each) => loosen(each, change)));
  if (schema.kind === "record") return { ...schema, value: member(schema.value) };
  if (schema.kind !== "struct") return schema;
  return struct(mapValues(schema.fields, (one, name) => optional(member(one.schema, name, one.isOptional))));
}

export const deepPartial = (schema: Schema): Schema => loosen(schema, (member) => member);

/** Each field takes `null`. Each of the `lifted` fields that can be left unset also takes "none". */
export function patch(schema: Schema, lifted: Schema): Schema {
  return loosen(schema, (member, name = "", isOptional = false) => {
    const members = membersOf(member);
    const isNullable = members.includes(nothing);
    const lifts =
      keysOf(lifted).includes(name) && (isOptional || isNullable) && !members.map(literalOf).includes("none");
    return union(member, ...(isNullable ? [] : [nothing]), ...(lifts ? [literal("none")] : []));
  });
}
