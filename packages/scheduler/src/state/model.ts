import {
  type AdaptiveLimit,
  type HostSettings,
  PRIORITIES,
  type ProcessIdentity,
  type Progress,
  type QuotaSettings,
  type Settings,
  type StoredSpec,
  type TurnKind,
  type TurnRecord,
  type WaitReason,
} from "@turngate/contracts";
import type { Rate } from "../collections/bucket.ts";
import { Durations } from "../collections/durations.ts";
import { SortedList } from "../collections/sorted-list.ts";
import { WaitMeter } from "../collections/wait-meter.ts";
import { byHead, FairLine, type Flow } from "../order/fair-line.ts";
import { byRank, byThreadOrder, INTERACTIVE, levelOf } from "../order/rank.ts";
import type { Monitor } from "./monitor.ts";
import { limitsOf, ratesOf } from "./quota-limits.ts";
import { parseQuotaKey, type QuotaName, type QuotaRecord } from "./quota-record.ts";

// The things that the rules speak of. They point at each other, and so share a file.

/** Why a turn waits, when no limit is the cause. Such a turn blocks no other thread. */
export type OwnReason = "held" | "preparing" | "thread_order" | "holder_away" | "backoff";

/** A turn's stored record, and its places in the indexes, which are all derived from the record. */
export class LiveTurn implements TurnRecord {
  readonly seq: number;
  readonly id: string;
  readonly spec: StoredSpec;
  readonly progress: Progress;
  readonly kind: TurnKind;
  /** "" for none. */
  readonly tenant: string;
  age: number;
  /** The priority by which it ranks: its own, or its thread's best while it is the thread's next. */
  level: number;
  /** The priority at which its position is counted: the best of it and the turns behind it on its thread. */
  listedLevel = 0;
  readonly waits: WaitMeter;
  /** The span of this attempt, while the service records one. It is not stored. */
  runTraceparent: string | undefined;

  /** The live turn whose request, tool or blocking child this is. */
  parent: LiveTurn | null = null;
  dependents: Dependents | null = null;
  /** Children that keep it suspended; and of those, how many wait on a limit and how many have started. */
  blockingChildren = 0;
  childrenInLine = 0;
  startedChildren = 0;
  /** The turn from whose work it was submitted, which may have ended since; and the live turns that have this as theirs. */
  caller: LiveTurn | null = null;
  calls: Set<LiveTurn> | null = null;
  /** The live turns that its `maxTokens` covers. */
  covered: Set<LiveTurn> | null = null;

  /** The quotas that it needs: those named, less those that its requests stand in on. */
  quotas: readonly Quota[] = [];
  thread: Thread | null = null;
  ownReason: OwnReason | null = null;
  lane: Lane | null = null;
  /** Its place among all arrivals since loading. A retry arrives anew. */
  arrival = 0;
  /** When it last joined a lane. */
  inLineSinceMs = 0;
  /** In line for its quota slots after a suspension. */
  resuming = false;
  /** The host whose memory it occupies. */
  host: Host | null = null;

  constructor(record: TurnRecord) {
    this.seq = record.seq;
    this.id = record.id;
    this.spec = record.spec;
    this.progress = record.progress;
    this.age = record.progress.age;
    this.kind = record.spec.kind ?? "turn";
    this.tenant = record.progress.tenant ?? "";
    this.level = levelOf(record.progress.priority);
    this.waits = new WaitMeter(record.progress.waitedMs);
    if (record.progress.waiting) this.waits.follow(...record.progress.waiting);
  }

  get isStarted(): boolean {
    return this.progress.state === "running" || this.progress.state === "suspended";
  }

  get overdue(): boolean {
    return this.progress.overdue === true;
  }

  /** A child whose own holder has gone silent blocks nobody: the parent may have stopped waiting for it. */
  get isBlockingChild(): boolean {
    return this.parent !== null && this.spec.blocksParent === true && !this.progress.away;
  }

  get hasBegun(): boolean {
    return this.parent !== null;
  }

  /** A reservation of its has lapsed, so that alone did not get it its room. */
  get hasLongWaited(): boolean {
    return !!this.progress.reservation?.lapses;
  }

  /** Whether it may take a slot that is kept for interactive turns and their children. */
  get isInteractive(): boolean {
    return this.level === INTERACTIVE || this.parent?.isInteractive === true;
  }

  /** A person waits for it, so it is not held on a guess. */
  get isPrompt(): boolean {
    return this.kind === "turn" && this.level === INTERACTIVE && this.parent === null;
  }

  /** Whether its start needs room on a host. */
  get needsHost(): boolean {
    return this.kind !== "request" && !this.isNestedTool && !this.resuming;
  }

  /** A tool inside a tool is part of work that has been admitted already. */
  get isNestedTool(): boolean {
    return this.kind === "tool" && this.progress.nested === true;
  }

  /** A request that names an account, as the gateway's do. A stop of its parent ends it. */
  get isCall(): boolean {
    return this.kind === "request" && this.spec.account !== undefined;
  }

  /** Whether a blocking child or an open key keeps it suspended. */
  get waitsForOthers(): boolean {
    return this.blockingChildren > 0 || this.progress.suspensions !== undefined;
  }

  get estimatedTokens(): number {
    return this.spec.estimatedTokens ?? 0;
  }

  /** Brings the record's waits up to date, for a commit. */
  toRecord(nowMs: number): TurnRecord {
    const { reason } = this.waits;
    this.progress.waitedMs = this.waits.read(nowMs);
    this.progress.waiting = reason === null ? undefined : [reason, nowMs];
    return { seq: this.seq, id: this.id, spec: this.spec, progress: this.progress };
  }
}

const bySeq = (a: LiveTurn, b: LiveTurn): number => a.seq - b.seq;

/** One turn's live requests, tools and blocking children. There may be thousands, but they wait for few things. */
export class Dependents extends Set<LiveTurn> {
  /** The requests and tools that wait. */
  readonly waitingCalls = new SortedList<LiveTurn>(bySeq);
  private readonly laneOf = new Map<LiveTurn, Lane>();
  private readonly byLane = new Map<Lane, SortedList<LiveTurn>>();
  /** Those that wait, but not in a lane for a start. */
  private readonly others = new Set<LiveTurn>();

  /** One for each thing that they wait for: the youngest of each lane, and none that simply runs. */
  *representatives(): IterableIterator<LiveTurn> {
    for (const turns of this.byLane.values()) yield turns.first as LiveTurn;
    yield* this.others;
  }

  /** Call when what one of them waits for may have changed. */
  review(turn: LiveTurn): void {
    this.unlist(turn);
    const { lane, progress } = turn;
    if (turn.kind !== "turn" && progress.state === "waiting") this.waitingCalls.add(turn);
    if (lane !== null && !turn.resuming) {
      const turns = this.byLane.get(lane) ?? new SortedList<LiveTurn>((a, b) => bySeq(b, a));
      turns.add(turn);
      this.byLane.set(lane, turns);
      this.laneOf.set(turn, lane);
    } else if (progress.state !== "running" || turn.dependents?.size) {
      this.others.add(turn);
    }
  }

  override delete(turn: LiveTurn): boolean {
    this.unlist(turn);
    return super.delete(turn);
  }

  private unlist(turn: LiveTurn): void {
    this.waitingCalls.delete(turn);
    this.others.delete(turn);
    const lane = this.laneOf.get(turn);
    if (lane === undefined) return;
    this.laneOf.delete(turn);
    const turns = this.byLane.get(lane);
    if (turns?.delete(turn) && turns.size === 0) this.byLane.delete(lane);
  }
}

/** A conversation: one started turn at most, and the rest in order of arrival. */
export class Thread {
  occupant: LiveTurn | null = null;
  /** Waiting turns that are not held. */
  readonly queue = new SortedList<LiveTurn>(byThreadOrder);
  held: Set<LiveTurn> | null = null;
  /** How many turns in the queue have each priority. */
  readonly levels = PRIORITIES.map(() => 0);
  /** Some turn in the queue is listed above its own priority. */
  hasRaised = false;

  get bestLevel(): number {
    return this.levels.findIndex((count) => count > 0);
  }

  add(turn: LiveTurn): void {
    if (turn.isStarted) this.occupant = turn;
    else if (turn.progress.held) this.held = (this.held ?? new Set()).add(turn);
    else this.enqueue(turn);
  }

  delete(turn: LiveTurn): void {
    if (this.occupant === turn) this.occupant = null;
    else if (this.queue.delete(turn)) this.count(turn, -1);
    else this.held?.delete(turn);
  }

  /** Its waiting turns, held or not, in order. */
  waiting(): LiveTurn[] {
    return [...this.queue, ...(this.held ?? [])].sort(byThreadOrder);
  }

  /** The turn in progress, or else the first one ahead of this waiting one. */
  blockerOf(turn: LiveTurn): LiveTurn | undefined {
    if (this.occupant !== null) return this.occupant;
    const first = this.queue.first;
    return first !== undefined && byThreadOrder(first, turn) < 0 ? first : undefined;
  }

  private enqueue(turn: LiveTurn): void {
    this.queue.add(turn);
    this.count(turn, 1);
  }

  private count({ progress }: LiveTurn, step: 1 | -1): void {
    const level = levelOf(progress.priority);
    this.levels[level] = (this.levels[level] ?? 0) + step;
  }
}

/** Turns that need the very same limits. While the first cannot start, none can, so only it is tried. */
export class Lane implements Flow {
  readonly key: string;
  readonly level: number;
  readonly tenant: string;
  readonly turns = new SortedList<LiveTurn>(byRank);
  head: LiveTurn;
  /** The waitlist that the lane is parked on, or was last taken from. */
  waitlist: Waitlist | null = null;
  parked = false;
  /** The limit that last refused the lane. Only reports read it. */
  lastRefusal: { reason: WaitReason; name: string; isTooLarge: boolean } | undefined;
  /** The reason that readers last saw for these turns; `null` if they saw different ones. */
  shownReason: WaitReason | null | undefined = undefined;
  readonly waits = new WaitMeter();

  /** The quota that last refused it, or the hosts of which it waits for any; and their lines. */
  waitsAt: readonly Scope[] = [];
  refusedBy: readonly Line[] = [];
  /** The lines that it is in, or has stepped out of. */
  lines: readonly Line[] = [];

  // These two are about the head, and begin anew with the next.
  /** The lines that have refused it since its turn last came there. Only in those can it be passed. */
  owedBy: readonly Line[] = [];
  passes = 0;

  constructor(key: string, head: LiveTurn) {
    this.key = key;
    this.head = head;
    this.level = head.level;
    this.tenant = head.tenant;
  }

  join(line: Line, weight: number): void {
    if (!this.lines.includes(line)) this.lines = [...this.lines, line];
    else if (line.has(this)) return;
    else line.delete(this);
    line.add(this, weight);
  }

  leaveLines(): void {
    for (const line of this.lines) line.delete(this);
    this.lines = [];
  }

  setRefusedBy(lines: readonly Line[]): void {
    for (const line of this.refusedBy) line.refusing--;
    this.refusedBy = lines;
    for (const line of lines) line.refusing++;
  }

  setOwedBy(lines: readonly Line[]): void {
    for (const line of this.owedBy) line.owing--;
    this.owedBy = lines;
    for (const line of lines) line.owing++;
  }
}

export type Line = FairLine<Lane>;

/** The lanes that one limit holds back. What it refuses a lane, it refuses every later one too. */
export class Waitlist extends SortedList<Lane> {
  readonly waits = new WaitMeter();

  constructor() {
    super(byHead);
  }
}

/** What turns compete for: a quota or a host. Each has several limits. */
export type Scope = Quota | Host;

abstract class Contested {
  abstract readonly key: string;
  abstract readonly label: string;
  /** The overdue turns for which room is kept here. */
  reservers: readonly LiveTurn[] = [];
  readonly line: Line = new FairLine();
  /** The turns that have a slot here. On a host, those that are resuming do too. */
  readonly holders = new Set<LiveTurn>();
  readonly durations = new Durations();
}

/** The limits of one provider, model or pool, or of one tenant's turns or requests, and who uses them. */
export class Quota extends Contested implements QuotaName {
  readonly key: string;
  readonly label: string;
  readonly kind: QuotaName["kind"];
  readonly name: string;
  readonly provider: string | null;
  readonly account: string | undefined;
  record: QuotaRecord;
  limits: QuotaSettings = {};
  requestRate: Rate | undefined;
  tokenRate: Rate | undefined;

  readonly waitlist = new Waitlist();
  /** Turns in line that need it. */
  readonly inLine = new SortedList<LiveTurn>(byRank);
  /** Live turns that need this quota, how many of those are waiting, and how many are calls. */
  users = 0;
  waiting = 0;
  calls = 0;

  constructor(key: string, record: QuotaRecord, settings: Settings) {
    super();
    const { kind, name, provider, account } = parseQuotaKey(key);
    this.key = key;
    this.kind = kind;
    this.name = name;
    this.provider = provider;
    this.account = account;
    const whole = this.isTenants ? `tenant ${name}` : provider ? `${provider}/${name}` : name;
    this.label = account === undefined ? whole : `${whole} (account ${account})`;
    this.record = record;
    this.configure(settings);
  }

  get isTenants(): boolean {
    return this.kind === "tenant" || this.kind === "tenantRequests";
  }

  /** There may be thousands of pools and tenants, each with few users, where a provider is shared by all. */
  get isNarrow(): boolean {
    return this.kind === "pool" || this.isTenants;
  }

  get bounds(): AdaptiveLimit | undefined {
    return typeof this.limits.maxConcurrent === "object" ? this.limits.maxConcurrent : undefined;
  }

  get maxConcurrent(): number | undefined {
    const setting = this.limits.maxConcurrent;
    if (typeof setting !== "object") return setting;
    return Math.min(setting.max, Math.max(setting.min, this.record.adaptive?.limit ?? 0));
  }

  /** Call when the settings or the learned rates have changed. */
  configure(settings: Settings): void {
    this.limits = limitsOf(settings, this);
    [this.requestRate, this.tokenRate] = ratesOf(settings, this);
  }
}

/** The part of a host that is stored. */
export interface HostRecord {
  /** Of a turn that is paced, and of a prompt that went ahead although the host was short for it. */
  lastStartAtMs?: number;
  lastPromptAtMs?: number;
  /** The processes of turns that were ended by force, until they are gone or given up on. A runaway dies even if others share it. */
  evicted?: [turnId: string, process: ProcessIdentity, untilMs: number, isRunaway?: true][];
}

/** Whatever has a number of slots. */
export interface Slots {
  readonly label: string;
  readonly holders: ReadonlySet<LiveTurn>;
  readonly maxConcurrent: number | undefined;
}

/** A host's tools, other than those inside another. */
class ToolSlots implements Slots {
  readonly holders = new Set<LiveTurn>();
  /** Tools take no slot of a turn, so they are shared out apart from turns. */
  readonly line: Line = new FairLine();
  readonly durations = new Durations();
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  get label(): string {
    return `the tools of ${this.host.label}`;
  }

  get maxConcurrent(): number | undefined {
    return this.host.settings.maxRunningTools ?? undefined;
  }
}

/** The slots under a host's cap that are not kept for interactive turns. */
class GeneralSlots implements Slots {
  readonly holders = new Set<LiveTurn>();
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  get label(): string {
    return `${this.host.label} that is not kept for interactive turns`;
  }

  get maxConcurrent(): number | undefined {
    const { maxRunningTurns: cap, interactiveSlots } = this.host.settings;
    return cap === null || interactiveSlots === 0 ? undefined : Math.max(1, cap - interactiveSlots);
  }
}

/** One machine's limits, and who uses them. */
export class Host extends Contested {
  readonly key: string;
  readonly label: string;
  readonly monitor: Monitor;
  record: HostRecord = {};
  settings: HostSettings;

  /** Running and suspended turns and tools: all occupy memory. */
  readonly started = new Set<LiveTurn>();
  /** Started turns and requests that have registered a process. */
  readonly measured = new Set<LiveTurn>();
  readonly tools: ToolSlots = new ToolSlots(this);
  readonly general: GeneralSlots = new GeneralSlots(this);
  /** Raised whenever something that the forecast rests on changes. */
  revision = 0;
  /** Suspended parents whose slot stands empty for a child that waits on a limit. */
  readonly lenders = new Set<LiveTurn>();

  constructor(key: string, name: string, monitor: Monitor, settings: HostSettings) {
    super();
    this.key = key;
    this.label = name;
    this.monitor = monitor;
    this.settings = settings;
  }

  get maxConcurrent(): number | undefined {
    return this.settings.maxRunningTurns ?? undefined;
  }
}
