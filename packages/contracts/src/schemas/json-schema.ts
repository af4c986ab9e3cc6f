import { literalOf, type Schema, type Struct } from "./schema.ts";

export type JsonSchema = Record<string, unknown>;

/** With `components`, each named part is put there and referred to, as OpenAPI has it. Otherwise it is written out. */
export function jsonSchemaOf(schema: Schema, components?: Record<string, JsonSchema>): JsonSchema {
  const describe = (part: Schema): JsonSchema => jsonSchemaOf(part, components);
  if (components === undefined || !("name" in schema) || schema.name === undefined) return writeOut(schema, describe);
  components[schema.name] ??= writeOut(schema, describe);
  return { $ref: `#/components/schemas/${schema.name}` };
}

function writeOut(schema: Schema, describe: (part: Schema) => JsonSchema): JsonSchema {
  switch (schema.kind) {
    case "value": {
      const hasRule = schema.literal === undefined && Object.keys(schema.json).join() !== "type";
      return { ...schema.json, ...(hasRule && { description: schema.expected }) };
    }
    case "struct":
      return objectOf(schema, describe);
    case "record":
      return { type: "object", propertyNames: describe(schema.key), additionalProperties: describe(schema.value) };
    case "list":
      return { type: "array", items: describe(schema.item), ...(schema.maxItems && { maxItems: schema.maxItems }) };
    case "tuple": {
      const { length } = schema.items;
      return { type: "array", prefixItems: schema.items.map(describe), minItems: length, maxItems: length };
    }
    case "union": {
      const texts = schema.members.flatMap((member) => literalOf(member) ?? []);
      if (texts.length === schema.members.length) return { type: "string", enum: texts };
      const others = schema.members.filter((member) => literalOf(member) === undefined);
      if (texts.length <= 1) return { anyOf: schema.members.map(describe) };
      return { anyOf: [{ type: "string", enum: texts }, ...others.map(describe)] };
    }
  }
}

function objectOf({ fields }: Struct, describe: (part: Schema) => JsonSchema): JsonSchema {
  const entries = Object.entries(fields);
  return {
    type: "object",
    required: entries.filter(([, { isOptional }]) => !isOptional).map(([name]) => name),
    properties: Object.fromEntries(entries.map(([name, field]) => [name, describe(field.schema)])),
    additionalProperties: false,
  };
}
