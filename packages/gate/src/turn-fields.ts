import type { Turn } from "@turngate/contracts";

/** A copy of a turn, for a class to build on. `Object.assign` would make it a hash table, at a twelfth of a run's time. */
export class TurnFields implements Turn {
  readonly id: Turn["id"];
  readonly kind: Turn["kind"];
  readonly threadId: Turn["threadId"];
  readonly label: Turn["label"];
  readonly provider: Turn["provider"];
  readonly model: Turn["model"];
  readonly pools: Turn["pools"];
  readonly estimatedTokens: Turn["estimatedTokens"];
  readonly memoryBytes: Turn["memoryBytes"];
  readonly profile: Turn["profile"];
  readonly parentId: Turn["parentId"];
  readonly blocksParent: Turn["blocksParent"];
  readonly worker: Turn["worker"];
  readonly ifLost: Turn["ifLost"];
  readonly held: Turn["held"];
  readonly preparing: Turn["preparing"];
  readonly startNow: Turn["startNow"];
  readonly waitTimeoutMs: Turn["waitTimeoutMs"];
  readonly leaseMs: Turn["leaseMs"];
  readonly host: Turn["host"];
  readonly state: Turn["state"];
  readonly outcome: Turn["outcome"];
  readonly attempt: Turn["attempt"];
  readonly stop: Turn["stop"];
  readonly usage: Turn["usage"];
  readonly canStartNow: Turn["canStartNow"];
  readonly submittedAt: Turn["submittedAt"];
  readonly startedAt: Turn["startedAt"];
  readonly endedAt: Turn["endedAt"];
  readonly waitingOn: Turn["waitingOn"];
  declare readonly payload?: unknown;

  constructor(turn: Turn) {
    this.id = turn.id;
    this.kind = turn.kind;
    this.threadId = turn.threadId;
    this.label = turn.label;
    this.provider = turn.provider;
    this.model = turn.model;
    this.pools = turn.pools;
    this.estimatedTokens = turn.estimatedTokens;
    this.memoryBytes = turn.memoryBytes;
    this.profile = turn.profile;
    this.parentId = turn.parentId;
    this.blocksParent = turn.blocksParent;
    this.worker = turn.worker;
    this.ifLost = turn.ifLost;
    this.held = turn.held;
    this.preparing = turn.preparing;
    this.startNow = turn.startNow;
    this.waitTimeoutMs = turn.waitTimeoutMs;
    this.leaseMs = turn.leaseMs;
    this.host = turn.host;
    this.state = turn.state;
    this.outcome = turn.outcome;
    this.attempt = turn.attempt;
    this.stop = turn.stop;
    this.usage = turn.usage;
    this.canStartNow = turn.canStartNow;
    this.submittedAt = turn.submittedAt;
    this.startedAt = turn.startedAt;
    this.endedAt = turn.endedAt;
    this.waitingOn = turn.waitingOn;
    if ("payload" in turn) this.payload = turn.payload;
  }
}
