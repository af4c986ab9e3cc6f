import type { Input, OperationName, StreamName } from "../protocol/operations.ts";
import { decoderOf } from "./decoding/decoder.ts";
import { Operations, Streams } from "./generated.ts";
import { checkPatchIsJson } from "./patch.ts";
import { fieldOf, fieldsOf, merge, type Schema } from "./schema.ts";
import { checkPayload, refineTurnSpec } from "./turn-spec.ts";

export type CallName = OperationName | StreamName;

/** The schemas of every operation and stream. */
export const SCHEMAS = Object.fromEntries(
  Object.entries(fieldsOf(merge(Operations, Streams))).map(([name, { schema }]) => [
    name,
    { input: fieldOf(schema, "input"), output: fieldOf(schema, "output") },
  ]),
) as Readonly<Record<CallName, { input: Schema; output: Schema }>>;

const decodeTurnSpec = decoderOf<Input<"submit">>(SCHEMAS.submit.input, {
  nullIsAbsent: (field) => field !== "payload",
});
const decodeUpdate = decoderOf<Input<"update">>(SCHEMAS.update.input);
const decodeSubmitAll = decoderOf<Input<"submitAll">>(SCHEMAS.submitAll.input);

/** At first, those of the inputs whose schemas do not say it all. The others are added on their first use. */
const decoders: { [Key in CallName]?: (input: unknown) => Input<Key> } = {
  submit: (input) => {
    const spec = decodeTurnSpec(input);
    refineTurnSpec(spec);
    return spec;
  },
  submitAll: (input) => {
    const body = decodeSubmitAll(input);
    for (const spec of body.turns) refineTurnSpec(spec);
    return body;
  },
  update: (input) => {
    const body = decodeUpdate(input);
    checkPayload(body.payload);
    return body;
  },
  previewSettings: checkPatchIsJson,
  updateSettings: checkPatchIsJson,
};

/**
 * Checks a call's input and returns it without its absent fields. Throws `TurngateError`, naming the field.
 * A payload and a settings patch are not copied.
 */
export function decodeInput<Key extends CallName>(name: Key, input: unknown): Input<Key> {
  const decode = (decoders[name] ??= decoderOf<never>(SCHEMAS[name].input));
  return decode(input === undefined ? {} : input);
}
