export * from "./client.ts";
export { type OpenOptions, openGate } from "./open.ts";
