import * as Schema from "effect/Schema";
import type * as Types from "../accounts.ts";
import { BOUNDS } from "../bounds.ts";
import { Duration, Flag, Name, number, object, optional } from "./fields.ts";
import { Time } from "./turn.ts";

const Percent = number(0, 100);

const WindowReport = object<Types.WindowReport>({
  name: Name,
  model: optional(Name),
  usedPercent: optional(Percent),
  resetsInMs: Duration,
  spent: optional(Flag),
});

export const WindowsBody = object<Types.WindowsBody>({
  provider: Name,
  account: Name,
  windows: Schema.Array(WindowReport).pipe(
    Schema.maxItems(BOUNDS.windowsPerAccount, { description: `a list of at most ${BOUNDS.windowsPerAccount} windows` }),
  ),
  labelsAgeMs: optional(Duration),
});

export const ReportedRate = object<Types.ReportedRate>({
  capacity: number(1, Number.MAX_SAFE_INTEGER),
  remaining: number(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER),
  perMinute: number(0, Number.MAX_SAFE_INTEGER),
});

const WindowStatus = object<Types.WindowStatus>({
  name: Name,
  model: Schema.NullOr(Name),
  usedPercent: Schema.NullOr(Percent),
  resetsAt: Time,
  spent: Flag,
  holdsTurnsUntil: Schema.NullOr(Time),
  holdsBackgroundUntil: Schema.NullOr(Time),
});

export const AccountStatus = object<Types.AccountStatus>(
  { provider: Name, account: Name, windows: Schema.Array(WindowStatus) },
  "AccountStatus",
);
