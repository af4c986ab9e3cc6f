import { type Backoff, backoffMs } from "@turngate/contracts";
import { LRUCache } from "lru-cache";

const MOST_SCOPES = 1000;

const BACKOFF: Backoff = { firstMs: 500, longestMs: 30_000 };
/** Under the delay that a provider asks for, so that a very short one does not make a call spin. */
const FLOOR: Backoff = { firstMs: 4, longestMs: 1000 };
/** A reset or a 502 that lasts longer is no passing fault, and the caller should hear of it. */
const FAULT_PATIENCE_MS = 15_000;

/** What shows that a scope's refusals are not about one call: more calls are refused, and refused calls get through. */
interface Evidence {
  firstRefusals: number;
  recoveries: number;
}

/** What the calls of one gateway, or of one gate, have met. */
export class RefusalHistory {
  readonly scopes = new LRUCache<string, Evidence>({ max: MOST_SCOPES });
  /** Calls that ended refused, by scope and size, which is how one is known when its client sends it again. */
  readonly givenUp = new LRUCache<string, Evidence>({ max: MOST_SCOPES });
}

export interface RetryDecision {
  /** Nothing shows that others would be refused, so it must wait by itself. */
  isAlone: boolean;
  delayMs: number;
  isLast: boolean;
}

/** A call that the provider may have read may have been billed, so it is sent again only once. */
export interface Repeat {
  isSpent: boolean;
}

/** Decides how long one call goes on, and whether its refusals say anything of other calls. */
export class RetryBudget {
  readonly repeat: Repeat = { isSpent: false };
  private readonly history: RefusalHistory;
  private readonly patienceMs: number;
  private readonly size: number;
  /** Each scope's evidence, as it was at this call's last refusal there. */
  private readonly seen = new Map<string, Evidence>();
  private readonly since: { refusalMs?: number; faultMs?: number } = {};
  private fruitless = 0;
  private faults = 0;

  constructor(history: RefusalHistory, patienceMs: number, size: number) {
    this.history = history;
    this.patienceMs = patienceMs;
    this.size = size;
  }

  refused(scope: string, askedMs: number | undefined): RetryDecision {
    const { scopes, givenUp } = this.history;
    const evidence = scopes.get(scope) ?? { firstRefusals: 0, recoveries: 0 };
    const before = this.seen.get(scope) ?? givenUp.get(`${scope}\n${this.size}`);
    const hasRecovered = before?.recoveries !== evidence.recoveries;
    const isAlone = !hasRecovered && before?.firstRefusals === evidence.firstRefusals;
    if (before === undefined) evidence.firstRefusals++;
    scopes.set(scope, evidence);
    this.seen.set(scope, { ...evidence });
    this.fruitless = hasRecovered ? 0 : this.fruitless + 1;
    this.since.faultMs = undefined;
    const ownMs = backoffMs(askedMs === undefined ? BACKOFF : FLOOR, this.fruitless, Math.random());
    const delayMs = Math.max(askedMs ?? 0, ownMs);
    return { isAlone, delayMs, isLast: this.elapsedMs("refusalMs") + delayMs > this.patienceMs };
  }

  /** A reset or a 502, which says nothing of the provider's room. */
  faulted(askedMs: number | undefined, mayHaveBeenRead: boolean): RetryDecision {
    const delayMs = Math.max(askedMs ?? 0, backoffMs(BACKOFF, this.faults++, Math.random()));
    const isLate = this.elapsedMs("faultMs") + delayMs > Math.min(this.patienceMs, FAULT_PATIENCE_MS);
    const isLast = isLate || (mayHaveBeenRead && this.repeat.isSpent);
    this.repeat.isSpent ||= mayHaveBeenRead;
    return { isAlone: true, delayMs, isLast };
  }

  served(): void {
    const { scopes, givenUp } = this.history;
    for (const scope of this.seen.keys()) {
      const evidence = scopes.get(scope);
      if (evidence !== undefined) evidence.recoveries++;
      givenUp.delete(`${scope}\n${this.size}`);
    }
  }

  gaveUp(): void {
    for (const [scope, evidence] of this.seen) this.history.givenUp.set(`${scope}\n${this.size}`, evidence);
  }

  private elapsedMs(kind: "refusalMs" | "faultMs"): number {
    const nowMs = performance.now();
    this.since[kind] ??= nowMs;
    return nowMs - this.since[kind];
  }
}
