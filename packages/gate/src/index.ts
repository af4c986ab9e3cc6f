export type * from "./batch-types.ts";
export { createLocator, defaultDataDir } from "./discovery.ts";
export { createGate } from "./gate.ts";
export { createHttpTransport } from "./http-transport.ts";
export { checkOptions } from "./options.ts";
export { connectGate, createRemoteGate } from "./remote.ts";
export { isRetryOf } from "./retry.ts";
export type * from "./types.ts";
