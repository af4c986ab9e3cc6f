// What both services export alike.
export type { BatchResult, FetchOptions, RetryOptions } from "../client.ts";
export { isQueued, TurngateError } from "../client.ts";
export type { BatchOptions } from "./batch.ts";
export type { TurngateService } from "./service.ts";
export type { DelegateOptions, RequestOptions, RunningRequest, RunningTurn, RunOptions, ToolOptions } from "./turn.ts";
export type { Survivor, Worker, WorkOptions } from "./worker.ts";
