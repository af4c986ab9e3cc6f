import type { Progress, StoredSpec, TurnRecord } from "@turngate/contracts";
import type { Host } from "./host.ts";
import type { Lane } from "./line.ts";
import type { Quota } from "./quota.ts";
import type { Thread } from "./thread.ts";

/** Why a turn waits, when no limit is the cause. Such a turn blocks no other thread. */
export type OwnReason = "held" | "preparing" | "thread_order" | "holder_away" | "backoff";

export const NO_QUOTAS: readonly Quota[] = [];

/** A turn's stored record, and its places in the indexes, which are all derived from the record. */
export class LiveTurn implements TurnRecord {
  readonly seq: number;
  readonly id: string;
  readonly spec: StoredSpec;
  readonly progress: Progress;
  readonly age: number;
  readonly isRequest: boolean;

  /** The live turn whose request or blocking child this is. */
  parent: LiveTurn | null = null;
  dependents: Set<LiveTurn> | null = null;
  blockingChildren = 0;
  /** Blocking children that wait on a limit. */
  childrenInLine = 0;

  /** The quotas that it needs: those named, less those that its requests stand in on. */
  quotas: readonly Quota[] = NO_QUOTAS;
  /** The quotas on which it has a slot now. */
  holding: readonly Quota[] = NO_QUOTAS;
  thread: Thread | null = null;
  ownReason: OwnReason | null = null;
  lane: Lane | null = null;
  /** When it last joined a lane. */
  inLineSinceMs = 0;
  /** In line for its quota slots after a suspension, ahead of every waiting turn. */
  resuming = false;
  /** Counted in other turns' positions. */
  numbered = false;
  /** The host whose memory it occupies. */
  host: Host | null = null;
  /** The state under which the totals count it. */
  countedAs: Progress["state"] = "ended";
  promisedBytes = 0;

  constructor(record: TurnRecord) {
    this.seq = record.seq;
    this.id = record.id;
    this.spec = record.spec;
    this.progress = record.progress;
    this.age = record.progress.age;
    this.isRequest = record.spec.kind === "request";
  }

  get isStarted(): boolean {
    return this.progress.state === "running" || this.progress.state === "suspended";
  }

  get isBlockingChild(): boolean {
    return this.parent !== null && this.spec.blocksParent === true;
  }

  /** Whether a blocking child or an open key keeps it suspended. */
  get waitsForOthers(): boolean {
    return this.blockingChildren > 0 || this.progress.suspensions !== undefined;
  }

  get estimatedTokens(): number {
    return this.spec.estimatedTokens ?? 0;
  }

  toRecord(): TurnRecord {
    return { seq: this.seq, id: this.id, spec: this.spec, progress: this.progress };
  }
}

export interface Aged {
  age: number;
  seq: number;
}

export function byAge(a: Aged, b: Aged): number {
  return a.age - b.age || a.seq - b.seq;
}

/** The order in which the pump tries turns. */
export function byPriority(a: LiveTurn, b: LiveTurn): number {
  if (a.resuming !== b.resuming) return a.resuming ? -1 : 1;
  return a.age - b.age || a.seq - b.seq;
}

export interface ProviderRoute {
  provider?: string;
  model?: string;
}

/** The provider and model that a turn names now. */
export function routeOf(turn: Pick<TurnRecord, "spec" | "progress">): ProviderRoute {
  return turn.progress.route ?? turn.spec;
}
