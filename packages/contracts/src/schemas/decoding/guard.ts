import { isJsonObject } from "../../settings.ts";
import { literalOf, type Schema } from "../schema.ts";

type Guard = (value: unknown) => boolean;

/** Judges a value as a whole, as is done with a list. It passes over fields that it does not know. */
export function guardOf(schema: Schema): Guard {
  switch (schema.kind) {
    case "value":
      return schema.accepts;
    case "struct": {
      const fields = Object.entries(schema.fields).map(([name, field]) => ({
        name,
        ...field,
        accepts: guardOf(field.schema),
      }));
      return (value) =>
        isJsonObject(value) &&
        fields.every(({ name, isOptional, accepts }) =>
          value[name] === undefined ? isOptional : accepts(value[name]),
        );
    }
    case "record": {
      const [isName, accepts] = [guardOf(schema.key), guardOf(schema.value)];
      return (value) =>
        isJsonObject(value) && Object.entries(value).every(([key, item]) => isName(key) && accepts(item));
    }
    case "list": {
      const { item, maxItems = Infinity } = schema;
      const accepts = guardOf(item);
      // Not `every`, which would pass over the holes of a sparse list.
      return (value) => Array.isArray(value) && value.length <= maxItems && value.findIndex((one) => !accepts(one)) < 0;
    }
    case "tuple": {
      const guards = schema.items.map(guardOf);
      return (value) =>
        Array.isArray(value) && value.length === guards.length && guards.every((accepts, at) => accepts(value[at]));
    }
    case "union": {
      const guards = schema.members.map(guardOf);
      return (value) => guards.some((accepts) => accepts(value));
    }
  }
}

/** Completes the sentence "<field> must be …". */
export function expectedOf(schema: Schema): string {
  switch (schema.kind) {
    case "value":
      return schema.expected;
    case "struct":
      return `{ ${Object.keys(schema.fields)
        .map((name) => `"${name}": …`)
        .join(", ")} }`;
    case "record":
      return "a plain JSON object";
    case "list": {
      const bound = schema.maxItems === undefined ? "" : `at most ${schema.maxItems} `;
      return `a list of ${bound}items, each ${expectedOf(schema.item)}`;
    }
    case "tuple":
      return `a list of ${schema.items.length} items`;
    case "union": {
      const choices = schema.members.map(expectedOf);
      return schema.members.every(literalOf) ? `one of ${choices.join(", ")}` : choices.join(", or ");
    }
  }
}
