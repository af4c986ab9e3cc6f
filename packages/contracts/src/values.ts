// The values that a field may take. To the compiler each is a plain string, number or list, and the published types
// show it so. To `npm run api`, which makes the schemas from the types, each says what a call may send.
import type { BOUNDS } from "./bounds.ts";

// Each of these has its rule, under the same name, in schemas/values.ts.

/** An id or a name. It can be a segment of a URL's path. */
export type Name = string;
/** RFC 3339. */
export type Time = string;
export type Upstream = string;
/** Any JSON, of a bounded size. */
export type Payload = unknown;
export type Integer<_Min extends number, _Max extends number = number> = number;
export type Decimal<_Min extends number, _Max extends number = number> = number;
/** Text of at most so many characters, or a list of at most so many items. */
export type AtMost<_Length extends number, Value extends string | readonly unknown[]> = Value;

// The rest are made of those.

export type Count = Integer<0>;
export type Positive = Integer<1>;
export type Pid = Integer<1, 2_147_483_647>;
export type Balance = Decimal<-9_007_199_254_740_991>;
export type Percent = Decimal<0, 100>;
export type Cores = Decimal<0, typeof BOUNDS.cpuCores>;
export type Price = Decimal<0, typeof BOUNDS.pricePerMillion>;
export type Slots = Integer<1, typeof BOUNDS.maxRunningTurns>;
export type Duration = Integer<0, typeof BOUNDS.durationMs>;
export type PositiveDuration = Integer<1, typeof BOUNDS.durationMs>;
export type Lease = Integer<typeof BOUNDS.minLeaseMs, typeof BOUNDS.maxLeaseMs>;
export type Label = AtMost<typeof BOUNDS.labelLength, string>;
export type FilePath = AtMost<4096, string>;
