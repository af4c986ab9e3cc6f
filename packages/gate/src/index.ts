export { defaultDataDir } from "./discovery.ts";
export { createGate } from "./gate.ts";
export { checkOptions } from "./options.ts";
export { connectGate, createRemoteGate } from "./remote.ts";
export type * from "./types.ts";
