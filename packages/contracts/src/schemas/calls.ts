import * as Schema from "effect/Schema";
import { BOUNDS } from "../bounds.ts";
import type { Input, OperationName, Output, StreamName } from "../protocol/operations.ts";
import { TURN_STATES } from "../turn.ts";
import { AccountStatus, ReportedRate, WindowsBody } from "./accounts.ts";
import { decoderOf } from "./decoding/decoder.ts";
import { Duration, Flag, integer, Label, Message, Name, object, oneOf, optional, Pid } from "./fields.ts";
import { checkPatchIsJson } from "./patch.ts";
import { Report } from "./report.ts";
import { Owner, Profile, SessionEvent } from "./sessions.ts";
import { Settings, SettingsPatch } from "./settings.ts";
import { Cooldowns, GateEvent, Status, TurnPage } from "./status.ts";
import { Timeline } from "./timeline.ts";
import {
  checkPayload,
  Kind,
  Lease,
  Outcome,
  Payload,
  Priority,
  Reason,
  refineTurnSpec,
  State,
  Turn,
  TurnSpec,
  Usage,
} from "./turn.ts";
import { AttachBody, WorkerEvent } from "./workers.ts";

export type CallName = OperationName | StreamName;

interface Call<Key extends CallName> {
  input: Schema.Schema<Input<Key>>;
  output: Schema.Schema<Output<Key>>;
  /** For an input whose schema does not say it all. */
  decode?: (input: unknown) => Input<Key>;
}

const decodeTurnSpec = decoderOf(TurnSpec, { nullIsAbsent: (field) => field !== "payload" });
const precondition = { ifState: optional(State), ifAttempt: optional(integer(0)) };
const Update = object<Input<"update">>({
  id: Name,
  ...precondition,
  label: optional(Schema.NullOr(Label)),
  payload: optional(Payload),
  priority: optional(Priority),
  provider: optional(Schema.NullOr(Name)),
  model: optional(Schema.NullOr(Name)),
});
const decodeUpdate = decoderOf(Update);
const attempt = optional(integer(0));
const onTurn = { input: object<Input<"get">>({ id: Name }), output: Turn };
const onSeenTurn = { input: object<Input<"startNow">>({ id: Name, ...precondition }), output: Turn };
const onThread = {
  input: object<Input<"holdThread">>({ threadId: Name }),
  output: object<Output<"holdThread">>({ threadId: Name, changed: integer(0) }),
};
const onSession = {
  input: object<Input<"renewWorker">>({ worker: Name, session: Name }),
  output: object<Output<"renewWorker">>({}),
};
const Nothing = object<Input<"settings">>({});
const Pids = Schema.Array(Pid).pipe(Schema.maxItems(BOUNDS.pageSize));

/** The schemas of every operation and stream. */
export const SCHEMAS: { readonly [Key in CallName]: Call<Key> } = {
  submit: {
    input: TurnSpec,
    output: object<Output<"submit">>({ turn: Turn, created: Flag }),
    decode: (input) => {
      const spec = decodeTurnSpec(input);
      refineTurnSpec(spec);
      return spec;
    },
  },
  get: onTurn,
  list: {
    input: object<Input<"list">>({
      state: optional(oneOf(...TURN_STATES, "live")),
      threadId: optional(Name),
      worker: optional(Name),
      parentId: optional(Name),
      callerId: optional(Name),
      provider: optional(Name),
      tenant: optional(Name),
      kind: optional(Kind),
      priority: optional(Priority),
      outcome: optional(Outcome),
      search: optional(Label),
      order: optional(oneOf("oldest", "newest")),
      after: optional(Name),
      limit: optional(integer(1, BOUNDS.pageSize)),
    }),
    output: TurnPage,
  },
  wait: {
    input: object<Input<"wait">>({
      id: Name,
      timeoutMs: optional(integer(0, BOUNDS.waitCallMs)),
      knownReason: optional(Reason),
      until: optional(oneOf("start", "stop", "end")),
    }),
    output: Turn,
  },
  renew: {
    input: object<Input<"renew">>({ id: Name, attempt, pid: optional(Pid) }),
    output: Turn,
  },
  finish: {
    input: object<Input<"finish">>({
      id: Name,
      attempt,
      outcome: optional(oneOf("completed", "failed", "cancelled")),
      session: optional(Name),
      usage: optional(Usage),
      message: optional(Message),
      code: optional(Name),
    }),
    output: Turn,
  },
  backoff: {
    input: object<Input<"backoff">>({
      id: Name,
      attempt,
      retryAfterMs: optional(Duration),
      scope: optional(oneOf("turn", "model", "provider", "account", "account_model")),
      provider: optional(Name),
      model: optional(Name),
      usage: optional(Usage),
    }),
    output: Turn,
  },
  cancel: { input: object<Input<"cancel">>({ id: Name, ifWaiting: optional(Flag), ...precondition }), output: Turn },
  update: {
    input: Update,
    output: Turn,
    decode: (input) => {
      const body = decodeUpdate(input);
      checkPayload(body.payload);
      return body;
    },
  },
  move: { input: object<Input<"move">>({ id: Name, before: Schema.NullOr(Name), ...precondition }), output: Turn },
  noteRefusal: { input: object<Input<"noteRefusal">>({ id: Name, attempt }), output: Turn },
  reportRates: {
    input: object<Input<"reportRates">>({
      id: Name,
      attempt,
      requests: optional(ReportedRate),
      tokens: optional(ReportedRate),
      outputTokens: optional(ReportedRate),
    }),
    output: Turn,
  },
  touch: { input: object<Input<"touch">>({ id: Name, attempt }), output: Turn },
  hold: onTurn,
  unhold: onTurn,
  ready: onTurn,
  suspend: {
    input: object<Input<"suspend">>({
      id: Name,
      attempt,
      key: optional(Name),
      on: optional(Name),
      leaseMs: optional(Lease),
    }),
    output: Turn,
  },
  resume: { input: object<Input<"resume">>({ id: Name, attempt, key: optional(Name) }), output: Turn },
  acknowledge: { input: object<Input<"acknowledge">>({ id: Name, session: Name, attempt: integer(1) }), output: Turn },
  holdThread: onThread,
  unholdThread: onThread,
  cancelThread: onThread,
  renewWorker: onSession,
  drainWorker: {
    input: object<Input<"drainWorker">>({ worker: Name, session: Name, closing: optional(Flag) }),
    output: onSession.output,
  },
  startNow: onSeenTurn,
  forceStop: onSeenTurn,
  forceStopThread: onThread,
  sessionEvent: {
    input: SessionEvent,
    output: object<Output<"sessionEvent">>({ turn: Schema.NullOr(Turn), note: Schema.NullOr(Schema.String) }),
  },
  owner: { input: object<Input<"owner">>({ pid: optional(Pid), turnId: optional(Name) }), output: Owner },
  clean: {
    input: object<Input<"clean">>({ host: optional(Name), pids: Pids }),
    output: object<Output<"clean">>({ pids: Pids }),
  },
  profiles: { input: Nothing, output: object<Output<"profiles">>({ profiles: Schema.Array(Profile) }) },
  forgetProfile: { input: object<Input<"forgetProfile">>({ name: Name }), output: onSession.output },
  cooldowns: { input: Nothing, output: Cooldowns },
  setCooldown: {
    input: object<Input<"setCooldown">>({
      provider: Name,
      model: optional(Name),
      account: optional(Name),
      durationMs: Duration,
      atLeast: optional(Flag),
    }),
    output: Cooldowns,
  },
  clearCooldown: {
    input: object<Input<"clearCooldown">>({ provider: Name, model: optional(Name), account: optional(Name) }),
    output: Cooldowns,
  },
  clearPoolDebt: { input: object<Input<"clearPoolDebt">>({ pool: Name }), output: onSession.output },
  reportWindows: { input: WindowsBody, output: AccountStatus },
  status: { input: object<Input<"status">>({ fresh: optional(Flag) }), output: Status },
  report: { input: object<Input<"report">>({ sinceMs: optional(Duration) }), output: Report },
  timeline: { input: object<Input<"timeline">>({ sinceMs: optional(Duration) }), output: Timeline },
  settings: { input: Nothing, output: Settings },
  previewSettings: {
    input: SettingsPatch,
    output: object<Output<"previewSettings">>({ turns: integer(0), requestsAndTools: integer(0) }, "HistoryLoss"),
    decode: checkPatchIsJson,
  },
  updateSettings: { input: SettingsPatch, output: Settings, decode: checkPatchIsJson },
  events: {
    input: object<Input<"events">>({ threadId: optional(Name), order: optional(Flag), clock: optional(Flag) }),
    output: GateEvent,
  },
  attach: { input: AttachBody, output: WorkerEvent },
};

const decoders = new Map<CallName, (input: unknown) => unknown>();

/**
 * Checks a call's input and returns it without its absent fields. Throws `TurngateError`, naming the field.
 * A payload and a settings patch are not copied.
 */
export function decodeInput<Key extends CallName>(name: Key, input: unknown): Input<Key> {
  let decode = decoders.get(name);
  if (decode === undefined) {
    const call: Call<Key> = SCHEMAS[name];
    decode = call.decode ?? decoderOf(call.input);
    decoders.set(name, decode);
  }
  return decode(input === undefined ? {} : input) as Input<Key>;
}
