import type {
  BackoffBody,
  CancelBody,
  CooldownBody,
  CooldownScope,
  Cooldowns,
  EventsQuery,
  FinishBody,
  GateEvent,
  ListQuery,
  MoveBody,
  Precondition,
  Priority,
  Profile,
  RenewBody,
  Report,
  ReportQuery,
  ResumeBody,
  Settings,
  SettingsPatch,
  Status,
  StatusQuery,
  SuspendBody,
  ThreadChange,
  Timeline,
  TimelineQuery,
  Turn,
  TurnPage,
  TurnSpec,
  UpdateBody,
  WaitBody,
} from "@turngate/contracts";
import type {
  BatchOptions,
  BatchResult,
  BatchWork,
  RequestOptions,
  RequestWork,
  RunOptions,
  ToolOptions,
  Work,
  Worker,
  WorkOptions,
} from "./work-types.ts";

/**
 * The queue, embedded or remote. Its own failures are `TurngateError`s, and a change is reported only once stored.
 * Calls ride out an outage of the service or its store for a bounded time (`reconnectMs`).
 */
export interface Gate {
  /**
   * Waits for a slot, calls `work` once an attempt, keeps the lease, and always gives the slot back. The caller gets what `work`
   * returns or throws. Rejects without calling it if the turn ends first: `cancelled`, `expired` or `lost`.
   * Rejects with `timed_out` after a timeout. Once the turn is evicted, it rejects without waiting for `work`.
   * Keeps its place through an outage for as long as `signal` and `waitTimeoutMs` allow.
   */
  run<Result>(options: RunOptions, work: Work<Result>): Promise<Result>;
  /**
   * A `fetch` to give an SDK. Each call to a model is a request: it waits for its quotas, holds them until its reply or
   * stream has ended, is charged the usage in the reply, and waits out a 429. Inside a turn's work, it is that turn's.
   * turngate's own errors come as replies in the provider's form, with their code in `x-turngate-error`.
   */
  fetch(options: FetchOptions): typeof globalThis.fetch;
  /**
   * As `run`, for one call to a provider. It takes quotas only, and holds them only while `work` runs, so `work` must
   * read a stream to its end. For an SDK that takes a `fetch`, use `fetch`.
   */
  request<Result>(options: RequestOptions, work: RequestWork<Result>): Promise<Result>;
  /** As `run`, for one heavy command. It waits for memory, CPU and `maxRunningTools`, and takes no host slot. */
  tool<Result>(options: ToolOptions, work: Work<Result>): Promise<Result>;
  /**
   * Runs each input in a turn of its own, pulling inputs as its window has room, and gives the results in input order.
   * An item's failure is a result. If `signal` aborts, the iterator or `onResult` throws, or the gate closes, it cancels
   * the waiting items, awaits the running ones, closes the iterator and rejects.
   */
  batch<Item, Result>(
    inputs: Iterable<Item> | AsyncIterable<Item>,
    options: BatchOptions<Item, Result>,
    work: BatchWork<Item, Result>,
  ): Promise<BatchResult<Item, Result>[]>;
  /**
   * Attaches as the worker `name`, and calls `handler` at most once for each start of that worker's turns.
   * Resolves once attached, and attaches again after any outage. Rejects with `wrong_state` if the instance is live.
   */
  work(name: string, handler: Work<unknown>, options?: WorkOptions): Promise<Worker>;
  /**
   * Stores a turn, which may be running already. The same `id`, with its first or its edited content, gives the same turn.
   * The caller holds the ticket: it must `wait` or `renew` within each lease, and `finish`.
   */
  submit(spec?: TurnSpec): Promise<Turn>;
  /** The turn, live or in history. Does not refresh its lease. */
  get(id: string): Promise<Turn>;
  /** One page of turns, oldest first, without payloads. Pass `next` as `after` for the next. */
  list(query?: Omit<ListQuery, "after"> & { after?: string | null }): Promise<TurnPage>;
  /** Holds the lease, and gives the turn once it starts or ends, or as it is at the timeout: check `state`. */
  wait(id: string, body?: WaitBody): Promise<Turn>;
  /** Refreshes the lease, and registers `pid` if given. The holder should call it at a third of `leaseMs`. */
  renew(id: string, body?: RenewBody): Promise<Turn>;
  /** Ends the turn and frees its slot. The holder calls it once the work is over; a repeat is harmless. */
  finish(id: string, body?: FinishBody): Promise<Turn>;
  /**
   * Returns a started turn to waiting, with its age, and frees its slots. The holder must `wait` for the next start.
   * It is repeated through an outage only if it names `attempt`; `stale_attempt` may then mean that it had landed.
   */
  backoff(id: string, body?: BackoffBody): Promise<Turn>;
  /** Ends a waiting turn. A started one is only asked to stop, and keeps its slot until its holder finishes. */
  cancel(id: string, body?: CancelBody): Promise<Turn>;
  /** Cancels all of a thread's turns in one step, so that none starts in the slot of another. */
  cancelThread(threadId: string): Promise<ThreadChange>;
  /** Changes a waiting turn, which keeps its place. Refused with `wrong_state` once it has started. */
  update(id: string, body: UpdateBody): Promise<Turn>;
  /** Reorders a waiting turn within its thread. The thread keeps its place among others. */
  move(id: string, body: MoveBody): Promise<Turn>;
  /** Shows that a started turn is at work, so that its `idleTimeoutMs` begins anew. It stores nothing. */
  touch(id: string, body?: { attempt?: number }): Promise<Turn>;
  /** Sets a waiting turn aside, with its age, until someone calls `unhold`. */
  hold(id: string): Promise<Turn>;
  /** Puts a held turn back in line, at its old place. */
  unhold(id: string): Promise<Turn>;
  /** Lets a turn that was submitted as `preparing` start. */
  ready(id: string): Promise<Turn>;
  /** Frees a started turn's slots until `resume` is called with the same key. A repeat changes nothing. */
  suspend(id: string, body?: SuspendBody): Promise<Turn>;
  /** Closes a suspension. The turn may stay `suspended` for its quota slots: `wait` for it before working on. */
  resume(id: string, body?: ResumeBody): Promise<Turn>;
  /** Holds every turn that waits on the thread now. Later ones are not held. */
  holdThread(threadId: string): Promise<ThreadChange>;
  /** Puts the thread's held turns back in line. */
  unholdThread(threadId: string): Promise<ThreadChange>;
  /** Operator only. Starts a turn past every limit, which it then counts against. Refused unless `canStartNow`. */
  startNow(id: string, body?: Precondition): Promise<Turn>;
  /** Operator only. Marks a started turn `forced` and kills its registered process tree. */
  forceStop(id: string, body?: Precondition): Promise<Turn>;
  /** The cooldowns in force. */
  cooldowns(): Promise<Cooldowns>;
  /** Operator only. Starts nothing on a provider, or one of its models, for `durationMs`. Stops no turn. */
  setCooldown(body: CooldownBody): Promise<Cooldowns>;
  /** Operator only. Ends a model's cooldown and debt, or a provider's and all its models'. */
  clearCooldown(scope: CooldownScope): Promise<Cooldowns>;
  /** Operator only. Forgives the tokens and requests that a pool has used beyond its allowance. */
  clearPoolDebt(pool: string): Promise<void>;
  /** Operator only. Cancels a thread's waiting turns, and kills its started turn and its sessions, idle ones too. */
  forceStopThread(threadId: string): Promise<ThreadChange>;
  /** Operator only. Kills those of these pids that `status` lists as leftovers, and gives them. */
  clean(body: { host?: string; pids: readonly number[] }): Promise<readonly number[]>;
  /** What has been learned of turns and commands, the largest first. */
  profiles(): Promise<readonly Profile[]>;
  /** Operator only. Forgets what has been learned of one profile. */
  forgetProfile(name: string): Promise<void>;
  /** Counts, hosts, sessions and quotas as they stand. */
  status(query?: StatusQuery): Promise<Status>;
  /** What history shows at each level of concurrency, and which limit turns waited for most. */
  report(query?: ReportQuery): Promise<Report>;
  /** What ran and waited, and the hosts' memory, over the last hour at most. */
  timeline(query?: TimelineQuery): Promise<Timeline>;
  /** The settings in force, with defaults filled in. */
  settings(): Promise<Settings>;
  /** Operator only. Applies a JSON merge patch whole or not at all; `null` restores a default, and `"none"` lifts a limit. Stops no turn. */
  updateSettings(patch: SettingsPatch): Promise<Settings>;
  /**
   * A snapshot, then changes. After an outage or falling behind comes a new snapshot, which replaces all before it.
   * Ends when the reader returns, `signal` aborts or the gate closes. Throws after an outage of `reconnectMs`.
   */
  events(query?: EventsQuery, options?: { signal?: AbortSignal }): AsyncIterable<GateEvent>;
  /**
   * Closes this gate's workers, cancels its waiting runs, aborts its running ones, and lets finishes in flight land.
   * Work that goes on is given two seconds to end: await your runs first. Later calls reject with `shutting_down`.
   */
  close(): Promise<void>;
}

export interface FetchOptions {
  /** Whose limits apply. The SDK still chooses the address, and the model is read from each call. */
  provider: string;
  pools?: readonly string[];
  /** The turn that the calls belong to. Default: the turn of this gate in whose work each call is made. */
  parentId?: string;
  /** For calls outside any turn. The others have their turn's. */
  tenant?: string;
  /** For calls outside any turn. The others have their turn's. */
  priority?: Priority;
  /** What sends the calls. Default: the global `fetch`, as it is now. */
  fetch?: typeof globalThis.fetch;
}

export interface ConnectOptions {
  /** Default: `TURNGATE_URL`, else the address in the data directory's `server.json`. */
  url?: string;
  /** Default: `TURNGATE_TOKEN`, else the data directory's operator token if readable, else its client token. */
  token?: string;
  /** Default: `TURNGATE_DATA_DIR`, else the platform's state directory. */
  dataDir?: string;
  /** Allows an `http` URL beyond loopback, where the token travels in clear. Default: `TURNGATE_PLAIN_HTTP=1`. */
  plainHttp?: boolean;
  /** How long a call is retried through an outage. Default: 30 s. */
  reconnectMs?: number;
}

/**
 * Performs one HTTP exchange, and resolves once the reply's head has come. It follows no redirect.
 * When the connection fails or `signal` aborts, it must reject, or make the reading of `body` throw.
 */
export type Send = (request: {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal;
}) => Promise<{ status: number; body: AsyncIterable<Uint8Array> }>;
