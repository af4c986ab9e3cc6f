import type { BOUNDS } from "./bounds.ts";
import type { AtMost, Balance, Decimal, Duration, Name, Percent, Time } from "./values.ts";

/** What a provider has said of one of a subscription's windows. */
export interface WindowReport {
  /** Such as `five_hour`. */
  name: Name;
  /** It bears only on models whose names contain this. */
  model?: Name;
  usedPercent?: Percent;
  resetsInMs: Duration;
  /** The provider has refused a call for it. That stands until the reset, or until a later request completes. */
  spent?: boolean;
}

/** Windows that are left out stay as they are. */
export interface WindowsBody {
  provider: Name;
  account: Name;
  windows: AtMost<typeof BOUNDS.windowsPerAccount, readonly WindowReport[]>;
  /** How long ago the reporter last gave all accounts new labels. One that was last heard of before then may be this one. */
  labelsAgeMs?: Duration;
}

/** One of a provider's rate limits, as a reply showed it. */
export interface ReportedRate {
  /** The most that can be used at once. */
  capacity: Decimal<1>;
  /** Negative in debt. */
  remaining: Balance;
  /** How fast it refills. */
  perMinute: Decimal<0>;
}

/** All the rate limits that the reply to a call showed for its account and model. */
export interface ReportedRates {
  requests?: ReportedRate;
  /** The tokens that a call needs in advance: its input alone, where the output has a limit of its own. */
  tokens?: ReportedRate;
  outputTokens?: ReportedRate;
}

export interface WindowStatus {
  name: Name;
  model: Name | null;
  usedPercent: Percent | null;
  resetsAt: Time;
  spent: boolean;
  /** When the turns that it holds will start. `null` if it holds none, as when another account is in use. */
  holdsTurnsUntil: Time | null;
  /** The same for `background` turns, which `backgroundUntilPercent` holds sooner. */
  holdsBackgroundUntil: Time | null;
}

export interface AccountStatus {
  provider: Name;
  /** A label that says nothing of the credential. */
  account: Name;
  /** Those whose reset is still to come. */
  windows: readonly WindowStatus[];
}
