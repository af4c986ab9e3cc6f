import type { OperationName, StreamName } from "./operations.ts";

export interface Route {
  method: "GET" | "POST" | "PATCH" | "PUT" | "DELETE";
  /** Each `:field` is taken from the input. The other fields are the query (GET, DELETE) or the body. */
  path: `/${string}`;
  summary: string;
  operatorOnly?: true;
}

const onTurn = (action: string, summary: string): Route => ({
  method: "POST",
  path: `/v1/turns/:id/${action}`,
  summary,
});

/** Replies are the operation's output, except that `submit` answers 201 or 200 with the turn alone. */
export const ROUTES: Record<OperationName, Route> = {
  submit: { method: "POST", path: "/v1/turns", summary: "Submit a turn" },
  submitAll: { method: "POST", path: "/v1/batches", summary: "Submit several turns in order" },
  get: { method: "GET", path: "/v1/turns/:id", summary: "Read a turn" },
  list: { method: "GET", path: "/v1/turns", summary: "List turns" },
  wait: onTurn("wait", "Wait for a turn to start or end, holding its lease"),
  renew: onTurn("renew", "Refresh a turn's lease, and register its process"),
  finish: onTurn("finish", "End a turn as its holder"),
  backoff: onTurn("backoff", "Return a started turn to waiting, to be tried again"),
  cancel: onTurn("cancel", "End a waiting turn, or ask a started one to stop"),
  update: { method: "PATCH", path: "/v1/turns/:id", summary: "Change a waiting turn, in its place" },
  move: onTurn("move", "Reorder a waiting turn within its thread"),
  touch: onTurn("touch", "Show that a started turn is at work"),
  noteRefusal: onTurn("refusal", "Count a 429 or an overload, even one that leads to no cooldown"),
  reportRates: {
    ...onTurn("rates", "Record the rate limits that a reply showed for its account and model"),
    operatorOnly: true,
  },
  hold: onTurn("hold", "Set a waiting turn aside"),
  unhold: onTurn("unhold", "Put a held turn back in line"),
  ready: onTurn("ready", "Let a preparing turn start"),
  suspend: onTurn("suspend", "Lend a started turn's slots while it waits for something else"),
  resume: onTurn("resume", "Close a suspension"),
  acknowledge: onTurn("acknowledge", "Accept a start before doing its work, so that nobody else does"),
  holdThread: { method: "POST", path: "/v1/threads/:threadId/hold", summary: "Hold all that wait on a thread now" },
  unholdThread: { method: "POST", path: "/v1/threads/:threadId/unhold", summary: "Release a thread's held turns" },
  cancelThread: { method: "POST", path: "/v1/threads/:threadId/cancel", summary: "Cancel all of a thread's turns" },
  renewWorker: { method: "POST", path: "/v1/workers/:worker/renew", summary: "Keep a worker's attachment alive" },
  drainWorker: { method: "POST", path: "/v1/workers/:worker/drain", summary: "Start nothing new on an attachment" },
  startNow: { ...onTurn("start-now", "Start a turn past every limit"), operatorOnly: true },
  forceStop: { ...onTurn("force-stop", "Kill a turn's registered process tree"), operatorOnly: true },
  forceStopThread: {
    method: "POST",
    path: "/v1/threads/:threadId/force-stop",
    summary: "Cancel a thread's waiting turns, and kill its started one and its idle sessions",
    operatorOnly: true,
  },
  sessionEvent: {
    method: "POST",
    path: "/v1/sessions/events",
    summary: "Report an event of an agent's session, as the server does for each hook",
    operatorOnly: true,
  },
  owner: { method: "GET", path: "/v1/owner", summary: "Find the started work beneath which a process runs" },
  clean: { method: "POST", path: "/v1/leftovers/clean", summary: "Kill listed leftovers", operatorOnly: true },
  profiles: { method: "GET", path: "/v1/profiles", summary: "List what has been learned of turns and commands" },
  forgetProfile: {
    method: "DELETE",
    path: "/v1/profiles/:name",
    summary: "Forget what has been learned of one profile",
    operatorOnly: true,
  },
  cooldowns: { method: "GET", path: "/v1/cooldowns", summary: "List the cooldowns in force" },
  setCooldown: {
    method: "PUT",
    path: "/v1/cooldowns/:provider",
    summary: "Cool a provider or one of its models down",
    operatorOnly: true,
  },
  clearCooldown: {
    method: "DELETE",
    path: "/v1/cooldowns/:provider",
    summary: "Clear a model's cooldown and debt, or a provider's and all its models'",
    operatorOnly: true,
  },
  reportWindows: {
    method: "POST",
    path: "/v1/windows/:provider",
    summary: "Record the use of an account's subscription windows",
    operatorOnly: true,
  },
  clearPoolDebt: {
    method: "DELETE",
    path: "/v1/pools/:pool/debt",
    summary: "Forgive what a pool has used beyond its allowance",
    operatorOnly: true,
  },
  status: { method: "GET", path: "/v1/status", summary: "Read counts, hosts, sessions and quotas" },
  report: { method: "GET", path: "/v1/report", summary: "Read what history says about the limits" },
  timeline: { method: "GET", path: "/v1/timeline", summary: "Read what ran and waited in the last hour" },
  timelineDetail: {
    method: "GET",
    path: "/v1/timeline/detail",
    summary: "Read each turn and command of a period, with memory by owner",
  },
  settings: { method: "GET", path: "/v1/settings", summary: "Read the settings" },
  previewSettings: {
    method: "POST",
    path: "/v1/settings/preview",
    summary: "Count the history that a patch would delete, and change nothing",
    operatorOnly: true,
  },
  updateSettings: {
    method: "PATCH",
    path: "/v1/settings",
    summary: "Change settings by JSON merge patch",
    operatorOnly: true,
  },
};

/** Replies are server-sent events: `event:` is the item's `type`, and `data:` the whole item as JSON. */
export const STREAM_ROUTES: Record<StreamName, Route> = {
  events: { method: "GET", path: "/v1/events", summary: "Follow changes: a snapshot, then events" },
  attach: { method: "POST", path: "/v1/workers/:worker/attach", summary: "Attach a worker, and receive its starts" },
};
