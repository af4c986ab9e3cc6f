import { DEFAULT_LEASE_MS, type Progress } from "@turngate/contracts";
import { HERE, MAX_ATTEMPTS, Violation } from "../scenario.ts";
import { timeoutOf } from "./clocks.ts";
import type { Row } from "./rows.ts";

const LEASES_TO_LOST = 10;
/** After a stall, a renewal may be on its way still. */
const GRACE_MS = 1000;
const REPORT_GAP_MS = 3000;

/** What one turn's holder has done. */
export class Holder {
  habit: "waits" | "renews" | "dead" = "waits";
  hasOpenWait = false;
  heardAtMs = 0;
  /** When its lease may last have begun anew without a word from it, as at a restart. */
  excusedAtMs = 0;
  toldAttempt = 0;
  /** Its worker has attached again without it. */
  isAbandoned = false;
  readonly suspendedAtMs = new Map<string, number>();
  /** By attempt: the session that was allowed to work on it. */
  readonly sessions = new Map<number, string>();
  /** The attempts that were lost, and those that a closing worker handed back. */
  readonly lost = new Set<number>();
  readonly handedBack = new Set<number>();
  /** The last attempt that was handed back, whether or not that has been stored yet. */
  closedAttempt = 0;
}

/** A worker's process. The next one under the same name has another session. */
export interface Instance {
  name: string;
  host: string;
  session: string;
  leaseMs: number;
  /** An `idle` one renews, but acknowledges only when a command says so. */
  habit: "works" | "idle" | "silent";
  /** What the scheduler gave it on attaching, until either side detaches. */
  attachment?: { detachedFor?: string };
  isDraining: boolean;
  isClosing?: boolean;
  /** When it last renewed, or was detached. */
  heardAtMs: number;
  running: Set<string>;
}

const leaseOf = ({ spec }: Row): number => spec.leaseMs ?? DEFAULT_LEASE_MS;

/** What holders, workers and processes have really done, by which each lapse is judged: too early, or too late. */
export class Holders {
  /** The time during which the service could hear anybody. */
  nowMs = 0;
  readonly instances = new Map<string, Instance>();
  readonly livePids = new Set<number>();
  /** By host: when it last reported, and the pids that it gave as ended. */
  readonly reports = new Map<string, { atMs: number; gone: number[] }>();
  private readonly byTurn = new Map<string, Holder>();

  of(id: string): Holder {
    if (!this.byTurn.has(id)) this.byTurn.set(id, new Holder());
    return this.byTurn.get(id) as Holder;
  }

  isServedOn(host: string, isDraining: boolean): boolean {
    for (const each of this.instances.values())
      if (each.host === host && each.attachment && !each.isClosing && each.isDraining === isDraining) return true;
    return false;
  }

  detach(instance: Instance): void {
    if (instance.attachment) Object.assign(instance, { attachment: undefined, heardAtMs: this.nowMs });
  }

  /** A restart or a failed commit has closed every connection. */
  disconnect(rows: readonly Row[], isRestart: boolean): void {
    for (const instance of this.instances.values()) this.detach(instance);
    if (isRestart) this.reports.clear();
    for (const { id, progress } of rows) {
      const holder = this.of(id);
      if (holder.hasOpenWait || isRestart) holder.heardAtMs = this.nowMs;
      if (isRestart) holder.toldAttempt = progress.attempt;
      Object.assign(holder, { hasOpenWait: false, excusedAtMs: this.nowMs });
    }
  }

  accept({ id, progress: { attempt } }: Row, session: string): void {
    const first = this.of(id).sessions.get(attempt) ?? session;
    if (first !== session)
      throw new Violation("worked twice", `${first} and ${session} have attempt ${attempt} of ${id}`);
    this.of(id).sessions.set(attempt, session);
  }

  /** Only a turn that its instance came back without may pass to another session. */
  adopt({ id, progress }: Row, { name, session }: Instance): void {
    const holder = this.of(id);
    if (!holder.isAbandoned || progress.instance !== name) return;
    holder.isAbandoned = false;
    holder.sessions.set(progress.attempt, session);
  }

  /** The scheduler may detach an instance only for its silence, or for a start that it left unanswered. */
  judgeDetachments(rows: readonly Row[]): void {
    for (const instance of this.instances.values()) {
      if (instance.attachment?.detachedFor === undefined) continue;
      const isUnanswered = (row: Row): boolean =>
        row.progress.instance === instance.name && !row.progress.acknowledgedBy && this.isSilent(row, 1);
      if (this.nowMs - instance.heardAtMs < instance.leaseMs && !rows.some(isUnanswered)) {
        throw new Violation(
          "live holder",
          `worker ${instance.name} was detached: it ${instance.attachment.detachedFor}`,
        );
      }
      this.detach(instance);
    }
  }

  /** Judges a started turn that was taken from its holder. `attached` names the instance that has just attached. */
  judgeTaking(row: Row, taken: Progress, attached: string | undefined): "undone" | "lost" {
    const { id, spec, progress } = row;
    const holder = this.of(id);
    const instance = this.instances.get(progress.instance ?? "");
    // A turn that has timed out fails, however it is taken.
    const hasBegun = spec.worker ? progress.acknowledgedBy : holder.toldAttempt === progress.attempt;
    const outcome = hasBegun && spec.ifLost !== "requeue" ? "lost" : "cancelled";
    const after: Progress = timeoutOf(taken) ? { ...taken, outcome } : taken;
    const isUndone = after.attempt < progress.attempt || (after.outcome === "cancelled" && !progress.acknowledgedBy);
    if (isUndone && (instance ? progress.acknowledgedBy : holder.toldAttempt === progress.attempt)) {
      throw new Violation("worked twice", `the start of ${id} was undone after its holder had begun`);
    }
    let isGone = this.isSilent(row, 1);
    if (instance && isUndone) isGone = !instance.attachment || attached === instance.name;
    else if (instance) {
      const isLongAway = !instance.attachment && this.nowMs - instance.heardAtMs >= LEASES_TO_LOST * leaseOf(row);
      isGone = holder.isAbandoned || isLongAway;
    }
    if (!isGone) throw new Violation("live holder", `${id} was taken from a holder that had not gone`);
    if (after.outcome === "cancelled" && !progress.stop && !row.parent) {
      throw new Violation("lost turn", `${id} was cancelled without cause`);
    }
    if (isUndone) return "undone";
    if (this.livePids.has(progress.process?.pid ?? 0) && this.nowMs < this.trustsHostUntilMs(row)) {
      throw new Violation("worked twice", `${id} was given up while its process lives`);
    }
    const counted = [...holder.lost, progress.attempt].filter((attempt) => !holder.handedBack.has(attempt));
    const excused = [...holder.lost].filter((attempt) => holder.handedBack.has(attempt));
    const isSpent = counted.length >= MAX_ATTEMPTS && holder.closedAttempt !== progress.attempt;
    const mayRetry = spec.ifLost === "requeue";
    const isSpare = progress.attempt - excused.length < MAX_ATTEMPTS || holder.handedBack.has(progress.attempt);
    if (after.state === "waiting" ? !mayRetry || isSpent : mayRetry && isSpare && after.outcome !== "cancelled") {
      throw new Violation("attempts", `${id} is ${after.outcome ?? after.state} after losing attempts ${counted}`);
    }
    return "lost";
  }

  /** Judges what became of a turn that kept its state, or was lost while it waited. */
  judgeLapses(row: Row, after: Progress): void {
    const { id, progress } = row;
    const leases = after.outcome === "lost" ? LEASES_TO_LOST : after.away && !progress.away ? 1 : 0;
    if (leases > 0 && !this.isSilent(row, leases)) throw new Violation("live holder", `${id} was given up too soon`);
    for (const [key, , leaseMs = Infinity] of progress.suspensions ?? []) {
      if (after.suspensions?.some(([each]) => each === key)) continue;
      if (this.nowMs - (this.of(id).suspendedAtMs.get(key) ?? 0) >= leaseMs) continue;
      throw new Violation("live holder", `suspension ${key} of ${id} was closed too soon`);
    }
  }

  /** Nothing may outlast its holder's silence. `laterMs` looks that far ahead. */
  checkNoneLate(rows: readonly Row[], laterMs = 0): void {
    const check = (dueAtMs: number, what: string): void => {
      const lateMs = this.nowMs + laterMs - dueAtMs;
      if (lateMs >= GRACE_MS) throw new Violation("dead holder", `${what} is kept ${lateMs} ms beyond its lease`);
    };
    for (const each of this.instances.values()) if (each.attachment) check(each.heardAtMs + each.leaseMs, each.name);
    for (const row of rows) {
      const { suspendedAtMs, excusedAtMs } = this.of(row.id);
      check(this.dueAtMs(row), row.id);
      for (const [key, , leaseMs = Infinity] of row.progress.suspensions ?? []) {
        check(Math.max(suspendedAtMs.get(key) ?? 0, excusedAtMs) + leaseMs, `a suspension of ${row.id}`);
      }
    }
  }

  private dueAtMs(row: Row): number {
    const { spec, progress, isWaiting } = row;
    const { hasOpenWait, heardAtMs, excusedAtMs, isAbandoned } = this.of(row.id);
    const after = (atMs: number, leases: number): number => Math.max(atMs, excusedAtMs) + leases * leaseOf(row);
    if (hasOpenWait || (spec.worker && isWaiting)) return Infinity;
    if (isWaiting) return after(heardAtMs, progress.away ? LEASES_TO_LOST : 1);
    const instance = this.instances.get(progress.instance ?? "");
    if (instance && !progress.acknowledgedBy) return instance.attachment ? after(heardAtMs, 1) : -Infinity;
    let dueAtMs = after(heardAtMs, 1);
    if (instance?.attachment) dueAtMs = isAbandoned ? instance.heardAtMs : Infinity;
    else if (instance) dueAtMs = after(instance.heardAtMs, LEASES_TO_LOST);
    const report = this.reports.get(progress.host ?? HERE);
    if (!progress.process) return dueAtMs;
    if (report?.gone.includes(progress.process.pid)) return Math.max(dueAtMs, report.atMs);
    return Math.max(dueAtMs, Math.max(this.trustsHostUntilMs(row), after(0, LEASES_TO_LOST)) + REPORT_GAP_MS);
  }

  /** A process on a host that has stopped reporting is taken to live only so long. */
  private trustsHostUntilMs(row: Row): number {
    const { host = HERE } = row.progress;
    return host === HERE ? Infinity : (this.reports.get(host)?.atMs ?? -Infinity) + LEASES_TO_LOST * leaseOf(row);
  }

  private isSilent(row: Row, leases: number): boolean {
    const { hasOpenWait, heardAtMs } = this.of(row.id);
    return !hasOpenWait && this.nowMs - heardAtMs >= leases * leaseOf(row);
  }
}
