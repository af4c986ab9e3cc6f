import type { BackoffBody, Transport, TurnSpec, Usage, WaitingOn } from "@turngate/contracts";
import { Estimator } from "../metering/estimator.ts";
import { AccountLabels } from "./accounts.ts";
import { RefusalHistory } from "./retry-budget.ts";
import { Subscriptions } from "./subscriptions.ts";

const PATIENCE_MS = 600_000;

// The gate loads this package, so the parts of the gate that a call needs are described here and passed in.

export interface StartedRequest {
  readonly id: string;
  readonly attempt: number;
  readonly signal: AbortSignal;
  setUsage(usage: Usage): void;
  retry(options: Pick<BackoffBody, "scope" | "retryAfterMs">): Error;
}

/** The gate's `request`. */
export type RunRequest = (
  options: Omit<TurnSpec, "kind" | "worker" | "blocksParent"> & {
    maxAttempts: number;
    signal: AbortSignal;
    onWait(waitingOn: WaitingOn | null): void;
  },
  work: (request: StartedRequest) => Promise<void>,
) => Promise<void>;

export interface ServiceOptions {
  transport: Pick<Transport, "call">;
  /** Makes a request's `retry` count as its last attempt. */
  asLastAttempt(retry: Error): Error;
  /** What the labels of accounts are made with. */
  labelSecret(): string;
  /** How long after its first refusal a call is still sent again. Default: 10 minutes. */
  patienceMs?: number | undefined;
  /** How often one call is let through to an account whose window is spent. Default: 30 s. */
  probeEveryMs?: number | undefined;
}

/** What all the calls of one gateway, or of one gate, share. */
export interface Services extends Pick<ServiceOptions, "transport" | "asLastAttempt"> {
  patienceMs: number;
  labels: AccountLabels;
  estimator: Estimator;
  refusals: RefusalHistory;
  subscriptions: Subscriptions;
}

export function makeServices(options: ServiceOptions): Services {
  const { transport, asLastAttempt, patienceMs = PATIENCE_MS } = options;
  const labels = new AccountLabels(options.labelSecret);
  const subscriptions = new Subscriptions(transport, labels, options.probeEveryMs);
  const [estimator, refusals] = [new Estimator(), new RefusalHistory()];
  return { transport, asLastAttempt, patienceMs, labels, estimator, refusals, subscriptions };
}
