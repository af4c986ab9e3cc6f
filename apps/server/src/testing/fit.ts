import { fromJsonSchema } from "@modelcontextprotocol/server";
import { jsonSchemaOf } from "@turngate/contracts/schemas";

const validators = new Map();

/** Gives the value back, or throws. A JSON Schema validator that is not ours judges it, by what OpenAPI says of it. */
export function fit(schema, value) {
  if (!validators.has(schema)) validators.set(schema, fromJsonSchema(jsonSchemaOf(schema))["~standard"]);
  const result = validators.get(schema).validate(value);
  if (!("value" in result)) throw new Error(`${JSON.stringify(result.issues)} in ${JSON.stringify(value)}`);
  return value;
}
