export type { LogEntry } from "@turngate/contracts";
export * from "./client.ts";
export { type OpenOptions, openGate } from "./open.ts";
