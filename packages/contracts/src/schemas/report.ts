import * as Schema from "effect/Schema";
import type * as Types from "../reads/report.ts";
import { Count, Figure, Flag, Name, object, oneOf } from "./fields.ts";
import { Kind, Time } from "./turn.ts";

const Percentiles = Schema.NullOr(
  object<Types.Percentiles>({ p50: Schema.Number, p95: Schema.Number, p99: Schema.Number }, "Percentiles"),
);

const ReportLevel = object<Types.ReportLevel>(
  {
    concurrency: Count,
    observedMs: Schema.Number,
    completed: Count,
    failed: Count,
    rateLimited: Count,
    completedPerMinute: Schema.Number,
    waitMs: Percentiles,
    runMs: Percentiles,
    tokensPerCompleted: Figure,
    peakBytesPerCompleted: Figure,
    thin: Flag,
  },
  "ReportLevel",
);

const ReportSection = object<Types.ReportSection>(
  {
    kind: oneOf("host", "provider"),
    name: Name,
    levels: Schema.Array(ReportLevel),
    flattensAt: Schema.NullOr(Count),
    errorsRiseAt: Schema.NullOr(Count),
    finding: Schema.String,
  },
  "ReportSection",
);

const ReportWaits = object<Types.ReportWaits>(
  {
    name: Schema.NullOr(Name),
    kind: Kind,
    count: Count,
    waitMs: Percentiles,
    waitedMs: Schema.Record({ key: Schema.String, value: Schema.Number }),
  },
  "ReportWaits",
);

const ReportProfile = object<Types.ReportProfile>(
  { name: Schema.NullOr(Name), count: Count, totalCpuMs: Schema.Number, cpuMs: Percentiles, peakBytes: Percentiles },
  "ReportProfile",
);

const ReportTokens = object<Types.ReportTokens>(
  {
    name: Schema.NullOr(Name),
    inputTokens: Schema.Number,
    cachedInputTokens: Schema.Number,
    cacheWriteTokens: Schema.Number,
    outputTokens: Schema.Number,
    cost: Figure,
    unpricedTokens: Schema.Number,
  },
  "ReportTokens",
);

export const Report = object<Types.Report>(
  {
    turns: Count,
    from: Schema.NullOr(Time),
    to: Schema.NullOr(Time),
    narrowest: Schema.NullOr(
      object<NonNullable<Types.Report["narrowest"]>>({
        reason: Schema.String,
        name: Schema.String,
        waitedMs: Schema.Number,
        share: Schema.Number,
        finding: Schema.String,
      }),
    ),
    guard: object<Types.Report["guard"]>({ paused: Count, pausedMs: Schema.Number, ended: Count }),
    sections: Schema.Array(ReportSection),
    waitsByPriority: Schema.Array(ReportWaits),
    waitsByTenant: Schema.Array(ReportWaits),
    profiles: Schema.Array(ReportProfile),
    tokensByTenant: Schema.Array(ReportTokens),
  },
  "Report",
);
