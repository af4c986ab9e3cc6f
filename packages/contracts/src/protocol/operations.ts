import type { AccountStatus, ReportedRates, WindowsBody } from "../accounts.ts";
import type { BOUNDS } from "../bounds.ts";
import type { HistoryLoss } from "../reads/history-loss.ts";
import type { Report, ReportQuery } from "../reads/report.ts";
import type { Cooldowns, Status, StatusQuery, TurnPage } from "../reads/status.ts";
import type { Timeline, TimelineQuery } from "../reads/timeline.ts";
import type { TimelineDetail, TimelineDetailQuery } from "../reads/timeline-detail.ts";
import type { ServiceEvent } from "../reads/waits.ts";
import type { Owner, Profile, SessionEvent } from "../sessions.ts";
import type { Settings, SettingsPatch } from "../settings.ts";
import type { EndCode, Outcome, Priority, Turn, TurnKind, TurnSpec, TurnState, Usage, WaitReason } from "../turn.ts";
import type { AtMost, Count, Duration, Integer, Label, Lease, Name, Payload, Pid, Positive } from "../values.ts";
import type { AttachBody, WorkerEvent, WorkerSession } from "../workers.ts";

export interface ListQuery {
  /** `live` is any state but `ended`. */
  state?: TurnState | "live";
  threadId?: Name;
  worker?: Name;
  parentId?: Name;
  callerId?: Name;
  provider?: Name;
  tenant?: Name;
  kind?: TurnKind;
  priority?: Priority;
  outcome?: Outcome;
  /** Text that the label, the thread or the id contains, in either case. */
  search?: Label;
  /** With `search`: those whose label, thread or id is that text and no more come before the rest. */
  exactFirst?: boolean;
  /** Leaves out each request whose parent or caller is a known turn or tool. The page's `withRequests` names those. */
  foldRequests?: boolean;
  /** By when they were submitted. Default: `oldest`. */
  order?: "oldest" | "newest";
  after?: Name;
  limit?: Integer<1, typeof BOUNDS.pageSize>;
}

export interface WaitBody {
  /** At most 60 s. Default: 30 s. */
  timeoutMs?: Integer<0, typeof BOUNDS.waitCallMs>;
  /** Also return as soon as the turn waits for any reason but this one. */
  knownReason?: WaitReason;
  /** `start` (default): running or ended. `stop`: ended, or a stop was asked for. `end`: ended. */
  until?: "start" | "stop" | "end";
}

/** A call that names an `attempt` other than the current one is refused and changes nothing. */
interface Attempted {
  attempt?: Count;
}

export interface RenewBody extends Attempted {
  /** A process on the turn's host. While it lives, the started turn is not lost. */
  pid?: Pid;
}

export interface FinishBody extends Attempted {
  /** Default: `completed`. */
  outcome?: "completed" | "failed" | "cancelled";
  usage?: Usage;
  /** Why it did not complete. It becomes the message of its `endReason`. */
  message?: AtMost<typeof BOUNDS.messageLength, string>;
  /** The code of its `endReason`. Default: `error` for `failed`. */
  code?: EndCode;
}

/** The turn as the caller last saw it. If it differs now, the call is refused with `wrong_state` and changes nothing. */
export interface Precondition {
  ifState?: TurnState;
  ifAttempt?: Count;
}

/** Such a call must not be repeated blindly: one that had landed may have changed what it expects. */
export function hasPrecondition(body: Precondition | undefined): boolean {
  return body?.ifState !== undefined || body?.ifAttempt !== undefined;
}

export interface CancelBody extends Precondition {
  /** Refuses a turn that has started, with `wrong_state`. */
  ifWaiting?: boolean;
}

/** What is left out stays. `null` removes a label, a provider or a model. */
export interface UpdateBody extends Precondition {
  label?: Label | null;
  payload?: Payload;
  priority?: Priority;
  /** A new provider without a model leaves the turn with none. */
  provider?: Name | null;
  model?: Name | null;
}

export interface MoveBody extends Precondition {
  /** The waiting turn of the same thread that it is to go just before. `null`: to the end. */
  before: Name | null;
}

export interface BackoffBody extends Attempted {
  /** Default: a jittered delay that doubles with each attempt, from about a second to a minute. */
  retryAfterMs?: Duration;
  /**
   * Who waits: this turn alone, or all on the model or provider that it is leaving, or those of them that name its
   * account. Default: the narrowest that it names.
   */
  scope?: "turn" | "model" | "provider" | "account" | "account_model";
  /** Moves the turn. A new provider without a model leaves it with none. */
  provider?: Name;
  model?: Name;
  /** What the failed attempt used. Without it, the attempt keeps its estimate. */
  usage?: Usage;
}

export interface CooldownScope {
  provider: Name;
  model?: Name;
  /** Only what names this account. */
  account?: Name;
}

export interface CooldownBody extends CooldownScope {
  durationMs: Duration;
  /** Leaves a cooldown that lasts longer as it is. */
  atLeast?: boolean;
}

export interface ResumeBody extends Attempted {
  /** Several keys may be open at once. Default: `"default"`. */
  key?: Name;
}

export interface SuspendBody extends ResumeBody {
  /** The turn that is waited for. Naming it lets a wait that could never end be refused. */
  on?: Name;
  /** The suspension closes by itself unless this call is repeated within so long. Default: it lasts until `resume`. */
  leaseMs?: Lease;
}

export interface ThreadChange {
  threadId: Name;
  /** How many of its waiting turns were held or released; or how many of its turns and idle sessions were stopped. */
  changed: Count;
}

export interface EventsQuery {
  threadId?: Name;
  /** Adds `order` events, which give the order of the waiting turns. */
  order?: boolean;
  /** Adds a `clock` event each second, which gives the service's time and shows that it is at work. */
  clock?: boolean;
}

/** A process and a start past the limits are checked for each caller, so they are submitted alone. */
type ListedSpec = Omit<TurnSpec, "id" | "pid" | "startNow"> & { id: Name };
type Pids = AtMost<typeof BOUNDS.pageSize, readonly Pid[]>;
type Empty = Record<never, never>;
type OnTurn<Body = Empty> = { input: { id: Name } & Body; output: Turn };

/** Every call that the service answers, whatever carries it. */
export interface Operations {
  submit: { input: TurnSpec; output: { turn: Turn; created: boolean } };
  /**
   * Submits the turns in order, in one commit, and stops at the first that is refused: submit that one alone to learn
   * why. `repeated` has the ids of those that were known already.
   */
  submitAll: {
    input: { turns: AtMost<typeof BOUNDS.turnsPerSubmit, readonly ListedSpec[]> };
    output: { turns: readonly Turn[]; repeated: readonly Name[] };
  };
  get: OnTurn;
  list: { input: ListQuery; output: TurnPage };
  wait: OnTurn<WaitBody>;
  renew: OnTurn<RenewBody>;
  /** With `session`, it is refused if another session has acknowledged the start. */
  finish: OnTurn<FinishBody & { session?: Name }>;
  backoff: OnTurn<BackoffBody>;
  cancel: OnTurn<CancelBody>;
  update: OnTurn<UpdateBody>;
  move: OnTurn<MoveBody>;
  touch: OnTurn<Attempted>;
  noteRefusal: OnTurn<Attempted>;
  reportRates: OnTurn<Attempted & ReportedRates>;
  hold: OnTurn;
  unhold: OnTurn;
  ready: OnTurn;
  suspend: OnTurn<SuspendBody>;
  resume: OnTurn<ResumeBody>;
  /** With `adopt`, the session takes over a turn that its attach reported among the `survivors`. */
  acknowledge: OnTurn<{ session: Name; attempt: Positive; adopt?: boolean }>;
  holdThread: { input: { threadId: Name }; output: ThreadChange };
  unholdThread: { input: { threadId: Name }; output: ThreadChange };
  cancelThread: { input: { threadId: Name }; output: ThreadChange };
  renewWorker: { input: WorkerSession; output: Empty };
  /** `closing`: the worker is giving up its started turns on purpose, so their loss does not count toward `maxAttempts`. */
  drainWorker: { input: WorkerSession & { closing?: boolean }; output: Empty };
  startNow: OnTurn<Precondition>;
  forceStop: OnTurn<Precondition>;
  forceStopThread: { input: { threadId: Name }; output: ThreadChange };
  /** `turn` is what the hook must wait for, or be refused by. After a wait for the session's turn it sends the event again. `note` is for the model. */
  sessionEvent: { input: SessionEvent; output: { turn: Turn | null; note: string | null } };
  owner: { input: { pid?: Pid; turnId?: Name }; output: Owner };
  /** Only pids that `status` lists as leftovers on that host are ended. */
  clean: { input: { host?: Name; pids: Pids }; output: { pids: Pids } };
  profiles: { input: Empty; output: { profiles: readonly Profile[] } };
  forgetProfile: { input: { name: Name }; output: Empty };
  cooldowns: { input: Empty; output: Cooldowns };
  setCooldown: { input: CooldownBody; output: Cooldowns };
  clearCooldown: { input: CooldownScope; output: Cooldowns };
  clearPoolDebt: { input: { pool: Name }; output: Empty };
  reportWindows: { input: WindowsBody; output: AccountStatus };
  status: { input: StatusQuery; output: Status };
  report: { input: ReportQuery; output: Report };
  timeline: { input: TimelineQuery; output: Timeline };
  timelineDetail: { input: TimelineDetailQuery; output: TimelineDetail };
  settings: { input: Empty; output: Settings };
  previewSettings: { input: SettingsPatch; output: HistoryLoss };
  updateSettings: { input: SettingsPatch; output: Settings };
}

/** Every call that answers with a stream. */
export interface Streams {
  events: { input: EventsQuery; output: ServiceEvent };
  attach: { input: AttachBody; output: WorkerEvent };
}

export type OperationName = keyof Operations;
export type StreamName = keyof Streams;
type Calls = Operations & Streams;
export type Input<Call extends keyof Calls> = Calls[Call]["input"];
export type Output<Call extends keyof Calls> = Calls[Call]["output"];

export interface CallOptions {
  /** Ends an open `wait`, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** The label of the session or turn from inside which an operator makes the call. */
  operatedBy?: string;
  /** A submit's id was made up for this very try, so history need not be searched for it. */
  hasFreshId?: boolean;
  /** If a submit's new turn has to wait, the service may say so by calling this, and then answer as a `wait` would. */
  onWaiting?: () => void;
}

/** Carries calls to the service. It retries nothing, and fails only with `TurngateError`. */
export interface Transport {
  call<Call extends OperationName>(name: Call, input: Input<Call>, options?: CallOptions): Promise<Output<Call>>;
  /** Ends quietly when the signal aborts or the reader returns. */
  stream<Call extends StreamName>(name: Call, input: Input<Call>, signal?: AbortSignal): AsyncIterable<Output<Call>>;
}
