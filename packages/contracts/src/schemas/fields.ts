import * as Schema from "effect/Schema";
import { BOUNDS } from "../bounds.ts";

// The `description` of each value here completes the sentence "<field> must be …" in an error.

type Optional<Value> = Schema.optionalWith<Schema.Schema<Value>, { exact: true }>;

/** One schema for each key of the type, optional ones too, so that neither can gain a field alone. */
export type Fields<Type> = {
  readonly [Key in keyof Required<Type>]: undefined extends Type[Key]
    ? Optional<Required<Type>[Key]>
    : Schema.Schema<Type[Key]>;
};

/** An `identifier` names the object in the OpenAPI document. */
export function object<Type>(fields: Fields<Type>, identifier?: string): Schema.Schema<Type> {
  const struct = Schema.Struct(fields as Schema.Struct.Fields);
  return Schema.make((identifier === undefined ? struct : struct.annotations({ identifier })).ast);
}

export function optional<Value>(schema: Schema.Schema<Value>): Optional<Value> {
  return Schema.optionalWith(schema, { exact: true });
}

export function integer(minimum: number, maximum: number = Number.MAX_SAFE_INTEGER): Schema.Schema<number> {
  return Schema.Number.pipe(
    Schema.filter((value) => Number.isInteger(value) && value >= minimum && value <= maximum, {
      description: `a whole number from ${minimum} to ${maximum}`,
      jsonSchema: { type: "integer", minimum, maximum },
    }),
  );
}

export function number(minimum: number, maximum: number): Schema.Schema<number> {
  return Schema.Number.pipe(
    Schema.between(minimum, maximum, { description: `a number from ${minimum} to ${maximum}` }),
  );
}

export function oneOf<const Value extends string>(...values: readonly Value[]): Schema.Schema<Value> {
  const description = `one of ${values.map((value) => `"${value}"`).join(", ")}`;
  return Schema.make(Schema.Literal(...values).annotations({ description }).ast);
}

export const Flag: Schema.Schema<boolean> = Schema.Boolean.annotations({ description: "true or false" });

export function list<Item>(item: Schema.Schema<Item>, most: number): Schema.Schema<Item[]> {
  const description = `a list of at most ${most} items`;
  return Schema.mutable(Schema.Array(item)).pipe(Schema.maxItems(most, { description }));
}

export const Count = integer(0);
export const Pid = integer(1, 2 ** 31 - 1);
export const Figure = Schema.NullOr(Schema.Number);
export const Duration = integer(0, BOUNDS.durationMs);

const NAME = new RegExp(`^[^\\p{Cc}\\p{Cs}]{1,${BOUNDS.nameLength}}$`, "u");

/** An id or a name. It can be a segment of a URL's path, where "." and ".." would be resolved away. */
export const Name: Schema.Schema<string> = Schema.String.pipe(
  Schema.filter((value) => NAME.test(value) && value !== "." && value !== "..", {
    description: `well-formed text of 1 to ${BOUNDS.nameLength} characters, without control characters, other than "." or ".."`,
    jsonSchema: { minLength: 1, maxLength: BOUNDS.nameLength },
  }),
);

export function text(maxLength: number): Schema.Schema<string> {
  const pattern = new RegExp(`^.{0,${maxLength}}$`, "su");
  return Schema.String.pipe(
    Schema.filter((value) => pattern.test(value), {
      description: `text of at most ${maxLength} characters`,
      jsonSchema: { maxLength },
    }),
  );
}

export const Label = text(BOUNDS.labelLength);
export const Message = text(BOUNDS.messageLength);
