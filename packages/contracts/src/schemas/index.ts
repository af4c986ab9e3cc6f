export { type CallName, decodeInput, SCHEMAS } from "./calls.ts";
export { invalid, show, unknownField } from "./decoding/refusals.ts";
export { Name } from "./fields.ts";
export { decodeHostReport, decodeOrigin } from "./fleet.ts";
export { applySettingsPatch } from "./patch.ts";
export { Problem } from "./problem.ts";
