// Writes a JSON Schema as a short type with one field a line, so that a change is a small diff.

const UNSAID = new Set(["$schema", "$id", "title", "description", "type", "properties", "required", "items"]);

function objectOf({ properties = {}, required = [], additionalProperties: rest }, indent) {
  const inner = `${indent}  `;
  const fields = Object.entries(properties).map(
    ([name, field]) => `${name}${required.includes(name) ? "" : "?"}: ${shapeOf(field, inner)}`,
  );
  if (typeof rest === "object") fields.push(`[name]: ${shapeOf(rest, inner)}`);
  return fields.length === 0 ? "{}" : `{\n${fields.map((field) => `${inner}${field}\n`).join("")}${indent}}`;
}

export function shapeOf(schema, indent = "") {
  if (schema.$ref) return schema.$ref.split("/").at(-1);
  if (schema.anyOf) return schema.anyOf.map((member) => shapeOf(member, indent)).join(" | ");
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.type === "object") return objectOf(schema, indent);
  const type = schema.type === "array" ? `Array<${shapeOf(schema.items ?? {}, indent)}>` : (schema.type ?? "any");
  const limits = Object.keys(schema)
    .filter((key) => !UNSAID.has(key) && !(key === "maximum" && schema[key] === Number.MAX_SAFE_INTEGER))
    .sort()
    .map((key) => `${key} ${JSON.stringify(schema[key])}`);
  return limits.length === 0 ? type : `${type} (${limits.join(", ")})`;
}
