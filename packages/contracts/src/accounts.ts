/** What a provider has said of one of a subscription's windows. */
export interface WindowReport {
  /** Such as `five_hour`. */
  name: string;
  /** It bears only on models whose names contain this. */
  model?: string;
  usedPercent?: number;
  resetsInMs: number;
  /** The provider has refused a call for it. That stands until the reset, or until a later request completes. */
  spent?: boolean;
}

/** Windows that are left out stay as they are. */
export interface WindowsBody {
  provider: string;
  account: string;
  windows: readonly WindowReport[];
  /** How long ago the reporter last gave all accounts new labels. One that was last heard of before then may be this one. */
  labelsAgeMs?: number;
}

/** One of a provider's rate limits, as a reply showed it. */
export interface ReportedRate {
  /** The most that can be used at once. */
  capacity: number;
  /** Negative in debt. */
  remaining: number;
  /** How fast it refills. */
  perMinute: number;
}

/** All the rate limits that the reply to a call showed for its account and model. */
export interface ReportedRates {
  requests?: ReportedRate;
  /** The tokens that a call needs in advance: its input alone, where the output has a limit of its own. */
  tokens?: ReportedRate;
  outputTokens?: ReportedRate;
}

export interface WindowStatus {
  name: string;
  model: string | null;
  usedPercent: number | null;
  resetsAt: string;
  spent: boolean;
  /** When the turns that it holds will start. `null` if it holds none, as when another account is in use. */
  holdsTurnsUntil: string | null;
  /** The same for `background` turns, which `backgroundUntilPercent` holds sooner. */
  holdsBackgroundUntil: string | null;
}

export interface AccountStatus {
  provider: string;
  /** A label that says nothing of the credential. */
  account: string;
  /** Those whose reset is still to come. */
  windows: readonly WindowStatus[];
}
