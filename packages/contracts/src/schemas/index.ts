export { type CallName, decodeInput, SCHEMAS } from "./calls.ts";
export { decoderOf } from "./decoding/decoder.ts";
export { invalid, show, unknownField } from "./decoding/refusals.ts";
export { decodeHostReport, decodeOrigin } from "./fleet.ts";
export { AgentCheckup, Problem } from "./generated.ts";
export { type JsonSchema, jsonSchemaOf } from "./json-schema.ts";
export { applySettingsPatch } from "./patch.ts";
export { fieldOf, fieldsOf, type Schema, struct } from "./schema.ts";
export { Integer, Name } from "./values.ts";
